"""The kernel matrix of one training set, with a bounded cache that related fits share."""

from functools import partial
from typing import Any

import numpy as np

from ccsvm.solver import tiles
from ccsvm.solver.kernels import Kernel, KernelMatrix, add_stored, aligned_empty
from ccsvm.solver.simd import padded
from ccsvm.solver.threads import spread

# A value that costs fewer multiply-adds is recomputed sooner than it is stored and read back.
_WORK_WORTH_CACHING = 80
_GATHER_WORK = 80
SMALL_BLOCK_ROWS = 640  # solved whole sooner than in working sets
_SHARED_BLOCK_ROWS = 2600
_MIN_BLOCK_ROWS = 1024
_LARGEST_VALUE = 1e100


class Gram:
    """The kernel among the rows of `X`, in float32 until `use_float64` is called.

    `shared` says that many fits will use it, which makes it worth keeping more of it.
    """

    def __init__(self, kernel: Kernel, X: Any, cache_size: float, shared: bool = False) -> None:
        self.kernel, self.X, self.size = kernel, X, X.shape[0]
        self.centre = kernel.centre(X)
        self._cache_bytes = int(cache_size * 2**20)
        self._shared = shared
        self.all_converged = True  # of the problems solved on it so far
        self._start(np.float32)

    def _start(self, dtype: Any) -> None:
        self.dtype = dtype
        with np.errstate(over="ignore"):
            self._matrix = self.against(np.arange(self.size), dtype)
            sizes = self._matrix.magnitudes()
            # Per row, the size of the numbers whose rounding reaches its kernel values.
            self.magnitudes = sizes + sizes.mean()
        self._last_block: tuple[bytes, np.ndarray] | None = None
        self._block_memory = np.empty(0, dtype)
        fitting = int((self._cache_bytes / np.dtype(dtype).itemsize) ** 0.5)
        self.max_block_rows = max(_MIN_BLOCK_ROWS, fitting)
        row_bytes = padded(self.size) * np.dtype(dtype).itemsize
        whole = min(_SHARED_BLOCK_ROWS, self.max_block_rows) if self._shared else SMALL_BLOCK_ROWS
        self.is_one_block = self.size <= whole
        worthwhile = self._matrix.work_per_value >= _WORK_WORTH_CACHING
        capacity = min(self.size, self._cache_bytes // row_bytes) if worthwhile else 0
        self._cache = RowCache(self._matrix, self.size, capacity, dtype) if capacity else None

    def use_float64(self) -> None:
        if self.dtype != np.float64:
            self._start(np.float64)
            if not self.magnitudes.max() < _LARGEST_VALUE:
                raise ValueError("The kernel overflows. Scale the features, or lower gamma.")

    def block(self, rows: np.ndarray) -> np.ndarray:
        """The kernel among `rows`, with padded columns."""
        key = rows.tobytes()
        if self._last_block is None or self._last_block[0] != key:
            self._last_block = None  # an interrupted block must not be found again
            self._last_block = key, self._new_block(rows)
        return self._last_block[1]

    def add_product(self, rows: np.ndarray, weights: np.ndarray, totals: np.ndarray) -> None:
        """Add `weights @ K[rows]` to `totals`, which is padded."""
        if self._last_block is not None and len(self._last_block[1]) == self.size:
            add_stored(self._last_block[1], rows, weights, totals)
        elif self._cache is None:
            self._matrix.add_product(rows, weights, totals)
        else:
            for batch in self._cache.batches(rows):
                slots = self._cache.fetch(rows[batch])
                add_stored(self._cache.stored, slots, weights[batch], totals)

    @property
    def stores_rows(self) -> bool:
        return self.is_one_block or self._cache is not None

    def against(self, columns: np.ndarray, dtype: Any) -> KernelMatrix:
        """The kernel between every row and `columns`, past the cache."""
        return self.kernel.matrix(self.X, self.X, columns, dtype, self.centre)

    def _new_block(self, rows: np.ndarray) -> np.ndarray:
        count, cache = len(rows), self._cache
        size = count * padded(count)
        if size > len(self._block_memory):  # kept, since fresh pages cost more than kernel values
            self._block_memory = aligned_empty((2 * size,), self.dtype)
        block = self._block_memory[:size].reshape(count, -1)
        missing = np.arange(count)
        if cache is not None and count < self.size:
            slots = cache.slots_for_block(rows)
            missing = (slots < 0).nonzero()[0]
            block[:, count:] = 0
            spread(
                partial(tiles.gather, block, cache.stored, slots, rows), count, _GATHER_WORK * size
            )
        if len(missing):
            matrix = self._matrix if count == self.size else self.against(rows, self.dtype)
            matrix.fill(rows[missing], block, missing)
        return block


class RowCache:
    """Up to `capacity` rows of a kernel matrix; the one unused for longest makes way."""

    def __init__(self, matrix: KernelMatrix, size: int, capacity: int, dtype: Any) -> None:
        self._matrix = matrix
        self.stored = aligned_empty((capacity, padded(size)), dtype)
        self._slot_of = np.full(size + 1, -1)  # the extra entry is the row of an empty slot
        self._row_in = np.full(capacity, size)
        self._last_use = np.zeros(capacity, np.int64)
        self._clock = 0

    def batches(self, rows: np.ndarray) -> list[np.ndarray]:
        """Positions in `rows`, in groups that fit; those held come first, before they are lost."""
        capacity = len(self.stored)
        order = np.argsort(self._slot_of[rows] < 0, kind="stable")
        return [order[first : first + capacity] for first in range(0, len(rows), capacity)]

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
