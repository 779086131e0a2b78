"""Kernel machines."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ccsvm.model.parts.part import Part
from ccsvm.svm.solver.kernels import Kernel
from ccsvm.svm.solver.products import product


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
        return product(kernel, self.vectors, self.coef, rows, dtype).T + self.intercepts
