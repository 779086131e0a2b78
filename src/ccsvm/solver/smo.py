"""Compiled steps of the solver: measure the gap, and run SMO within a working set.

The variables are `coef = y * alpha`, between `lower` and `upper` and summing to zero, and
`residual = y - K @ coef`. They are optimal when no variable that can rise has a larger residual
than one that can fall; the gap is how far that is from true.
"""

import numpy as np

from ccsvm.solver.compiling import compiled
from ccsvm.solver.simd import filled, largest, load, maximum, multiply_add, store, where_greater

_FAR = 1e30  # added to a residual to hide a variable that is at its bound
_MIN_CURVATURE = 1e-12


@compiled
def extremes(
    residual: np.ndarray,
    coef: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    rising: np.ndarray,
    falling: np.ndarray,
) -> tuple[float, float, float]:
    """Fill in how much each variable wants to rise and to fall.

    Returns the largest residual that can rise, the least that can fall, and the intercept.
    """
    top, bottom, total, free = -np.inf, np.inf, 0.0, 0
    for k in range(coef.size):
        can_rise, can_fall = coef[k] < upper[k], coef[k] > lower[k]
        rising[k] = residual[k] if can_rise else -np.inf
        falling[k] = -residual[k] if can_fall else -np.inf
        top = rising[k] if rising[k] > top else top
        bottom = -falling[k] if -falling[k] < bottom else bottom
        total += residual[k] if can_rise & can_fall else 0.0
        free += can_rise & can_fall
    return top, bottom, total / free if free else (top + bottom) / 2


@compiled
def optimise(
    block: np.ndarray,
    scratch: np.ndarray,
    width: int,
    residual: np.ndarray,
    coef: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    target_gap: float,
    max_steps: int,
) -> int:
    """Improve `coef` by pairs chosen with second-order information; return the steps taken."""
    size = block.shape[1]
    local, no_rise, no_fall = scratch[0], scratch[1], scratch[2]
    diagonal, position = scratch[3], scratch[4]
    for k in range(size):
        local[k], no_rise[k], no_fall[k], diagonal[k], position[k] = 0, -_FAR, _FAR, 0, k
    for k in range(coef.size):
        local[k], diagonal[k] = residual[k], block[k, k]
        no_rise[k] = 0 if coef[k] < upper[k] else -_FAR
        no_fall[k] = 0 if coef[k] > lower[k] else _FAR

    i, j, step, steps = 0, 0, 0.0, 0
    while True:
        best, best_at = filled(block, -_FAR), filled(block, 0)
        for k in range(0, size, width):
            change = load(block, j * size + k) - load(block, i * size + k)
            value = multiply_add(change, step, load(local, k))
            store(local, k, value)
            value = value + load(no_rise, k)
            best_at = where_greater(value, best, load(position, k), best_at)
            best = maximum(value, best)
        top = largest(best)
        i = int(largest(where_greater(filled(block, top), best, 0, best_at)))

        best = best_at = widest = filled(block, 0)
        for k in range(0, size, width):
            gap = maximum(filled(block, top) - (load(local, k) + load(no_fall, k)), 0)
            widest = maximum(gap, widest)
            curve = multiply_add(load(block, i * size + k), -2, load(diagonal, k) + diagonal[i])
            gain = gap * gap / maximum(curve, _MIN_CURVATURE)
            best_at = where_greater(gain, best, load(position, k), best_at)
            best = maximum(gain, best)
        if largest(widest) < target_gap or steps == max_steps:
            break
        j = int(largest(where_greater(filled(block, largest(best)), best, 0, best_at)))

        curvature = np.float64(diagonal[i]) + diagonal[j] - 2.0 * block[i, j]
        room_up, room_down = upper[i] - coef[i], coef[j] - lower[j]
        step = (np.float64(top) - local[j]) / max(curvature, _MIN_CURVATURE)
        step = min(step, min(room_up, room_down))
        # Within rounding of a bound is at the bound, or the intercept would count it as free.
        reach = step * (1 + 1e-12)
        coef[i] = upper[i] if reach >= room_up else coef[i] + step
        coef[j] = lower[j] if reach >= room_down else coef[j] - step
        no_rise[i], no_fall[i] = 0 if coef[i] < upper[i] else -_FAR, 0
        no_fall[j], no_rise[j] = 0 if coef[j] > lower[j] else _FAR, 0
        steps += 1
    for k in range(coef.size):
        residual[k] = local[k]
    return steps
