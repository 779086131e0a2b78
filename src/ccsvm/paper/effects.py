"""The effects that the claims are about, each measured on one experiment's results.

A function takes its methods first, with the one that the claim favours at the front.
"""

from collections.abc import Sequence
from functools import lru_cache

import pandas as pd

from ccsvm.data.text import counted
from ccsvm.metrics import gmean_at_zero
from ccsvm.paper.verdicts import Measured, NotRunError
from ccsvm.report.comparisons import change_under_noise, within_set
from ccsvm.report.contents import KEY
from ccsvm.report.results import Results
from ccsvm.stats import detectable_difference, detectable_share, share_estimate, signed_rank_test

_TIE = 1e-6  # shipped results have single precision


def share_of_wins(methods: Sequence[str], metric: str, results: Results) -> Measured:
    best = best_methods(methods, metric, results)
    wins = int(best[methods[0]].sum())
    remark = f"{wins} of {counted(len(best), 'source')}"
    return Measured(share_estimate(wins, len(best)), detectable_share(len(best)), remark)


def best_methods(methods: Sequence[str], metric: str, results: Results) -> pd.DataFrame:
    """For each source, which methods have the best mean. Equals all have it."""
    means = results.by_source(_telling(_means(results, metric, methods)))
    return means.rsub(means.max(axis=1), axis=0) < _TIE


def lead(
    methods: Sequence[str], metric: str, results: Results, fewest_features: int = 0
) -> Measured:
    """Over the rival with the best mean."""
    means = _telling(_means(results, metric, methods))
    means = means[results.datasets["features"][means.index] >= fewest_features]
    if means.empty:
        raise NotRunError
    rival = results.by_source(means)[list(methods[1:])].mean().idxmax()
    named = f"{results.labels[rival]}, " if len(methods) > 2 else ""
    return _across_sources(results, means[methods[0]] - means[rival], named)


def gain_on_set(pair: Sequence[str], dataset: str, results: Results) -> Measured:
    if dataset not in _means(results, "gmean", pair).index:
        raise NotRunError
    estimate = within_set(results, "gmean", dataset, pair[0])[pair[1]]
    count = len(results.folds("gmean").loc[dataset])
    return Measured(estimate, detectable_difference(estimate, count), f"{count} folds")


def loss_avoided(pair: Sequence[str], noise: str, results: Results) -> Measured:
    """How much less G-mean the first loses to the noise than the second, over all its rates."""
    working, change = _working(_means(results, "gmean", pair)), change_under_noise(results, noise)
    change = change[results.datasets["base"][change.index].isin(working)]
    return _across_sources(results, change[pair[0]] - change[pair[1]])


def lead_under_noise(pair: Sequence[str], results: Results) -> Measured:
    gmean = _telling(_means(results, "gmean", pair).drop(results.clean_sets))
    return _across_sources(results, gmean[pair[0]] - gmean[pair[1]])


def less_spread(pair: Sequence[str], results: Results) -> Measured:
    """Over folds, so that most of it comes from the rows."""
    by_set = _folds(results, "gmean", pair).groupby(level=0)
    spreads = by_set.std().loc[_working(by_set.mean())]
    return _across_sources(results, spreads[pair[1]] - spreads[pair[0]])


def less_randomness(pair: Sequence[str], results: Results) -> Measured:
    """The standard deviation over seeds on the same rows, from two fits in each fold."""
    first = _folds(results, "gmean", pair)
    second = _folds(results, "gmean", [f"{method}_reseeded" for method in pair])
    spreads = ((first - second.to_numpy()) ** 2 / 2).groupby(level=0).mean() ** 0.5
    spreads = spreads.loc[_working(first.groupby(level=0).mean())]
    return _across_sources(results, spreads[pair[1]] - spreads[pair[0]])


def _telling(means: pd.DataFrame) -> pd.DataFrame:
    """A data set on which every method scores 0 says nothing of their order."""
    if not (means > 0).any(axis=None):
        raise NotRunError
    return means[(means > 0).any(axis=1)]


def _working(gmeans: pd.DataFrame) -> pd.Index:
    """A method that always scores 0 has no spread and nothing to lose, which is no merit."""
    return gmeans.index[(gmeans > 0).all(axis=1)]


def _across_sources(results: Results, per_set: pd.Series, opening: str = "") -> Measured:
    if per_set.empty:
        raise NotRunError
    differences = results.by_source(per_set)
    estimate, count = signed_rank_test(differences), len(differences)
    remark = opening + counted(count, "source")
    return Measured(estimate, detectable_difference(estimate, count), remark)


def _means(results: Results, metric: str, methods: Sequence[str]) -> pd.DataFrame:
    return _folds(results, metric, methods).groupby(level=0).mean()


def _folds(results: Results, metric: str, methods: Sequence[str]) -> pd.DataFrame:
    """The metric in every fold, with G-mean at the methods' own cut whatever the protocol."""
    if not {*methods} <= {*results.methods}:
        raise NotRunError
    if metric != "gmean" or results.config["protocol"].get("own_cut", True):
        return results.folds(metric)[list(methods)]
    return pd.DataFrame({method: _own_gmeans(results, method) for method in methods})


@lru_cache(maxsize=32)
def _own_gmeans(results: Results, method: str) -> pd.Series:
    rows = results.predictions[results.predictions["method"] == method]
    folds = rows.groupby([name for name in KEY if name != "method"], observed=True)
    return pd.Series(
        {key: gmean_at_zero(f["y_true"].to_numpy(), f["score"].to_numpy()) for key, f in folds}
    )
