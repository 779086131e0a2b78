"""Cost-sensitive learning on imbalanced data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ccsvm.decision.adjusting import adjust
    from ccsvm.decision.auto import AutoCostClassifier, AutoCostSVC
    from ccsvm.decision.cost_matrix import CostMatrixClassifier
    from ccsvm.decision.evaluation import evaluate
    from ccsvm.model.storage import load, save
    from ccsvm.svm.boosted import BoostedCostSVC
    from ccsvm.svm.confidence import kernel_confidence
    from ccsvm.svm.confidence_cost import ConfidenceCostSVC
    from ccsvm.svm.fuzzy import FuzzySVC
    from ccsvm.svm.ramoboost import RAMOBoostClassifier
    from ccsvm.svm.sampling import AdaptiveSMOTE
    from ccsvm.svm.solver.threads import limit_threads
    from ccsvm.svm.weighted import CostSensitiveSVC, WeightedSVC

_HOMES = {
    "AdaptiveSMOTE": "svm.sampling",
    "AutoCostClassifier": "decision.auto",
    "AutoCostSVC": "decision.auto",
    "BoostedCostSVC": "svm.boosted",
    "ConfidenceCostSVC": "svm.confidence_cost",
    "CostMatrixClassifier": "decision.cost_matrix",
    "CostSensitiveSVC": "svm.weighted",
    "FuzzySVC": "svm.fuzzy",
    "RAMOBoostClassifier": "svm.ramoboost",
    "WeightedSVC": "svm.weighted",
    "adjust": "decision.adjusting",
    "evaluate": "decision.evaluation",
    "kernel_confidence": "svm.confidence",
    "limit_threads": "svm.solver.threads",
    "load": "model.storage",
    "save": "model.storage",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    # Deferred, so that the command's help and a workflow with nothing to do start quickly.
    if name in _HOMES:
        return getattr(import_module(f"ccsvm.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'ccsvm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
