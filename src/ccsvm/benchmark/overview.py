"""An experiment's overview figures, with those about the paper's method."""

from pathlib import Path

from ccsvm.benchmark import leaderboard_figures
from ccsvm.paper import diagnostics, explanations
from ccsvm.report import figures
from ccsvm.report.figures.canvas import Canvas
from ccsvm.report.figures.noise import noise_curves


def draw_overview(folder: str | Path, boundary_example: str | Path | None = None) -> None:
    """`boundary_example` is given for the experiments that explain the paper."""

    def of_the_paper(canvas: Canvas) -> figures.Pages:
        yield "ranks_by_data", leaderboard_figures.rank_map(canvas)
        yield "families", leaderboard_figures.family_curves(canvas)
        yield "cost_factor", diagnostics.cost_factor_panels(canvas)
        yield "confidence", diagnostics.confidence_panels(canvas)
        yield "noise", noise_curves(canvas)
        if boundary_example:
            yield "cost_lines", [explanations.cost_lines()]
            yield "boundary", [explanations.boundary(Path(boundary_example))]

    figures.draw_overview(folder, of_the_paper)
