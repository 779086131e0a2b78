"""Kernel functions, and kernel matrices whose rows are computed when they are asked for.

A matrix may differ from the textbook kernel by a constant, which cancels because the dual
coefficients sum to zero. Dropping the 1 from `exp` keeps float32 precise when gamma is tiny.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.utils.extmath import row_norms

from ccsvm.solver import tiles
from ccsvm.solver.simd import VECTOR_BYTES, lanes, padded
from ccsvm.solver.threads import spread

KERNELS = ("rbf", "laplacian", "linear", "poly", "precomputed")
_EXPONENTIAL = ("rbf", "laplacian")
_BATCH_VALUES = 1 << 22  # bounds temporary arrays
_BATCH_WORK = 2e10  # multiply-adds between chances to notice Ctrl-C
_PANEL_VALUES = 1 << 17
_SHARED_ROWS = 192
_EXP_WORK, _READ_WORK = 20, 20  # one exp and one stored value, in multiply-adds
_NO_SLOTS = np.empty(0, np.intp)


@dataclass(frozen=True)
class Kernel:
    name: str
    gamma: float
    degree: int = 3
    coef0: float = 0.0

    def matrix(
        self, X: Any, Z: Any, columns: np.ndarray, dtype: Any, centre: np.ndarray | None
    ) -> "KernelMatrix":
        """The kernel between the rows of `X` and `Z[columns]`; `X` itself if precomputed."""
        if self.name == "precomputed" or sparse.issparse(X) or sparse.issparse(Z):
            return KernelMatrix(self, X, Z, columns)
        return DenseKernelMatrix(self, X, Z, columns, dtype, centre)

    def centre(self, X: Any) -> np.ndarray | None:
        """A point to measure from, so that a large offset in the features costs no digits."""
        if self.name in ("poly", "precomputed") or sparse.issparse(X):
            return None
        sample = np.sort(X[:: max(1, len(X) // 16)], axis=0)
        return sample[len(sample) // 2].copy()  # a median, which one far row cannot move

    def diagonal(self, X: Any) -> np.ndarray:
        """`K(x, x)` for each row, with the same offset as `product` has."""
        if self.name == "precomputed":
            return X.diagonal()
        if self.name in _EXPONENTIAL:
            return np.zeros(X.shape[0])
        centre = self.centre(X)
        squares = row_norms(X if centre is None else X - centre, squared=True)
        return (
            squares if self.name == "linear" else (self.gamma * squares + self.coef0) ** self.degree
        )

    def product(self, X: Any, weights: np.ndarray, Z: Any) -> np.ndarray:
        """`weights @ K(X, Z)` in float64, for a matrix of weights."""
        count, centre, rows = Z.shape[0], self.centre(X), np.arange(X.shape[0])
        if self.name == "linear":  # through the weight vectors, with no kernel values
            if centre is None:
                return (Z @ (weights @ X).T).T
            return np.einsum("mk,jk->mj", np.einsum("mi,ik->mk", weights, X - centre), Z - centre)
        totals = np.zeros((len(weights), padded(count)))
        step = 4096 if sparse.issparse(Z) else padded(max(512, _PANEL_VALUES // Z.shape[1]))
        for first in range(0, count, step):
            columns = np.arange(first, min(first + step, count))
            matrix = self.matrix(X, Z, columns, np.float64, centre)
            part = totals[:, first : first + padded(len(columns))]
            if len(weights) == 1:
                matrix.add_product(rows, weights[0], part[0])
            else:
                _add_products(matrix, weights, part)
        return totals[:, :count]


def _add_products(matrix: "KernelMatrix", weights: np.ndarray, totals: np.ndarray) -> None:
    """Compute each kernel value once for all rows of `weights`."""
    count = weights.shape[1]
    stored = aligned_empty((min(count, _SHARED_ROWS), totals.shape[1]), np.float64)
    for first in range(0, count, _SHARED_ROWS):
        rows = np.arange(first, min(first + _SHARED_ROWS, count))
        matrix.fill(rows, stored, rows - first)
        for member, total in zip(weights[:, rows], totals, strict=True):
            used = member.nonzero()[0]
            add_stored(stored, used, member[used], total)


def add_stored(
    stored: np.ndarray, slots: np.ndarray, weights: np.ndarray, totals: np.ndarray
) -> None:
    """Add `weights @ stored[slots]` to `totals`."""
    width = lanes(stored.dtype)
    task = partial(tiles.add_rows, stored, slots, weights.astype(stored.dtype), totals, width)
    spread(task, len(totals) // width, _READ_WORK * len(slots) * len(totals))


def aligned_empty(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """Like `np.empty`, but no vector straddles two cache lines."""
    size = np.dtype(dtype).itemsize
    for length in shape:
        size *= length
    buffer = np.empty(size + VECTOR_BYTES, np.uint8)
    return np.ndarray(shape, dtype, buffer, -buffer.__array_interface__["data"][0] % VECTOR_BYTES)


class KernelMatrix:
    """Rows of a sparse or precomputed kernel. Outputs have `padded(len(columns))` columns."""

    work_per_value = 1000.0

    def __init__(self, kernel: Kernel, X: Any, Z: Any, columns: np.ndarray) -> None:
        self._kernel, self._X, self._columns = kernel, X, columns
        self._Z = None if kernel.name == "precomputed" else Z[columns]

    def magnitudes(self) -> np.ndarray:
        """Per column of a square matrix, the size of the numbers that are rounded."""
        if self._kernel.name in _EXPONENTIAL:
            return np.ones(len(self._columns))
        return np.abs(self._kernel.diagonal(self._X))

    def fill(self, rows: np.ndarray, out: np.ndarray, slots: np.ndarray) -> None:
        """Write the given rows to `out[slots]`."""
        count = len(self._columns)
        out[slots, count:] = 0
        for batch in self._batches(len(rows)):
            out[slots[batch], :count] = self._values(rows[batch])

    def add_product(self, rows: np.ndarray, weights: np.ndarray, totals: np.ndarray) -> None:
        """Add `weights @ matrix[rows]` to `totals`."""
        for batch in self._batches(len(rows)):
            values = self._values(rows[batch])
            totals[: len(self._columns)] += np.einsum("i,ij->j", weights[batch], values)

    def product(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """`weights @ matrix[rows]`."""
        totals = np.zeros(padded(len(self._columns)))
        self.add_product(rows, weights, totals)
        return totals[: len(self._columns)]

    def _batch_size(self) -> int:
        return max(1, _BATCH_VALUES // len(self._columns))

    def _batches(self, count: int) -> list[slice]:
        step = self._batch_size()
        return [slice(first, first + step) for first in range(0, count, step)]

    def _values(self, rows: np.ndarray) -> np.ndarray:
        kernel = self._kernel
        if self._Z is None:
            return self._X[np.ix_(rows, self._columns)]
        settings = {"gamma": kernel.gamma, "degree": kernel.degree, "coef0": kernel.coef0}
        values = pairwise_kernels(
            self._X[rows], self._Z, kernel.name, filter_params=True, **settings
        )
        if kernel.name in _EXPONENTIAL:
            values -= 1
        return values


class DenseKernelMatrix(KernelMatrix):
    """Rows of the kernel between dense points, from the compiled tiles."""

    def __init__(
        self,
        kernel: Kernel,
        X: np.ndarray,
        Z: np.ndarray,
        columns: np.ndarray,
        dtype: Any,
        centre: np.ndarray | None,
    ) -> None:
        self._X, self._columns, self._dtype = X, columns, dtype
        self._centre = np.zeros(X.shape[1]) if centre is None else centre
        gamma = float(kernel.gamma)
        self._scale, *self._form = {
            "rbf": ((2 * gamma) ** 0.5, tiles.RBF, 1, 0.0),
            "laplacian": (gamma, tiles.LAPLACIAN, 1, 0.0),
            "linear": (1.0, tiles.POLYNOMIAL, 1, 0.0),
            "poly": (gamma**0.5, tiles.POLYNOMIAL, int(kernel.degree), float(kernel.coef0)),
        }[kernel.name]
        self.work_per_value = (X.shape[1] + _EXP_WORK) * np.dtype(dtype).itemsize / 4
        self._panels, self._norms = self._pack(Z, columns, lanes(dtype), padded(len(columns)))

    def magnitudes(self) -> np.ndarray:
        kind, degree, coef0 = self._form
        half_norms = self._norms[: len(self._columns)].astype(np.float64)
        if kind == tiles.LAPLACIAN:
            return np.sqrt(2 * half_norms * self._X.shape[1])
        return degree * (2 * half_norms + abs(coef0)) ** degree

    def fill(self, rows: np.ndarray, out: np.ndarray, slots: np.ndarray) -> None:
        for batch in self._batches(len(rows)):
            self._evaluate(rows[batch], np.empty(0), np.empty(0), out, slots[batch])

    def add_product(self, rows: np.ndarray, weights: np.ndarray, totals: np.ndarray) -> None:
        nowhere = np.empty((0, 0), self._dtype)
        for batch in self._batches(len(rows)):
            self._evaluate(rows[batch], weights[batch], totals, nowhere, _NO_SLOTS)

    def _batch_size(self) -> int:
        by_time = int(_BATCH_WORK / self.work_per_value / max(len(self._columns), 1 << 14))
        return max(tiles.TILE_ROWS, min(by_time, _BATCH_VALUES // self._X.shape[1]))

    def _pack(
        self, X: np.ndarray, rows: np.ndarray, width: int, count: int
    ) -> tuple[np.ndarray, np.ndarray]:
        panels = aligned_empty((count // width, X.shape[1], width), self._dtype)
        half_norms = np.zeros(count, self._dtype)
        source = X.view()
        source.flags.writeable = False  # one compiled version serves memory maps too
        task = partial(tiles.pack, panels, half_norms, source, rows, self._centre, self._scale)
        spread(task, len(panels), 60 * panels.size)
        return panels, half_norms

    def _evaluate(
        self,
        rows: np.ndarray,
        weights: np.ndarray,
        totals: np.ndarray,
        out: np.ndarray,
        slots: np.ndarray,
    ) -> None:
        count = len(rows) + -len(rows) % tiles.TILE_ROWS
        padded_weights = np.zeros(count, self._dtype)
        padded_weights[: len(weights)] = weights
        points = *self._pack(self._X, rows, tiles.TILE_ROWS, count), self._panels, self._norms
        task = partial(tiles.evaluate, *points, *self._form, padded_weights, totals, out, slots)
        spread(task, len(self._panels), count * len(self._columns) * self.work_per_value)
