"""Cost-sensitive learning on imbalanced data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ccsvm.decision.auto import AutoCostClassifier, AutoCostSVC
    from ccsvm.decision.cost_matrix import CostMatrixClassifier
    from ccsvm.decision.storage import load
    from ccsvm.estimators import (
        BoostedCostSVC,
        ConfidenceCostSVC,
        CostSensitiveSVC,
        FuzzySVC,
        RAMOBoostClassifier,
        WeightedSVC,
        kernel_confidence,
        limit_threads,
    )

__all__ = [
    "AutoCostClassifier",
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
    "load",
]
_HOMES = {
    "AutoCostClassifier": "decision.auto",
    "AutoCostSVC": "decision.auto",
    "CostMatrixClassifier": "decision.cost_matrix",
    "load": "decision.storage",
}


def __getattr__(name: str) -> Any:
    # Deferred, so that the command's help and a workflow with nothing to do start quickly.
    if name in __all__:
        return getattr(import_module(f"ccsvm.{_HOMES.get(name, 'estimators')}"), name)
    raise AttributeError(f"module 'ccsvm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
