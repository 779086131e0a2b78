"""Newton steps on the free variables, for when SMO crawls: a large C or a low-rank kernel."""

import numpy as np

from ccsvm.svm.solver.compiling import compiled, helper

_CALL_COST = 200_000  # in the unit of one row of one SMO step


def jump_if_overdue(smo_work: int, block: np.ndarray, state: np.ndarray) -> bool:
    """Move toward the free variables' optimum, if that costs less than SMO already did."""
    if smo_work < _CALL_COST:
        return False
    residual, coef, lower, upper = state
    free = ((coef > lower) & (coef < upper)).nonzero()[0]
    if len(free) < 3 or smo_work < len(free) ** 3 + _CALL_COST:
        return False
    rows = block[free].astype(np.float64)
    # Centring changes nothing for steps that sum to zero, and removes the kernel's offset.
    curvature = np.ascontiguousarray(rows[:, free])
    curvature -= curvature.mean(axis=0)
    curvature -= curvature.mean(axis=1, keepdims=True)
    scale = max(curvature.diagonal().mean(), 1e-100)
    inverse = curvature + scale / len(free)
    inverse.flat[:: len(free) + 1] += scale * (1e-5 if block.dtype == np.float32 else 1e-9)
    moved, scratch = coef[free], np.ones((3, len(free)))
    _walk(inverse, curvature, residual[free], moved, lower[free], upper[free], scratch)
    residual -= np.einsum("i,ij->j", moved - coef[free], rows)
    coef[free] = moved
    return True


@compiled
def _walk(
    inverse: np.ndarray,
    curvature: np.ndarray,
    residual: np.ndarray,
    coef: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Follow the Newton direction to a bound, fix that variable, and repeat until none is met.

    Step lengths come from the true curvature, so an inexact inverse cannot make things worse.
    """
    size = coef.size
    is_free, direction, bent = scratch[0], scratch[1], scratch[2]
    for pivot in range(size):
        _sweep(inverse, pivot, bent)
    for free_count in range(size, 1, -1):
        _times(inverse, is_free, is_free, bent)
        _times(inverse, residual, is_free, direction)
        multiplier = _dot(direction, is_free) / _dot(bent, is_free)
        for k in range(size):
            direction[k] = (multiplier * bent[k] - direction[k]) * is_free[k]
        drift = _dot(direction, is_free) / free_count
        for k in range(size):
            direction[k] -= drift * is_free[k]
        _times(curvature, direction, is_free, bent)
        slope, bend = _dot(direction, residual), _dot(direction, bent)
        if not slope > 0:
            return
        step, blocking = slope / bend if bend > 0 else np.inf, -1
        for k in range(size):
            if direction[k] != 0:
                room = ((upper[k] if direction[k] > 0 else lower[k]) - coef[k]) / direction[k]
                if room < step:
                    step, blocking = room, k
        for k in range(size):
            coef[k] = min(upper[k], max(lower[k], coef[k] + step * direction[k]))
            residual[k] -= step * bent[k]
        if blocking < 0:
            return
        coef[blocking] = upper[blocking] if direction[blocking] > 0 else lower[blocking]
        is_free[blocking] = 0
        _sweep(inverse, blocking, bent)


@helper
def _sweep(matrix: np.ndarray, pivot: int, copy: np.ndarray) -> None:
    """Sweeping every pivot gives minus the inverse; sweeping one again takes its variable out."""
    scale = 1 / matrix[pivot, pivot]
    for k in range(copy.size):
        copy[k] = matrix[pivot, k]
    for row in range(copy.size):
        factor, target = copy[row] * scale, matrix[row]
        for k in range(copy.size):
            target[k] -= factor * copy[k]
    for k in range(copy.size):
        matrix[pivot, k] = matrix[k, pivot] = copy[k] * scale
    matrix[pivot, pivot] = -scale


@helper
def _times(symmetric: np.ndarray, vector: np.ndarray, mask: np.ndarray, out: np.ndarray) -> None:
    for k in range(out.size):
        out[k] = 0
    for row in range(out.size):
        if mask[row]:
            factor, source = vector[row], symmetric[row]
            for k in range(out.size):
                out[k] += factor * source[k]


@helper
def _dot(a: np.ndarray, b: np.ndarray) -> float:
    total = 0.0
    for k in range(a.size):
        total += a[k] * b[k]
    return total
