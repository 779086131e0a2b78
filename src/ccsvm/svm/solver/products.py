"""Weighted sums of kernel values, which is how rows are scored."""

from typing import Any

import numpy as np
from scipy import sparse

from ccsvm.svm.solver.kernels import Kernel
from ccsvm.svm.solver.matrices import DensePoints, points_of
from ccsvm.svm.solver.simd import FLOATS, padded
from ccsvm.svm.solver.threads import spread

_VALUES_AT_A_TIME = 1 << 17  # of the rows being scored, so that they stay in the processor's cache
_MIN_ROWS_AT_A_TIME = 128  # which share the cost of reading all of X once
_SPARSE_ROWS_AT_A_TIME = 4096  # which share scikit-learn's checks of X


def product(
    kernel: Kernel, X: Any, weights: np.ndarray, Z: Any, dtype: Any = np.float64
) -> np.ndarray:
    """`weights @ K(X, Z)` for a matrix of weights, with kernel values in `dtype`."""
    count, centre, rows = Z.shape[0], kernel.centre(X), np.arange(X.shape[0])
    if kernel.name == "linear":  # through the weight vectors, with no kernel values
        if centre is None:
            return (Z @ (weights @ X).T).T
        return np.einsum("mk,jk->mj", np.einsum("mi,ik->mk", weights, X - centre), Z - centre)
    points, weights = points_of(kernel, X, rows, dtype, centre), np.ascontiguousarray(weights)
    totals = np.empty((len(weights), count))
    is_dense = isinstance(points, DensePoints) and not sparse.issparse(Z)
    step = padded(max(_MIN_ROWS_AT_A_TIME, _VALUES_AT_A_TIME // Z.shape[1]))
    step = step if is_dense else _SPARSE_ROWS_AT_A_TIME

    def score(start: int, stop: int) -> None:
        for first in range(start * FLOATS, min(stop * FLOATS, count), step):
            end = min(first + step, stop * FLOATS, count)
            scored = points_of(kernel, Z, np.arange(first, end), dtype, centre)
            matrix = points.against(scored, np.arange(end - first))
            totals[:, first:end] = matrix.product(rows, weights)

    # BLAS has its own threads for the other kinds.
    spread(score, padded(count) // FLOATS, is_dense * count * len(rows) * points.work_per_value)
    return totals
