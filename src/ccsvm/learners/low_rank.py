"""Kernel logistic regression on a few landmark rows, in time that does not grow with the table."""

import numpy as np
from scipy.linalg import cho_solve, cholesky, lapack
from scipy.special import expit, logit

from ccsvm.data.dataset import Dataset
from ccsvm.data.encoder import fit_filled
from ccsvm.learners.trials import class_sample
from ccsvm.learners.views import natural_gamma, relevances, unit_scales
from ccsvm.model.parts.basic import Chain, Linear, Projection, Stack
from ccsvm.model.parts.frames import Pick, Warped
from ccsvm.model.parts.kernel import KernelExpansion
from ccsvm.model.parts.part import Part
from ccsvm.svm.solver.kernels import Kernel
from ccsvm.svm.solver.matrices import aligned_empty, points_of
from ccsvm.svm.solver.simd import padded

_LANDMARKS_PER_CLASS = 128
_MOST_ROWS_PER_CLASS, _MOST_CLASS_RATIO = 12_000, 4
_MOST_COLUMNS = 128
_KNOTS = 64
_GAMMA_FACTOR = 0.5
_NEWTON_STEPS = 6
_FIRST_PENALTIES = (0.3, 30.0, 1e-6)  # on the kernel's part, the linear part and the intercept
_PENALTY_RANGE = (1e-3, 1e5)
_JITTER = 1e-3  # covers the rounding of float32


def fit_low_rank(data: Dataset, seed: int) -> Part:
    """A linear model plus a Laplacian kernel, in which columns count by their relevance."""
    random = np.random.default_rng(seed)
    data, shift = class_sample(data, _MOST_ROWS_PER_CLASS, random, _MOST_CLASS_RATIO)
    filled = fit_filled(data.features)
    X, positive = filled(data.features), data.y == 1
    relevance = relevances(X, positive, [np.arange(len(X))])[0]
    pick = Pick(np.sort(np.argsort(-relevance, kind="stable")[:_MOST_COLUMNS]))
    warped, weighted = _fit_warped(pick(X)), Projection(relevance[pick.columns])
    X = warped(pick(X))
    Z = weighted(X)
    kernel = Kernel("laplacian", _GAMMA_FACTOR * natural_gamma(Z, "laplacian"))
    drawn = [random.permutation(Z[side])[:_LANDMARKS_PER_CLASS] for side in (positive, ~positive)]
    landmarks = np.unique(np.vstack(drawn), axis=0)
    design = np.hstack([_less_one(kernel, Z, landmarks), X, np.ones((len(X), 1))], dtype=np.float32)
    means = np.append(design[:, :-1].mean(axis=0, dtype=np.float64), 0)
    design -= means.astype(np.float32)
    count, norm = len(landmarks), np.eye(design.shape[1])
    norm[:count, :count] = _less_one(kernel, landmarks, landmarks) + 1 + _JITTER * np.eye(count)
    coef = _newton(design, data, norm, np.repeat(np.arange(3), [count, X.shape[1], 1]))
    expansion = KernelExpansion(
        kernel.name, float(kernel.gamma), landmarks, coef[None, :count], np.zeros(1)
    )
    terms = Stack([Chain([weighted, expansion]), Linear(coef[count:-1])])
    offset = float(coef[-1] - means @ coef + shift)
    return Chain([filled, pick, warped, terms, Linear(np.ones(2), offset)])


def _fit_warped(X: np.ndarray) -> Warped:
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


def _less_one(kernel: Kernel, Z: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """The kernel's values as the solver and its expansions have them, less 1."""
    count, rows = len(landmarks), np.arange(len(Z))
    values = aligned_empty((len(Z), padded(count)), np.float32)
    frame, columns = (np.float32, kernel.centre(landmarks)), np.arange(count)
    others = points_of(kernel, landmarks, columns, *frame)
    points_of(kernel, Z, rows, *frame).against(others, columns).fill(rows, values, rows)
    return values[:, :count]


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
