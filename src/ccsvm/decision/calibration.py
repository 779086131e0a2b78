"""From any method's scores to probabilities, learnt on held-out scores."""

from dataclasses import replace

import numpy as np
from scipy.linalg import solve_triangular
from scipy.optimize import nnls
from scipy.special import expit, ndtr, ndtri

from ccsvm.classes import minority_label, platt_targets
from ccsvm.model.parts.decision import Calibration

# Scores that rank no better than chance are flattened, never reversed or tied.
_LEAST_RISE = 1e-3
# A knot is tried only where this many rows of the rarer class fall on each piece...
_ROWS_PER_PIECE = 20
_PIECES = (1, 2, 4, 8)
# ...and kept if it gains this much log-likelihood, which chance does one time in twenty.
_GAIN_PER_KNOT = 2.0
_RANK_KNOTS = 41
_NEWTON_STEPS, _CONVERGED = 50, 1e-4


def calibrate(scores: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Calibration:
    """Platt's sigmoid, with knots where the rows show that the log-odds are not linear."""
    weights, targets = weights / weights.mean(), platt_targets(y)
    if scores.min() == scores.max():
        share = np.average(targets, weights=weights)
        ends = np.arange(2.0)
        return Calibration(scores[0] + ends, np.log(share / (1 - share)) + _LEAST_RISE * ends)
    best, least = _fit_curve(scores, y, targets, weights)
    # Scores can rank well though nearly all lie in a narrow range, so their ranks are tried too.
    ordered, normal = np.sort(scores), np.linspace(-1, 1, _RANK_KNOTS) * -ndtri(0.5 / len(y))
    knots = np.unique(ordered[(ndtr(normal) * len(y)).astype(np.intp)])
    ranks = ndtri((ordered.searchsorted(knots) + ordered.searchsorted(knots, "right")) / 2 / len(y))
    ranked, loss = _fit_pieces(ranks[[0, -1]], np.interp(scores, knots, ranks), targets, weights)
    if loss + 3 * _GAIN_PER_KNOT < least:  # its two knots, and the choice itself
        return Calibration(knots, np.interp(ranks, ranked.knots, ranked.log_odds))
    return best


def _fit_curve(
    scores: np.ndarray, y: np.ndarray, targets: np.ndarray, weights: np.ndarray
) -> tuple[Calibration, float]:
    rare = scores[y == minority_label(y)]
    best, least = None, np.inf
    for pieces in _PIECES:
        if pieces > 1 and pieces * _ROWS_PER_PIECE > len(rare):
            break
        inner = np.quantile(rare, np.arange(1, pieces) / pieces)
        knots = np.unique([scores.min(), *inner, scores.max()])
        fitted, loss = _fit_pieces(knots, scores, targets, weights)
        if (loss := loss + _GAIN_PER_KNOT * len(knots)) < least:
            best, least = fitted, loss
    assert best is not None
    return best, least


def shifted(calibration: Calibration, share: float, prevalence: float) -> Calibration:
    """The calibration for rows of which `prevalence` are positive, where `share` were."""
    shift = np.log(prevalence / (1 - prevalence) * (1 - share) / share)
    return replace(calibration, log_odds=calibration.log_odds + shift)


def _fit_pieces(
    knots: np.ndarray, scores: np.ndarray, targets: np.ndarray, weights: np.ndarray
) -> tuple[Calibration, float]:
    """Newton's method on the log-odds at the first knot, and their rise over each piece."""
    ramps = np.clip((scores - knots[:-1, None]) / np.diff(knots)[:, None], 0, 1)
    design = np.vstack([np.ones(len(scores)), ramps])
    lowest = np.append(-100.0, np.full(len(ramps), _LEAST_RISE))  # the first is in effect free

    def loss_at(coef: np.ndarray) -> tuple[float, np.ndarray]:
        # einsum, since BLAS sums in another order on more threads.
        logits = np.einsum("k,kn->n", coef, design)
        return float((weights * (np.logaddexp(0, logits) - targets * logits)).sum()), logits

    share = np.average(targets, weights=weights)
    coef = np.append(np.log(share / (1 - share)), lowest[1:])
    loss, logits = loss_at(coef)
    for _ in range(_NEWTON_STEPS):
        fitted = expit(logits)
        gradient = np.einsum("kn,n->k", design, weights * (fitted - targets))
        hessian = np.einsum("kn,ln->kl", design * (weights * fitted * (1 - fitted)), design)
        root = np.linalg.cholesky(hessian + 1e-7 * np.eye(len(coef)))
        aim = root.T @ (coef - lowest) - solve_triangular(root, gradient, lower=True)
        step = lowest + nnls(root.T, aim)[0] - coef
        while (trial := loss_at(coef + step))[0] > loss and np.abs(step).max() > _CONVERGED:
            step /= 2
        coef, gain, (loss, logits) = coef + step, loss - trial[0], trial
        if gain < _CONVERGED:
            break
    return Calibration(knots, coef.cumsum()), loss
