"""The kernel among some training rows: stored whole, computed on demand, or partly cached.

Each kind gives the square among fewer of its rows, and adds weighted rows to a padded total.
"""

from functools import cached_property, partial
from typing import Any

import numpy as np

from ccsvm.svm.solver import tiles
from ccsvm.svm.solver.matrices import PICK_WORK, READ_WORK, KernelMatrix, Points, aligned_empty
from ccsvm.svm.solver.simd import lanes, padded
from ccsvm.svm.solver.smo import SCRATCH_ROWS
from ccsvm.svm.solver.threads import spread


class Room:
    """Memory for one block after another, since fresh pages cost more than kernel values."""

    def __init__(self, dtype: Any) -> None:
        self._memory = np.empty(0, dtype)
        self.held: tuple[bytes, Block] | None = None  # the last block, after its rows

    @cached_property
    def inner(self) -> "Room":
        return Room(self._memory.dtype)

    def new_block(self, count: int) -> "Block":
        self.held, side = None, padded(count)
        size = (side + SCRATCH_ROWS) * side
        if size > len(self._memory):  # one that grows once is likely to grow again
            self._memory = aligned_empty((size + len(self._memory),), self._memory.dtype)
        return Block(self._memory[:size].reshape(-1, side), count, self.inner)


class Block:
    """A stored square. Its own blocks go into `room`."""

    def __init__(self, memory: np.ndarray, size: int, room: Room) -> None:
        self.values, self.scratch = memory[:-SCRATCH_ROWS], memory[-SCRATCH_ROWS:]
        self.size, self.width, self._room = size, lanes(memory.dtype), room
        self.rows = np.arange(size)

    def block(self, rows: np.ndarray) -> "Block":
        if len(rows) == self.size:
            return self
        block = self._room.new_block(len(rows))
        block.pick(self.values, rows, rows)
        return block

    def pick(self, stored: np.ndarray, slots: np.ndarray, columns: np.ndarray) -> None:
        """Take each row from `stored[slots][:, columns]`, unless its slot is -1."""
        self.values[:, self.size :] = 0
        task = partial(tiles.gather, self.values, stored, slots, columns)
        spread(task, self.size, PICK_WORK * self.size**2)

    def add_product(self, rows: np.ndarray, weights: np.ndarray, totals: np.ndarray) -> None:
        _add_stored(self.values, rows, weights, totals)


class Computed:
    """A square whose values are computed each time that they are needed."""

    def __init__(self, points: Points, rows: np.ndarray, room: Room) -> None:
        self.size, self._points, self._rows, self._room = len(rows), points, rows, room

    @cached_property
    def _matrix(self) -> KernelMatrix:
        return self._points.against(self._points, self._rows)

    def part(self, rows: np.ndarray) -> "Computed":
        return Computed(self._points, self._rows[rows], self._room)

    def block(self, rows: np.ndarray) -> Block:
        key, held = self._rows[rows].tobytes(), self._room.held
        if held is not None and held[0] == key:
            return held[1]
        block = self._room.new_block(len(rows))
        self._fill(block, rows)
        self._room.held = key, block
        return block

    def add_product(self, rows: np.ndarray, weights: np.ndarray, totals: np.ndarray) -> None:
        self._matrix.add_product(self._rows[rows], weights[None], totals[None])

    def product(self, rows: np.ndarray, weights: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """`weights @ square[rows][:, columns]`."""
        matrix = self._points.against(self._points, self._rows[columns])
        return matrix.product(self._rows[rows], weights[None])[0]

    def _fill(self, block: Block, rows: np.ndarray) -> None:
        rows = self._rows[rows]
        self._points.against(self._points, rows).fill_square(rows, block.values)


class Cached(Computed):
    """A square that keeps `capacity` rows; the one unused for longest makes way."""

    def __init__(self, points: Points, rows: np.ndarray, room: Room, capacity: int) -> None:
        super().__init__(points, rows, room)
        size, capacity = self.size, min(capacity, self.size)
        self._slot_of = np.full(size + 1, -1)  # the extra entry is the row of an empty slot
        self._row_in = np.full(capacity, size)
        self._last_use = np.zeros(capacity, np.int64)
        self._capacity, self._clock = capacity, 0

    @cached_property
    def _stored(self) -> np.ndarray:
        return aligned_empty((self._capacity, padded(self.size)), self._points.dtype)

    def part(self, rows: np.ndarray) -> "Cached":
        return Cached(self._points, self._rows[rows], self._room, self._capacity)

    def add_product(self, rows: np.ndarray, weights: np.ndarray, totals: np.ndarray) -> None:
        """Uses the rows that are held before they are lost."""
        order, capacity = np.argsort(self._slot_of[rows] < 0, kind="stable"), self._capacity
        for first in range(0, len(rows), capacity):
            batch = order[first : first + capacity]
            _add_stored(self._stored, self._fetch(rows[batch]), weights[batch], totals)

    def _fill(self, block: Block, rows: np.ndarray) -> None:
        slots, work = self._slot_of[rows], self._points.work_per_value
        missing = (slots < 0).nonzero()[0]
        if PICK_WORK * (len(rows) - len(missing)) + work * len(missing) > work * len(rows) / 2:
            super()._fill(block, rows)
            return
        block.pick(self._stored, slots, rows)
        if len(missing):
            rows = self._rows[rows]
            self._points.against(self._points, rows).fill(rows[missing], block.values, missing)

    def _fetch(self, rows: np.ndarray) -> np.ndarray:
        """The slots that hold `rows`, after computing those that were missing."""
        self._clock += 1
        slots = self._slot_of[rows]
        self._last_use[slots[slots >= 0]] = self._clock
        missing = rows[slots < 0]
        if not len(missing):
            return slots
        free = np.argsort(self._last_use, kind="stable")[: len(missing)]
        self._slot_of[self._row_in[free]] = -1
        self._matrix.fill(self._rows[missing], self._stored, free)
        self._slot_of[missing], self._row_in[free] = free, missing
        self._last_use[free] = self._clock
        return self._slot_of[rows]


def _add_stored(
    stored: np.ndarray, slots: np.ndarray, weights: np.ndarray, totals: np.ndarray
) -> None:
    width = lanes(stored.dtype)
    task = partial(tiles.add_rows, stored, slots, weights, totals, width)
    spread(task, len(totals) // width, READ_WORK * len(slots) * len(totals))
