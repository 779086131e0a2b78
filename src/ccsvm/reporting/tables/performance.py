"""Tables of each metric, and of the tests between methods."""

from functools import partial

import numpy as np
import pandas as pd

from ccsvm.reporting.comparisons import across_sets, against_rivals, direction, ranks
from ccsvm.reporting.contents import ALL_METRICS, HEADLINE_METRICS, METRICS
from ccsvm.reporting.findings import cost_text, p_text
from ccsvm.reporting.results import Results
from ccsvm.reporting.tables.table import Bold, Row, Table
from ccsvm.stats import ALPHA


def percent(value: float) -> str:
    return f"{100 * value:.1f}"


def points(difference: float, lower: float, upper: float) -> str:
    return f"{100 * difference:+.1f} [{100 * lower:+.1f}, {100 * upper:+.1f}]"


def best_in_bold(cells: Row, merits: pd.Series) -> list[str]:
    best = np.isclose(merits, merits.max(), rtol=1e-12, atol=0)
    return [Bold(cell) if is_best else cell for cell, is_best in zip(cells, best, strict=True)]


def _cells(results: Results, metric: str) -> dict[str, list[str]]:
    """For each data set that has the metric: every method's mean and spread, the best in bold."""
    spreads, cells = results.spreads(metric), {}
    for dataset, means in results.means(metric).dropna().iterrows():
        show = percent if ALL_METRICS[metric].in_percent else partial(cost_text, like=means.min())
        texts = means.map(show) + " ± " + spreads.loc[dataset].map(show)
        cells[dataset] = best_in_bold(texts, direction(metric) * means)
    return cells


def _title(metric: str) -> str:
    return ALL_METRICS[metric].label + " (%)" * ALL_METRICS[metric].in_percent


def all_metrics_table(results: Results) -> Table | None:
    """With one data set, its metrics read better together than as a table each."""
    if len(results.datasets) > 1:
        return None
    (dataset,) = results.datasets.index
    metrics = [metric for metric in ALL_METRICS if _cells(results, metric)]
    means = pd.DataFrame({metric: results.means(metric).loc[dataset] for metric in metrics})
    return Table(
        f"Every metric on {results.titles[dataset]}",
        "Mean ± standard deviation over folds, with the best mean in bold. G-mean, sensitivity, "
        "specificity, F1 and MCC are those of each method's own predictions.",
        means.T.reset_index(names="metric"),
        ["Metric", *results.labels.values()],
        [[_title(metric), *_cells(results, metric)[dataset]] for metric in metrics],
    )


def metric_table(results: Results, metric: str) -> Table:
    sign = direction(metric)
    means = results.means(metric).dropna()
    spreads = results.spreads(metric).loc[means.index]
    repeats, folds = results.split_counts
    note = (
        f"Mean ± standard deviation over {repeats * folds} folds; "
        f"{'higher' if sign > 0 else 'lower'} is better, and the best mean is in bold."
    )
    footer = _footer(results, metric, ALL_METRICS[metric].in_percent) if len(means) > 1 else []
    if footer:
        note += (
            " Tasks from one source count once in means and ranks. Win/tie/loss counts data sets "
            f"for {results.labels[results.reference]} against each method: by mean, and by the "
            "corrected t-test at 5% with Holm's correction."
        )
    return Table(
        _title(metric),
        note,
        means.join(spreads.add_suffix("_sd")).reset_index(names="dataset"),
        ["Data set", *results.labels.values()],
        [[results.titles[name], *cells] for name, cells in _cells(results, metric).items()],
        footer,
    )


def _footer(results: Results, metric: str, shares_a_unit: bool) -> list[Row]:
    if not results.rivals:
        return []
    sign, mean_ranks = direction(metric), ranks(results, metric).mean_ranks
    means = results.means(metric).dropna()
    overall = results.by_source(means).mean()
    tests = against_rivals(results, metric, results.reference, means.index)
    outcomes = np.sign(sign * tests["difference"].round(12))
    significant = outcomes.where(tests["p"] < ALPHA, 0)
    rows: list[Row] = [
        ["Mean", *best_in_bold(overall.map(percent), sign * overall)],
        ["Mean rank", *best_in_bold(mean_ranks.map("{:.2f}".format), -mean_ranks)],
        ["Win/tie/loss", *_tally(results, outcomes, tests["rival"])],
        ["Significant", *_tally(results, significant, tests["rival"])],
    ]
    return rows if shares_a_unit else rows[1:]


def _tally(results: Results, outcomes: pd.Series, rivals: pd.Series) -> list[str]:
    counts = {
        rival: "/".join(str((of_rival == outcome).sum()) for outcome in (1, 0, -1))
        for rival, of_rival in outcomes.groupby(rivals)
    }
    return [counts.get(method, "") for method in results.methods]


def across_sets_table(results: Results) -> Table | None:
    comparisons = {metric: ranks(results, metric) for metric in HEADLINE_METRICS}
    test, reference = comparisons["gmean"].test, results.reference
    if test is None:
        return None
    records, rows = [], []
    for metric, comparison in comparisons.items():
        means, mean_ranks = results.means(metric), comparison.mean_ranks
        pairwise = comparison.nemenyi(reference) if len(results.rivals) > 1 else None
        for rival in results.rivals:
            gap = across_sets(results, means, reference, rival)
            p_value = comparison.p_value if pairwise is None else pairwise[rival]
            effect = (gap.value, gap.lower, gap.upper)
            rank_gap = mean_ranks[rival] - mean_ranks[reference]
            records.append((metric, rival, *effect, rank_gap, p_value, comparison.p_value))
            names = [METRICS[metric].label, results.labels[rival]]
            rows.append([*names, points(*effect), f"{rank_gap:+.2f}", p_text(p_value)])
    overall = ", ".join(f"{METRICS[m].label} {p_text(c.p_value)}" for m, c in comparisons.items())
    columns = ["metric", "rival", "difference", "lower", "upper", "rank_lead", "p", "overall_p"]
    return Table(
        f"{results.labels[reference]} against each method, across data sources",
        f"Differences are in points, with uncorrected 95% t intervals. {test} p-values: {overall}."
        + " The last column is Nemenyi's test, corrected for all pairs." * (test == "Friedman"),
        pd.DataFrame(records, columns=columns),
        ["Metric", "Against", "Difference", "Lead in rank", "p"],
        rows,
        text_columns=2,
    )


def within_sets_table(results: Results, metric: str) -> Table | None:
    if not results.rivals:
        return None
    tests = against_rivals(results, metric, results.reference, results.titles)
    cells: dict[str, list[str]] = {}
    for test in tests.itertuples():
        cell = f"{100 * test.difference:+.1f} ± {100 * (test.upper - test.difference):.1f}"
        cells.setdefault(test.dataset, []).append(Bold(cell) if test.p < ALPHA else cell)
    return Table(
        f"{METRICS[metric].label} of {results.labels[results.reference]} minus each method",
        "Points, with the 95% interval of the t-test corrected for overlapping folds. Bold is "
        "significant at 5% after Holm's correction within the data set.",
        tests,
        ["Data set", *(results.labels[rival] for rival in results.rivals)],
        [[results.titles[name], *row] for name, row in cells.items()],
    )
