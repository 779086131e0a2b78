"""How each method bears spoiled training rows."""

import numpy as np
from matplotlib.figure import Figure

from ccsvm.report.comparisons import change_under_noise
from ccsvm.report.figures.canvas import Canvas
from ccsvm.report.figures.sheet import Sheet

_NOISE_TITLES = {"labels": "Wrong labels", "outliers": "Outliers"}


def noise_curves(canvas: Canvas) -> list[Figure]:
    results = canvas.results
    kinds = [kind for kind in _NOISE_TITLES if (results.datasets["noise"] == kind).any()]
    if not kinds:
        return []
    labels = ("Spoiled training rows (%)", "Mean G-mean (%)")
    legend = canvas.legend(results.methods, marker="o")
    sheet = Sheet([_NOISE_TITLES[kind] for kind in kinds], labels, legend, aspect=0.75)
    clean = 100 * results.by_source(results.means("gmean").loc[results.clean_sets]).mean()
    for ax, kind in zip(sheet.axes, kinds, strict=True):
        changes = 100 * change_under_noise(results, kind)
        by_rate = changes.groupby(results.datasets["noise_rate"])
        at_rate = {100 * rate: results.by_source(rows) for rate, rows in by_rate}
        rates = np.array([0, *at_rate])
        for place, method in enumerate(results.methods):
            means = clean[method] + np.array([0, *(c[method].mean() for c in at_rate.values())])
            errors = np.nan_to_num([0, *(c[method].sem() for c in at_rate.values())])
            beside = 0.3 * (place - (len(results.methods) - 1) / 2)  # keeps the bars apart
            style = {**canvas.styles[method], "marker": "o", "elinewidth": 0.6}
            ax.errorbar(rates + beside, means, errors, **style)
        ax.set_xticks(rates)
    return [sheet.figure]
