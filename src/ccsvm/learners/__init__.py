"""Methods that choose their own settings on given folds, and return a plain-data scorer."""

from ccsvm.learners.kernel_ensemble import KernelEnsemble
from ccsvm.learners.methods import Blend, TunedBoosting, TunedLogistic

__all__ = ["Blend", "KernelEnsemble", "TunedBoosting", "TunedLogistic"]
