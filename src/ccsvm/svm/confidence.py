"""How typical each row is of its class, measured in the kernel's feature space."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_X_y

from ccsvm.svm.base import take_rows
from ccsvm.svm.solver.kernels import Kernel
from ccsvm.svm.solver.products import product
from ccsvm.svm.validation import ARRAY_FORMAT, Matrix, MatrixLike, compact, make_kernel, one_of

_SLACK = 1e-6  # keeps the farthest row's confidence above zero
_NO_DISTANCE = 1e-9
DECAYS = ("lin", "square", "root", "range")


def kernel_confidence(
    X: MatrixLike,
    y: ArrayLike,
    *,
    gamma: float | str = "scale",
    kernel: str = "rbf",
    degree: int = 3,
    coef0: float = 0.0,
    decay: str = "lin",
) -> np.ndarray:
    """A weight that falls with d, a row's kernel-space distance to the centre of its class.

    `decay` is "lin", `1 - d / max d`; "square", `1 - d^2 / max d^2`; "root", the root of that; or
    "range", `(max d - d) / (max d - min d)`. A class of one or two rows, or of identical rows, has
    confidence 1.
    """
    rows, labels = check_X_y(X, y, **ARRAY_FORMAT)
    rows = compact(rows)
    distances = class_distances(make_kernel(rows, kernel, gamma, degree, coef0), rows, labels)
    return decayed(distances[0], labels, decay)


def class_distances(
    kernel: Kernel, X: Matrix, y: np.ndarray, parts: np.ndarray | None = None
) -> np.ndarray:
    """Each row's distance to the centre of its class within each part, given as rows of masks."""
    parts = np.ones((1, len(y)), bool) if parts is None else parts
    distances = np.empty(parts.shape)
    for label in np.unique(y):
        rows = (y == label).nonzero()[0]
        members, masks = take_rows(X, rows, kernel.name), parts[:, rows]
        shares = masks / masks.sum(axis=1, keepdims=True)
        to_centre = product(kernel, members, shares, members)
        centre_norms = (shares * to_centre).sum(axis=1, keepdims=True)
        squares = kernel.diagonal(members) - 2 * to_centre + centre_norms
        distances[:, rows] = np.sqrt(np.maximum(squares, 0))
    return distances


def decayed(distances: np.ndarray, y: np.ndarray, decay: str) -> np.ndarray:
    """Weights that fall from 1 to nearly 0 over the distances within each class."""
    one_of(decay, "decay", DECAYS)
    weights = np.ones(len(y))
    for label in np.unique(y):
        own = distances[y == label]
        if decay == "range":  # relative, since the range can be far narrower than the slack
            own = (own - own.min()) / np.ptp(own) if np.ptp(own) > _NO_DISTANCE else 0 * own
        if len(own) > 2 and own.max() > _NO_DISTANCE:
            share = own / (own.max() + _SLACK)
            weights[y == label] = 1 - (share**2 if decay in ("square", "root") else share)
    return np.sqrt(weights) if decay == "root" else weights
