"""An experiment's overview figures, with those of its leaderboard and of the paper."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ccsvm.benchmark.leaderboard import family_costs, has_standings, ranks_by_stratum
from ccsvm.paper.figures import paper_figures
from ccsvm.plotting import COST_AXES
from ccsvm.report import figures
from ccsvm.report.figures.canvas import Canvas
from ccsvm.report.figures.sheet import Sheet, line_legend
from ccsvm.report.figures.styles import line_styles
from ccsvm.report.results import Results


def draw_overview(folder: str | Path, boundary_example: str | Path | None = None) -> None:
    """`boundary_example` is given for the experiments that explain the paper."""
    of_the_paper = partial(paper_figures, boundary_example=boundary_example)
    figures.draw_overview(folder, standings_figures, of_the_paper)


def standings_figures(canvas: Canvas) -> figures.Pages:
    if has_standings(canvas.results):
        yield "ranks_by_data", [_rank_map(canvas.results)]
        if canvas.results.config["leaderboard"].get("families"):
            yield "families", [_family_curves(canvas)]


def _rank_map(results: Results) -> Figure:
    table = ranks_by_stratum(results)
    names = [results.labels[method] for method in table.index]
    sheet = Sheet([""], ("", ""), row_names=names, wide=True)
    (ax,) = sheet.axes
    ax.imshow(table, "YlGnBu_r", aspect="auto", vmin=1, vmax=len(table))
    for (row, column), rank in np.ndenumerate(table.to_numpy()):
        color = "white" if rank < 0.42 * len(table) else "black"
        ax.text(column, row, f"{rank:.1f}", ha="center", va="center", size="small", color=color)
    traits, spans = zip(*table.columns, strict=True)
    ax.set_xticks(range(len(spans)), [span.replace(" to ", " to\n") for span in spans])
    above = ax.get_xaxis_transform()
    for trait in dict.fromkeys(traits):
        places = np.flatnonzero(np.array(traits) == trait)
        ax.text(places.mean(), 1.005, trait, ha="center", va="bottom", transform=above)
        ax.axvline(places[0] - 0.5, color="white", lw=3)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return sheet.figure


def _family_curves(canvas: Canvas) -> Figure:
    families = family_costs(canvas.results, canvas.curves)
    costs = 100 * pd.DataFrame({title: members.min(axis=1) for title, members in families.items()})
    styles = line_styles(list(costs))
    titles = ["Each family's cheapest method", "Above the cheapest of all"]
    sheet = Sheet(titles, (COST_AXES[0], f"{COST_AXES[1]} (%)"), line_legend(*styles.items()))
    for ax, shown in zip(sheet.axes, (costs, costs.sub(costs.min(axis=1), axis=0)), strict=True):
        for title, curve in shown.items():
            ax.plot(curve.index, curve, **styles[title])
        ax.set_xlim(0, 1)
    return sheet.figure
