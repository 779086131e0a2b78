"""Cost-sensitive support vector machines for imbalanced data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ccsvm.estimators import (
        AutoCostSVC,
        BoostedCostSVC,
        ConfidenceCostSVC,
        CostMatrixClassifier,
        CostSensitiveSVC,
        FuzzySVC,
        RAMOBoostClassifier,
        WeightedSVC,
        kernel_confidence,
        limit_threads,
    )

__all__ = [
    "AutoCostSVC",
    "BoostedCostSVC",
    "ConfidenceCostSVC",
    "CostMatrixClassifier",
    "CostSensitiveSVC",
    "FuzzySVC",
    "RAMOBoostClassifier",
    "WeightedSVC",
    "kernel_confidence",
    "limit_threads",
]


def __getattr__(name: str) -> Any:
    # Deferred, so that the command's help and a workflow with nothing to do start quickly.
    if name in __all__:
        return getattr(import_module("ccsvm.estimators"), name)
    raise AttributeError(f"module 'ccsvm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
