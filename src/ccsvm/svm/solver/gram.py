"""The kernel matrix of one training set: its precision, and how much of it is kept."""

from typing import Any

import numpy as np

from ccsvm.svm.solver.kernels import Kernel
from ccsvm.svm.solver.matrices import PICK_WORK, points_of
from ccsvm.svm.solver.simd import padded
from ccsvm.svm.solver.squares import Block, Cached, Computed, Room

FLOAT32_EPS = float(np.finfo(np.float32).eps)

# The work of one kernel value, in multiply-adds, from which it pays to keep it in main memory.
_WORK_WORTH_KEEPING = 80
SMALL_BLOCK_ROWS = 800  # such a block is computed in the time that three working sets take
SHARED_BLOCK_ROWS = 2600  # many fits repay a block for as long as it fits a last-level cache
_IDLE_WORK = 4e6  # multiply-adds; idle rows that cost less are not worth setting aside
_MIN_BLOCK_ROWS = 1024  # whatever `cache_size` is: smaller blocks need too many rounds
# Past this, two typical rows have a kernel value under e^-6. Scores then differ so little that
# float32 would tie them.
_NARROW_MAGNITUDE = 12
_FLOAT32_SCORING_FEATURES = 30  # from here, multiplying is most of the time that scoring takes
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
        self._cache_bytes, self.shared = int(cache_size * 2**20), shared
        self.all_converged = True  # of the problems solved on it so far
        self._start(np.float32)
        if not FLOAT32_EPS * self.magnitudes.max() < 1e-3:
            self.use_float64()  # a row lies so far out that its kernel with itself would be noise

    def _start(self, dtype: Any) -> None:
        self.dtype = dtype
        self._square: Block | Computed | None = None
        self._points = points_of(self.kernel, self.X, self.rows, dtype, self.centre)
        sizes = self._points.magnitudes()
        self.mean_magnitude = 2 * float(sizes.sum()) / self.size
        # Per row, the size of the numbers whose rounding reaches its kernel values.
        self.magnitudes = sizes + self.mean_magnitude / 2
        self._cache_values = self._cache_bytes // np.dtype(dtype).itemsize
        self.max_block_rows = max(_MIN_BLOCK_ROWS, int(self._cache_values**0.5))

    def square(self, active: int) -> Block | Computed:
        """The whole matrix, in the form that best serves a problem with so many active rows."""
        if self._square is None:
            self._square = self._new_square(active)
        return self._square

    def _new_square(self, active: int) -> Block | Computed:
        room, capacity = Room(self.dtype), min(self.size, self._cache_values // padded(self.size))
        computed = Computed(self._points, self.rows, room)
        shared_rows = min(SHARED_BLOCK_ROWS, self.max_block_rows)
        work = self._points.work_per_value
        small = self.size <= SMALL_BLOCK_ROWS and (self.size**2 - active**2) * work < _IDLE_WORK
        if small or (self.shared and self.size <= shared_rows):
            return computed.block(self.rows)
        # Cheaper values repay only many fits, and only if none is ever pushed out.
        reread = self.shared and capacity == self.size and work > PICK_WORK
        if capacity and (work >= _WORK_WORTH_KEEPING or reread):
            return Cached(self._points, self.rows, room, capacity)
        return computed

    def use_float64(self) -> None:
        if self.dtype != np.float64:
            with np.errstate(over="ignore"):
                self._start(np.float64)
            if not self.magnitudes.max() < _LARGEST_VALUE:
                raise ValueError("The kernel overflows. Scale the features, or lower gamma.")

    def exact_product(self, rows: np.ndarray, weights: np.ndarray, columns: np.ndarray) -> Any:
        """`weights @ K[rows][:, columns]` in float64."""
        points, others = (
            points_of(self.kernel, self.X, chosen, np.float64, self.centre)
            for chosen in (rows, columns)
        )
        matrix = points.against(others, self.rows[: len(columns)])
        return matrix.product(self.rows[: len(rows)], weights[None])[0]

    def scores_in_float32(self, checked: np.ndarray | None, tol: float) -> bool:
        """Whether new rows are scored in float32, which takes half the time.

        Solutions that rest on float32 are. Coefficients that were `checked` in float64 keep that
        precision, unless the rows are wide and rounding stays far below `tol`.
        """
        if self.kernel.name != "rbf" or self.centre is None:
            return False
        if self.mean_magnitude > _NARROW_MAGNITUDE:
            return False
        if checked is None:
            return self.dtype == np.float32
        if self.X.shape[1] < _FLOAT32_SCORING_FEATURES:
            return False
        return bool(FLOAT32_EPS * np.square(checked * self.magnitudes).sum() ** 0.5 < tol / 10)
