"""Linear maps, ranks, and the ways in which parts combine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ccsvm.model.parts.part import Part
from ccsvm.svm.solver.threads import one_blas_thread


@dataclass(frozen=True)
class Chain(Part, tag="chain"):
    """Each step takes what the one before it gave."""

    steps: Sequence[Callable[[Any], Any]]

    def __call__(self, X: Any) -> Any:
        for step in self.steps:
            X = step(X)
        return X


@dataclass(frozen=True)
class Stack(Part, tag="stack"):
    """The members' results side by side, as the columns of one matrix."""

    members: Sequence[Part]

    def __call__(self, X: Any) -> np.ndarray:
        return np.column_stack([member(X) for member in self.members])


@dataclass(frozen=True)
class Linear(Part, tag="linear"):
    """One score per row: a weighted sum of its columns, plus an offset."""

    weights: np.ndarray
    offset: float = 0.0

    def __call__(self, X: np.ndarray) -> np.ndarray:
        # Unlike BLAS, einsum sums a row alike wherever it stands and on any number of threads.
        return np.einsum("ij,j->i", np.ascontiguousarray(X), self.weights) + self.offset


@dataclass(frozen=True)
class Scaled(Part, tag="scaled"):
    """`(X - offsets) / scales`."""

    offsets: np.ndarray
    scales: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        scaled = np.subtract(X, self.offsets, order="C")
        return np.divide(scaled, self.scales, out=scaled)


@dataclass(frozen=True)
class Projection(Part, tag="projection"):
    """The rows under a weight per column, or under a matrix."""

    weights: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        if self.weights.ndim == 1:
            return X * self.weights
        with one_blas_thread():
            return X @ self.weights


@dataclass(frozen=True)
class Ratios(Part, tag="ratios"):
    """A column for each row of `terms`, which names two columns and then holds 1 for their ratio
    or 0 for their difference. Zero over zero is a gap."""

    terms: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        first, second = X[:, self.terms[:, 0]], X[:, self.terms[:, 1]]
        with np.errstate(all="ignore"):
            return np.where(self.terms[:, 2], first / second, first - second).clip(-1e30, 1e30)


@dataclass(frozen=True)
class Ranks(Part, tag="ranks"):
    """Twice each value's place among its column's `quantiles`, with ties at their middle."""

    quantiles: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        places = np.empty(X.shape)
        for column, (values, known) in enumerate(zip(X.T, self.quantiles, strict=True)):
            places[:, column] = known.searchsorted(values) + known.searchsorted(values, "right")
        return places


@dataclass(frozen=True)
class Ballot(Part, tag="ballot"):
    """Margins as votes between -1 and 1: their signs if `hard`, or else their tanh."""

    hard: bool

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return np.where(X > 0, 1.0, -1.0) if self.hard else np.tanh(X)
