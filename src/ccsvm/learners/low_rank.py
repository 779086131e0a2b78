"""Kernel logistic regression on a few landmark rows, in time that does not grow with the table."""

import numpy as np
from scipy.linalg import cho_solve, cholesky, lapack
from scipy.special import expit, logit

from ccsvm.data.dataset import Dataset
from ccsvm.learners.metric import Metric
from ccsvm.learners.trials import class_sample
from ccsvm.model.parts.basic import Chain, Linear, Stack
from ccsvm.model.parts.matching import MatchingExpansion, kernel_matrix
from ccsvm.model.parts.part import Part

_LANDMARKS_PER_CLASS = 128
_MOST_ROWS_PER_CLASS, _MOST_CLASS_RATIO = 12_000, 4
_NEWTON_STEPS = 6
_FIRST_PENALTIES = (0.3, 30.0, 1e-6)  # on the kernel's part, the linear part and the intercept
_PENALTY_RANGE = (1e-3, 1e5)
_JITTER = 1e-3  # covers the rounding of float32


def fit_low_rank(data: Dataset, metric: Metric, seed: int) -> Part:
    """A linear model plus the matching kernel."""
    random = np.random.default_rng(seed)
    data, shift = class_sample(data, _MOST_ROWS_PER_CLASS, random, _MOST_CLASS_RATIO)
    X, Z = metric.numbers(data.features), metric.points(data.features)
    drawn = [random.permutation(Z[data.y == label])[:_LANDMARKS_PER_CLASS] for label in (0, 1)]
    landmarks = np.unique(np.vstack(drawn).astype(np.float32), axis=0)
    values = kernel_matrix(Z, landmarks, metric.weights)
    design = np.hstack([values, X, np.ones((len(X), 1))], dtype=np.float32)
    means = np.append(design[:, :-1].mean(axis=0, dtype=np.float64), 0)
    design -= means.astype(np.float32)
    count, norm = len(landmarks), np.eye(design.shape[1])
    norm[:count, :count] *= _JITTER
    norm[:count, :count] += kernel_matrix(landmarks, landmarks, metric.weights)
    coef = _newton(design, data, norm, np.repeat(np.arange(3), [count, X.shape[1], 1]))
    offset = float(coef[-1] - means @ coef + shift)
    kernel = Chain(
        [metric.points, MatchingExpansion(metric.weights, landmarks, coef[:count], offset)]
    )
    return Chain(
        [Stack([kernel, Chain([metric.numbers, Linear(coef[count:-1])])]), Linear(np.ones(2))]
    )


def _newton(design: np.ndarray, data: Dataset, norm: np.ndarray, blocks: np.ndarray) -> np.ndarray:
    """Coefficients of least penalised log-loss. After each of Newton's steps, MacKay's rule moves
    each block's penalty toward the one with the greatest Laplace evidence."""
    y, weights, penalties = data.y, data.row_weights(), np.array(_FIRST_PENALTIES)

    def objective(coef: np.ndarray, log_odds: np.ndarray) -> float:
        losses = weights * (np.logaddexp(0, log_odds) - y * log_odds)
        return float(losses.sum() + coef @ penalty @ coef / 2)

    coef = np.zeros(design.shape[1])
    coef[-1] = logit(np.average(y, weights=weights))
    log_odds, scaled = np.full(len(y), coef[-1]), np.empty_like(design)
    for _ in range(_NEWTON_STEPS):
        fitted, penalty = expit(log_odds), norm * penalties[blocks]
        roots = np.sqrt(weights * fitted * (1 - fitted)).astype(np.float32)
        np.multiply(design, roots[:, None], out=scaled)
        hessian = (scaled.T @ scaled).astype(np.float64)
        hessian[np.diag_indices(len(coef))] *= 1 + 2e-5  # or rounding could make it indefinite
        root = cholesky(hessian + penalty, lower=True, check_finite=False)
        slope = (weights * (y - fitted)).astype(np.float32) @ design - penalty @ coef
        step = cho_solve((root, True), slope)
        change, before = design @ step.astype(np.float32), objective(coef, log_odds)
        share = 1.0
        while objective(coef + share * step, log_odds + share * change) > before and share > 1e-3:
            share /= 2
        coef, log_odds = coef + share * step, log_odds + share * change
        lower = lapack.dpotri(root, lower=True)[0]
        covariance = lower + np.tril(lower, -1).T
        freedom = np.bincount(blocks, 1 - (covariance * penalty).sum(axis=1))
        aims = freedom / np.maximum(np.bincount(blocks, coef * (norm @ coef)), 1e-12)
        penalties[:-1] = aims.clip(penalties / 10, penalties * 10).clip(*_PENALTY_RANGE)[:-1]
    return coef
