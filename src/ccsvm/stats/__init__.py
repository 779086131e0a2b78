"""Uncertainty and significance when classifiers are compared."""

from ccsvm.stats._cost_comparison import Band, CostComparison, Fold, compare_costs
from ccsvm.stats._estimates import Estimate, corrected_t_test, holm, share_estimate, t_test
from ccsvm.stats._ranks import RankComparison, compare_ranks

__all__ = [
    "Band",
    "CostComparison",
    "Estimate",
    "Fold",
    "RankComparison",
    "compare_costs",
    "compare_ranks",
    "corrected_t_test",
    "holm",
    "share_estimate",
    "t_test",
]
