"""Exact kernel logistic regression with a narrow kernel, which learns from rows that are alike."""

import numpy as np
from scipy.special import logit

from ccsvm import progress
from ccsvm.data.dataset import Dataset
from ccsvm.learners.metric import Metric
from ccsvm.learners.trials import class_sample
from ccsvm.model.parts.basic import Chain
from ccsvm.model.parts.matching import MatchingExpansion, kernel_values, panels_of
from ccsvm.model.parts.part import Part
from ccsvm.svm.solver.compiling import compiled
from ccsvm.svm.solver.simd import FLOATS, load, multiply_add, padded, store

_TYPICAL_EXPONENT, _C = 3.0, 8.0
_LEARNT_SHARE = 0.4  # of the weights; batches are too small to show what near rows have in common
_MOST_WORK, _EXP_WORK = 340_000, 8  # to score a row, in columns compared
_PASSES, _AVERAGED_PASSES = 4, 2
_LEAST_STEP = 0.2  # in log-odds; most rows that are clearly right then never become vectors
_BISECTIONS = 20


def fit_narrow_kernel(data: Dataset, metric: Metric, seed: int) -> Part:
    """On as many rows as can be scored quickly, with the larger class the first to be sampled."""
    random = np.random.default_rng(seed)
    most = _MOST_WORK // (len(metric.weights) + _EXP_WORK)
    data, shift = class_sample(data, most - min(*np.bincount(data.y), most // 2), random)
    Z = np.ascontiguousarray(metric.points(data.features), np.float32)
    learnt = metric.weights / (metric.weights @ metric.spreads)
    even = 1 / metric.spreads / len(learnt)
    weights = _TYPICAL_EXPONENT * (_LEARNT_SHARE * learnt + (1 - _LEARNT_SHARE) * even)
    start = float(logit(data.positive_share()))
    problem = panels_of(Z), Z, weights.astype(np.float32), data.y * 1.0, _C * data.row_weights()
    coef, log_odds, means = np.zeros(len(Z)), np.full(padded(len(Z)), start, np.float32), []
    for done in range(_PASSES):
        progress.report(done / _PASSES)
        means.append(_descend(*problem, random.permutation(len(Z)), coef, log_odds))
    coef = np.mean(means[-_AVERAGED_PASSES:], axis=0)
    expansion = MatchingExpansion(weights, Z[coef != 0], coef[coef != 0], start + shift)
    return Chain([metric.points, expansion])


@compiled
def _descend(
    panels: np.ndarray,
    Z: np.ndarray,
    weights: np.ndarray,
    y: np.ndarray,
    bounds: np.ndarray,
    order: np.ndarray,
    coef: np.ndarray,
    log_odds: np.ndarray,
) -> np.ndarray:
    """One pass of dual coordinate descent. Each row in turn gets the coefficient that is its bound
    times its error. Returns their mean over the pass, which is steadier than its end."""
    mean = coef.copy()
    for done, row in enumerate(order):
        others, low, high = (
            log_odds[row] - coef[row],
            bounds[row] * (y[row] - 1),
            bounds[row] * y[row],
        )
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            if middle > bounds[row] * (y[row] - 1 / (1 + np.exp(-others - middle))):
                high = middle
            else:
                low = middle
        step = low - coef[row]
        if abs(step) < _LEAST_STEP:
            continue
        coef[row] += step
        mean[row] += step * (1 - done / len(order))
        for panel in range(len(panels)):
            values, at = kernel_values(panels, panel, Z, row, weights), panel * FLOATS
            store(log_odds, at, multiply_add(values, step, load(log_odds, at)))
    return mean
