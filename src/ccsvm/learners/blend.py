"""Kernel machines and trees, weighted by held-out evidence; and boosted trees alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ccsvm import progress
from ccsvm.data.dataset import Dataset
from ccsvm.data.encoder import with_effects
from ccsvm.data.folds import Seed, Split, held_out_rows
from ccsvm.learners.contract import Fitted
from ccsvm.learners.kernel_ensemble import exact_trial
from ccsvm.learners.low_rank import fit_low_rank
from ccsvm.learners.sigmoids import fit_sigmoids
from ccsvm.learners.trees import boosting_trial, fit_forest
from ccsvm.learners.trials import Pairs, Trial, log_loss, seed_of, side_by_side, trial_of
from ccsvm.model.parts.basic import Chain, Linear, Stack
from ccsvm.model.parts.frames import InBlocks
from ccsvm.model.parts.part import Part
from ccsvm.svm.solver.threads import one_blas_thread

MOST_EXACT_ROWS = 3000
_SHALLOW, _DEEP = 4, 8
_TUNED_DEPTHS = (8, 6, 4, 2)
_PULL = 10.0  # toward the prior weights, in units of log-likelihood
_LEAST_WEIGHT = 0.05  # that repays a member's time
_TRIAL_SHARE = 0.55  # of the time


@dataclass
class Blend:
    """The method `auto`. It finds `weights_`, each member's share of the blend."""

    random_state: Seed = 0

    def fit_scorer(self, data: Dataset, folds: list[Split], importance: np.ndarray) -> Fitted:
        seed, rows = seed_of(self.random_state), held_out_rows(folds)
        encodings, pairs = _encoded_folds(data, folds, with_pairs=True)
        members: dict[str, Callable[[], Trial]] = {}
        if len(data) <= MOST_EXACT_ROWS:
            members["exact_svms"] = lambda: exact_trial(data, folds, importance)[0]
            members["forest"] = partial(trial_of, partial(fit_forest, seed=seed), pairs)
        else:
            members["deep_trees"] = partial(boosting_trial, pairs, _DEEP, seed + 1)
            members["low_rank_kernel"] = partial(trial_of, partial(fit_low_rank, seed=seed), pairs)
        members["shallow_trees"] = partial(boosting_trial, pairs, _SHALLOW, seed)
        with progress.part(0, _TRIAL_SHARE):
            trials = dict(zip(members, side_by_side(list(members.values())), strict=True))
        del pairs, members
        scores = np.array([trial.scores for trial in trials.values()])
        prior = np.array([2.0 if name == "exact_svms" else 1.0 for name in trials])
        shares, slopes = _weigh(scores, data.y[rows], importance[rows], prior / prior.sum())
        used = {name: trials[name] for name, share in zip(trials, shares, strict=True) if share}

        def blended(encoding: Part, parts: list[Part]) -> Part:
            own = int("exact_svms" in used)  # these come first, and encode the rows themselves
            shared = [Chain([encoding, Stack(parts[own:])])] if parts[own:] else []
            total = Linear((shares * slopes)[shares > 0])
            return InBlocks(Chain([Stack([*parts[:own], *shared]), total]))

        encoding, encoded = with_effects(data, pairs=True)
        with progress.part(_TRIAL_SHARE, 1):
            parts = side_by_side([partial(trial.refit, encoded) for trial in used.values()])
        fold_scorers = (
            blended(own, [trial.fold_scorer(fold) for trial in used.values()])
            for fold, own in enumerate(encodings)
        )
        weights = dict(zip(trials, shares.tolist(), strict=True))
        return Fitted(blended(encoding, parts), fold_scorers, {"weights_": weights})


@dataclass
class TunedBoosting:
    """The method `boosting`: the `depth_` and the rounds with the least held-out log-loss."""

    random_state: Seed = 0

    def fit_scorer(self, data: Dataset, folds: list[Split], importance: np.ndarray) -> Fitted:
        seed = seed_of(self.random_state)
        encodings, pairs = _encoded_folds(data, folds, with_pairs=False)
        with progress.part(0, 0.8):
            trials = side_by_side([partial(boosting_trial, pairs, d, seed) for d in _TUNED_DEPTHS])
        index = int(np.argmin([log_loss(trial.scores, pairs) for trial in trials]))
        best, (encoding, encoded) = trials[index], with_effects(data, pairs=False)
        with progress.part(0.8, 1):
            scorer = InBlocks(Chain([encoding, best.refit(encoded)]))
        fold_scorers = (
            InBlocks(Chain([own, best.fold_scorer(fold)])) for fold, own in enumerate(encodings)
        )
        return Fitted(scorer, fold_scorers, {"depth_": _TUNED_DEPTHS[index]})


def _encoded_folds(data: Dataset, folds: list[Split], with_pairs: bool) -> tuple[list[Part], Pairs]:
    """Each fold under an encoding that its test rows had no part in."""
    encodings, pairs = [], []
    for train, test in folds:
        (encoding, encoded), tested = with_effects(data.take(train), with_pairs), data.take(test)
        encodings.append(encoding)
        pairs.append((encoded, tested.with_numbers(encoding(tested.features))))
    return encodings, pairs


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
