"""CCS-SVM's cost search and confidences, its claims by reading, and two generated examples."""

from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ccsvm.metrics import error_rates
from ccsvm.paper.readings import CONDITIONS, TITLES, Readings
from ccsvm.paper.verdicts import Verdict
from ccsvm.plotting import CostCurveDisplay
from ccsvm.report.figures import Pages
from ccsvm.report.figures.canvas import Canvas
from ccsvm.report.figures.curves import AXIS_LABELS
from ccsvm.report.figures.sheet import Legend, Sheet, line_legend
from ccsvm.report.figures.styles import GUIDE, NEGATIVE_COLOR, POSITIVE_COLOR, line_styles
from ccsvm.report.results import read_parquet

_BOUNDARIES = {"svm": "SVM", "cs_svm": "CS-SVM", "ccs_svm": "CCS-SVM"}
_MARKS = {
    Verdict.SUPPORTED: (NEGATIVE_COLOR, "^"),
    Verdict.NOT_SUPPORTED: (POSITIVE_COLOR, "v"),
    Verdict.NEGLIGIBLE: (POSITIVE_COLOR, "s"),
    Verdict.INCONCLUSIVE: ("0.45", "o"),
}
_CLASSES = {0: ("Negative", NEGATIVE_COLOR, "o"), 1: ("Positive", POSITIVE_COLOR, "^")}


def paper_figures(canvas: Canvas, boundary_example: str | Path | None) -> Pages:
    yield "cost_factor", _cost_factor_panels(canvas)
    yield "confidence", _confidence_panels(canvas)
    if boundary_example:
        yield "cost_lines", [_cost_lines()]
        yield "boundary", [_boundary(Path(boundary_example))]


def _cost_factor_panels(canvas: Canvas) -> Iterator[Figure]:
    fits = canvas.results.fits[["class_ratio", "cost_factor", "search_cost_factor", "search_gmean"]]
    searched = fits[fits["search_cost_factor"].map(len) > 1]

    def draw(ax: Axes, dataset: str) -> None:
        of_set = searched.loc[[dataset]]
        ax.axvline(of_set["class_ratio"].mean(), **GUIDE)
        for method, folds in of_set.groupby("method", sort=False):
            ax.plot(*_mean_search(folds), **canvas.styles[method])
            chosen = folds["cost_factor"], np.full(len(folds), 0.04)
            ax.plot(*chosen, "|", c=canvas.color(method), ms=6, transform=ax.get_xaxis_transform())
        ax.margins(y=0.15)

    datasets = [name for name in canvas.results.clean_sets if name in searched.index]
    legend = canvas.legend(searched.index.unique("method"))
    return canvas.panels(datasets, draw, ("Cost factor", "Validation G-mean (%)"), legend)


def _mean_search(folds: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each fold's factors follow its own class ratio, so the others are read at the first's."""
    factors = np.sort(folds["search_cost_factor"].iloc[0])
    gmeans = [
        np.interp(factors, np.sort(own), gmean[np.argsort(own)])
        for own, gmean in zip(folds["search_cost_factor"], folds["search_gmean"], strict=True)
    ]
    return factors, 100 * np.mean(gmeans, axis=0)


def _confidence_panels(canvas: Canvas) -> Iterator[Figure]:
    by_set = dict(list(canvas.results.confidences.groupby("dataset", observed=True)))

    def draw(ax: Axes, dataset: str) -> None:
        for y, rows in by_set[dataset].groupby("y"):
            counts, edges = np.histogram(rows["confidence"], bins=20, range=(0, 1))
            shares, color = 100 * counts / len(rows), _CLASSES[y][1]
            ax.stairs(shares, edges, fill=True, facecolor=(color, 0.3), edgecolor=color, lw=0.8)
        ax.set_xlim(0, 1)

    datasets = [name for name in canvas.results.clean_sets if name in by_set]
    legend: Legend = [(name, Patch(fc=(c, 0.3), ec=c)) for name, c, _ in _CLASSES.values()]
    return canvas.panels(datasets, draw, ("Confidence", "Share of the class (%)"), legend)


def _boundary(example: Path) -> Figure:
    stored = read_parquet(example)
    points, surface = stored[stored["y"].notna()], stored[stored["y"].isna()]
    styles = line_styles(list(_BOUNDARIES))
    legend = line_legend(
        *((name, {"ls": "", "c": c, "marker": mark}) for name, c, mark in _CLASSES.values()),
        *((title, styles[method]) for method, title in _BOUNDARIES.items()),
    )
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


def _cost_lines() -> Figure:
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


def readings_figure(readings: Readings) -> Figure:
    marks: dict[Verdict, dict[str, Any]] = {
        v: {"color": color, "marker": mark, "ms": 3.5} for v, (color, mark) in _MARKS.items()
    }
    legend = line_legend(*marks.items(), ("smallest effect that matters", GUIDE))
    labels = ("Share of sources (%), or points in favour of CCS-SVM", "")
    sheet = Sheet(TITLES, labels, legend, row_names=list(CONDITIONS))
    for ax, claim in zip(sheet.axes, readings, strict=True):
        for row, evidence in enumerate(claim.values()):
            for place, item in enumerate(evidence):
                assert item.measured
                value, lower, upper = (100 * x for x in astuple(item.measured.estimate)[:3])
                y = row + 0.36 * (place - (len(evidence) - 1) / 2)
                ax.plot([lower, value, upper], [y] * 3, markevery=[1], lw=1, **marks[item.verdict])
        ax.axvline(100 * item.test.scale.null, color="0.2", lw=0.6)
        ax.axvline(100 * item.test.scale.useful, **GUIDE)
    return sheet.figure
