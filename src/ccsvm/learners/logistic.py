"""Logistic regression with a tuned penalty."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression

from ccsvm import progress
from ccsvm.data.dataset import Dataset
from ccsvm.data.encoder import indicator_width, with_indicators
from ccsvm.data.folds import Seed, Split
from ccsvm.learners.contract import Fitted
from ccsvm.learners.trials import class_sample, log_loss, seed_of, side_by_side
from ccsvm.learners.views import unit_scales
from ccsvm.model.parts.basic import Chain, Linear
from ccsvm.model.parts.frames import InBlocks
from ccsvm.model.parts.part import Part
from ccsvm.svm.solver.threads import one_blas_thread

_C_VALUES = tuple(10.0 ** (power / 2) for power in range(-8, 5))
_LEAST_GAIN = 0.01  # in held-out log-likelihood, for the penalty to be eased further
_MOST_VALUES = 40_000_000  # in the matrix, beyond which rows are sampled
_MOST_NEWTON_COLUMNS = 300


@dataclass
class TunedLogistic:
    """The method `logistic`. It finds `C_`, the inverse strength of the ridge penalty."""

    random_state: Seed = 0
    is_monotone = True

    def fit_scorer(self, data: Dataset, folds: list[Split], importance: np.ndarray) -> Fitted:
        seed = seed_of(self.random_state)
        pairs = [(data.take(train), data.take(test)) for train, test in folds]
        paths = [_path(train, seed, _C_VALUES) for train, _ in pairs]

        def advance(path: Iterator[Part], test: Dataset) -> tuple[Part, np.ndarray]:
            return (scorer := next(path)), scorer(test.features)

        jobs = [partial(advance, path, test) for path, (_, test) in zip(paths, pairs, strict=True)]
        least, best = np.inf, _C_VALUES[0]
        for done, C in enumerate(_C_VALUES):
            with progress.part(done / (len(_C_VALUES) + 1), (done + 1) / (len(_C_VALUES) + 1)):
                scorers, scores = zip(*side_by_side(jobs), strict=True)
            if (loss := log_loss(np.concatenate(scores), pairs)) < least - _LEAST_GAIN:
                least, best, fold_scorers = loss, C, scorers
            elif 10 * best < C:
                break
        del paths, jobs
        with one_blas_thread():
            return Fitted(next(_path(data, seed, (best,))), fold_scorers, {"C_": best})


def _path(data: Dataset, seed: int, C_values: tuple[float, ...]) -> Iterator[Part]:
    """A model for each C, each begun from the last."""
    most = _MOST_VALUES // indicator_width(data) // 2
    data, shift = class_sample(data, most, np.random.default_rng(seed))
    encoding, data = with_indicators(data, "none")
    X = data.features
    centres, scales = X.mean(axis=0), unit_scales(X)
    X -= centres
    X *= scales
    solver = "newton-cholesky" if X.shape[1] <= _MOST_NEWTON_COLUMNS else "lbfgs"
    model = LogisticRegression(solver=solver, max_iter=2000, warm_start=True)
    for C in C_values:
        model.set_params(C=C).fit(X, data.y, data.weights)
        while wrong := [
            c for c, sign in data.signs.items() if sign * model.coef_[0, c] * scales[c] < 0
        ]:
            X[:, wrong] = scales[wrong] = 0  # a column that would break its constraint is left out
            model.fit(X, data.y, data.weights)
        weights = model.coef_[0] * scales
        offset = float(model.intercept_[0] - weights @ centres + shift)
        yield InBlocks(Chain([encoding, Linear(weights, offset)]))
