"""The classifiers, all on the solver in `ccsvm.solver`."""

from ccsvm.estimators.boosted import BoostedCostSVC
from ccsvm.estimators.confidence import kernel_confidence
from ccsvm.estimators.confidence_cost import ConfidenceCostSVC
from ccsvm.estimators.fuzzy import FuzzySVC
from ccsvm.estimators.ramoboost import RAMOBoostClassifier
from ccsvm.estimators.weighted import CostSensitiveSVC, WeightedSVC
from ccsvm.solver.threads import limit_threads

__all__ = [
    "BoostedCostSVC",
    "ConfidenceCostSVC",
    "CostSensitiveSVC",
    "FuzzySVC",
    "RAMOBoostClassifier",
    "WeightedSVC",
    "kernel_confidence",
    "limit_threads",
]
