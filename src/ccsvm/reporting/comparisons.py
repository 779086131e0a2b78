"""The statistical comparisons that tables, findings and claims share."""

from collections.abc import Iterable

import pandas as pd

from ccsvm.reporting.contents import ALL_METRICS
from ccsvm.reporting.results import Results
from ccsvm.stats import Estimate, RankComparison, compare_ranks, corrected_t_test, holm, t_test


def direction(metric: str) -> int:
    """1 if higher values of the metric are better, else -1."""
    return 1 if ALL_METRICS[metric].higher_is_better else -1


def ranks(results: Results, metric: str) -> RankComparison:
    return compare_ranks(results.by_source(results.means(metric).dropna()) * direction(metric))


def across_sets(results: Results, per_set: pd.DataFrame, first: str, second: str) -> Estimate:
    """The mean of column `first` minus column `second`, over data sources."""
    per_source = results.by_source(per_set)
    return t_test(per_source[first] - per_source[second])


def within_set(results: Results, folds: pd.DataFrame, first: str, second: str) -> Estimate:
    """The mean of column `first` minus column `second`, over one data set's folds."""
    return corrected_t_test(folds[first] - folds[second], 1 / (results.config["folds"] - 1))


def against_rivals(
    results: Results, metric: str, method: str, datasets: Iterable[str]
) -> pd.DataFrame:
    """`method` minus each other method on each data set, with Holm's correction within a set."""
    folds = results.folds(metric)
    rivals = [rival for rival in results.methods if rival != method]
    rows = []
    for dataset in datasets:
        of_set = folds.loc[dataset]
        tests = [within_set(results, of_set, method, rival) for rival in rivals]
        adjusted = holm([test.p_value for test in tests])
        rows += [
            (dataset, rival, test.value, test.lower, test.upper, p_value)
            for rival, test, p_value in zip(rivals, tests, adjusted, strict=True)
        ]
    return pd.DataFrame(rows, columns=["dataset", "rival", "difference", "lower", "upper", "p"])
