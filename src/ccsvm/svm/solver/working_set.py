"""Which variables to optimise next, and how far."""

import numpy as np

from ccsvm.svm.solver.compiling import compiled, helper
from ccsvm.svm.solver.gram import SHARED_BLOCK_ROWS, SMALL_BLOCK_ROWS
from ccsvm.svm.solver.simd import DOUBLES, filled, largest, load, maximum, where_greater
from ccsvm.svm.solver.smo import COEF, FAR, RESIDUAL, Survey, active_rows
from ccsvm.svm.solver.squares import Block, Computed

_MIN_NEW_ROWS = 128  # per side; the float32 block of both sides then fits a second-level cache
_USUAL_NEW_ROWS = 400  # with more, computing the block costs more than the rounds that it saves
_MEDIUM_BLOCK_ROWS = 1600  # solved whole sooner than in parts, if many rows are support vectors
# A block is solved until this share of the gap is left: loosely while violators wait outside,
# closely when none does, and to the end when it is the whole problem.
_EARLY_GAP_SHARE, _LATE_GAP_SHARE, _WHOLE_GAP_SHARE = 0.2, 0.015, 1e-5
_TIE = 1e-13  # urges this close, for their size, differ only by rounding


def working_set(
    square: Block | Computed,
    state: np.ndarray,
    found: Survey,
    max_rows: int,
    is_repeat: bool,
    seed: int,
) -> tuple[np.ndarray, float]:
    """The rows of the next block, and the share of the gap to leave.

    `is_repeat` says that this problem was solved before with other bounds, and may be again.
    """
    if isinstance(square, Block):
        # A copy without the idle rows repays only the many steps of a cold start.
        mostly_idle = not is_repeat and square.size > max(SMALL_BLOCK_ROWS, 2 * found.active)
        return active_rows(state) if mostly_idle else square.rows, _WHOLE_GAP_SHARE
    whole_rows = SHARED_BLOCK_ROWS if is_repeat else SMALL_BLOCK_ROWS
    if whole_rows < found.active <= _MEDIUM_BLOCK_ROWS:
        crowded = np.count_nonzero(state[COEF]) > _MIN_NEW_ROWS
        whole_rows = _MEDIUM_BLOCK_ROWS if crowded else whole_rows
    if found.active <= min(whole_rows, max_rows):
        return active_rows(state), _WHOLE_GAP_SHARE
    return _most_urgent(state, found, max_rows, seed)


def _most_urgent(
    state: np.ndarray, found: Survey, max_rows: int, seed: int
) -> tuple[np.ndarray, float]:
    """The free variables, and the worst violators on each side."""
    urges = found.urges
    # Each round passes over all rows for every free variable, so it must take in enough new ones.
    count = max(_MIN_NEW_ROWS, min(found.active // 16, _USUAL_NEW_ROWS), found.free // 4)
    if found.free + 2 * count > max_rows:  # a third each for the free and the two sides
        count = max_rows // 3
        shuffled = np.random.default_rng(seed).permutation(np.isposinf(urges[0]).nonzero()[0])
        others = shuffled[count:]  # they compete with the variables at a bound
        urges[:, others] = state[RESIDUAL, others], -state[RESIDUAL, others]
    chosen, gap_left_out = np.zeros(state.shape[1], bool), 0.0
    for urge, neutral in ((urges[0], found.intercept), (urges[1], -found.intercept)):
        if (cut := _choose(urge, count, chosen)) > -np.inf:
            gap_left_out += cut - neutral
    return chosen.nonzero()[0], _EARLY_GAP_SHARE if gap_left_out > 0 else _LATE_GAP_SHARE


@compiled
def _choose(urge: np.ndarray, count: int, chosen: np.ndarray) -> float:
    """Mark the free variables, and about the `count` others with the highest urge.

    Returns the urge at which the choice ends, which is found by halving. Near-ties are taken at
    even intervals, since a cold start has nothing else and rows may be sorted.
    """
    most = least = filled(urge, -np.inf)
    for k in range(0, urge.size, DOUBLES):
        value = load(urge, k)
        value = where_greater(value, FAR, -np.inf, value)
        most = maximum(value, most)
        least = maximum(where_greater(value, -FAR, value * -1, value), least)
    top = max(largest(most), -FAR)
    low, high = min(-largest(least), FAR), top + _TIE * (1 + abs(top))
    reach_low, reach_high = _reaching(urge, low), _reaching(urge, high)
    wanted = reach_high + count
    if reach_low <= wanted:  # there is room for all
        low, high, reach_high = -np.inf, low, reach_low
    while reach_low - reach_high > count // 8 and high - low > _TIE * (2 + abs(low) + abs(high)):
        middle = (low + high) / 2
        reach = _reaching(urge, middle)
        if reach > wanted:
            low, reach_low = middle, reach
        else:
            high, reach_high = middle, reach
    for k in range(chosen.size):
        chosen[k] |= urge[k] >= high
    due = 0
    for k in range(chosen.size if reach_low > wanted else 0):
        if (low <= urge[k]) & (urge[k] < high):
            due += wanted - reach_high
            if due >= reach_low - reach_high:
                chosen[k], due = True, due - (reach_low - reach_high)
    return low


@helper
def _reaching(urge: np.ndarray, cut: float) -> int:
    count = 0
    for k in range(urge.size):
        count += urge[k] >= cut
    return count
