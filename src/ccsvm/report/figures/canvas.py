"""What every figure of one experiment shares: its results, curves and method styles."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from itertools import chain
from math import ceil
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ccsvm.plotting import print_style
from ccsvm.report.contents import FEW
from ccsvm.report.curves import Curves
from ccsvm.report.figures.sheet import Legend, Sheet, line_legend, most_columns
from ccsvm.report.figures.styles import BACKGROUND, line_styles
from ccsvm.report.results import Results

_ROWS_PER_PAGE = 5
_NAMED_AMONG_MANY = 6


class Canvas:
    """With many methods, only the `named` ones get a colour; the rest are a grey background."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self._sheets: dict[tuple[object, ...], Sheet] = {}
        self.named = results.methods
        if len(self.named) > FEW:
            areas = results.by_source(self.curves.areas("trained_cost_curve"))
            best = areas[results.rivals].rank(axis=1).mean().nsmallest(_NAMED_AMONG_MANY - 1)
            self.named = [m for m in results.methods if m == results.reference or m in best]
        self.styles = dict.fromkeys(results.methods, BACKGROUND) | line_styles(self.named)

    def style(self) -> AbstractContextManager[None]:
        results, sets = self.results, self.results.datasets
        names = chain(results.labels.values(), sets["title"], *sets["features_used"])
        return print_style(names, **results.config["figures"])

    @cached_property
    def curves(self) -> Curves:
        return Curves(self.results)

    def color(self, method: str) -> str:
        return self.styles[method]["color"]

    def legend(self, methods: Iterable[str], **extra: Any) -> Legend:
        shown = list(methods)
        entries = [(self.results.labels[m], self.styles[m]) for m in shown if m in self.named]
        if len(entries) < len(shown):
            entries.append(("Other methods", BACKGROUND))
        return line_legend(*((name, style | extra) for name, style in entries))

    def sheet(
        self, titles: Sequence[str], labels: tuple[str, str], legend: Legend, aspect: float = 0.85
    ) -> Sheet:
        """An empty sheet. For speed it may be the last one, so save each before the next."""
        layout = (len(titles), aspect, *(name for name, _ in legend))
        if layout not in self._sheets:
            self._sheets = {layout: Sheet(titles, labels, legend, aspect)}
        return self._sheets[layout].cleared(titles, labels)

    def panels(
        self,
        datasets: Sequence[str],
        draw: Callable[[Axes, str], None],
        labels: tuple[str, str],
        legend: Legend,
    ) -> Iterator[Figure]:
        """An axes per data set, on as many pages as they need."""
        for page in pages(datasets, _ROWS_PER_PAGE * most_columns()):
            titles = [self.results.titles[name] for name in page]
            sheet = self.sheet(titles, labels, legend)
            for ax, dataset in zip(sheet.axes, page, strict=True):
                draw(ax, dataset)
            yield sheet.figure


def pages(datasets: Sequence[str], most: int) -> list[Sequence[str]]:
    if not datasets:
        return []
    size = ceil(len(datasets) / ceil(len(datasets) / most))
    return [datasets[start : start + size] for start in range(0, len(datasets), size)]
