"""The ways in which kernels look at features: as values or ranks, weighted or whitened."""

import numpy as np

from ccsvm.model.parts.basic import Ranks
from ccsvm.model.parts.frames import Warped
from ccsvm.svm.solver.threads import one_blas_thread

_MAX_QUANTILES, _KNOTS = 2048, 64
_SHRINKAGE = 0.02  # of the mean variance; keeps rounding noise from being stretched


def fit_ranks(X: np.ndarray) -> Ranks:
    """Ranks among evenly spaced order statistics of each column."""
    picks = np.linspace(0, len(X) - 1, min(len(X), _MAX_QUANTILES)).round().astype(int)
    return Ranks(np.ascontiguousarray(np.sort(X, axis=0)[picks].T))


def fit_warped(X: np.ndarray) -> Warped:
    """Each column as the standardised sum of its standardised values and ranks."""
    ordered = np.sort(X.T, axis=1)
    knots, heights = [], []
    for values in ordered:
        sample = values[np.linspace(0, len(values) - 1, _KNOTS).astype(int)]
        ranks = values.searchsorted(sample) + values.searchsorted(sample, "right")
        views = np.column_stack([sample, ranks])
        mixed = (views * unit_scales(views)).sum(axis=1, keepdims=True)
        distinct, first = np.unique(sample, return_index=True)
        knots.append(distinct)
        heights.append(((mixed - mixed.mean()) * unit_scales(mixed))[first, 0])
    return Warped(knots, heights)


def unit_scales(X: np.ndarray) -> np.ndarray:
    """Factors that standardise each feature, and remove a constant one.

    A two-valued feature is scaled by its range, or a rare category would outweigh everything.
    """
    low, high = X.min(axis=0), X.max(axis=0)
    two_valued = ((low == X) | (high == X)).all(axis=0)
    spread = np.where(two_valued, (high - low) / 2, X.std(axis=0))
    return np.divide(1, spread, out=np.zeros(len(spread)), where=spread > 0)


def relevances(X: np.ndarray, positive: np.ndarray, parts: list[np.ndarray]) -> np.ndarray:
    """Within each part, each feature's Kolmogorov-Smirnov distance between the two classes."""
    order = np.argsort(X.T, axis=1)
    ends_a_tie = np.diff(np.take_along_axis(X.T, order, axis=1), axis=1) > 0
    result = []
    for part in parts:
        own, steps = positive[part], np.zeros(len(X))
        steps[part] = np.where(own, 1 / own.sum(), -1 / (~own).sum())
        lead = np.abs(steps[order].cumsum(axis=1)[:, :-1])
        result.append(lead.max(axis=1, where=ends_a_tie, initial=1e-6))
    return np.array(result)


def whitening(X: np.ndarray) -> np.ndarray:
    """A matrix that decorrelates the features, so that what many of them repeat counts once."""
    deviations = X - X.mean(axis=0)
    with one_blas_thread():
        variances, axes = np.linalg.eigh(deviations.T @ deviations)
    return axes / np.sqrt(np.maximum(variances, 0) / (variances.mean() or 1) + _SHRINKAGE)


def natural_gamma(Z: np.ndarray, kernel: str) -> float:
    """The gamma at which two typical rows have a kernel value of about 1/e."""
    deviations = Z - Z.mean(axis=0)
    spread = (np.square(deviations) if kernel == "rbf" else np.abs(deviations)).sum() / len(Z)
    return 0.5 / spread if spread > 0 else 1.0
