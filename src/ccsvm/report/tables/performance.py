"""Tables of each metric, and of the tests between methods."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from ccsvm.report.comparisons import against_rivals, ranks
from ccsvm.report.contents import COST_METRICS, Metric
from ccsvm.report.results import Results
from ccsvm.report.tables.report_table import Bold, ReportTable, Row, best_in_bold
from ccsvm.report.wording import amount, p_text, percent
from ccsvm.stats import ALPHA, t_test


def _shown(results: Results, metric: str, values: np.ndarray) -> Callable[[float], str]:
    like = float(np.median(np.abs(values)))
    return percent if results.measured[metric].in_percent else partial(amount, like=like)


def _signed(about: Metric, difference: float) -> str:
    return f"{100 * difference:+.1f}" if about.in_percent else f"{difference:+.3g}"


def _cells(results: Results, metric: str) -> dict[str, list[str]]:
    """For each data set that has the metric: every method's mean and spread, the best in bold."""
    means, cells = results.means(metric).dropna(), {}
    spreads = results.spreads(metric).loc[means.index].to_numpy()
    for dataset, row, spread in zip(means.index, means.to_numpy(), spreads, strict=True):
        show = _shown(results, metric, row)
        texts = (
            show(mean) if np.isnan(sd) else f"{show(mean)} ± {show(sd)}"
            for mean, sd in zip(row, spread, strict=True)
        )
        cells[dataset] = best_in_bold(texts, results.measured[metric].sign * row)
    return cells


def _mean_and_spread(results: Results) -> str:
    counts = set(results.datasets["repeats"] * results.datasets["folds"])
    if counts == {1}:
        return "Values are on the test rows"
    folds = f"{counts.pop()} folds" if len(counts) == 1 else "each data set's folds"
    return f"Mean ± standard deviation over {folds}"


def related_sets_note(results: Results) -> str:
    return " Related data sets count once in means and ranks." if results.has_related_sets else ""


def all_metrics_table(results: Results) -> ReportTable | None:
    """With one data set, its metrics read better together than as a table each."""
    if len(results.datasets) > 1:
        return None
    (dataset,) = results.datasets.index
    cells = {name: row for name in results.measured for row in _cells(results, name).values()}
    means = pd.DataFrame({metric: results.means(metric).loc[dataset] for metric in cells})
    cut = "the threshold that would ship" if results.own_sets else "each method's own threshold"
    return ReportTable(
        f"Every metric on {results.titles[dataset]}",
        f"{_mean_and_spread(results)}, with the best in bold. G-mean, sensitivity, specificity, "
        f"F1 and MCC are at {cut}.",
        means.T.reset_index(names="metric"),
        ["Metric", *results.labels.values()],
        [[results.measured[metric].title, *row] for metric, row in cells.items()],
    )


def metric_table(results: Results, metric: str, tests_within_sets: bool = True) -> ReportTable:
    about, means = results.measured[metric], results.means(metric).dropna()
    spreads = results.spreads(metric).loc[means.index]
    better = "higher" if about.higher_is_better else "lower"
    note = f"{_mean_and_spread(results)}; {better} is better, and the best is in bold."
    footer: list[Row] = []
    if len(means) > 1 and results.rivals:
        footer = _footer(results, metric, means)[: None if tests_within_sets else -1]
        note += (
            f"{related_sets_note(results)} Win/tie/loss counts the data sets on which "
            f"{results.labels[results.reference]} has a better, equal and worse mean."
        )
        if tests_within_sets:
            note += (
                " The last row counts as ties what the corrected t-test does not find at 5%, after "
                "Holm's correction."
            )
    return ReportTable(
        about.title,
        note,
        means.join(spreads.add_suffix("_sd")).reset_index(names="dataset"),
        ["Data set", *results.labels.values()],
        [[results.titles[name], *cells] for name, cells in _cells(results, metric).items()],
        footer,
    )


def _footer(results: Results, metric: str, means: pd.DataFrame) -> list[Row]:
    about, mean_ranks = results.measured[metric], ranks(results, metric).mean_ranks
    overall = results.by_source(means).mean()
    tests = against_rivals(results, metric, means.index)
    outcomes = np.sign(about.sign * tests["difference"].round(12))
    significant = outcomes.where(tests["p"] < ALPHA, 0)
    show = _shown(results, metric, overall.to_numpy())
    rows: list[Row] = [
        ["Mean", *best_in_bold(overall.map(show), about.sign * overall)],
        ["Mean rank", *best_in_bold(mean_ranks.map("{:.2f}".format), -mean_ranks)],
        ["Win/tie/loss", *_tally(results, outcomes, tests["rival"])],
        ["Significant", *_tally(results, significant, tests["rival"])],
    ]
    in_each_sets_own_unit = metric in COST_METRICS and not about.in_percent
    return rows[1:] if in_each_sets_own_unit else rows


def _tally(results: Results, outcomes: pd.Series, rivals: pd.Series) -> list[str]:
    counts = Counter(zip(rivals, outcomes, strict=True))
    tallies = {m: "/".join(str(counts[m, side]) for side in (1, 0, -1)) for m in results.rivals}
    return [tallies.get(method, "") for method in results.methods]


def across_sets_table(results: Results) -> ReportTable | None:
    if len(results.datasets) < 2:
        return None
    comparisons = {metric: ranks(results, metric) for metric in results.tested_metrics}
    comparisons = {m: c for m, c in comparisons.items() if c.test or m == "gmean"}
    test, reference = comparisons["gmean"].test, results.reference
    if test is None:
        return None
    records, rows = [], []
    for metric, comparison in comparisons.items():
        means, mean_ranks = results.means(metric), comparison.mean_ranks
        about, rivals = results.measured[metric], results.having(metric).rivals
        pairwise = comparison.nemenyi(reference) if len(rivals) > 1 else None
        for rival in rivals:
            per_source = results.by_source(means[[reference, rival]].dropna())
            gap = t_test(per_source[reference] - per_source[rival])
            p_value = comparison.p_value if pairwise is None else pairwise[rival]
            effect = (gap.value, gap.lower, gap.upper)
            rank_gap = mean_ranks[rival] - mean_ranks[reference]
            records.append((metric, rival, *effect, rank_gap, p_value, comparison.p_value))
            names = [about.label, results.labels[rival]]
            points = "{} [{}, {}]".format(*(_signed(about, number) for number in effect))
            rows.append([*names, points, f"{rank_gap:+.2f}", p_text(p_value)])
    overall = ", ".join(
        f"{results.measured[m].label} {p_text(c.p_value)}" for m, c in comparisons.items()
    )
    nemenyi = " The last column is Nemenyi's test, corrected for all pairs."
    columns = ["metric", "rival", "difference", "lower", "upper", "rank_lead", "p", "overall_p"]
    return ReportTable(
        f"{results.labels[reference]} against each method, across {results.sources_noun}",
        f"Differences of percentages are in points, with uncorrected 95% t intervals. "
        f"{test} p-values: {overall}.{nemenyi if test == 'Friedman' else ''}",
        pd.DataFrame(records, columns=columns),
        ["Metric", "Against", "Difference", "Lead in rank", "p"],
        rows,
        text_columns=2,
    )


def within_sets_table(results: Results, metric: str) -> ReportTable | None:
    datasets = results.spreads(metric).dropna().index
    if not results.rivals or datasets.empty:
        return None
    tests, about = against_rivals(results, metric, datasets), results.measured[metric]
    cells: dict[str, list[str]] = {}
    for test in tests.itertuples():
        margin = _signed(about, test.upper - test.difference).lstrip("+")
        cell = f"{_signed(about, test.difference)} ± {margin}"
        cells.setdefault(test.dataset, []).append(Bold(cell) if test.p < ALPHA else cell)
    return ReportTable(
        f"{about.label} of {results.labels[results.reference]} minus each method",
        "With the 95% interval of the t-test corrected for overlapping folds. Bold is "
        "significant at 5% after Holm's correction within the data set.",
        tests,
        ["Data set", *(results.labels[rival] for rival in results.rivals)],
        [[results.titles[name], *row] for name, row in cells.items()],
    )
