"""Kernel machines and trees, weighted by held-out evidence; and boosted trees alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ccsvm import progress
from ccsvm.data.dataset import Dataset
from ccsvm.data.encoder import indicator_width, with_effects
from ccsvm.data.folds import Seed, Split, held_out_rows
from ccsvm.learners.contract import Fitted
from ccsvm.learners.kernel_ensemble import exact_trial
from ccsvm.learners.low_rank import fit_low_rank
from ccsvm.learners.metric import fit_metric
from ccsvm.learners.narrow_kernel import fit_narrow_kernel
from ccsvm.learners.sigmoids import fit_sigmoids
from ccsvm.learners.trees import boosting_trial, fit_forest
from ccsvm.learners.trials import Pairs, Trial, log_loss, seed_of, side_by_side, trial_of
from ccsvm.model.parts.basic import Chain, Linear, Stack
from ccsvm.model.parts.frames import InBlocks
from ccsvm.model.parts.part import Part
from ccsvm.svm.solver.threads import one_blas_thread

_SHALLOW = {"max_depth": 4}
_DEEP = {
    "max_depth": 8,
    "eta": 0.04,
    "subsample": 0.8,
    "colsample_bynode": 0.2,
    "reg_lambda": 5.0,
    "max_bin": 64,
    "max_cat_to_onehot": 64,
}
_SVMS = "exact_svms"
_MOST_SVM_WORK, _SVM_WORK_PER_ROW = 1_000_000, 300  # in columns; it bounds the model's size too
_MOST_LOCAL_ROWS = 200_000  # beyond, a sample holds too few of a row's neighbours
_TUNED_DEPTHS = (8, 6, 4, 2)
_PULL = 10.0  # toward equal shares, in units of log-likelihood
_LEAST_WEIGHT = 0.05  # that repays a member's time
_ENCODED, _TRIED = 0.2, 0.7  # the shares of the time that have passed by then


@dataclass
class Blend:
    """The method `auto`. It finds `weights_`, each member's share of the blend."""

    random_state: Seed = 0
    is_monotone = True

    def fit_scorer(self, data: Dataset, folds: list[Split], importance: np.ndarray) -> Fitted:
        seed, rows = seed_of(self.random_state), held_out_rows(folds)
        with progress.part(0, _ENCODED / 2):
            encodings, pairs, encoded = _encoded(data, folds, rich=True)
        with progress.part(_ENCODED / 2, _ENCODED):
            # Only boosted trees can guarantee that a score rises or falls with a column.
            fits = {} if data.signs else _smooth_members([*(p[0] for p in pairs), encoded], seed)
        members: dict[str, Callable[[], Trial]] = {
            "deep_trees": partial(boosting_trial, pairs, _DEEP, seed + 1),
            "shallow_trees": partial(boosting_trial, pairs, _SHALLOW, seed),
            **{name: partial(trial_of, fit, pairs) for name, fit in fits.items()},
        }
        work = len(data) * (indicator_width(data) + _SVM_WORK_PER_ROW)
        if work <= _MOST_SVM_WORK and not data.signs:
            members[_SVMS] = lambda: exact_trial(data, folds, importance)[0]
        with progress.part(_ENCODED, _TRIED):
            trials = dict(zip(members, side_by_side(list(members.values())), strict=True))
        del pairs, members
        scores = np.array([trial.scores for trial in trials.values()])
        shares, slopes = _weigh(scores, data.y[rows], importance[rows])
        used = {name: trials[name] for name, share in zip(trials, shares, strict=True) if share}

        def blended(encoding: Part, scorers: list[Part]) -> Part:
            count = len(used) - (_SVMS in used)  # these come last, and encode the rows themselves
            shared = [Chain([encoding, Stack(scorers[:count])])] if count else []
            total = Linear((shares * slopes)[shares > 0])
            return InBlocks(Chain([Stack([*shared, *scorers[count:]]), total]))

        with progress.part(_TRIED, 1):
            scorers = side_by_side([partial(trial.refit, encoded) for trial in used.values()])
        fold_scorers = (
            blended(own, [trial.fold_scorer(fold) for trial in used.values()])
            for fold, own in enumerate(encodings[:-1])
        )
        weights = dict(zip(trials, shares.tolist(), strict=True))
        return Fitted(blended(encodings[-1], scorers), fold_scorers, {"weights_": weights})


@dataclass
class TunedBoosting:
    """The method `boosting`: the `depth_` and the rounds with the least held-out log-loss."""

    random_state: Seed = 0
    is_monotone = True

    def fit_scorer(self, data: Dataset, folds: list[Split], importance: np.ndarray) -> Fitted:
        seed = seed_of(self.random_state)
        with progress.part(0, 0.1):
            encodings, pairs, encoded = _encoded(data, folds, rich=False)
        with progress.part(0.1, 0.8):
            trials = side_by_side(
                [partial(boosting_trial, pairs, {"max_depth": d}, seed) for d in _TUNED_DEPTHS]
            )
        index = int(np.argmin([log_loss(trial.scores, pairs) for trial in trials]))
        best = trials[index]
        with progress.part(0.8, 1):
            scorer = InBlocks(Chain([encodings[-1], best.refit(encoded)]))
        fold_scorers = (
            InBlocks(Chain([own, best.fold_scorer(fold)]))
            for fold, own in enumerate(encodings[:-1])
        )
        return Fitted(scorer, fold_scorers, {"depth_": _TUNED_DEPTHS[index]})


def _smooth_members(parts: list[Dataset], seed: int) -> dict[str, Callable[[Dataset, int], Part]]:
    """How to fit each to a part: the training rows of a fold or, last, all rows."""
    metrics = side_by_side([partial(fit_metric, part, seed) for part in parts])
    fits: dict[str, Callable[[Dataset, int], Part]] = {
        "low_rank_kernel": lambda part, fold: fit_low_rank(part, metrics[fold], seed)
    }
    if len(parts[-1]) <= _MOST_LOCAL_ROWS:
        fits["narrow_kernel"] = lambda part, fold: fit_narrow_kernel(part, metrics[fold], seed)
        fits["forest"] = lambda part, _: fit_forest(part, seed)
    return fits


def _encoded(data: Dataset, folds: list[Split], rich: bool) -> tuple[list[Part], Pairs, Dataset]:
    """The encodings of the folds' training rows and, last, of all rows; and the rows under them."""

    def encode(train: np.ndarray | None, test: np.ndarray) -> tuple[Part, Dataset, Dataset]:
        encoding, encoded = with_effects(data if train is None else data.take(train), rich)
        tested = data.take(test)
        return encoding, encoded, tested.with_numbers(encoding(tested.features).astype(np.float32))

    parts = side_by_side([partial(encode, *rows) for rows in [*folds, (None, np.arange(0))]])
    return [part[0] for part in parts], [part[1:] for part in parts[:-1]], parts[-1][1]


def _weigh(
    scores: np.ndarray, y: np.ndarray, importance: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each member's share, and the slope that makes its scores log-odds.

    The shares minimise the held-out log-loss. Few rows leave them near equal.
    """
    prior = np.full(len(scores), 1 / len(scores))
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
