"""Compiled loops that evaluate a kernel on dense rows, a register tile at a time.

Each value is summed in a fixed order, so it depends on neither batch nor thread count.
"""

from typing import Any

import numpy as np

from ccsvm.svm.solver.compiling import compiled, helper
from ccsvm.svm.solver.simd import (
    SQUARE,
    absolute,
    add_square,
    add_to_doubles,
    decay_minus_one,
    filled,
    load,
    multiply_add,
    store,
    transpose,
)

RBF, LAPLACIAN, POLYNOMIAL = range(3)
TILE_ROWS = 6  # twelve registers of sums, which leaves four of AVX2's sixteen for the factors
_CHUNK_BYTES = 256 * 1024  # columns that stay in the second-level cache while the rows pass


@compiled
def convert(
    points: np.ndarray,
    half_norms: np.ndarray,
    X: np.ndarray,
    rows: np.ndarray,
    centre: np.ndarray,
    scale: float,
    far: float,
    start: int,
    stop: int,
) -> None:
    """Write a range of `(X[rows] - centre) * scale`, cut off at `far`, to `points`."""
    features = X.shape[1]
    for first in range(start, stop, 4):
        for row in range(first, min(first + 4, stop)):
            source = rows[row]
            for k in range(features):
                points[row, k] = min(max((X[source, k] - centre[k]) * scale, -far), far)
        # Summed as `evaluate` sums a product, so that equal rows are at distance zero exactly.
        # Each sum waits for its last term, so four run side by side.
        p, q, r = min(first + 1, stop - 1), min(first + 2, stop - 1), min(first + 3, stop - 1)
        a = b = c = d = points.dtype.type(0)
        for k in range(features):
            a, b = add_square(a, points[first, k]), add_square(b, points[p, k])
            c, d = add_square(c, points[q, k]), add_square(d, points[r, k])
        half_norms[first], half_norms[p], half_norms[q], half_norms[r] = a / 2, b / 2, c / 2, d / 2


@compiled
def pack(
    panels: np.ndarray,
    column_norms: np.ndarray,
    points: np.ndarray,
    half_norms: np.ndarray,
    rows: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Lay `points[rows]` out as [feature, row], over a range of panels of one vector's width."""
    _, features, width = panels.shape
    for column in range(start * width, stop * width):
        column_norms[column] = half_norms[rows[min(column, rows.size - 1)]]
    for panel in range(start, stop):
        for k in range(0, features, SQUARE):
            for lane in range(0, width, SQUARE):
                target = (panel * features + k) * width + lane
                transpose(points, rows, panel * width + lane, k, panels, target, width)


@helper
def _finish(total: Any, half_norms: Any, kind: int, degree: int, coef0: Any) -> Any:
    if kind == RBF:
        return decay_minus_one(total - half_norms)
    if kind == LAPLACIAN:
        return decay_minus_one(total)
    base = power = total + coef0
    for _ in range(degree - 1):
        power = power * base
    return power


@compiled
def evaluate(
    panels: np.ndarray,
    column_norms: np.ndarray,
    points: np.ndarray,
    row_norms: np.ndarray,
    features: int,
    kind: int,
    degree: int,
    coef0: float,
    rows: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    out: np.ndarray,
    slots: np.ndarray,
    lower_half: bool,
    start: int,
    stop: int,
) -> None:
    """Over a range of panels, write the kernel of `points[rows]` to `out[slots]` or, with no
    slots, add `weights @ kernel` to `totals`. The exponential kernels come out less 1."""
    (_, depth, width), members, last = panels.shape, len(weights), rows.size - 1
    chunk = _CHUNK_BYTES // (width * (depth * panels.itemsize + members * totals.itemsize)) + 1
    # For the rows of one tile: their half norms, then the weights of each member that uses them.
    factors = np.empty((members + 2, TILE_ROWS), panels.dtype)
    tile, targets = np.empty((TILE_ROWS, width), panels.dtype), np.empty(members + 1, np.intp)
    for first in range(start, stop, chunk):
        for top in range(0, rows.size, TILE_ROWS):
            p, q, r = rows[top], rows[min(top + 1, last)], rows[min(top + 2, last)]
            s, t, u = rows[min(top + 3, last)], rows[min(top + 4, last)], rows[min(top + 5, last)]
            for k in range(TILE_ROWS):
                factors[0, k] = row_norms[rows[min(top + k, last)]]
            users = 0
            for member in range(members):
                used = False
                for k in range(TILE_ROWS):
                    factors[1 + users, k] = weights[member, top + k] if top + k <= last else 0
                    used |= factors[1 + users, k] != 0
                targets[users] = member * totals.shape[1]
                users += used
            end = min(stop, slots[min(top + 5, last)] // width + 1) if lower_half else stop
            for panel in range(first, min(first + chunk, end)):
                a = b = c = d = e = f = filled(panels, 0)
                if kind == LAPLACIAN:
                    for k in range(features):
                        z = load(panels, (panel * depth + k) * width)
                        a, b = a - absolute(z - points[p, k]), b - absolute(z - points[q, k])
                        c, d = c - absolute(z - points[r, k]), d - absolute(z - points[s, k])
                        e, f = e - absolute(z - points[t, k]), f - absolute(z - points[u, k])
                else:
                    for k in range(features):
                        z = load(panels, (panel * depth + k) * width)
                        a, b = multiply_add(z, points[p, k], a), multiply_add(z, points[q, k], b)
                        c, d = multiply_add(z, points[r, k], c), multiply_add(z, points[s, k], d)
                        e, f = multiply_add(z, points[t, k], e), multiply_add(z, points[u, k], f)
                column = panel * width
                norms = load(column_norms, column)
                for k in range(TILE_ROWS):
                    value = _finish(a, norms + factors[0, k], kind, degree, coef0)
                    a, b, c, d, e = b, c, d, e, f
                    if slots.size:
                        store(out, slots[min(top + k, last)] * out.shape[1] + column, value)
                    else:
                        store(tile, k * width, value)
                for user in range(users):
                    weighted = filled(panels, 0)
                    for k in range(TILE_ROWS):
                        weighted = multiply_add(
                            load(tile, k * width), factors[1 + user, k], weighted
                        )
                    add_to_doubles(totals, targets[user] + column, weighted)


@compiled
def mirror(block: np.ndarray, rows: np.ndarray, width: int, start: int, stop: int) -> None:
    """Copy what lies below the diagonal in a range of panels to its place above. `rows` counts."""
    size = block.shape[1]
    for first in range(start * width, stop * width, width):
        for below in range(first + width, size, width):
            for column in range(first, first + width, SQUARE):
                for row in range(below, below + width, SQUARE):
                    transpose(block, rows, row, column, block, column * size + row, size)


@compiled
def add_rows(
    stored: np.ndarray,
    slots: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    width: int,
    start: int,
    stop: int,
) -> None:
    """Add `weights @ stored[slots]` to `totals`, over a range of vectors of `width` columns."""
    size, last = stored.shape[1], slots.size - 1
    for top in range(0, slots.size, TILE_ROWS):
        for column in range(start * width, stop * width, width):
            weighted = filled(stored, 0)
            for k in range(TILE_ROWS):
                row = min(top + k, last)
                weight = weights[row] if top + k <= last else 0.0
                weighted = multiply_add(load(stored, slots[row] * size + column), weight, weighted)
            add_to_doubles(totals, column, weighted)


@compiled
def gather(
    out: np.ndarray,
    stored: np.ndarray,
    slots: np.ndarray,
    columns: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Copy `stored[slots][:, columns]` to `out`, over a range of rows; skip slots of -1."""
    for row in range(start, stop):
        if slots[row] < 0:
            continue
        source, target = stored[slots[row]], out[row]
        for column in range(columns.size):
            target[column] = source[np.uintp(columns[column])]
