"""Every figure of an experiment, as PDF and PNG. Drawing reads stored results and fits nothing."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from matplotlib.figure import Figure

from ccsvm.plotting import save_figure
from ccsvm.report.contents import FIGURE_FORMATS, PAGE_SEPARATOR, SET_FIGURES
from ccsvm.report.decisions import Decision
from ccsvm.report.figures import choices, curves, noise, rankings
from ccsvm.report.figures.canvas import Canvas
from ccsvm.report.results import Results

Pages = Iterator[tuple[str, Iterable[Figure]]]


def draw_set_figures(folder: str | Path) -> None:
    """Write `figures/<kind>/<data set>`, each with all methods."""
    canvas = Canvas(Results(folder))
    with canvas.style():
        for kind in SET_FIGURES:
            for dataset, figure in curves.set_figures(canvas, kind):
                save_formats(figure, Path(folder, "figures", kind), dataset)


def draw_decisions(folder: str | Path) -> None:
    """Write `figures/decision/<data set>/` for each of the user's files."""
    canvas = Canvas(results := Results(folder))
    with canvas.style():
        for dataset in results.own_sets:
            for name, figure in choices.decision_figures(canvas, Decision(results, dataset)):
                save_formats(figure, Path(folder, "figures", "decision", dataset), name)


def draw_overview(folder: str | Path, *further: Callable[[Canvas], Pages]) -> None:
    """Write the figures that apply to these results, and further ones, in `figures/overview/`."""
    canvas = Canvas(Results(folder))
    with canvas.style():
        for name, pages in chain.from_iterable(draw(canvas) for draw in (_overview, *further)):
            for number, figure in enumerate(pages, start=1):
                page = name if number == 1 else f"{name}{PAGE_SEPARATOR}{number:02}"
                save_formats(figure, Path(folder, "figures", "overview"), page)


def _overview(canvas: Canvas) -> Pages:
    for kind in curves.AXIS_LABELS:
        yield kind, curves.curve_panels(canvas, kind)
    yield "cost_difference", curves.difference_panels(canvas)
    yield "cheapest", curves.cheapest_strips(canvas)
    for metric in canvas.results.tested_metrics if len(canvas.results.datasets) > 1 else ():
        yield f"critical_difference_{metric}", rankings.critical_difference(canvas, metric)
    yield "quality_time", rankings.quality_against_time(canvas)
    yield "noise", noise.noise_curves(canvas)


def save_formats(figure: Figure, folder: Path, name: str) -> None:
    for suffix in FIGURE_FORMATS:
        save_figure(figure, folder / f"{name}.{suffix}")
