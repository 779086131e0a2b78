"""A Laplacian kernel for numbers and categories alike: `exp(-weights @ min(|x - z|, 1))`.

Two codes are equal or at least 1 apart, so categories count by whether they match.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ccsvm.model.parts.part import Part
from ccsvm.svm.solver import simd
from ccsvm.svm.solver.compiling import compiled, helper
from ccsvm.svm.solver.simd import FLOATS, filled, load, multiply_add, padded, store


@dataclass(frozen=True)
class MatchingExpansion(Part, tag="matching_expansion"):
    """`K(X, vectors) @ coef + intercept`, with kernel values in float32."""

    weights: np.ndarray
    vectors: np.ndarray
    coef: np.ndarray
    intercept: float

    def __call__(self, X: np.ndarray) -> np.ndarray:
        if X.shape[1] != len(self.weights):
            raise ValueError(f"The kernel reads {len(self.weights)} columns, not {X.shape[1]}.")
        scores = np.zeros(padded(len(X)))
        _add_products(panels_of(X), *self._checked, scores)
        return scores[: len(X)] + self.intercept

    @cached_property
    def _checked(self) -> list[np.ndarray]:
        """Compiled code checks no index, and these arrays may come from a file."""
        if self.vectors.shape != (*self.coef.shape, *self.weights.shape):
            raise ValueError("The kernel's vectors are damaged.")
        return [_singles(array) for array in (self.vectors, self.weights, self.coef)]


def panels_of(X: np.ndarray) -> np.ndarray:
    """The rows as [panel, column, row], so that one row meets a vector of others at a time."""
    rows = np.zeros((padded(len(X)), X.shape[1]), np.float32)
    rows[: len(X)] = X
    return _singles(rows.reshape(len(rows) // FLOATS, FLOATS, X.shape[1]).swapaxes(1, 2))


def kernel_matrix(X: np.ndarray, Z: np.ndarray, weights: np.ndarray) -> np.ndarray:
    values = np.empty((len(X), padded(len(Z))), np.float32)
    _fill(panels_of(Z), _singles(X), _singles(weights), values)
    return values[:, : len(Z)]


def _singles(array: np.ndarray) -> np.ndarray:
    return np.array(array, np.float32, order="C")


@helper
def distances(panels: np.ndarray, panel: int, column: int, value: Any) -> Any:
    """From a value to those of a panel's rows in one column."""
    apart = simd.absolute(load(panels, (panel * panels.shape[1] + column) * FLOATS) - value)
    return simd.where_greater(filled(panels, 1), apart, apart, 1)


@helper
def kernel_values(panels: np.ndarray, panel: int, X: np.ndarray, row: int, weights: Any) -> Any:
    """Between a row and a panel's rows."""
    total = other = filled(panels, 0)  # a sum waits for its last term, so two take turns
    for column in range(len(weights)):
        apart = distances(panels, panel, column, X[row, column])
        total, other = other, multiply_add(apart, weights[column], total)
    return simd.decay_minus_one((total + other) * -1) + 1


@compiled
def _fill(panels: np.ndarray, X: np.ndarray, weights: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(X)):
        for panel in range(len(panels)):
            values = kernel_values(panels, panel, X, row, weights)
            store(out, row * out.shape[1] + panel * FLOATS, values)


@compiled
def _add_products(
    panels: np.ndarray, X: np.ndarray, weights: np.ndarray, coef: np.ndarray, scores: np.ndarray
) -> None:
    for panel in range(len(panels)):
        total = filled(panels, 0)
        for row in range(len(X)):
            total = multiply_add(kernel_values(panels, panel, X, row, weights), coef[row], total)
        simd.add_to_doubles(scores, panel * FLOATS, total)
