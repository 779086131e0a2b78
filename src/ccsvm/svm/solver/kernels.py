"""Kernel functions.

Values may differ from the textbook kernel by a constant, which cancels because the dual
coefficients sum to zero. Dropping the 1 from `exp` keeps float32 precise when gamma is tiny.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

KERNELS = ("rbf", "laplacian", "linear", "poly", "precomputed")
EXPONENTIAL = ("rbf", "laplacian")
_CENTRE_SAMPLE = 16  # rows; the centre need only lie among the others


@dataclass(frozen=True)
class Kernel:
    name: str
    gamma: float
    degree: int = 3
    coef0: float = 0.0

    def centre(self, X: Any) -> np.ndarray | None:
        """A point to measure from, so that a large offset in the features costs no digits."""
        if self.name in ("poly", "precomputed") or sparse.issparse(X):
            return None
        sample = X[:: max(1, len(X) // _CENTRE_SAMPLE)].copy()
        sample.sort(axis=0)
        return sample[len(sample) // 2]  # a median, which one far row cannot move

    def diagonal(self, X: Any) -> np.ndarray:
        """`K(x, x)` for each row, with the same offset as `products.product` has."""
        if self.name == "precomputed":
            return X.diagonal()
        if self.name in EXPONENTIAL:
            return np.zeros(X.shape[0])
        centre = self.centre(X)
        points = X if centre is None else X - centre
        squares = (points * points).sum(axis=1)
        return (
            squares if self.name == "linear" else (self.gamma * squares + self.coef0) ** self.degree
        )

    def between(self, X: Any, Z: Any) -> np.ndarray:
        """The values for rows of which either may be sparse."""
        from sklearn.metrics.pairwise import pairwise_kernels  # a second that scoring can spare

        settings = {"gamma": self.gamma, "degree": self.degree, "coef0": self.coef0}
        values = pairwise_kernels(X, Z, self.name, filter_params=True, **settings)
        if self.name in EXPONENTIAL:
            values -= 1
        return values
