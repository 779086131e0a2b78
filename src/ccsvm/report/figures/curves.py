"""ROC, precision-recall, cost and Brier curves, and the comparisons read from cost curves."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ccsvm.plotting import COST_AXES, draw_bands, draw_cost_space
from ccsvm.report.figures.canvas import Canvas, pages
from ccsvm.report.figures.sheet import Sheet, line_legend, shortened
from ccsvm.report.figures.styles import GUIDE

AXIS_LABELS = {
    "roc": ("False positive rate", "True positive rate"),
    "precision_recall": ("Recall", "Precision"),
    "trained_cost_curve": COST_AXES,
    "hindsight_cost_curve": COST_AXES,
    "brier": ("Cost proportion", "Loss"),
}
_COST_SIDES = {
    "hindsight_cost_curve": "with hindsight",
    "trained_cost_curve": "training thresholds",
}
_NO_MODEL_COLOR = "0.93"
_DIFFERENCE: dict[str, Any] = {"color": "0.15", "lw": 0.9}
_STRIPS_PER_PAGE = 40


def _draw_curves(canvas: Canvas, kind: str, ax: Axes, dataset: str) -> None:
    bands = canvas.curves.of(kind, dataset)
    for method, band in bands.items():
        ax.add_line(Line2D(band.x, band.mean, **canvas.styles[method]))
    named = {method: band for method, band in bands.items() if method in canvas.named} or bands
    if kind in ("roc", "precision_recall"):
        about = canvas.results.datasets.loc[dataset]
        prior = about["positives"] / about["rows"]
        ax.add_line(Line2D([0, 1], [0, 1] if kind == "roc" else [prior] * 2, **GUIDE))
        ax.set(xlim=(-0.02, 1), ylim=(0, 1.02))
        return
    top = max(np.fmax(band.mean, band.upper).max() for band in named.values())
    ax.set(xlim=(0, 1), ylim=(0, 1.05 * top or 0.5))
    if kind != "brier":
        draw_cost_space(ax)
        # Overlapping bands turn grey, which would hide the methods in the background.
        shaded = list(named) if len(named) == len(bands) else [canvas.results.reference]
        colors = [canvas.color(method) for method in shaded]
        draw_bands(ax, [bands[m] for m in shaded], colors, alpha=min(0.2, 0.5 / len(shaded)))


def curve_panels(canvas: Canvas, kind: str) -> Iterator[Figure]:
    shown = {n: bands for n in canvas.results.clean_sets if (bands := canvas.curves.of(kind, n))}
    methods = dict.fromkeys(method for bands in shown.values() for method in bands)
    draw = partial(_draw_curves, canvas, kind)
    return canvas.panels(list(shown), draw, AXIS_LABELS[kind], canvas.legend(methods))


def set_figures(canvas: Canvas, kind: str) -> Iterator[tuple[str, Figure]]:
    """All methods on each data set in turn. Save the figure before it is redrawn for the next."""
    sides = _COST_SIDES if kind == "cost_curve" else {kind: ""}
    drawn = canvas.results if kind == "cost_curve" else canvas.results.trained
    labels, legend = AXIS_LABELS.get(kind, COST_AXES), canvas.legend(drawn.methods)
    for dataset in canvas.results.clean_sets:
        title = canvas.results.titles[dataset]
        titles = [f"{shortened(title, 1.8)}: {side}" if side else title for side in sides.values()]
        sheet = canvas.sheet(titles, labels, legend, aspect=0.85 if len(sides) == 1 else 0.75)
        for ax, side in zip(sheet.axes, sides, strict=True):
            _draw_curves(canvas, side, ax, dataset)
        top = max(ax.get_ylim()[1] for ax in sheet.axes)
        for ax in sheet.axes:
            ax.set_ylim(0, top)
        yield dataset, sheet.figure


def difference_panels(canvas: Canvas) -> Iterable[Figure]:
    results = canvas.results.trained
    if not (rivals := [method for method in results.rivals if method in canvas.named]):
        return []
    rival = canvas.curves.areas("trained_cost_curve")[rivals].mean().idxmin()
    colors = {-1: canvas.color(results.reference), 1: canvas.color(rival)}

    def draw(ax: Axes, dataset: str) -> None:
        band = canvas.curves.of("cost_difference", dataset)[rival]
        ax.axhline(0, **GUIDE)
        ax.plot(band.x, band.mean, **_DIFFERENCE)
        draw_bands(ax, [band], ["0.4"])
        for start, stop, sign in band.significant_ranges():
            ax.axvspan(start, stop, 0, 0.06, color=colors[sign], lw=0)
        ax.set_xlim(0, 1)
        ax.margins(y=0.12)

    first, second = (
        shortened(results.labels[m], 1.5, "legend.fontsize") for m in (results.reference, rival)
    )
    legend = line_legend((f"{first} minus {second}", _DIFFERENCE))
    legend += [
        (f"{name} cheaper", Patch(color=color))
        for name, color in zip((first, second), colors.values(), strict=True)
    ]
    labels = (COST_AXES[0], "Difference in cost")
    return canvas.panels(results.clean_sets, draw, labels, legend)


def cheapest_strips(canvas: Canvas) -> Iterator[Figure]:
    """A strip per data set, coloured by the cheapest method."""
    results = canvas.results
    legend = canvas.legend(results.methods, lw=6, linestyle="-", solid_capstyle="butt")
    legend.append(("No model", Patch(color=_NO_MODEL_COLOR)))
    for page in pages(results.clean_sets, _STRIPS_PER_PAGE):
        names = [results.titles[name] for name in page]
        sheet = Sheet(
            ["The cheapest method"], (COST_AXES[0], ""), legend, row_names=names, wide=True
        )
        (ax,) = sheet.axes
        for row, dataset in enumerate(page):
            ranges = canvas.curves.cheapest(dataset)
            ax.broken_barh(
                [(start, stop - start) for start, stop, _ in ranges],
                (row - 0.38, 0.76),
                facecolors=[canvas.color(m) if m else _NO_MODEL_COLOR for *_, m in ranges],
            )
        ax.set_xlim(0, 1)
        yield sheet.figure
