"""Kernel machines and trees, weighted by held-out evidence; and boosted trees alone."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state

from ccsvm import progress
from ccsvm.data.dataset import Dataset
from ccsvm.data.encoder import coded, fit_indicators, with_effects
from ccsvm.learners.contract import Fitted
from ccsvm.learners.kernel_ensemble import KernelEnsemble
from ccsvm.learners.low_rank import fit_low_rank
from ccsvm.learners.sigmoids import fit_sigmoids
from ccsvm.learners.trees import boosting_trial, fit_forest
from ccsvm.learners.trials import (
    Folds,
    Halves,
    Trial,
    enough_folds,
    held_out_rows,
    log_loss,
    side_by_side,
    trial_of,
)
from ccsvm.model.parts.basic import Chain, Linear, Stack
from ccsvm.model.parts.frames import Codes, InBlocks
from ccsvm.model.parts.part import Part
from ccsvm.svm.solver.threads import one_blas_thread

MOST_EXACT_ROWS = 3000
_SHALLOW, _DEEP = 4, 8
_TUNED_DEPTHS = (8, 6, 4, 2)
_PULL = 10.0  # toward the prior weights, in units of log-likelihood
_LEAST_WEIGHT = 0.05  # that repays a member's time
_TRIAL_SHARE = 0.55  # of the time


class Blend(BaseEstimator):
    """The method `auto`. Its fact `weights_` is each member's share of the blend."""

    def __init__(self, random_state: Any = 0) -> None:
        self.random_state = random_state

    def fit_scorer(self, data: Dataset, folds: Folds, importance: np.ndarray) -> Fitted:
        """Fit to a frame. `importance` is what an error on each row costs."""
        (codes, data), seed = coded(data), _seed(self.random_state)
        is_small = len(data) <= MOST_EXACT_ROWS
        folds = folds if is_small else enough_folds(folds, data.y)
        halves, rows = _halves(data, codes, folds, pairs=True), held_out_rows(folds)
        members: dict[str, Callable[[], Trial]] = {}
        if is_small:
            members["exact_svms"] = partial(_exact_trial, data, codes, folds, importance)
            members["forest"] = partial(trial_of, partial(fit_forest, seed=seed), halves)
        else:
            members["deep_trees"] = partial(boosting_trial, halves, _DEEP, seed + 1)
            members["low_rank_kernel"] = partial(trial_of, partial(fit_low_rank, seed=seed), halves)
        members["shallow_trees"] = partial(boosting_trial, halves, _SHALLOW, seed)
        with progress.part(0, _TRIAL_SHARE):
            trials = dict(zip(members, side_by_side(list(members.values())), strict=True))
        del halves, members
        scores = np.array([trial.scores for trial in trials.values()])
        prior = np.array([2.0 if name == "exact_svms" else 1.0 for name in trials])
        shares, slopes = _weigh(scores, data.y[rows], importance[rows], prior / prior.sum())
        used = [name for name, share in zip(trials, shares, strict=True) if share]
        features, encoded = with_effects(data, codes, pairs=True)
        with progress.part(_TRIAL_SHARE, 1):
            parts = side_by_side([partial(trials[name].refit, encoded) for name in used])
        # The exact machines come first, and read the codes themselves.
        own = int(used[0] == "exact_svms")
        shared = [Chain([features, Stack(parts[own:])])] if parts[own:] else []
        total = Linear((shares * slopes)[shares > 0])
        scorer = Chain([codes, InBlocks(Chain([Stack([*parts[:own], *shared]), total]))])
        facts = {"weights_": dict(zip(trials, shares.tolist(), strict=True))}
        return Fitted(scorer, rows, total(scores[shares > 0].T), facts)


class TunedBoosting(BaseEstimator):
    """The method `boosting`: the `depth_` and the rounds with the least held-out log-loss."""

    def __init__(self, random_state: Any = 0) -> None:
        self.random_state = random_state

    def fit_scorer(self, data: Dataset, folds: Folds, importance: np.ndarray) -> Fitted:
        """Fit to a frame. Probabilities serve any costs, so `importance` is not used."""
        (codes, data), seed = coded(data), _seed(self.random_state)
        folds = enough_folds(folds, data.y)
        halves = _halves(data, codes, folds, pairs=False)
        with progress.part(0, 0.8):
            trials = side_by_side([partial(boosting_trial, halves, d, seed) for d in _TUNED_DEPTHS])
        best = int(np.argmin([log_loss(trial.scores, halves) for trial in trials]))
        features, encoded = with_effects(data, codes, pairs=False)
        with progress.part(0.8, 1):
            scorer = Chain([codes, InBlocks(Chain([features, trials[best].refit(encoded)]))])
        facts = {"depth_": _TUNED_DEPTHS[best]}
        return Fitted(scorer, held_out_rows(folds), trials[best].scores, facts)


def _seed(random_state: Any) -> int:
    return int(check_random_state(random_state).randint(1 << 30))


def _halves(data: Dataset, codes: Codes, folds: Folds, pairs: bool) -> Halves:
    """Each fold under an encoding that its test rows had no part in."""
    halves = []
    for train, test in folds:
        features, encoded = with_effects(data.take(train), codes, pairs)
        tested = data.take(test)
        halves.append((encoded, replace(tested, features=features(tested.features))))
    return halves


def _exact_trial(data: Dataset, codes: Codes, folds: Folds, importance: np.ndarray) -> Trial:
    indicators = fit_indicators(data.features, codes)
    matrix = replace(data, features=indicators(data.features))
    fitted = KernelEnsemble().fit_scorer(matrix, folds, importance)
    scorer: Part = Chain([indicators, fitted.scorer])
    return Trial(fitted.scores, lambda _: scorer)


def _weigh(
    scores: np.ndarray, y: np.ndarray, importance: np.ndarray, prior: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each member's share, and the slope that makes its scores log-odds.

    The shares minimise the held-out log-loss. Few rows leave them near `prior`.
    """
    slopes, offsets, _ = fit_sigmoids(scores, y == 1, importance)
    design = np.vstack([scores * slopes[:, None] + offsets[:, None], np.ones(len(y))])
    # Unequal weights hold the evidence of fewer rows.
    weights = importance * importance.sum() / np.square(importance).sum()
    start, pulls = np.append(prior, 0), np.append(np.full(len(prior), _PULL), 0)

    def objective(shares: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds, away = shares @ design, shares - start
        loss = weights @ (np.logaddexp(0, log_odds) - y * log_odds) + pulls @ away**2 / 2
        return loss, design @ (weights * (expit(log_odds) - y)) + pulls * away

    with one_blas_thread():
        bounds = [(0, None)] * len(prior) + [(None, None)]
        shares = minimize(objective, start, jac=True, bounds=bounds).x[:-1]
    shares = np.where(shares > _LEAST_WEIGHT * shares.sum(), shares, 0) if shares.any() else prior
    return shares / shares.sum(), slopes
