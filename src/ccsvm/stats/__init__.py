"""Uncertainty and significance when classifiers are compared."""

from ccsvm.stats._bands import Band, CostComparison, cheapest_ranges
from ccsvm.stats._bootstrap import Fold, compare_costs
from ccsvm.stats._estimates import (
    ALPHA,
    Estimate,
    corrected_t_test,
    holm,
    share_estimate,
    signed_rank_test,
    t_test,
)
from ccsvm.stats._outcome import Interval, Outcome, beats_chance, decision_outcome
from ccsvm.stats._power import POWER, detectable_difference, detectable_share
from ccsvm.stats._ranks import RankComparison, compare_ranks

__all__ = [
    "ALPHA",
    "POWER",
    "Band",
    "CostComparison",
    "Estimate",
    "Fold",
    "Interval",
    "Outcome",
    "RankComparison",
    "beats_chance",
    "cheapest_ranges",
    "compare_costs",
    "compare_ranks",
    "corrected_t_test",
    "decision_outcome",
    "detectable_difference",
    "detectable_share",
    "holm",
    "share_estimate",
    "signed_rank_test",
    "t_test",
]
