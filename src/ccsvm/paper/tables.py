"""The paper's six methods side by side: its own tables of results, and who wins how often."""

import pandas as pd

from ccsvm.paper.claims import PAPERS_METHODS
from ccsvm.paper.effects import best_methods
from ccsvm.paper.readings import CONDITIONS
from ccsvm.report.contents import METRICS
from ccsvm.report.results import Results
from ccsvm.report.tables.report_table import ReportTable, best_in_bold, titled_rows
from ccsvm.report.wording import percent

_ORDER = [*PAPERS_METHODS[1:], PAPERS_METHODS[0]]


def papers_table(results: Results, metric: str) -> ReportTable | None:
    """A row per data set and a column per method, as in the paper's tables 3 and 4."""
    if results.name != results.config["paper"].get("main") or {*_ORDER} - {*results.methods}:
        return None
    if results.own_sets:
        return None
    means = results.means(metric)[_ORDER]
    return ReportTable(
        f"{METRICS[metric].title} of the paper's six methods",
        "Means over the folds, with the best in bold. The data sets are stand-ins for the paper's.",
        means.reset_index(names="dataset"),
        ["Data set", *map(results.labels.__getitem__, _ORDER)],
        titled_rows(results.titles, means.map(percent), means),
        [["Mean", *best_in_bold(means.mean().map(percent), means.mean())]],
    )


def wins_table(results: Results) -> ReportTable:
    """For the experiment that has every reading."""
    counts = {}
    for title, condition in CONDITIONS.items():
        best = best_methods(condition.methods(*_ORDER), "gmean", results)
        counts[title] = [*best.sum(), len(best)]
    data = pd.DataFrame.from_dict(counts, orient="index", columns=[*_ORDER, "sources"])
    return ReportTable(
        "Sources on which each method has the best G-mean",
        "Equals all count. Sources on which every method scores 0 are left out.",
        data.reset_index(names="reading"),
        ["Reading", *map(results.labels.__getitem__, _ORDER), "Sources"],
        [
            [title, *best_in_bold(map(str, row[:-1]), row[:-1]), str(row[-1])]
            for title, row in counts.items()
        ],
    )
