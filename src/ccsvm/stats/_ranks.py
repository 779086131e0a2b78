"""Comparing methods across data sets by their ranks."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
import scipy

from ccsvm.errors import InputError
from ccsvm.stats._estimates import ALPHA

_DECIMALS = 12  # scores, and differences of scores, that differ only by rounding noise must tie


@dataclass(frozen=True, eq=False)
class RankComparison:
    """Mean ranks (1 is best) and the tests that the numbers of sets and methods allow.

    Attributes:
        scores: a row per independent data set and a column per method; higher is better.
        mean_ranks: by method, with tied methods sharing their ranks.
    """

    scores: pd.DataFrame
    mean_ranks: pd.Series

    @property
    def test(self) -> str | None:
        """The test behind `p_value`; None with one data set or one method."""
        n_sets, n_methods = self.scores.shape
        if n_sets < 2 or n_methods < 2:
            return None
        return "Friedman" if n_methods > 2 else "Wilcoxon signed-rank"

    @property
    def p_value(self) -> float:
        """For the hypothesis that all methods are equally good; NaN if no test applies."""
        columns = self.scores.round(_DECIMALS).to_numpy().T
        if self.test is None:
            return float("nan")
        if (columns == columns[0]).all():
            return 1.0
        if self.test == "Friedman":
            return float(scipy.stats.friedmanchisquare(*columns).pvalue)
        first, second = self.scores.to_numpy().T
        return float(scipy.stats.wilcoxon((first - second).round(_DECIMALS)).pvalue)

    @property
    def critical_difference(self) -> float:
        """The least difference of mean ranks that Nemenyi's test finds at 5%."""
        return _range_quantile(len(self.mean_ranks)) * self._rank_error()

    def nemenyi(self, reference: str) -> pd.Series:
        """P-values of each method against `reference`, corrected for all pairs of methods."""
        gaps = (self.mean_ranks - self.mean_ranks[reference]).abs() / self._rank_error()
        return pd.Series(
            scipy.stats.studentized_range.sf(gaps, len(gaps), np.inf), index=gaps.index
        )

    def cliques(self) -> list[list[str]]:
        """The largest groups of methods that the tests cannot tell apart, best first."""
        ranks = self.mean_ranks.sort_values(kind="stable")
        if not self.p_value < ALPHA:
            return [list(ranks.index)]
        reach = self.critical_difference if self.test == "Friedman" else 0
        stops = np.searchsorted(ranks.to_numpy(), ranks.to_numpy() + reach)
        return [
            list(ranks.index[start:stop])
            for stop, start in zip(*np.unique(stops, return_index=True), strict=True)
            if stop - start > 1
        ]

    def _rank_error(self) -> float:
        n_sets, n_methods = self.scores.shape
        return float(np.sqrt(n_methods * (n_methods + 1) / (12 * n_sets)))


@cache
def _range_quantile(n_methods: int) -> float:
    return float(scipy.stats.studentized_range.ppf(1 - ALPHA, n_methods, np.inf))


def compare_ranks(scores: pd.DataFrame) -> RankComparison:
    """Rank the methods (columns) on each independent data set (rows); higher scores are better."""
    if scores.empty or scores.isna().any(axis=None):
        raise InputError("every method needs a score on every data set")
    return RankComparison(scores, scores.round(_DECIMALS).rank(axis=1, ascending=False).mean())
