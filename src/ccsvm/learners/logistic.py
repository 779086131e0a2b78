"""Logistic regression with a tuned penalty."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.utils import check_random_state

from ccsvm import progress
from ccsvm.data.dataset import Dataset
from ccsvm.data.effects import category_effect
from ccsvm.data.encoder import (
    MOST_INDICATORS,
    category_columns,
    class_sample,
    coded,
    fit_indicators,
)
from ccsvm.learners.contract import Fitted
from ccsvm.learners.trials import Folds, enough_folds, held_out_rows, log_loss, side_by_side
from ccsvm.learners.views import unit_scales
from ccsvm.model.parts.basic import Chain, Linear, Stack
from ccsvm.model.parts.frames import Codes, InBlocks
from ccsvm.model.parts.part import Part
from ccsvm.svm.solver.threads import one_blas_thread

_C_VALUES = tuple(10.0 ** (power / 2) for power in range(-8, 5))
_LEAST_GAIN = 0.01  # in held-out log-likelihood, for the penalty to be eased further
_MOST_VALUES = 40_000_000  # in the matrix, beyond which rows are sampled
_MOST_NEWTON_COLUMNS = 300


class TunedLogistic(BaseEstimator):
    """The method `logistic`. Its fact `C_` is the inverse strength of the ridge penalty."""

    def __init__(self, random_state: Any = 0) -> None:
        self.random_state = random_state

    def fit_scorer(self, data: Dataset, folds: Folds, importance: np.ndarray) -> Fitted:
        """Fit to a frame. Probabilities serve any costs, so `importance` is not used."""
        codes, data = coded(data)
        seed = check_random_state(self.random_state).randint(1 << 30)
        folds = enough_folds(folds, data.y)
        halves = [(data.take(train), data.take(test)) for train, test in folds]
        paths = [_path(train, codes, seed, _C_VALUES) for train, _ in halves]

        def next_scores(path: Iterator[Part], test: Dataset) -> np.ndarray:
            return next(path)(test.features)

        jobs = [partial(next_scores, p, test) for p, (_, test) in zip(paths, halves, strict=True)]
        least, best, scores = np.inf, _C_VALUES[0], np.empty(0)
        for done, C in enumerate(_C_VALUES):
            with progress.part(done / (len(_C_VALUES) + 1), (done + 1) / (len(_C_VALUES) + 1)):
                latest = np.concatenate(side_by_side(jobs))
            if (loss := log_loss(latest, halves)) < least - _LEAST_GAIN:
                least, best, scores = loss, C, latest
            elif 10 * best < C:
                break
        del paths, jobs
        with one_blas_thread():
            scorer = Chain([codes, next(_path(data, codes, seed, (best,)))])
        return Fitted(scorer, held_out_rows(folds), scores, {"C_": best})


def _path(data: Dataset, codes: Codes, seed: int, C_values: tuple[float, ...]) -> Iterator[Part]:
    """A model for each C, each begun from the last. Many-valued categories also get an effect."""
    indicators = fit_indicators(data.features, codes)
    crowded = [c for c in category_columns(codes) if len(codes.values[c]) > MOST_INDICATORS]
    effects = [category_effect(data, column) for column in crowded]
    width = indicators(data.features[:1]).shape[1] + len(effects)
    numbered = Dataset(np.arange(len(data)), data.y, weights=data.weights)
    sample, shift = class_sample(numbered, _MOST_VALUES // width // 2, np.random.default_rng(seed))
    rows = sample.features
    X = np.column_stack([indicators(data.features[rows]), *(own[rows] for _, own in effects)])
    centres, scales = X.mean(axis=0), unit_scales(X)
    X -= centres
    X *= scales
    features = Stack([indicators, *(part for part, _ in effects)])
    solver = "newton-cholesky" if width <= _MOST_NEWTON_COLUMNS else "lbfgs"
    model = LogisticRegression(solver=solver, max_iter=2000, warm_start=True)
    for C in C_values:
        model.set_params(C=C).fit(X, sample.y, sample.weights)
        weights = model.coef_[0] * scales
        offset = float(model.intercept_[0] - weights @ centres + shift)
        yield InBlocks(Chain([features, Linear(weights, offset)]))
