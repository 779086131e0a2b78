"""Every figure of an experiment, as PDF and PNG. Drawing reads stored results and fits nothing."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from matplotlib.figure import Figure

from ccsvm.plotting import print_style, save_figure
from ccsvm.reporting.contents import FIGURE_FORMATS, HEADLINE_METRICS, PAGE_SEPARATOR, SET_FIGURES
from ccsvm.reporting.figures import curves, diagnostics, explanations, rankings
from ccsvm.reporting.figures.canvas import Canvas
from ccsvm.reporting.results import Results


def draw_set_figures(folder: str | Path) -> None:
    """Write `figures/<kind>/<data set>`, each with all methods."""
    canvas = Canvas(Results(folder))
    with _style(canvas.results):
        for dataset in canvas.results.clean_sets:
            for kind in SET_FIGURES:
                _save(
                    curves.set_figure(canvas, kind, dataset), Path(folder, "figures", kind), dataset
                )


def draw_overview(folder: str | Path, boundary_example: str | Path | None = None) -> None:
    """Write the figures that apply to these results in `figures/overview/`."""
    canvas, overview = Canvas(Results(folder)), Path(folder, "figures", "overview")
    with _style(canvas.results):
        for name, pages in _overview(canvas, boundary_example):
            for number, figure in enumerate(pages, start=1):
                _save(
                    figure, overview, name if number == 1 else f"{name}{PAGE_SEPARATOR}{number:02}"
                )


def _overview(
    canvas: Canvas, boundary_example: str | Path | None
) -> Iterator[tuple[str, list[Figure]]]:
    for kind in curves.AXIS_LABELS:
        yield kind, curves.curve_panels(canvas, kind, canvas.results.clean_sets)
    yield "cost_difference", curves.difference_panels(canvas)
    yield "cheapest", curves.cheapest_strips(canvas)
    yield "cost_factor", diagnostics.cost_factor_panels(canvas)
    yield "confidence", diagnostics.confidence_panels(canvas)
    yield "noise", diagnostics.noise_curves(canvas)
    for metric in HEADLINE_METRICS:
        yield f"critical_difference_{metric}", rankings.critical_difference(canvas, metric)
    yield "quality_time", rankings.quality_against_time(canvas)
    yield "cost_lines", [explanations.cost_lines()]
    if boundary_example:
        yield "boundary", [explanations.boundary(Path(boundary_example))]


def _style(results: Results) -> AbstractContextManager[None]:
    return print_style([*results.titles.values(), *results.labels.values()])


def _save(figure: Figure, folder: Path, name: str) -> None:
    for suffix in FIGURE_FORMATS:
        save_figure(figure, folder / f"{name}.{suffix}")
