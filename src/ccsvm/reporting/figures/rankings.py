"""Methods across data sets: critical-difference diagrams, and quality against time."""

from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter

from ccsvm.reporting.comparisons import ranks
from ccsvm.reporting.contents import HEADLINE_METRICS, METRICS
from ccsvm.reporting.figures.canvas import Canvas
from ccsvm.reporting.figures.sheet import FULL_WIDTH, Sheet, shortened
from ccsvm.stats import RankComparison

_ROW_INCHES = 0.2
_BAR_ROWS = 0.45
_MARKERS = "os^DvP<X>h"


def critical_difference(canvas: Canvas, metric: str) -> list[Figure]:
    comparison = ranks(canvas.results, metric)
    if comparison.test != "Friedman":
        return []
    mean_ranks, cliques = comparison.mean_ranks, comparison.cliques()
    first_label = 1 + _BAR_ROWS * len(cliques)
    depth = first_label + ceil(len(mean_ranks) / 2) - 0.3
    height = _ROW_INCHES * depth + 0.75
    figure = Figure((FULL_WIDTH, height))
    ax = figure.add_axes((0.29, 0, 0.42, _ROW_INCHES * depth / height))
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
    ax.text(0.85, -1.6, f"Critical difference {reach:.2f}", ha="right", va="center", size=7)
    title = f"Mean rank by {METRICS[metric].label} over {len(comparison.scores)} data sources"
    figure.suptitle(title, y=1 - 0.06 / height, size=9)
    return [figure]


def _label_methods(canvas: Canvas, ax: Axes, comparison: RankComparison, top: float) -> None:
    """The better half is named on the left and the rest on the right, so no lines cross."""
    ordered = comparison.mean_ranks.sort_values(kind="stable")
    count = len(ordered)
    for place, (method, rank) in enumerate(ordered.items()):
        left = place < count / 2
        y = top + (place if left else count - 1 - place)
        edge = 1 - 0.03 * count if left else 1.03 * count
        ax.plot([rank, rank, edge], [0, y, y], color=canvas.color(method), clip_on=False)
        text = f" {shortened(canvas.results.labels[method], 1.8)} ({rank:.2f}) "
        ax.text(edge, y, text, ha="right" if left else "left", va="center", size=7.5)


def quality_against_time(canvas: Canvas) -> list[Figure]:
    results = canvas.results
    if not results.compares_time:
        return []
    seconds = np.exp(results.by_source(np.log(results.means("seconds"))).mean())
    marks: dict[str, dict[str, Any]] = {
        method: {"color": canvas.color(method), "marker": _MARKERS[i % len(_MARKERS)], "ms": 6}
        for i, method in enumerate(results.methods)
    }
    legend = [(results.labels[m], Line2D([], [], ls="", **mark)) for m, mark in marks.items()]
    titles = [METRICS[metric].label for metric in HEADLINE_METRICS]
    sheet = Sheet(titles, ("Seconds per fold", "Mean over data sources (%)"), legend, aspect=0.75)
    for ax, metric in zip(sheet.axes, HEADLINE_METRICS, strict=True):
        quality = 100 * results.by_source(results.means(metric)).mean()
        for method, mark in marks.items():
            ax.plot(seconds[method], quality[method], **mark)
        ax.set_xscale("log")
        ax.margins(0.12)
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        ax.xaxis.set_major_formatter(FormatStrFormatter("%g"))
        ax.xaxis.set_minor_formatter(NullFormatter())
    return [sheet.figure]
