"""Platt scaling of many score vectors at once, with row weights."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ccsvm.classes import platt_targets

_NEWTON_STEPS = 10
_RIDGE = 1e-6
_MIN_SLOPE = 1e-3  # scores that rank worse than chance are flattened, not reversed


class Sigmoids(NamedTuple):
    slope: np.ndarray
    offset: np.ndarray
    loss: np.ndarray


def fit_sigmoids(scores: np.ndarray, positive: np.ndarray, weights: np.ndarray) -> Sigmoids:
    """For each row of `scores`, the `sigmoid(slope * score + offset)` of least log-loss."""
    targets = platt_targets(positive)

    def mean(values: np.ndarray) -> np.ndarray:
        return np.einsum("...j,j->...", values, weights)[..., None] / weights.sum()

    centre = mean(scores)
    spread = np.sqrt(mean((scores - centre) ** 2)) + 1e-9
    z = (scores - centre) / spread
    slope, offset = np.zeros_like(centre), np.zeros_like(centre)
    for _ in range(_NEWTON_STEPS):
        fitted = expit(slope * z + offset)
        error, curvature = fitted - targets, fitted * (1 - fitted)
        zz, z1, one = (
            mean(curvature * z * z) + _RIDGE,
            mean(curvature * z),
            mean(curvature) + _RIDGE,
        )
        along_z, along_one, determinant = mean(error * z), mean(error), zz * one - z1**2
        slope -= (one * along_z - z1 * along_one) / determinant
        offset -= (zz * along_one - z1 * along_z) / determinant
    slope = np.maximum(slope, _MIN_SLOPE)
    logits = slope * z + offset
    loss = mean(np.logaddexp(0, logits) - targets * logits)
    return Sigmoids((slope / spread)[:, 0], (offset - slope * centre / spread)[:, 0], loss[:, 0])
