"""Two pictures on generated data: the moving boundary, and how a cost curve is built."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ccsvm.metrics import error_rates
from ccsvm.plotting import CostCurveDisplay
from ccsvm.report.figures.curves import AXIS_LABELS
from ccsvm.report.figures.sheet import Legend, Sheet
from ccsvm.report.figures.styles import GUIDE, NEGATIVE_COLOR, POSITIVE_COLOR, line_styles
from ccsvm.report.results import read_parquet

_BOUNDARIES = {"svm": "SVM", "cs_svm": "CS-SVM", "ccs_svm": "CCS-SVM"}
_CLASSES = {0: ("Negative", NEGATIVE_COLOR, "o"), 1: ("Positive", POSITIVE_COLOR, "^")}


def boundary(example: Path) -> Figure:
    stored = read_parquet(example)
    points, surface = stored[stored["y"].notna()], stored[stored["y"].isna()]
    styles = line_styles(list(_BOUNDARIES))
    legend: Legend = [
        *((name, Line2D([], [], ls="", c=c, marker=mark)) for name, c, mark in _CLASSES.values()),
        *((title, Line2D([], [], **styles[method])) for method, title in _BOUNDARIES.items()),
    ]
    sheet = Sheet(list(_BOUNDARIES.values()), ("Feature 1", "Feature 2"), legend, aspect=1)
    for count, (ax, method) in enumerate(zip(sheet.axes, _BOUNDARIES, strict=True), start=1):
        for y, (_, color, marker) in _CLASSES.items():
            rows = points[points["y"] == y]
            sizes = 1.5 + 22 * rows["confidence"] if method == "ccs_svm" else 10
            ax.scatter(
                rows["x1"], rows["x2"], sizes * (1 + y), color, marker=marker, alpha=0.6, lw=0
            )
        for shown in list(_BOUNDARIES)[:count]:
            scores = surface.pivot(index="x2", columns="x1", values=shown)
            ax.contour(
                scores.columns,
                scores.index,
                scores,
                levels=[0],
                colors=styles[shown]["color"],
                linestyles=[styles[shown]["linestyle"]],
                linewidths=1.6 if shown == method else 0.7,
            )
        ax.set(xlim=(0, 1), ylim=(0, 1))
    return sheet.figure


def cost_lines() -> Figure:
    y = np.array([0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 1, 0, 1, 0, 1, 1, 1])
    scores = np.arange(len(y))
    sheet = Sheet(["A point per threshold", "A line per threshold"], ("", ""), aspect=0.85)
    roc, costs = sheet.axes
    fpr, fnr = error_rates(y, scores)
    roc.plot([0, 1], [0, 1], **GUIDE)
    roc.plot(fpr, 1 - fnr, "o-", color="0.55", lw=0.7, clip_on=False)
    roc.set(xlim=(0, 1), ylim=(0, 1), xlabel=AXIS_LABELS["roc"][0], ylabel=AXIS_LABELS["roc"][1])
    display = CostCurveDisplay.from_predictions(
        y,
        scores,
        name="Cost curve",
        ax=costs,
        cost_lines=True,
        shade_area=True,
        curve_kwargs={"color": NEGATIVE_COLOR, "lw": 1.8},
    )
    costs.legend(handles=[display.line_], loc="upper center")
    example = 6
    roc.plot(fpr[example], 1 - fnr[example], "o", color=POSITIVE_COLOR, ms=6)
    costs.plot([0, 1], [fpr[example], fnr[example]], color=POSITIVE_COLOR)
    return sheet.figure
