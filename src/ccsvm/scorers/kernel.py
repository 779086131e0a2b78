"""Kernel machines."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ccsvm.scorers.part import Part
from ccsvm.solver.kernels import Kernel

_FAR = 1e15  # kernel widths: the kernel is zero there, and float32 does not yet overflow


@dataclass(frozen=True)
class KernelExpansion(Part, tag="kernel_expansion"):
    """A column of margins per machine: `K(X, vectors) @ coef.T + intercepts`.

    `single` allows kernel values in float32, which takes half the time.
    """

    kernel: str
    gamma: float
    vectors: np.ndarray
    coef: np.ndarray
    intercepts: np.ndarray
    degree: int = 3
    coef0: float = 0.0
    single: bool = False

    def __call__(self, X: Any) -> np.ndarray:
        if not self.vectors.shape[0]:
            return np.tile(self.intercepts, (X.shape[0], 1))
        rows = X if sparse.issparse(X) else np.ascontiguousarray(X, dtype=np.float64)
        kernel = Kernel(self.kernel, self.gamma, self.degree, self.coef0)
        dtype = np.float32 if self.single and not sparse.issparse(X) else np.float64
        far = _FAR / self.gamma**0.5
        if dtype is np.float32 and rows.size and max(rows.max(), -rows.min()) > far:
            rows = rows.clip(-far, far)
        return kernel.product(self.vectors, self.coef, rows, dtype).T + self.intercepts
