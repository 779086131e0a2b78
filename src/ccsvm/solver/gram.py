"""The kernel matrix of one training set, with a bounded cache that related fits share."""

from functools import partial
from typing import Any

import numpy as np

from ccsvm.solver import tiles
from ccsvm.solver.kernels import Kernel, KernelMatrix, add_stored, aligned_empty
from ccsvm.solver.simd import padded
from ccsvm.solver.threads import spread

FLOAT32_EPS = float(np.finfo(np.float32).eps)

# The work of one kernel value, in multiply-adds, from which it pays to keep it: in the processor's
# own cache, or in main memory. Picking single values out of kept rows costs as much as the latter.
_WORK_WORTH_NEAR_CACHE, _WORK_WORTH_MEMORY = 36, 80
_NEAR_CACHE_BYTES = 12 << 20  # a core's share of a usual last-level cache
_MIN_NEAR_ROWS = 400  # with fewer, the rows of one working set push each other out
SMALL_BLOCK_ROWS = 800  # such a block is computed in the time that three working sets take
_SHARED_BLOCK_ROWS = 2600  # many fits repay a block for as long as it fits a last-level cache
_MIN_BLOCK_ROWS = 1024  # whatever `cache_size` is: smaller blocks need too many rounds
_STRIP_ROWS = 192  # of a symmetric block; fewer would pass over the columns too often
# Past this, two typical rows have a kernel value under e^-6. Scores then differ so little that
# float32 would tie them.
_NARROW_MAGNITUDE = 12
_LARGEST_VALUE = 1e100  # sums of squares of larger ones overflow

# glibc hands a freed array back to the system unless it has seen a larger one freed (up to 32 MiB).
# Without this, each fit of a thousand rows spends most of its time getting the same pages again.
np.empty(30 << 20, np.uint8)


class Gram:
    """The kernel among the rows of `X`, in float32 until `use_float64` is called.

    `shared` says that many fits will use it, which makes it worth keeping more of it.
    """

    def __init__(self, kernel: Kernel, X: Any, cache_size: float, shared: bool = False) -> None:
        self.kernel, self.X, self.size = kernel, X, X.shape[0]
        self.rows, self.centre = np.arange(self.size), kernel.centre(X)
        self._cache_bytes, self._shared = int(cache_size * 2**20), shared
        self.all_converged = True  # of the problems solved on it so far
        self._start(np.float32)
        if not FLOAT32_EPS * self.magnitudes.max() < 1e-3:
            self.use_float64()  # a row lies so far out that its kernel with itself would be noise

    def _start(self, dtype: Any) -> None:
        self.dtype, value_bytes = dtype, np.dtype(dtype).itemsize
        with np.errstate(over="ignore"):
            self._matrix = self.against(self.rows, dtype)
            sizes = self._matrix.magnitudes()
            self.mean_magnitude = 2 * float(sizes.sum()) / self.size
            # Per row, the size of the numbers whose rounding reaches its kernel values.
            self.magnitudes = sizes + self.mean_magnitude / 2
        self._last_block: tuple[bytes, np.ndarray] | None = None
        self._block_memory = np.empty(0, dtype)
        self.max_block_rows = max(_MIN_BLOCK_ROWS, int((self._cache_bytes / value_bytes) ** 0.5))
        shared_rows = min(_SHARED_BLOCK_ROWS, self.max_block_rows)
        self.is_one_block = self.size <= (shared_rows if self._shared else SMALL_BLOCK_ROWS)
        self._costly = self._matrix.work_per_value >= _WORK_WORTH_MEMORY
        capacity = self._rows_worth_keeping(padded(self.size) * value_bytes)
        self._cache = RowCache(self._matrix, self.size, capacity, dtype) if capacity else None
        # Whether whole rows are so cheap to read again that leaving columns out would not pay.
        reused = self._cache is not None and (self._costly or self._shared)
        self.serves_idle_rows = self.is_one_block or reused

    def _rows_worth_keeping(self, row_bytes: int) -> int:
        if self.is_one_block or self._matrix.work_per_value < _WORK_WORTH_NEAR_CACHE:
            return 0
        if self._costly:
            return min(self.size, self._cache_bytes // row_bytes)
        near_rows = min(self._cache_bytes, _NEAR_CACHE_BYTES) // row_bytes
        return min(self.size, near_rows) if near_rows >= _MIN_NEAR_ROWS else 0

    def use_float64(self) -> None:
        if self.dtype != np.float64:
            self._start(np.float64)
            if not self.magnitudes.max() < _LARGEST_VALUE:
                raise ValueError("The kernel overflows. Scale the features, or lower gamma.")

    def scores_in_float32(self, coef: np.ndarray, allowed_error: float) -> bool:
        """Whether float32 would speed up scoring by these solutions, and round it little enough."""
        if self.kernel.name != "rbf" or self.centre is None or not self._costly:
            return False
        if self.mean_magnitude > _NARROW_MAGNITUDE:
            return False
        rounding = FLOAT32_EPS * np.square(coef * self.magnitudes).sum(axis=1).max() ** 0.5
        return bool(rounding < allowed_error)

    def block(self, rows: np.ndarray) -> np.ndarray:
        """The kernel among `rows`, with padded columns."""
        key = rows.tobytes()
        if self._last_block is None or self._last_block[0] != key:
            self._last_block = None  # an interrupted block must not be found again
            self._last_block = key, self._new_block(rows)
        return self._last_block[1]

    def last_block(self, size: int) -> np.ndarray | None:
        """The block that was asked for last, if it has this many rows."""
        held = self._last_block
        return held[1] if held is not None and len(held[1]) == size else None

    def add_product(self, rows: np.ndarray, weights: np.ndarray, totals: np.ndarray) -> None:
        """Add `weights @ K[rows]` to `totals`, which is padded."""
        if (block := self.last_block(self.size)) is not None:
            add_stored(block, rows, weights, totals)
        else:
            (self._cache or self._matrix).add_product(rows, weights, totals)

    def against(self, columns: np.ndarray, dtype: Any) -> KernelMatrix:
        """The kernel between every row and `columns`, past the cache."""
        return self.kernel.matrix(self.X, self.X, columns, dtype, self.centre)

    def _new_block(self, rows: np.ndarray) -> np.ndarray:
        count, cache = len(rows), self._cache
        size = count * padded(count)
        if size > len(self._block_memory):  # kept, since fresh pages cost more than kernel values
            room = size if count == self.size else 2 * size
            self._block_memory = aligned_empty((room,), self.dtype)
        block, missing = self._block_memory[:size].reshape(count, -1), self.rows[:count]
        if self._costly and cache is not None and count < self.size:
            slots = cache.slots_for_block(rows)
            missing = (slots < 0).nonzero()[0]
            block[:, count:] = 0
            gather = partial(tiles.gather, block, cache.stored, slots, rows)
            spread(gather, count, _WORK_WORTH_MEMORY * size)
        if len(missing):
            matrix = self._matrix if count == self.size else self.against(rows, self.dtype)
            if self._costly and len(missing) == count:
                _fill_symmetric(matrix, rows, block)
            else:
                matrix.fill(rows[missing], block, missing)
        return block


def _fill_symmetric(matrix: KernelMatrix, rows: np.ndarray, block: np.ndarray) -> None:
    """Compute the lower half of a block, and mirror it."""
    block[:, len(rows) :] = 0
    for first in range(0, len(rows), _STRIP_ROWS):
        stop = min(first + _STRIP_ROWS, len(rows))
        matrix.fill(rows[first:stop], block, np.arange(first, stop), first_columns=stop)
        block[:first, first:stop] = block[first:stop, :first].T


class RowCache:
    """Up to `capacity` rows of a kernel matrix; the one unused for longest makes way."""

    def __init__(self, matrix: KernelMatrix, size: int, capacity: int, dtype: Any) -> None:
        self._matrix = matrix
        self.stored = aligned_empty((capacity, padded(size)), dtype)
        self._slot_of = np.full(size + 1, -1)  # the extra entry is the row of an empty slot
        self._row_in = np.full(capacity, size)
        self._last_use = np.zeros(capacity, np.int64)
        self._clock = 0

    def add_product(self, rows: np.ndarray, weights: np.ndarray, totals: np.ndarray) -> None:
        """Add `weights @ matrix[rows]` to `totals`, using the rows held before they are lost."""
        order, capacity = np.argsort(self._slot_of[rows] < 0, kind="stable"), len(self.stored)
        for first in range(0, len(rows), capacity):
            batch = order[first : first + capacity]
            add_stored(self.stored, self.fetch(rows[batch]), weights[batch], totals)

    def slots_for_block(self, rows: np.ndarray) -> np.ndarray:
        """Slots of `rows`, or -1. Missing rows are fetched if the block is much of their length."""
        slots = self._slot_of[rows]
        if len(rows) <= len(self.stored) and 4 * len(rows) >= len(self._slot_of):
            return self.fetch(rows)
        return slots

    def fetch(self, rows: np.ndarray) -> np.ndarray:
        """The slots that hold `rows`, after computing those that were missing."""
        self._clock += 1
        slots = self._slot_of[rows]
        self._last_use[slots[slots >= 0]] = self._clock
        missing = rows[slots < 0]
        if not len(missing):
            return slots
        free = np.argsort(self._last_use, kind="stable")[: len(missing)]
        self._slot_of[self._row_in[free]] = -1
        self._matrix.fill(missing, self.stored, free)
        self._slot_of[missing], self._row_in[free] = free, missing
        self._last_use[free] = self._clock
        return self._slot_of[rows]
