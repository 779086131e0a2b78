"""Methods across data sets: critical-difference diagrams, and quality against time."""

from math import ceil

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter

from ccsvm.report.comparisons import ranks, typical_seconds
from ccsvm.report.contents import FEW, HEADLINE_METRICS, METRICS
from ccsvm.report.figures.canvas import Canvas
from ccsvm.report.figures.sheet import Sheet, full_width, shortened, text_scale
from ccsvm.report.figures.styles import GUIDE
from ccsvm.stats import ALPHA, RankComparison

_ROW_INCHES = 0.2
_NARROWEST_DIAGRAM = 5
_BAR_ROWS = 0.45
_MARKERS = "os^DvP<X>h"


def critical_difference(canvas: Canvas, metric: str) -> list[Figure]:
    comparison = ranks(canvas.results, metric)
    if comparison.test != "Friedman":
        return []
    title = f"Mean rank by {canvas.results.measured[metric].label} over {len(comparison.scores)} "
    title += canvas.results.sources_noun
    fits = len(comparison.mean_ranks) <= FEW and full_width() >= _NARROWEST_DIAGRAM * text_scale()
    return [(_diagram if fits else _rank_rows)(canvas, comparison, title)]


def _rank_rows(canvas: Canvas, comparison: RankComparison, title: str) -> Figure:
    """A row per method. Two bars overlap if the ranks are within the critical difference."""
    ordered = comparison.mean_ranks.sort_values(kind="stable")
    reach = comparison.critical_difference
    names = [canvas.results.labels[method] for method in ordered.index]
    label = f"Bars span the critical difference, {reach:.2f}"
    sheet = Sheet([title], (label, ""), row_names=names, wide=True)
    (ax,) = sheet.axes
    colors = [canvas.color(method) if method in canvas.named else "0.5" for method in ordered.index]
    ax.hlines(range(len(names)), ordered - reach / 2, ordered + reach / 2, colors, lw=1.5)
    ax.scatter(ordered, range(len(names)), 14, colors, zorder=3)
    if comparison.p_value < ALPHA:
        ax.axvline(ordered.iloc[0] + reach / 2, **GUIDE)
    ax.grid(axis="y", color="0.93", lw=0.5)
    ax.set(xlim=(1, len(names)), axisbelow=True)
    return sheet.figure


def _diagram(canvas: Canvas, comparison: RankComparison, title: str) -> Figure:
    """Demšar's diagram."""
    mean_ranks, cliques = comparison.mean_ranks, comparison.cliques()
    first_label = 1 + _BAR_ROWS * len(cliques)
    depth, row = first_label + ceil(len(mean_ranks) / 2) - 0.3, _ROW_INCHES * text_scale()
    height = row * (depth + 3.75)
    figure = Figure((full_width(), height))
    ax = figure.add_axes((0.29, 0, 0.42, row * depth / height))
    ax.set(xlim=(1, len(mean_ranks)), ylim=(depth, 0), yticks=[])
    ax.set_xticks(range(1, len(mean_ranks) + 1))
    ax.xaxis.tick_top()
    for side, spine in ax.spines.items():
        spine.set_visible(side == "top")
    _label_methods(canvas, ax, comparison, first_label)
    for level, clique in enumerate(cliques, start=1):
        span, y = mean_ranks[[clique[0], clique[-1]]], _BAR_ROWS * level
        ax.plot(span, [y, y], color="black", lw=2.2, solid_capstyle="round", clip_on=False)
    reach = comparison.critical_difference
    ax.plot([1, 1 + reach], [-1.6, -1.6], "|-", color="black", lw=0.8, ms=5, clip_on=False)
    ax.text(0.85, -1.6, f"Critical difference {reach:.2f}", ha="right", va="center", size="small")
    figure.suptitle(title, y=1 - 0.06 / height, size="medium")
    return figure


def _label_methods(canvas: Canvas, ax: Axes, comparison: RankComparison, top: float) -> None:
    """The better half is named on the left and the rest on the right, so no lines cross."""
    ordered = comparison.mean_ranks.sort_values(kind="stable")
    count = len(ordered)
    for place, (method, rank) in enumerate(ordered.items()):
        left = place < count / 2
        y = top + (place if left else count - 1 - place)
        edge = 1 - 0.03 * count if left else 1.03 * count
        ax.plot([rank, rank, edge], [0, y, y], color=canvas.color(method), clip_on=False)
        text = f" {shortened(canvas.results.labels[method], 0.22 * full_width())} ({rank:.2f}) "
        ax.text(edge, y, text, ha="right" if left else "left", va="center", size="small")


def quality_against_time(canvas: Canvas) -> list[Figure]:
    results = canvas.results
    if not results.config["report_time"]:
        return []
    seconds, marks = typical_seconds(results), dict(zip(canvas.named, _MARKERS, strict=False))
    legend = canvas.legend(results.methods, linestyle="", marker="o", ms=6)
    for (_, handle), marker in zip(legend, marks.values(), strict=False):
        handle.set(marker=marker)
    titles = [METRICS[metric].label for metric in HEADLINE_METRICS]
    sheet = Sheet(
        titles,
        ("CPU seconds per fold", f"Mean over {results.sources_noun} (%)"),
        legend,
        aspect=0.75,
    )
    for ax, metric in zip(sheet.axes, HEADLINE_METRICS, strict=True):
        quality = 100 * results.by_source(results.means(metric)).mean()
        for method, style in canvas.styles.items():
            ax.plot(seconds[method], quality[method], **style, marker=marks.get(method, "o"), ms=6)
        ax.set_xscale("log")
        ax.margins(0.12)
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        ax.xaxis.set_major_formatter(FormatStrFormatter("%g"))
        ax.xaxis.set_minor_formatter(NullFormatter())
    return [sheet.figure]
