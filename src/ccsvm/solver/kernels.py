"""Kernel functions, and kernel matrices whose rows are computed when they are asked for.

A matrix may differ from the textbook kernel by a constant, which cancels because the dual
coefficients sum to zero. Dropping the 1 from `exp` keeps float32 precise when gamma is tiny.
"""

import ctypes
import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from ccsvm.solver import tiles
from ccsvm.solver.simd import VECTOR_BYTES, lanes, padded
from ccsvm.solver.threads import spread

KERNELS = ("rbf", "laplacian", "linear", "poly", "precomputed")
_EXPONENTIAL = ("rbf", "laplacian")
_BATCH_VALUES = 1 << 22  # bounds temporary arrays
_BATCH_WORK = 2e10  # multiply-adds between chances to notice Ctrl-C
_PANEL_VALUES = 1 << 17  # of the rows being scored at a time, so that they stay in cache
_SHARED_ROWS = 192  # kernel rows kept while every member of an ensemble reads them
# In multiply-adds: one exp, reading one stored value, and laying one feature out in a panel.
_EXP_WORK, _READ_WORK, _PACK_WORK = 20, 20, 60
_NO_SLOTS, _NO_VALUES = np.empty(0, np.intp), np.empty(0)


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
        points = X if centre is None else X - centre
        squares = (points * points).sum(axis=1)
        return (
            squares if self.name == "linear" else (self.gamma * squares + self.coef0) ** self.degree
        )

    def product(self, X: Any, weights: np.ndarray, Z: Any, dtype: Any = np.float64) -> np.ndarray:
        """`weights @ K(X, Z)` for a matrix of weights, with kernel values in `dtype`."""
        count, centre, rows = Z.shape[0], self.centre(X), np.arange(X.shape[0])
        if self.name == "linear":  # through the weight vectors, with no kernel values
            if centre is None:
                return (Z @ (weights @ X).T).T
            return np.einsum("mk,jk->mj", np.einsum("mi,ik->mk", weights, X - centre), Z - centre)
        totals = np.zeros((len(weights), padded(count)))
        step = 4096 if sparse.issparse(Z) else padded(max(512, _PANEL_VALUES // Z.shape[1]))
        for first in range(0, count, step):
            columns = np.arange(first, min(first + step, count))
            matrix = self.matrix(X, Z, columns, dtype, centre)
            part = totals[:, first : first + padded(len(columns))]
            if len(weights) == 1:
                matrix.add_product(rows, weights[0].copy(), part[0])
            else:
                _add_products(matrix, weights, part, dtype)
        return totals[:, :count]


def _add_products(
    matrix: "KernelMatrix", weights: np.ndarray, totals: np.ndarray, dtype: Any
) -> None:
    """Compute each kernel value once for all rows of `weights`."""
    count = weights.shape[1]
    stored = aligned_empty((min(count, _SHARED_ROWS), totals.shape[1]), dtype)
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
    task = partial(tiles.add_rows, stored, slots, weights, totals, width)
    spread(task, len(totals) // width, _READ_WORK * len(slots) * len(totals))


def aligned_empty(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """Like `np.empty`, but no vector straddles two cache lines."""
    buffer = np.empty(math.prod(shape) * np.dtype(dtype).itemsize + VECTOR_BYTES, np.uint8)
    address = ctypes.addressof(ctypes.c_char.from_buffer(buffer.data))
    return np.ndarray(shape, dtype, buffer, -address % VECTOR_BYTES)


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

    def fill(
        self, rows: np.ndarray, out: np.ndarray, slots: np.ndarray, first_columns: int = 0
    ) -> None:
        """Write the given rows to `out[slots]`; if `first_columns` is set, those are enough."""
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
        from sklearn.metrics.pairwise import pairwise_kernels  # a second that scoring can spare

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
        self._X, self._columns, features = _read_only(X), columns, X.shape[1]
        gamma = float(kernel.gamma)
        scale, *self._form = {
            "rbf": ((2 * gamma) ** 0.5, tiles.RBF, 1, 0.0),
            "laplacian": (gamma, tiles.LAPLACIAN, 1, 0.0),
            "linear": (1.0, tiles.POLYNOMIAL, 1, 0.0),
            "poly": (gamma**0.5, tiles.POLYNOMIAL, int(kernel.degree), float(kernel.coef0)),
        }[kernel.name]
        self._frame = np.zeros(features) if centre is None else centre, scale
        count, width = padded(len(columns)), lanes(dtype)
        self._panels = aligned_empty((count // width, features, width), dtype)
        self._norms = np.empty(count, dtype)
        self.work_per_value = (features + _EXP_WORK) * self._norms.itemsize / 4
        task = partial(tiles.pack, self._panels, self._norms, _read_only(Z), columns, *self._frame)
        spread(task, len(self._panels), _PACK_WORK * self._panels.size)

    def magnitudes(self) -> np.ndarray:
        kind, degree, coef0 = self._form
        half_norms = self._norms[: len(self._columns)].astype(np.float64)
        if kind == tiles.LAPLACIAN:
            return np.sqrt(2 * half_norms * self._X.shape[1])
        return degree * (2 * half_norms + abs(coef0)) ** degree

    def fill(
        self, rows: np.ndarray, out: np.ndarray, slots: np.ndarray, first_columns: int = 0
    ) -> None:
        columns = first_columns or len(self._columns)
        for batch in self._batches(len(rows)):
            self._evaluate(columns, rows[batch], _NO_VALUES, _NO_VALUES, out, slots[batch])

    def add_product(self, rows: np.ndarray, weights: np.ndarray, totals: np.ndarray) -> None:
        columns, nowhere = len(self._columns), np.empty((0, 0), self._norms.dtype)
        for batch in self._batches(len(rows)):
            self._evaluate(columns, rows[batch], weights[batch], totals, nowhere, _NO_SLOTS)

    def _batch_size(self) -> int:
        count = int(_BATCH_WORK / self.work_per_value / len(self._columns))
        return count + tiles.TILE_ROWS - count % tiles.TILE_ROWS  # whole tiles keep sums' order

    def _evaluate(self, columns: int, rows: np.ndarray, *destination: np.ndarray) -> None:
        setting = self._panels, self._norms, self._X, *self._frame, *self._form
        task = partial(tiles.evaluate, *setting, rows, *destination)
        panels = padded(columns) // self._panels.shape[2]
        spread(task, panels, len(rows) * columns * self.work_per_value)


def _read_only(X: np.ndarray) -> np.ndarray:
    """So that one compiled version serves memory maps too."""
    view = X.view()
    view.setflags(write=False)
    return view
