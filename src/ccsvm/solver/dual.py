"""The SVM dual with a bound per row, solved by SMO on one working set after another."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from ccsvm.solver import smo
from ccsvm.solver.gram import FLOAT32_EPS, Gram
from ccsvm.solver.kernels import add_stored, aligned_empty
from ccsvm.solver.newton import jump_if_overdue
from ccsvm.solver.simd import lanes, padded
from ccsvm.solver.smo import COEF, LOWER, RESIDUAL, UPPER
from ccsvm.solver.working_set import working_set

_DEFAULT_MAX_STEPS = 50_000_000  # minutes of work; problems that converge need far fewer
_STEPS_PER_ROUND = 200_000  # Ctrl-C is noticed between rounds
_STEPS_PER_ROW = 4  # most blocks are solved by then; for the others a Newton step may be due
_LAST_JUMP_PRICE = 4  # SMO must have spent this many times its cost, since it is optional
_TOLERANCE_SHARE = 0.9  # of `tol` for the whole, and of that for a block; the rest is for rounding
_MOSTLY_ACTIVE = 0.85  # above this share, skipping the idle rows saves less than it costs
_PROBE_ROWS = 16  # one vector's worth, which costs no more than one row
_FLOAT32_ATTEMPTS = 3  # a solution that fails this many checks is lost in rounding


class Solution(NamedTuple):
    coef: np.ndarray
    intercept: float
    steps: int


class Dual:
    """A solution for the labels `signs` (+1 or -1). Each `solve` starts from the last one.

    A row is active if its bound is above zero, and idle otherwise.
    """

    def __init__(self, gram: Gram, signs: np.ndarray, tol: float, max_iter: int = -1) -> None:
        self.gram, self.signs, self.tol = gram, signs, tol
        self._max_steps = max_iter if max_iter >= 0 else max(_DEFAULT_MAX_STEPS, 100 * gram.size)
        self._state = np.zeros((4, padded(gram.size)))  # the padding is idle
        self._urges = np.empty((2, padded(gram.size)))
        self.coef, self._residual = self._state[COEF, : gram.size], self._state[RESIDUAL]
        self._residual[: gram.size] = signs
        self.intercept, self.steps, self.converged = 0.0, 0, False

    @property
    def support(self) -> np.ndarray:
        return (self.coef != 0).nonzero()[0]

    def solution(self) -> Solution:
        """A copy that the next `solve` leaves alone."""
        return Solution(self.coef.copy(), self.intercept, self.steps)

    def scores(self) -> np.ndarray:
        """The decision value of every row, idle ones too, at no further cost."""
        return self.signs - self._residual[: self.gram.size] + self.intercept

    def solve(self, bounds: np.ndarray, confirm: bool = True) -> "Dual":
        """Solve for `0 <= alpha <= bounds`.

        Without `confirm` the result rests on float32 kernel values, as libsvm's always does.
        """
        self._active, self.steps = (bounds > 0).nonzero()[0], 0
        bounds_norm = smo.set_bounds(self._state, bounds, self.signs)
        # Most coefficients end far below their bounds, so this overstates the rounding.
        if FLOAT32_EPS * bounds_norm * self.gram.mean_magnitude > 8 * self.tol:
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

    def _gap(self) -> float:
        self._top, self._bottom, self.intercept, self._free = smo.survey(self._state, self._urges)
        return self._top - self._bottom

    def _descend(self) -> None:
        """Each variable moves several times, so many idle rows had better wait for the end."""
        gram, active = self.gram, self._active
        if gram.serves_idle_rows or len(active) > _MOSTLY_ACTIVE * gram.size:
            self._iterate(partial(gram.add_product, totals=self._residual))
            return
        among_active, fall = cache(partial(gram.against, active, gram.dtype)), self.coef.copy()

        def update(rows: np.ndarray, weights: np.ndarray) -> None:
            totals = np.zeros(padded(len(active)))
            if (block := gram.last_block(len(active))) is not None:
                add_stored(block, active.searchsorted(rows), weights, totals)
            else:
                among_active().add_product(rows, weights, totals)
            self._residual[active] += totals[: len(active)]

        self._iterate(update)
        fall -= self.coef
        lower, upper = self._state[LOWER : UPPER + 1, : gram.size]
        idle, moved = (lower == upper).nonzero()[0], (fall != 0).nonzero()[0]
        self._residual[idle] += gram.against(idle, gram.dtype).product(moved, fall[moved])

    def _iterate(self, update_residuals: Callable[[np.ndarray, np.ndarray], None]) -> None:
        target = _TOLERANCE_SHARE * self.tol
        while (gap := self._gap()) > target and self.steps < self._max_steps:
            situation = self._active, self._state, self._urges, self._free, self.intercept
            rows, gap_share = working_set(self.gram, *situation, seed=self.steps)
            fall = self._improve(rows, max(_TOLERANCE_SHARE * target, gap_share * gap))
            if not len(moved := (fall != 0).nonzero()[0]):
                break  # `tol` is finer than the numbers can resolve
            update_residuals(rows[moved], fall[moved])
        self.converged = gap <= target

    def _improve(self, rows: np.ndarray, target_gap: float) -> np.ndarray:
        """Optimise `rows` with the rest held still, and return how much each coefficient fell."""
        block, state = self.gram.block(rows), self._state.take(rows, axis=1)
        scratch = aligned_empty((5, block.shape[1]), block.dtype)
        state[RESIDUAL] -= self.intercept  # small numbers keep more digits in float32
        last_jump, last_step = self.steps, min(self.steps + _STEPS_PER_ROUND, self._max_steps)
        while (budget := min(_STEPS_PER_ROW * len(rows), last_step - self.steps)) > 0:
            steps = smo.optimise(block, scratch, lanes(block.dtype), state, target_gap, budget)
            self.steps += steps
            solved, spent = steps < budget, self.steps - last_jump
            if solved and target_gap > self.tol:
                break
            # Where SMO crawled, a small gap still leaves the scores off. A last jump mends that.
            if jump_if_overdue(spent // _LAST_JUMP_PRICE if solved else spent, block, *state):
                last_jump = self.steps
            elif solved:
                break
        fall = self.coef[rows] - state[COEF]
        self.coef[rows] = state[COEF]
        return fall

    def _confirmed(self) -> bool:
        """Check in float64 the rows nearest to a violation, and all that rounding could hide."""
        if self.gram.dtype == np.float64:
            return True
        # Per row, a generous estimate of the error that float32 puts into its residual.
        rounding = FLOAT32_EPS * np.square(self.coef).sum() ** 0.5 * self.gram.magnitudes
        residual, coef, lower, upper = self._state[:, : self.gram.size]
        above = residual - (self._top + self._bottom) / 2
        rising = np.where(coef < upper, above, -np.inf)
        excess = np.maximum(rising, np.where(coef > lower, -above, -np.inf)) + rounding
        probes = min(_PROBE_ROWS, len(self._active))
        cut = min(self.tol / 2, np.partition(excess[self._active], -probes)[-probes])
        doubtful = (excess >= cut).nonzero()[0]
        if (self._recompute(doubtful) > rounding[doubtful] + self.tol / 100).any():
            self._recompute(self._active)  # the estimate was too low
        return self._gap() <= self.tol

    def _recompute(self, rows: np.ndarray) -> np.ndarray:
        """Replace the residuals of `rows` by exact ones, and return how far they moved."""
        support = self.support
        sums = self.gram.against(rows, np.float64).product(support, self.coef[support])
        exact = self.signs[rows] - sums
        error = np.abs(exact - self._residual[rows])
        self._residual[rows] = exact
        return error
