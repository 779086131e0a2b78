"""ROC, precision-recall, cost and Brier curves, and the comparisons read from cost curves."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ccsvm.plotting import COST_AXES, draw_band, draw_cost_space
from ccsvm.reporting.figures.canvas import Canvas, Legend, pages
from ccsvm.reporting.figures.sheet import FULL_WIDTH, Sheet, shortened

AXIS_LABELS = {
    "roc": ("False positive rate", "True positive rate"),
    "precision_recall": ("Recall", "Precision"),
    "trained_cost_curve": COST_AXES,
    "hindsight_cost_curve": COST_AXES,
    "brier": ("Cost proportion", "Loss"),
}
GUIDE: dict[str, Any] = {"color": "0.55", "lw": 0.7, "ls": ":"}
_NO_MODEL_COLOR = "0.9"
_NAME_MARGIN = 1.5


def draw_curves(canvas: Canvas, kind: str, ax: Axes, dataset: str) -> None:
    bands = canvas.curves.of(kind, dataset)
    for method, band in bands.items():
        ax.plot(band.x, band.mean, **canvas.styles[method])
    if kind.endswith("cost_curve"):
        draw_cost_space(ax)
        for method, band in bands.items():
            draw_band(ax, band, canvas.color(method), alpha=min(0.2, 0.5 / len(bands)))
        ax.set_ylim(0, 1.05 * max(band.upper.max() for band in bands.values()) or 0.5)
    elif kind == "brier":
        ax.set(xlim=(0, 1), ylim=(0, None))
    else:
        facts = canvas.results.datasets.loc[dataset]
        chance = [0, 1] if kind == "roc" else [facts["positives"] / facts["rows"]] * 2
        ax.plot([0, 1], chance, **GUIDE)
        ax.set(xlim=(-0.02, 1), ylim=(0, 1.02))


def curve_panels(canvas: Canvas, kind: str, datasets: Sequence[str]) -> list[Figure]:
    shown = [name for name in datasets if canvas.curves.of(kind, name)]
    methods = dict.fromkeys(method for name in shown for method in canvas.curves.of(kind, name))
    draw = partial(draw_curves, canvas, kind)
    return canvas.panels(shown, draw, AXIS_LABELS[kind], canvas.legend(methods))


def set_figure(canvas: Canvas, kind: str, dataset: str) -> Figure:
    """All methods on one data set."""
    if kind != "cost_curve":
        return curve_panels(canvas, kind, [dataset])[0]
    title = shortened(canvas.results.titles[dataset], 1.8)
    sides = {"hindsight_cost_curve": "with hindsight", "trained_cost_curve": "training thresholds"}
    titles = [f"{title}: {side}" for side in sides.values()]
    sheet = Sheet(titles, COST_AXES, canvas.legend(canvas.results.methods), aspect=0.75)
    for ax, side in zip(sheet.axes, sides, strict=True):
        draw_curves(canvas, side, ax, dataset)
    top = max(ax.get_ylim()[1] for ax in sheet.axes)
    for ax in sheet.axes:
        ax.set_ylim(0, top)
    return sheet.figure


def difference_panels(canvas: Canvas) -> list[Figure]:
    results = canvas.results
    if not results.rivals:
        return []
    rival = canvas.curves.areas("trained_cost_curve")[results.rivals].mean().idxmin()
    colors = {-1: canvas.color(results.reference), 1: canvas.color(rival)}

    def draw(ax: Axes, dataset: str) -> None:
        band = canvas.curves.of("cost_difference", dataset)[rival]
        ax.axhline(0, **GUIDE)
        ax.plot(band.x, band.mean, color="0.15", lw=0.9)
        draw_band(ax, band, "0.4")
        for start, stop, sign in band.significant_ranges():
            ax.axvspan(start, stop, 0, 0.06, color=colors[sign], lw=0)
        ax.set_xlim(0, 1)
        ax.margins(y=0.12)

    first, second = (
        shortened(results.labels[m], 1.5, "legend.fontsize") for m in (results.reference, rival)
    )
    legend: Legend = [(f"{first} minus {second}", Line2D([], [], color="0.15", lw=0.9))]
    legend += [
        (f"{name} cheaper", Patch(color=color))
        for name, color in zip((first, second), colors.values(), strict=True)
    ]
    labels = (COST_AXES[0], "Difference in cost")
    return canvas.panels(results.clean_sets, draw, labels, legend)


def cheapest_strips(canvas: Canvas) -> list[Figure]:
    """A strip per data set, coloured by the cheapest method."""
    results = canvas.results
    colors: dict[str | None, str] = {method: canvas.color(method) for method in results.methods}
    colors[None] = _NO_MODEL_COLOR
    names = [*results.labels.values(), "No model"]
    legend = [(name, Patch(color=c)) for name, c in zip(names, colors.values(), strict=True)]
    figures = []
    for page in pages(results.clean_sets):
        aspect = (0.2 + 0.22 * len(page)) / (FULL_WIDTH - _NAME_MARGIN)
        sheet = Sheet([""], (COST_AXES[0], ""), legend, aspect, wide_margin=_NAME_MARGIN)
        (ax,) = sheet.axes
        for row, dataset in enumerate(page):
            ranges = canvas.curves.cheapest(dataset)
            ax.broken_barh(
                [(start, stop - start) for start, stop, _ in ranges],
                (row - 0.38, 0.76),
                facecolors=[colors[method] for *_, method in ranges],
            )
        titles = [shortened(results.titles[n], _NAME_MARGIN - 0.1, "ytick.labelsize") for n in page]
        ax.set_yticks(range(len(page)), titles)
        ax.set(xlim=(0, 1), ylim=(len(page) - 0.4, -0.5))
        ax.tick_params(axis="y", length=0)
        ax.spines["left"].set_visible(False)
        figures.append(sheet.figure)
    return figures
