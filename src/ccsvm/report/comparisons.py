"""The statistical comparisons that tables, findings and claims share."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ccsvm.report.results import Results
from ccsvm.stats import Estimate, RankComparison, compare_ranks, corrected_t_test, holm


def ranks(results: Results, metric: str) -> RankComparison:
    per_source = results.by_source(results.having(metric).means(metric).dropna())
    return compare_ranks(per_source * results.measured[metric].sign)


def within_set(results: Results, metric: str, dataset: str, method: str) -> dict[str, Estimate]:
    """The mean of `method` minus each other method, over one data set's folds."""
    values = results.folds(metric).loc[dataset].to_numpy()
    gaps = values[:, [results.methods.index(method)]] - values
    ratio = 1 / max(results.datasets.at[dataset, "folds"] - 1, 1)
    return {
        rival: corrected_t_test(gap[np.isfinite(gap)], ratio)
        for rival, gap in zip(results.methods, gaps.T, strict=True)
        if rival != method and np.isfinite(gap).any()
    }


def against_rivals(results: Results, metric: str, datasets: Iterable[str]) -> pd.DataFrame:
    """The reference minus each rival on each data set, with Holm's correction within a set."""
    rows = []
    for dataset in datasets:
        tests = within_set(results, metric, dataset, results.reference)
        adjusted = holm([test.p_value for test in tests.values()])
        rows += [
            (dataset, rival, test.value, test.lower, test.upper, p_value)
            for (rival, test), p_value in zip(tests.items(), adjusted, strict=True)
        ]
    return pd.DataFrame(rows, columns=["dataset", "rival", "difference", "lower", "upper", "p"])


def typical_seconds(results: Results) -> pd.Series:
    """Each method's geometric mean, over data sources, of the CPU seconds per fold."""
    return np.exp(results.by_source(np.log(results.means("seconds").clip(lower=1e-4))).mean())


def noise_between_seeds(results: Results, metric: str) -> float:
    """The standard deviation of a method's mean over sources, from one repeat to another."""
    per_set = results.folds(metric).groupby(level=["repeat", "dataset"]).mean()
    means = [results.by_source(per_set.loc[repeat]).mean() for repeat in per_set.index.unique(0)]
    return float(np.sqrt(pd.DataFrame(means).var().mean()))


def change_under_noise(results: Results, noise: str) -> pd.DataFrame:
    """Each noisy set's mean G-mean minus that of its clean original, by method."""
    bases = results.datasets.loc[results.datasets["noise"] == noise, "base"]
    gmean = results.means("gmean")
    return gmean.loc[bases.index] - gmean.loc[bases].to_numpy()
