"""What every figure of one experiment shares: its results, curves and method styles."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from math import ceil
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ccsvm.reporting.curves import Curves
from ccsvm.reporting.figures.sheet import Sheet
from ccsvm.reporting.figures.styles import line_styles
from ccsvm.reporting.results import Results

_SETS_PER_PAGE = 20

Legend = list[tuple[str, Artist]]


class Canvas:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.styles = line_styles(results.methods)

    @cached_property
    def curves(self) -> Curves:
        return Curves(self.results)

    def color(self, method: str) -> str:
        return self.styles[method]["color"]

    def legend(self, methods: Iterable[str], **extra: Any) -> Legend:
        return [
            (self.results.labels[method], Line2D([], [], **self.styles[method], **extra))
            for method in methods
        ]

    def panels(
        self,
        datasets: Sequence[str],
        draw: Callable[[Axes, str], None],
        labels: tuple[str, str],
        legend: Legend,
    ) -> list[Figure]:
        """An axes per data set, on as many pages as they need."""
        figures = []
        for page in pages(datasets):
            sheet = Sheet([self.results.titles[name] for name in page], labels, legend)
            for ax, dataset in zip(sheet.axes, page, strict=True):
                draw(ax, dataset)
            figures.append(sheet.figure)
        return figures


def pages(datasets: Sequence[str]) -> list[Sequence[str]]:
    if not datasets:
        return []
    size = ceil(len(datasets) / ceil(len(datasets) / _SETS_PER_PAGE))
    return [datasets[start : start + size] for start in range(0, len(datasets), size)]
