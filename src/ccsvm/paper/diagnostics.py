"""Inside CCS-SVM: its cost search, its confidences, and how it stands up to noise."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ccsvm.report.figures.canvas import Canvas
from ccsvm.report.figures.sheet import Legend
from ccsvm.report.figures.styles import GUIDE, NEGATIVE_COLOR, POSITIVE_COLOR


def cost_factor_panels(canvas: Canvas) -> Iterator[Figure]:
    fits = canvas.results.fits[["class_ratio", "cost_factor", "search_cost_factor", "search_gmean"]]
    searched = fits[fits["search_cost_factor"].map(len) > 1]

    def draw(ax: Axes, dataset: str) -> None:
        of_set = searched.loc[[dataset]]
        ax.axvline(of_set["class_ratio"].mean(), **GUIDE)
        for method, folds in of_set.groupby("method", sort=False):
            ax.plot(*_mean_search(folds), **canvas.styles[method])
            chosen = folds["cost_factor"], np.full(len(folds), 0.04)
            ax.plot(*chosen, "|", c=canvas.color(method), ms=6, transform=ax.get_xaxis_transform())
        ax.margins(y=0.15)

    datasets = [name for name in canvas.results.clean_sets if name in searched.index]
    legend = canvas.legend(searched.index.unique("method"))
    return canvas.panels(datasets, draw, ("Cost factor", "Validation G-mean (%)"), legend)


def _mean_search(folds: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each fold's factors follow its own class ratio, so the others are read at the first's."""
    factors = np.sort(folds["search_cost_factor"].iloc[0])
    gmeans = [
        np.interp(factors, np.sort(own), gmean[np.argsort(own)])
        for own, gmean in zip(folds["search_cost_factor"], folds["search_gmean"], strict=True)
    ]
    return factors, 100 * np.mean(gmeans, axis=0)


def confidence_panels(canvas: Canvas) -> Iterator[Figure]:
    by_set = dict(list(canvas.results.confidences.groupby("dataset", observed=True)))
    classes = {0: ("Negative", NEGATIVE_COLOR), 1: ("Positive", POSITIVE_COLOR)}

    def draw(ax: Axes, dataset: str) -> None:
        for y, rows in by_set[dataset].groupby("y"):
            counts, edges = np.histogram(rows["confidence"], bins=20, range=(0, 1))
            shares, color = 100 * counts / len(rows), classes[y][1]
            ax.stairs(shares, edges, fill=True, facecolor=(color, 0.3), edgecolor=color, lw=0.8)
        ax.set_xlim(0, 1)

    datasets = [name for name in canvas.results.clean_sets if name in by_set]
    legend: Legend = [(name, Patch(fc=(color, 0.3), ec=color)) for name, color in classes.values()]
    return canvas.panels(datasets, draw, ("Confidence", "Share of the class (%)"), legend)
