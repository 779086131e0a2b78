"""G-mean as the paper takes it: where an SVM's own margin changes sign."""

import numpy as np

from ccsvm.metrics import gmean


def gmean_at_zero(y_true: np.ndarray, y_score: np.ndarray) -> float:
    return gmean(y_true, (y_score > 0).astype(y_true.dtype))
