"""The methods that tune themselves, and the adapter that makes one of any classifier."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ccsvm.learners.blend import Blend, TunedBoosting
    from ccsvm.learners.kernel_ensemble import KernelEnsemble
    from ccsvm.learners.logistic import TunedLogistic

__all__ = ["Blend", "KernelEnsemble", "TunedBoosting", "TunedLogistic"]
_HOMES = ["blend", "kernel_ensemble", "blend", "logistic"]


def __getattr__(name: str) -> type:
    # Deferred, because planning a workflow reads the methods but needs no scikit-learn.
    if name in __all__:
        return getattr(import_module(f"{__name__}.{_HOMES[__all__.index(name)]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
