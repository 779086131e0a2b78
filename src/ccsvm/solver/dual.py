"""The SVM dual with a bound per row, solved by SMO on one working set after another."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import numpy as np

from ccsvm.solver import smo
from ccsvm.solver.gram import SMALL_BLOCK_ROWS, Gram
from ccsvm.solver.kernels import aligned_empty
from ccsvm.solver.newton import jump_if_overdue
from ccsvm.solver.simd import lanes, padded

_DEFAULT_MAX_STEPS = 50_000_000
_STEPS_PER_ROUND = 200_000  # Ctrl-C is noticed between rounds
_MIN_NEW_ROWS = 128
_MEDIUM_BLOCK_ROWS = 1600  # solved whole once a working set has found many support vectors
_GAP_SHARE, _LATE_GAP_SHARE, _WHOLE_GAP_SHARE = 0.1, 0.02, 1e-5
_STEPS_PER_ROW = 4  # between looks at whether a Newton step is due
_TOLERANCE_SHARE = 0.9  # the rest of `tol` is left for rounding
_PROBE_ROWS = 16
_MOSTLY_ACTIVE = 0.85
_FLOAT32_ATTEMPTS = 3
_FLOAT32_EPS = float(np.finfo(np.float32).eps)


class Solution(NamedTuple):
    coef: np.ndarray
    intercept: float
    steps: int


class Dual:
    """A solution for the labels `signs` (+1 or -1). Each `solve` starts from the last one."""

    def __init__(self, gram: Gram, signs: np.ndarray, tol: float, max_iter: int = -1) -> None:
        self.gram, self.signs, self.tol = gram, signs, tol
        self._max_steps = max_iter if max_iter >= 0 else max(_DEFAULT_MAX_STEPS, 100 * gram.size)
        self.coef = np.zeros(gram.size)
        self._residual = np.zeros(padded(gram.size))
        self._residual[: gram.size] = signs
        self._rising, self._falling = np.empty(gram.size), np.empty(gram.size)
        self.intercept, self.steps, self.converged = 0.0, 0, False

    @property
    def support(self) -> np.ndarray:
        return self.coef.nonzero()[0]

    def solution(self) -> Solution:
        """A copy that the next `solve` leaves alone."""
        return Solution(self.coef.copy(), self.intercept, self.steps)

    def scores(self) -> np.ndarray:
        """The decision value of every row, those with a zero bound too, at no further cost."""
        return self.signs - self._residual[: self.gram.size] + self.intercept

    def solve(self, bounds: np.ndarray, confirm: bool = True) -> "Dual":
        """Solve for `0 <= alpha <= bounds`. A search that only ranks settings need not confirm."""
        self._set_bounds(bounds)
        self.steps = 0
        if self.gram.dtype == np.float32 and not self._float32_resolves(bounds):
            self.gram.use_float64()
        self._descend()
        attempts = 1
        while confirm and self.converged and not self._confirmed():
            if attempts == _FLOAT32_ATTEMPTS:
                self.gram.use_float64()
                self._recompute(self._active)
            self._descend()
            attempts += 1
        self.gram.all_converged &= self.converged
        return self

    def _set_bounds(self, bounds: np.ndarray) -> None:
        signed = bounds * self.signs
        self._lower, self._upper = np.minimum(signed, 0), np.maximum(signed, 0)
        self._active = bounds.nonzero()[0]
        if (np.abs(self.coef) > bounds).any():
            self.coef[:] = 0
            self._residual[: self.gram.size] = self.signs

    def _rounding(self, coef: np.ndarray) -> np.ndarray:
        """Per row, a generous estimate of the error that float32 puts into its residual."""
        return _FLOAT32_EPS * np.sqrt(np.square(coef).sum()) * self.gram.magnitudes

    def _float32_resolves(self, bounds: np.ndarray) -> bool:
        """False if the bounds magnify rounding too much, or a row lies so far out that its kernel
        with itself would be noise."""
        far_out = _FLOAT32_EPS * self.gram.magnitudes.max()
        return bool(far_out < 1e-3 and self._rounding(bounds).mean() < 8 * self.tol)

    def _gap(self) -> float:
        state = self._residual, self.coef, self._lower, self._upper
        self._top, self._bottom, self.intercept = smo.extremes(*state, self._rising, self._falling)
        return self._top - self._bottom

    def _descend(self) -> None:
        target = _TOLERANCE_SHARE * self.tol
        with self._residual_updates() as update:
            while (gap := self._gap()) > target and self.steps < self._max_steps:
                rows, share = self._working_set()
                change = self._improve(rows, max(0.9 * target, share * gap))
                if not len(moved := change.nonzero()[0]):
                    break  # `tol` is finer than the numbers can resolve
                update(rows[moved], change[moved])
        self.converged = gap <= target

    @contextmanager
    def _residual_updates(self) -> Iterator[Callable[[np.ndarray, np.ndarray], None]]:
        """A cold start moves each variable several times, so idle rows wait for its end."""
        gram, active = self.gram, self._active
        if gram.stores_rows or len(active) > _MOSTLY_ACTIVE * gram.size or self.coef.any():
            yield partial(gram.add_product, totals=self._residual)
            return
        among_active = gram.against(active, gram.dtype)

        def update(rows: np.ndarray, weights: np.ndarray) -> None:
            self._residual[active] += among_active.product(rows, weights)

        yield update
        idle, support = (self._lower == self._upper).nonzero()[0], self.support
        self._residual[idle] -= gram.against(idle, gram.dtype).product(support, self.coef[support])

    def _working_set(self) -> tuple[np.ndarray, float]:
        """The free variables and the worst violators on each side, and the share of the gap at
        which the rows left out should have their say."""
        if self.gram.is_one_block:
            return np.arange(self.gram.size), _WHOLE_GAP_SHARE  # one block for all related fits
        crowded = np.count_nonzero(self.coef) > _MIN_NEW_ROWS
        medium = min(_MEDIUM_BLOCK_ROWS, self.gram.max_block_rows)
        if len(self._active) <= (medium if crowded else SMALL_BLOCK_ROWS):
            return self._active, _WHOLE_GAP_SHARE
        free = (self._rising + self._falling == 0).nonzero()[0]
        count = max(_MIN_NEW_ROWS, len(free) // 4, int(2 * len(self._active) ** 0.5))
        if len(free) + 2 * count > self.gram.max_block_rows:
            count = self.gram.max_block_rows // 3
            free = np.random.default_rng(self.steps).permutation(free)[:count]
        chosen = np.zeros(self.gram.size, bool)
        chosen[free] = True
        gap_left_out = 0.0
        for urge, neutral in ((self._rising, self.intercept), (self._falling, -self.intercept)):
            urge[free] = -np.inf
            movable = (urge > -np.inf).nonzero()[0]
            if len(movable) > count:
                movable = movable[np.argpartition(urge[movable], -count)[-count:]]
                gap_left_out += urge[movable[0]] - neutral
            chosen[movable] = True
        return chosen.nonzero()[0], _GAP_SHARE if gap_left_out > 0 else _LATE_GAP_SHARE

    def _improve(self, rows: np.ndarray, target_gap: float) -> np.ndarray:
        """Optimise `rows` with the rest held still, and return how much each coefficient fell."""
        block = self.gram.block(rows)
        scratch = aligned_empty((5, block.shape[1]), block.dtype)
        coef, residual = self.coef[rows], self._residual[rows] - self.intercept
        state = residual, coef, self._lower[rows], self._upper[rows]
        last_jump, last_step = self.steps, min(self.steps + _STEPS_PER_ROUND, self._max_steps)
        while (budget := min(_STEPS_PER_ROW * len(rows), last_step - self.steps)) > 0:
            steps = smo.optimise(block, scratch, lanes(block.dtype), *state, target_gap, budget)
            self.steps += steps
            if steps < budget:
                break
            if jump_if_overdue(self.steps - last_jump, block, *state):
                last_jump = self.steps
        change = self.coef[rows] - coef
        self.coef[rows] = coef
        return change

    def _confirmed(self) -> bool:
        """Check in float64 the rows nearest to a violation, and all that rounding could hide."""
        if self.gram.dtype == np.float64:
            return True
        rounding = self._rounding(self.coef)
        middle = (self._top + self._bottom) / 2
        excess = np.maximum(self._rising - middle, self._falling + middle) + rounding
        probes = min(_PROBE_ROWS, len(self._active))
        cut = min(self.tol / 2, np.partition(excess, -probes)[-probes])
        doubtful = (excess >= cut).nonzero()[0]
        if (self._recompute(doubtful) > rounding[doubtful] + self.tol / 100).any():
            self._recompute(self._active)
        return self._gap() <= self.tol

    def _recompute(self, rows: np.ndarray) -> np.ndarray:
        """Replace the residuals of `rows` by exact ones, and return how far they moved."""
        support = self.support
        sums = self.gram.against(rows, np.float64).product(support, self.coef[support])
        exact = self.signs[rows] - sums
        error = np.abs(exact - self._residual[rows])
        self._residual[rows] = exact
        return error
