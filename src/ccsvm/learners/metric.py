"""How the kernels of `auto` compare two rows: which columns count, and by how much."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from ccsvm import progress
from ccsvm.data.dataset import Dataset
from ccsvm.data.encoder import fit_filled
from ccsvm.learners.trials import class_sample
from ccsvm.learners.views import fit_warped, relevances
from ccsvm.model.parts.basic import Chain, Projection, Stack
from ccsvm.model.parts.frames import Pick
from ccsvm.model.parts.matching import distances, kernel_matrix, panels_of
from ccsvm.model.parts.part import Part
from ccsvm.svm.solver.compiling import compiled
from ccsvm.svm.solver.simd import FLOATS, filled, lane_sum, load, multiply_add, padded

_MOST_ROWS_PER_CLASS, _MOST_COLUMNS = 6000, 128
_BATCH_ROWS, _STEPS, _RATE = 384, 20, 0.4
_PULL = 0.3  # of the logarithms of the weights, toward those that make all columns count alike
_LEAST_SPREAD = 0.02  # or a rare value would outweigh everything
_MOST_LOG_SIGNAL = 4.0  # beyond which float32 cannot factorise the covariance


class Metric(NamedTuple):
    """Attributes:
    numbers: encoded rows as standardised numbers and effects, for a linear model.
    points: encoded rows as numbers that span 1, and codes, for the matching kernel.
    weights: the kernel's weight for each column of the points.
    spreads: how far apart two rows typically are in each of those columns.
    """

    numbers: Part
    points: Part
    weights: np.ndarray
    spreads: np.ndarray


def fit_metric(data: Dataset, seed: int) -> Metric:
    """For rich rows from `with_effects`. Wide rows keep their most relevant columns."""
    random = np.random.default_rng(seed)
    data = class_sample(data, _MOST_ROWS_PER_CLASS, random)[0]
    fill, codes = fit_filled(data.features), np.array(data.categorical, np.intp)
    X, effects = fill(data.features), codes + len(codes)
    ranked = np.argsort(-relevances(X, data.y == 1, [np.arange(len(X))])[0], kind="stable")
    kept = np.sort(ranked[~np.isin(ranked, codes)][:_MOST_COLUMNS])
    warped = fit_warped(X[:, kept])
    numbers = Chain([fill, Pick(kept), warped])
    # The kernel sees a category by its code, in place of its effect.
    plain = np.flatnonzero((kept < codes.min(initial=X.shape[1])) | (kept >= len(fill.fill)))
    spans = np.array([np.ptp(warped.heights[column]) or 1.0 for column in plain])
    spanned = Chain([numbers, Pick(plain), Projection(1 / spans)])
    points = Stack([spanned, Pick(codes[np.isin(effects, kept)])])
    Z = points(data.features).astype(np.float32)
    spreads = np.minimum(np.abs(Z - random.permutation(Z)), 1).mean(axis=0) + _LEAST_SPREAD
    weights = _likeliest_weights(data.with_numbers(Z), 1 / spreads / len(spreads), random)
    return Metric(numbers, points, weights, spreads)


def _likeliest_weights(data: Dataset, even: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Automatic relevance determination: Adam climbs the marginal likelihood of a Gaussian process
    that regresses the labels, on batches in which the classes are as equal as they can be."""
    rare, common = sorted((np.flatnonzero(data.y == label) for label in (0, 1)), key=len)
    counts = min(len(rare), _BATCH_ROWS // 2), _BATCH_ROWS - min(len(rare), _BATCH_ROWS // 2)
    batches = max(1, min(len(data), 4 * len(rare)) / _BATCH_ROWS)  # that the rows are worth
    start, weights = np.log(np.append(even, 0.5)), data.row_weights()
    logs, mean, square = start.copy(), np.zeros(len(start)), np.zeros(len(start))
    for step in range(1, _STEPS + 1):
        progress.report(step / _STEPS)
        turns = random.exponential(size=len(data)) / weights
        sides = zip((rare, common), counts, strict=True)
        rows = np.concatenate([side[turns[side].argsort()[:count]] for side, count in sides])
        away = logs - start
        away[:-1] -= 0.9 * away[:-1].mean()  # the weights are freer to move together
        slope = batches * _likelihood_slope(data.features[rows], data.y[rows], logs) - _PULL * away
        mean, square = 0.7 * mean + 0.3 * slope, 0.9 * square + 0.1 * slope**2
        direction = mean / (1 - 0.7**step) / (np.sqrt(square / (1 - 0.9**step)) + 1e-8)
        logs += _RATE * min(1, 2 * (1 - (step - 1) / _STEPS)) * direction
        logs[-1] = min(logs[-1], _MOST_LOG_SIGNAL)
    return np.exp(logs[:-1])


def _likelihood_slope(Z: np.ndarray, y: np.ndarray, logs: np.ndarray) -> np.ndarray:
    """By the logarithms of the weights and, last, of the ratio of signal to noise."""
    weights, targets = np.exp(logs[:-1]), (y - y.mean()).astype(np.float32)
    signal = kernel_matrix(Z, Z, weights) * np.float32(np.exp(logs[-1]))
    covariance = signal + 1  # for the intercept
    covariance[np.diag_indices(len(Z))] += 1
    root = lapack.spotrf(covariance.T, lower=True, overwrite_a=True)[0]
    half = lapack.spotri(root, lower=True, overwrite_c=True)[0].T
    half[np.diag_indices(len(Z))] /= 2  # the inverse is this plus its transpose
    solved = half @ targets + targets @ half
    factors = np.zeros((len(Z), padded(len(Z))), np.float32)
    factors[:, : len(Z)] = (
        np.outer(solved, solved / (2 * solved @ targets / len(Z))) - half
    ) * signal
    return np.append(-weights * _distance_sums(panels_of(Z), Z, factors), factors.sum())


@compiled
def _distance_sums(panels: np.ndarray, Z: np.ndarray, factors: np.ndarray) -> np.ndarray:
    """For each column, the sum over all pairs of rows of their distance times their factor."""
    sums = np.zeros(Z.shape[1])
    for row in range(len(Z)):
        for column in range(Z.shape[1]):
            total = filled(panels, 0)
            for panel in range(len(panels)):
                factor = load(factors, row * factors.shape[1] + panel * FLOATS)
                total = multiply_add(
                    distances(panels, panel, column, Z[row, column]), factor, total
                )
            sums[column] += lane_sum(total)
    return sums
