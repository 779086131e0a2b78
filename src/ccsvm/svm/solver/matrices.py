"""Kernel matrices whose rows are computed when they are asked for.

Whatever they write to has `padded(columns)` columns.
"""

import ctypes
import math
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from ccsvm.svm.solver import tiles
from ccsvm.svm.solver.kernels import EXPONENTIAL, Kernel
from ccsvm.svm.solver.simd import SQUARE, VECTOR_BYTES, lanes, padded
from ccsvm.svm.solver.threads import spread

_BATCH_VALUES = 1 << 22  # bounds temporary arrays
# In multiply-adds: one exp, reading a stored value in order or out of order, and moving a feature.
_EXP_WORK, READ_WORK, PICK_WORK, _MOVE_WORK = 20, 20, 50, 25
_FAR = 1e15  # kernel widths: the kernel is zero there, and float32 does not yet overflow
_NO_SLOTS, _NOTHING = np.empty(0, np.intp), np.empty((0, 0))


def points_of(
    kernel: Kernel, X: Any, rows: np.ndarray, dtype: Any, centre: np.ndarray | None
) -> "Points":
    """`X[rows]`, ready for kernel values in `dtype`."""
    if kernel.name == "precomputed" or sparse.issparse(X):
        return Points(kernel, X, rows, dtype)
    return DensePoints(kernel, X, rows, dtype, centre)


def aligned_empty(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """Like `np.empty`, but no vector straddles two cache lines."""
    buffer = np.empty((math.prod(shape) // lanes(dtype) + 2) * VECTOR_BYTES, np.uint8)
    address = ctypes.addressof(ctypes.c_char.from_buffer(buffer))  # type: ignore[arg-type]
    return np.ndarray(shape, dtype, buffer, -address % VECTOR_BYTES)


class Points:
    """Some rows of a sparse matrix, or of a precomputed kernel."""

    work_per_value = 1000.0

    def __init__(self, kernel: Kernel, X: Any, rows: np.ndarray, dtype: Any) -> None:
        self.kernel, self.X, self.rows, self.dtype = kernel, X, rows, dtype

    def magnitudes(self) -> np.ndarray:
        """Per point, the size of the numbers that are rounded."""
        if self.kernel.name in EXPONENTIAL:
            return np.ones(len(self.rows))
        return np.abs(self.kernel.diagonal(self.X))[self.rows]

    def against(self, others: "Points", columns: np.ndarray) -> "KernelMatrix":
        """The kernel between these points and those of `others` that `columns` numbers."""
        return KernelMatrix(self, others, columns)


class DensePoints(Points):
    """Dense rows, centred and scaled so that the compiled tiles need only multiply them."""

    def __init__(
        self, kernel: Kernel, X: np.ndarray, rows: np.ndarray, dtype: Any, centre: np.ndarray | None
    ) -> None:
        super().__init__(kernel, X, rows, dtype)
        features, gamma = X.shape[1], float(kernel.gamma)
        if kernel.name == "poly":
            scale, form = gamma**0.5, (tiles.POLYNOMIAL, int(kernel.degree), float(kernel.coef0))
        elif kernel.name == "linear":
            scale, form = 1.0, (tiles.POLYNOMIAL, 1, 0.0)
        elif kernel.name == "laplacian":
            scale, form = gamma, (tiles.LAPLACIAN, 1, 0.0)
        else:
            scale, form = (2 * gamma) ** 0.5, (tiles.RBF, 1, 0.0)
        self.values = np.empty((len(rows), features + -features % SQUARE), dtype)
        self.half_norms, self.form = np.empty(len(rows), dtype), (features, *form)
        self.work_per_value = (features + _EXP_WORK) * self.values.itemsize / 4
        source = X.view()
        source.setflags(write=False)  # so that one compiled version serves memory maps too
        far = _FAR if dtype == np.float32 else np.inf
        frame = np.zeros(features) if centre is None else centre, scale, far
        task = partial(tiles.convert, self.values, self.half_norms, source, rows, *frame)
        spread(task, len(rows), _MOVE_WORK * self.values.size)

    def magnitudes(self) -> np.ndarray:
        features, kind, degree, coef0 = self.form
        squares = np.multiply(self.half_norms, 2, dtype=np.float64)
        if kind != tiles.POLYNOMIAL:
            return squares if kind == tiles.RBF else np.sqrt(squares * features)
        with np.errstate(over="ignore"):
            return degree * (squares + abs(coef0)) ** degree

    def against(self, others: Points, columns: np.ndarray) -> "KernelMatrix":
        if isinstance(others, DensePoints):
            return DenseKernelMatrix(self, others, columns)
        return super().against(others, columns)


class KernelMatrix:
    def __init__(self, points: Points, others: Points, columns: np.ndarray) -> None:
        self._points, self._columns = points, others.rows[columns]
        self._Z = None if points.kernel.name == "precomputed" else others.X[self._columns]

    def fill(self, rows: np.ndarray, out: np.ndarray, slots: np.ndarray) -> None:
        """Write the given rows to `out[slots]`."""
        count = len(self._columns)
        out[slots, count:] = 0
        for batch in self._batches(len(rows)):
            out[slots[batch], :count] = self._values(rows[batch])

    def fill_square(self, rows: np.ndarray, out: np.ndarray) -> None:
        """Write the rows that are the same points as the columns. `out` has padded rows too."""
        self.fill(rows, out, np.arange(len(rows)))

    def add_product(self, rows: np.ndarray, weights: np.ndarray, totals: np.ndarray) -> None:
        """Add `weights @ matrix[rows]` to `totals`. Both have a row per sum."""
        for batch in self._batches(len(rows)):
            values = self._values(rows[batch])
            totals[:, : len(self._columns)] += np.einsum("mi,ij->mj", weights[:, batch], values)

    def product(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """`weights @ matrix[rows]`, for a matrix of weights."""
        totals = np.zeros((len(weights), padded(len(self._columns))))
        self.add_product(rows, weights, totals)
        return totals[:, : len(self._columns)]

    def _batches(self, count: int) -> list[slice]:
        step = max(1, _BATCH_VALUES // max(1, len(self._columns)))
        return [slice(first, first + step) for first in range(0, count, step)]

    def _values(self, rows: np.ndarray) -> np.ndarray:
        X, rows = self._points.X, self._points.rows[rows]
        if self._Z is None:
            return X[np.ix_(rows, self._columns)]
        return self._points.kernel.between(X[rows], self._Z)


class DenseKernelMatrix(KernelMatrix):
    def __init__(self, points: DensePoints, others: DensePoints, columns: np.ndarray) -> None:
        self._columns, dtype, count = columns, points.dtype, padded(len(columns))
        self._width, self._row_work = lanes(dtype), count * points.work_per_value
        panels = aligned_empty((count // self._width, points.values.shape[1], self._width), dtype)
        norms, self._panel_count = np.empty(count, dtype), len(panels)
        task = partial(tiles.pack, panels, norms, others.values, others.half_norms, columns)
        spread(task, len(panels), _MOVE_WORK * panels.size)
        self._inputs = panels, norms, points.values, points.half_norms, *points.form

    def fill(self, rows: np.ndarray, out: np.ndarray, slots: np.ndarray) -> None:
        task = partial(tiles.evaluate, *self._inputs, rows, _NOTHING, _NOTHING, out, slots, False)
        spread(task, self._panel_count, len(rows) * self._row_work)

    def fill_square(self, rows: np.ndarray, out: np.ndarray) -> None:
        count, slots = self._panel_count, np.arange(len(rows))
        if self._row_work < PICK_WORK * count * self._width:
            self.fill(rows, out, slots)
            return

        def compute_half_and_mirror(*shares: int) -> None:
            # The first panels of a triangle are the tallest.
            panels = [round(count - (count * (count - share)) ** 0.5) for share in shares]
            tiles.evaluate(*self._inputs, rows, _NOTHING, _NOTHING, out, slots, True, *panels)
            tiles.mirror(out, slots, self._width, *panels)

        spread(compute_half_and_mirror, count, len(rows) * self._row_work / 2)

    def add_product(self, rows: np.ndarray, weights: np.ndarray, totals: np.ndarray) -> None:
        nowhere = self._inputs[2], _NO_SLOTS, False  # any matrix of this dtype
        task = partial(tiles.evaluate, *self._inputs, rows, weights, totals, *nowhere)
        spread(task, self._panel_count, len(rows) * self._row_work)
