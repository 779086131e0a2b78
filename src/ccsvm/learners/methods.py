"""The methods that take a frame as it comes."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression

from ccsvm.learners.boosting import fit_trees
from ccsvm.learners.encoding import fit_codes, fit_effects, fit_filled
from ccsvm.learners.views import unit_scales
from ccsvm.scorers.basic import Chain, Linear, Stack
from ccsvm.scorers.fitted import Fitted
from ccsvm.scorers.frames import InBlocks
from ccsvm.scorers.part import Part
from ccsvm.tables.dataset import Dataset


class _Method(BaseEstimator):
    def __init__(self, random_state: Any = 0) -> None:
        self.random_state = random_state

    def fit_scorer(self, data: Dataset, folds: list[Any], importance: np.ndarray) -> Fitted:
        codes = fit_codes(data.features)
        data = replace(data, features=codes(data.features))

        def fit(rows: Dataset) -> Part:
            effects, X = fit_effects(rows, codes)
            return InBlocks(Chain([effects, self._fit(X, rows)]))

        scores = [fit(data.take(train))(data.features[test]) for train, test in folds]
        rows = np.concatenate([test for _, test in folds])
        return Fitted(Chain([codes, fit(data)]), rows, np.concatenate(scores), {})

    def _fit(self, X: np.ndarray, data: Dataset) -> Part:
        raise NotImplementedError


class TunedLogistic(_Method):
    def _fit(self, X: np.ndarray, data: Dataset) -> Part:
        filled = fit_filled(X)
        X = filled(X)
        scales, centre = unit_scales(X), X.mean(axis=0)
        model = LogisticRegression(max_iter=1000).fit((X - centre) * scales, data.y, data.weights)
        weights = model.coef_[0] * scales
        return Chain([filled, Linear(weights, float(model.intercept_[0] - weights @ centre))])


class TunedBoosting(_Method):
    def _fit(self, X: np.ndarray, data: Dataset) -> Part:
        return fit_trees(X, data.y, data.weights)


class Blend(TunedLogistic):
    def _fit(self, X: np.ndarray, data: Dataset) -> Part:
        members = [super()._fit(X, data), fit_trees(X, data.y, data.weights)]
        return Chain([Stack(members), Linear(np.full(2, 0.5))])
