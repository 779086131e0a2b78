"""The SVM dual with a bound per row, solved by SMO on one working set after another."""

from typing import NamedTuple

import numpy as np

from ccsvm.svm.solver import smo
from ccsvm.svm.solver.gram import FLOAT32_EPS, Gram
from ccsvm.svm.solver.newton import jump_if_overdue
from ccsvm.svm.solver.simd import padded
from ccsvm.svm.solver.smo import COEF, LOWER, RESIDUAL, UPPER, Survey, active_rows
from ccsvm.svm.solver.squares import Block, Cached, Computed
from ccsvm.svm.solver.working_set import working_set

_DEFAULT_MAX_STEPS = 50_000_000  # minutes of work; problems that converge need far fewer
_STEPS_PER_ROUND = 200_000  # Ctrl-C is noticed between rounds
_STEPS_PER_ROW = 4  # most blocks are solved by then; for the others a Newton step may be due
_LAST_JUMP_PRICE = 4  # SMO must have spent this many times its cost, since it is optional
_FREEING_STEPS = 8  # after a last jump, hardly any variable is left at the wrong bound
_TOLERANCE_SHARE = 0.9  # of `tol` for the whole, and of that for a block; the rest is for rounding
_MOSTLY_ACTIVE = 0.85  # above this share, skipping the idle rows saves less than it costs
_BOUND_EXCESS = 8  # most coefficients end far below their bounds, which so overstate the rounding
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
        self.coef, self._residual = self._state[COEF, : gram.size], self._state[RESIDUAL]
        self._residual[: gram.size] = signs
        self.intercept, self.steps, self.converged, self._is_repeat = 0.0, 0, False, False

    def solution(self) -> Solution:
        """A copy that the next `solve` leaves alone."""
        return Solution(self.coef.copy(), self.intercept, self.steps)

    def scores(self) -> np.ndarray:
        """The decision value of every row, idle ones too, at no further cost."""
        return self.signs - self._residual[: self.gram.size] + self.intercept

    def solve(self, bounds: np.ndarray, confirm: bool = True) -> "Dual":
        """Solve for `0 <= alpha <= bounds`.

        Without `confirm` the result is as good as libsvm's, which rests on float32 kernel values.
        With it, the result is refined and checked in float64.
        """
        self.steps, self._is_final = 0, confirm
        bounds_norm = smo.set_bounds(self._state, bounds, self.signs)
        if FLOAT32_EPS * bounds_norm * self.gram.mean_magnitude > _BOUND_EXCESS * self.tol:
            self.gram.use_float64()
        found, attempts = self._converge(), 1
        while confirm and self.converged and not self._confirmed(found):
            if attempts == _FLOAT32_ATTEMPTS:
                self.gram.use_float64()
                self._recompute(active_rows(self._state))
            found, attempts = self._converge(), attempts + 1
        self.gram.all_converged &= self.converged
        self._is_repeat = True
        return self

    def _converge(self) -> Survey:
        state, target = self._state, _TOLERANCE_SHARE * self.tol
        if (found := smo.survey(state)).gap > target:
            square = self.gram.square(found.active)
            # Whole rows are wanted anyway if they are stored, or kept for other fits.
            kept = isinstance(square, Cached) and self.gram.shared
            if isinstance(square, Block) or kept or found.active > _MOSTLY_ACTIVE * square.size:
                found = self._descend(square, state, found, target)
            else:
                found = self._descend_without_idle(square, target)
        self.intercept, self.converged = found.intercept, found.gap <= target
        return found

    def _descend_without_idle(self, square: Computed, target: float) -> Survey:
        """Each variable moves several times, so the idle rows had better wait for the end."""
        state, active = self._state, active_rows(self._state)
        part = smo.take(state, active)
        found = self._descend(square.part(active), part, smo.survey(part), target)
        self._residual[active] = part[RESIDUAL, : len(active)]
        idle = (state[LOWER] == state[UPPER])[: square.size].nonzero()[0]
        self._residual[idle] += square.product(*smo.put(part, state, active), idle)
        return found

    def _descend(
        self, square: Block | Computed, state: np.ndarray, found: Survey, target: float
    ) -> Survey:
        limits = self.gram.max_block_rows, self._is_repeat
        while found.gap > target and self.steps < self._max_steps:
            rows, gap_share = working_set(square, state, found, *limits, seed=self.steps)
            block, goal = square.block(rows), max(_TOLERANCE_SHARE * target, gap_share * found.gap)
            if block.size == square.size and not (self.steps or self._is_final):
                # SMO keeps every residual of its block, and so few steps round them but little.
                budget = min(_STEPS_PER_ROW * block.size, self._max_steps)
                if self._smo(block, state, found.intercept, goal, budget):
                    found = smo.survey(state)
                    continue
            part = smo.take(state, rows)
            self._optimise(block, part, found.intercept, goal)
            moved, falls = smo.put(part, state, rows)
            if not len(moved):
                break  # `tol` is finer than the numbers can resolve
            source = block if block.size == square.size else square
            source.add_product(moved, falls, state[RESIDUAL])
            found = smo.survey(state)
        return found

    def _optimise(self, block: Block, state: np.ndarray, centre: float, target: float) -> None:
        """Improve the variables of one block, with the rest held still."""
        first_step = last_jump = self.steps
        last_step = min(first_step + _STEPS_PER_ROUND, self._max_steps)
        while (budget := min(_STEPS_PER_ROW * block.size, last_step - self.steps)) > 0:
            if self._smo(block, state, centre, target, budget) < budget:
                break
            if jump_if_overdue((self.steps - last_jump) * block.size, block.values, state):
                last_jump = self.steps
        # Where SMO crawled, a small gap still leaves the scores off. Last jumps mend that.
        work = (self.steps - first_step) * block.size // _LAST_JUMP_PRICE
        is_last = self._is_final and budget and target <= self.tol
        if is_last and jump_if_overdue(work, block.values, state):
            # A jump moves only the free variables, so free those that lean off their bounds.
            budget = min(_FREEING_STEPS, last_step - self.steps)
            if self._smo(block, state, centre, target / 10, budget):
                jump_if_overdue(work, block.values, state)

    def _smo(self, block: Block, state: np.ndarray, centre: float, gap: float, budget: int) -> int:
        steps = smo.optimise(block.values, block.scratch, block.width, state, centre, gap, budget)
        self.steps += steps
        return steps

    def _confirmed(self, found: Survey) -> bool:
        """Check in float64 the rows nearest to a violation, and all that rounding could hide."""
        if self.gram.dtype == np.float64:
            return True
        # Per row, a generous estimate of the error that float32 puts into its residual.
        rounding = FLOAT32_EPS * np.square(self.coef).sum() ** 0.5 * self.gram.magnitudes
        residual, coef, lower, upper = self._state[:, : self.gram.size]
        above = residual - (found.top + found.bottom) / 2
        rising = np.where(coef < upper, above, -np.inf)
        excess = np.maximum(rising, np.where(coef > lower, -above, -np.inf)) + rounding
        probes = min(_PROBE_ROWS, found.active)
        cut = min(self.tol / 2, np.partition(excess, -probes)[-probes])
        doubtful = (excess >= cut).nonzero()[0]
        if (self._recompute(doubtful) > rounding[doubtful] + self.tol / 100).any():
            self._recompute(active_rows(self._state))  # the estimate was too low
        found = smo.survey(self._state)
        self.intercept = found.intercept
        return found.gap <= self.tol

    def _recompute(self, rows: np.ndarray) -> np.ndarray:
        """Replace the residuals of `rows` by exact ones, and return how far they moved."""
        support = self.coef.nonzero()[0]
        exact = self.signs[rows] - self.gram.exact_product(support, self.coef[support], rows)
        error = np.abs(exact - self._residual[rows])
        self._residual[rows] = exact
        return error
