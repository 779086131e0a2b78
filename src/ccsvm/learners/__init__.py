"""Methods that choose their own settings on given folds, and return a plain-data scorer."""

from ccsvm.learners.blend import Blend, TunedBoosting
from ccsvm.learners.kernel_ensemble import KernelEnsemble
from ccsvm.learners.logistic import TunedLogistic

__all__ = ["Blend", "KernelEnsemble", "TunedBoosting", "TunedLogistic"]
