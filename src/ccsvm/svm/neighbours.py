"""Nearest neighbours from the kernel tiles, with no set-up cost in each boosting round."""

import numpy as np

from ccsvm.svm.solver.compiling import compiled
from ccsvm.svm.solver.kernels import Kernel
from ccsvm.svm.solver.matrices import aligned_empty, points_of
from ccsvm.svm.solver.simd import padded
from ccsvm.svm.validation import Matrix

_BATCH_VALUES = 1 << 17  # so that the products are still in the processor's cache when compared
_MIN_BATCH_ROWS = 48  # which share the cost of reading all others once


class Neighbours:
    """Distances among the rows of X."""

    def __init__(self, X: Matrix) -> None:
        kernel = Kernel("linear", 1.0)
        self._points = points_of(kernel, X, np.arange(X.shape[0]), np.float64, kernel.centre(X))
        self._half_norms = self._points.magnitudes() / 2  # of a linear kernel, the squared norms

    def nearest(self, pool: np.ndarray, places: np.ndarray, count: int) -> np.ndarray:
        """For each of `pool[places]`, the places of the `count` nearest other rows in `pool`."""
        matrix, half_norms = self._points.against(self._points, pool), self._half_norms[pool]
        nearest = np.zeros((len(places), min(count, len(pool) - 1)), np.intp)
        step = min(len(places), max(_MIN_BATCH_ROWS, _BATCH_VALUES // len(pool)))
        products = aligned_empty((step, padded(len(pool))), np.float64)
        distances = np.empty(nearest.shape[1])
        for first in range(0, len(places) if nearest.size else 0, step):
            batch = places[first : first + step]
            matrix.fill(pool[batch], products, np.arange(len(batch)))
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
