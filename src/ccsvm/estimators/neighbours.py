"""Nearest neighbours from the kernel tiles, with no set-up cost in each boosting round."""

from typing import Any

import numpy as np

from ccsvm.solver.compiling import compiled
from ccsvm.solver.kernels import Kernel, aligned_empty
from ccsvm.solver.simd import padded

_BATCH_VALUES = 1 << 18


def nearest_others(X: Any, rows: np.ndarray, count: int) -> np.ndarray:
    """For each of `rows`, the `count` nearest other rows of X, or all if there are fewer."""
    size, kernel = X.shape[0], Kernel("linear", 1.0)
    matrix = kernel.matrix(X, X, np.arange(size), np.float64, kernel.centre(X))
    half_norms = matrix.magnitudes() / 2  # of a linear kernel, the squared norms
    nearest = np.zeros((len(rows), min(count, size - 1)), np.intp)
    step = min(len(rows), max(48, _BATCH_VALUES // size))
    products, distances = (
        aligned_empty((step, padded(size)), np.float64),
        np.empty(nearest.shape[1]),
    )
    for first in range(0, len(rows) if nearest.size else 0, step):
        batch = rows[first : first + step]
        matrix.fill(batch, products, np.arange(len(batch)))
        _select(products, half_norms, batch, distances, nearest[first : first + step])
    return nearest


@compiled
def _select(
    products: np.ndarray,
    half_norms: np.ndarray,
    rows: np.ndarray,
    distances: np.ndarray,
    nearest: np.ndarray,
) -> None:
    last = distances.size - 1
    for query in range(rows.size):
        for place in range(distances.size):
            distances[place] = np.inf
        for other in range(half_norms.size):
            distance = half_norms[other] - products[query, other]
            if distance < distances[last] and other != rows[query]:
                place = last
                while place > 0 and distances[place - 1] > distance:
                    distances[place] = distances[place - 1]
                    nearest[query, place] = nearest[query, place - 1]
                    place -= 1
                distances[place], nearest[query, place] = distance, other
