"""Compiled loops that evaluate a kernel on dense rows, a register tile at a time.

Each value is summed in a fixed order, so it depends on neither batch nor thread count.
"""

from typing import Any

import numpy as np

from ccsvm.solver.compiling import compiled, helper
from ccsvm.solver.simd import (
    absolute,
    add_square,
    add_to_doubles,
    decay_minus_one,
    filled,
    load,
    multiply_add,
    store,
)

RBF, LAPLACIAN, POLYNOMIAL = range(3)
TILE_ROWS = 6
_CHUNK_BYTES = 256 * 1024  # rows that stay in the second-level cache while the columns pass


@helper
def _pack_panel(
    panel: np.ndarray,
    half_norms: np.ndarray,
    X: np.ndarray,
    rows: np.ndarray,
    centre: np.ndarray,
    scale: float,
    width: int,
) -> None:
    """Lay `(X[rows[:width]] - centre) * scale` out as [feature, row]; the last row pads."""
    features = len(panel)
    for lane in range(width):
        point = X[rows[min(lane, rows.size - 1)]]
        for feature in range(features):
            panel[feature, lane] = (point[feature] - centre[feature]) * scale
        half_norms[lane] = 0
    # Summed as `evaluate` sums a product, so that equal rows are at distance zero exactly.
    for feature in range(features):
        for lane in range(width):
            half_norms[lane] = add_square(half_norms[lane], panel[feature, lane])
    for lane in range(width):
        half_norms[lane] *= 0.5


@compiled
def pack(
    panels: np.ndarray,
    half_norms: np.ndarray,
    X: np.ndarray,
    rows: np.ndarray,
    centre: np.ndarray,
    scale: float,
    start: int,
    stop: int,
) -> None:
    """Fill a range of panels, each with as many of `rows` as a vector has lanes."""
    width = panels.shape[2]
    for panel in range(start, stop):
        own = rows[min(panel * width, rows.size - 1) :]
        _pack_panel(panels[panel], half_norms[panel * width :], X, own, centre, scale, width)


@helper
def _finish(
    total: Any, row_norm: Any, column_norms: Any, kind: int, degree: int, coef0: Any
) -> Any:
    if kind == RBF:
        return decay_minus_one(total - column_norms - row_norm)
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
    X: np.ndarray,
    centre: np.ndarray,
    scale: float,
    kind: int,
    degree: int,
    coef0: float,
    rows: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    out: np.ndarray,
    slots: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Over a range of panels, write the kernel of `X[rows]` to `out[slots]` or, with no slots,
    add its rows to `totals` by `weights`. The exponential kernels come out less 1."""
    _, features, width = panels.shape
    chunk = max(16, _CHUNK_BYTES // (features * TILE_ROWS * panels.itemsize))
    chunk = min(chunk, rows.size // TILE_ROWS + 1)
    tiles = np.empty((chunk, features, TILE_ROWS), panels.dtype)
    norms_and_weights = np.empty((chunk, 2, TILE_ROWS), panels.dtype)
    for first in range(0, rows.size, chunk * TILE_ROWS):
        tile_count = min(chunk, (rows.size - first - 1) // TILE_ROWS + 1)
        for tile in range(tile_count):
            row = first + tile * TILE_ROWS
            _pack_panel(
                tiles[tile], norms_and_weights[tile, 0], X, rows[row:], centre, scale, TILE_ROWS
            )
            for k in range(TILE_ROWS):
                norms_and_weights[tile, 1, k] = weights[row + k] if row + k < weights.size else 0
        for panel in range(start, stop):
            column = panel * width
            norms = load(column_norms, column)
            for tile in range(tile_count):
                a = b = c = d = e = f = filled(panels, 0)
                if kind == LAPLACIAN:
                    for k in range(features):
                        z = load(panels, (panel * features + k) * width)
                        a = a - absolute(z - tiles[tile, k, 0])
                        b = b - absolute(z - tiles[tile, k, 1])
                        c = c - absolute(z - tiles[tile, k, 2])
                        d = d - absolute(z - tiles[tile, k, 3])
                        e = e - absolute(z - tiles[tile, k, 4])
                        f = f - absolute(z - tiles[tile, k, 5])
                else:
                    for k in range(features):
                        z = load(panels, (panel * features + k) * width)
                        a = multiply_add(z, tiles[tile, k, 0], a)
                        b = multiply_add(z, tiles[tile, k, 1], b)
                        c = multiply_add(z, tiles[tile, k, 2], c)
                        d = multiply_add(z, tiles[tile, k, 3], d)
                        e = multiply_add(z, tiles[tile, k, 4], e)
                        f = multiply_add(z, tiles[tile, k, 5], f)
                weighted = filled(panels, 0)
                for k in range(TILE_ROWS):
                    value = _finish(a, norms_and_weights[tile, 0, k], norms, kind, degree, coef0)
                    a, b, c, d, e = b, c, d, e, f
                    row = first + tile * TILE_ROWS + k
                    if not slots.size:
                        weighted = multiply_add(value, norms_and_weights[tile, 1, k], weighted)
                    elif row < slots.size:
                        store(out, slots[row] * out.shape[1] + column, value)
                if not slots.size:
                    add_to_doubles(totals, column, weighted)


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
    for first in range(0, slots.size, TILE_ROWS):
        for column in range(start * width, stop * width, width):
            weighted = filled(stored, 0)
            for row in range(first, min(first + TILE_ROWS, slots.size)):
                value = load(stored, slots[row] * stored.shape[1] + column)
                weighted = multiply_add(value, weights[row], weighted)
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
