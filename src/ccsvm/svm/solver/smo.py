"""Compiled steps of the solver: measure the gap, and run SMO within a working set.

The variables are `coef = y * alpha`, between `lower` and `upper` and summing to zero, and
`residual = y - K @ coef`. They are optimal when no variable that can rise has a larger residual
than one that can fall; the gap is how far that is from true.
"""

from typing import NamedTuple

import numpy as np

from ccsvm.svm.solver.compiling import compiled
from ccsvm.svm.solver.simd import (
    DOUBLES,
    filled,
    from_bits,
    lane_sum,
    largest,
    load,
    maximum,
    multiply_add,
    padded,
    store,
    to_bits,
    where_greater,
    with_low_bits,
)

RESIDUAL, COEF, LOWER, UPPER = range(4)  # the rows of a `state`, which has a column per variable
SCRATCH_ROWS = 5  # that `optimise` needs, as long as those of its block
FAR = 1e30  # added to a residual to hide a variable that is at its bound
_MIN_CURVATURE = 1e-12  # libsvm's, for equal rows
# Any factor below 2 still descends. Stepping past a pair's optimum damps the zigzag between pairs.
_OVERSHOOT = 1.3


class Survey(NamedTuple):
    gap: float
    urges: np.ndarray  # how much each variable wants to rise and to fall; infinitely, if it is free
    top: float  # the largest residual that can rise
    bottom: float  # the least that can fall
    intercept: float
    free: int
    active: int


def survey(state: np.ndarray) -> Survey:
    found = _survey(state, urges := np.empty((2, state.shape[1])))
    return Survey(found[0] - found[1], urges, *found)


def active_rows(state: np.ndarray) -> np.ndarray:
    return (state[LOWER] < state[UPPER]).nonzero()[0]


def take(state: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """A state of only these rows."""
    _take(part := np.zeros((4, padded(len(rows)))), state, rows)
    return part


def put(part: np.ndarray, state: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Copy a part's coefficients back. Return the rows that moved, and how far each fell."""
    moved, falls = np.empty(len(rows), np.intp), np.empty(len(rows))
    count = _put(part, state, rows, moved, falls)
    return moved[:count], falls[:count]


@compiled
def set_bounds(state: np.ndarray, bounds: np.ndarray, signs: np.ndarray) -> float:
    """Start again from zero if a variable is outside its new bounds; return their norm."""
    outside, squares = 0, 0.0
    for k in range(bounds.size):
        signed = bounds[k] * signs[k]
        state[LOWER, k], state[UPPER, k] = min(signed, 0.0), max(signed, 0.0)
        outside += abs(state[COEF, k]) > bounds[k]
        squares += bounds[k] * bounds[k]
    for k in range(bounds.size if outside else 0):
        state[RESIDUAL, k], state[COEF, k] = signs[k], 0
    return np.sqrt(squares)


@compiled
def _survey(state: np.ndarray, urges: np.ndarray) -> tuple[float, float, float, int, int]:
    size = state.shape[1]
    top = bottom = filled(state, -np.inf)
    total = count = active = filled(state, 0)
    for k in range(0, size, DOUBLES):
        residual, coef = load(state, RESIDUAL * size + k), load(state, COEF * size + k)
        lower, upper = load(state, LOWER * size + k), load(state, UPPER * size + k)
        rising = where_greater(upper, coef, residual, -np.inf)
        falling = where_greater(coef, lower, residual * -1, -np.inf)
        free = where_greater(upper, coef, where_greater(coef, lower, 1, 0), 0)
        store(urges, k, where_greater(free, 0, np.inf, rising))
        store(urges, size + k, where_greater(free, 0, np.inf, falling))
        top, bottom = maximum(rising, top), maximum(falling, bottom)
        total, count = multiply_add(free, residual, total), count + free
        active = active + where_greater(upper, lower, 1, 0)
    most, least, free_count = largest(top), -largest(bottom), int(lane_sum(count))
    intercept = lane_sum(total) / free_count if free_count else (most + least) / 2
    return most, least, intercept, free_count, int(lane_sum(active))


@compiled
def _take(part: np.ndarray, state: np.ndarray, rows: np.ndarray) -> None:
    for k in range(rows.size):
        row = np.uintp(rows[k])
        part[RESIDUAL, k], part[COEF, k] = state[RESIDUAL, row], state[COEF, row]
        part[LOWER, k], part[UPPER, k] = state[LOWER, row], state[UPPER, row]


@compiled
def _put(
    part: np.ndarray, state: np.ndarray, rows: np.ndarray, moved: np.ndarray, falls: np.ndarray
) -> int:
    count = 0
    for k in range(rows.size):
        row = np.uintp(rows[k])
        fall = state[COEF, row] - part[COEF, k]
        moved[np.uintp(count)], falls[np.uintp(count)], state[COEF, row] = row, fall, part[COEF, k]
        count += fall != 0
    return count


@compiled
def optimise(
    block: np.ndarray,
    scratch: np.ndarray,
    width: int,
    state: np.ndarray,
    centre: float,
    target_gap: float,
    max_steps: int,
) -> int:
    """Improve `coef` by pairs chosen with second-order information; return the steps taken.

    Meanwhile residuals are measured from `centre`, so that they keep more digits in float32.
    """
    size = block.shape[1]
    residual, coef, lower, upper = state[RESIDUAL], state[COEF], state[LOWER], state[UPPER]
    local, no_rise, no_fall = scratch[0], scratch[1], scratch[2]
    diagonal, position = scratch[3], scratch[4]
    for k in range(size):
        local[k], position[k] = residual[k] - centre, from_bits(block, k)
        diagonal[k] = block[k, k] if lower[k] < upper[k] else 0
        no_rise[k] = 0 if coef[k] < upper[k] else -FAR
        no_fall[k] = 0 if coef[k] > lower[k] else FAR

    # A candidate's last bits hold its position, so the largest one also says where it is.
    places = 1
    while places < size:
        places = 2 * places + 1
    mask = from_bits(block, places)
    i, j, step, steps, top = 0, 0, 0.0, 0, from_bits(block, 0)
    while True:
        best = filled(block, -np.inf)
        for k in range(0, size, width):
            change = load(block, j * size + k) - load(block, i * size + k)
            value = multiply_add(change, step, load(local, k))
            store(local, k, value)
            lead = value + load(no_rise, k) - top  # near the last top, few digits are needed
            best = maximum(with_low_bits(lead, load(position, k), mask), best)
        i = to_bits(largest(best)) & places
        top = local[i] + no_rise[i]

        best = widest = filled(block, 0)
        for k in range(0, size, width):
            gap = maximum(filled(block, top) - (load(local, k) + load(no_fall, k)), 0)
            widest = maximum(gap, widest)
            curve = multiply_add(load(block, i * size + k), -2, load(diagonal, k) + diagonal[i])
            gain = gap * gap / maximum(curve, _MIN_CURVATURE)
            best = maximum(with_low_bits(gain, load(position, k), mask), best)
        if largest(widest) < target_gap or steps == max_steps:
            break
        j = to_bits(largest(best)) & places

        curvature = np.float64(diagonal[i]) + diagonal[j] - 2.0 * block[i, j]
        room_up, room_down = upper[i] - coef[i], coef[j] - lower[j]
        step = _OVERSHOOT * (np.float64(top) - local[j]) / max(curvature, _MIN_CURVATURE)
        step = min(step, min(room_up, room_down))
        # Within rounding of a bound is at the bound, or the intercept would count it as free.
        reach = step * (1 + 1e-12)
        coef[i] = upper[i] if reach >= room_up else coef[i] + step
        coef[j] = lower[j] if reach >= room_down else coef[j] - step
        no_rise[i], no_fall[i] = 0 if coef[i] < upper[i] else -FAR, 0
        no_fall[j], no_rise[j] = 0 if coef[j] > lower[j] else FAR, 0
        steps += 1
    for k in range(coef.size):
        residual[k] = local[k] + centre
    return steps
