"""Exact SVMs on several views of a numeric matrix, of which the best few are averaged."""

from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from ccsvm import progress
from ccsvm.data.dataset import Dataset
from ccsvm.learners.contract import Fitted
from ccsvm.learners.sigmoids import fit_sigmoids
from ccsvm.learners.trials import Folds, held_out_rows
from ccsvm.learners.views import fit_ranks, natural_gamma, relevances, unit_scales, whitening
from ccsvm.model.parts.basic import Chain, Linear, Projection, Stack
from ccsvm.model.parts.kernel import KernelExpansion
from ccsvm.model.parts.part import Part
from ccsvm.svm.solver.dual import Dual
from ccsvm.svm.solver.gram import Gram
from ccsvm.svm.solver.kernels import Kernel

_MEMBERS = 6
_C_VALUES = (1.0, 4.0, 16.0)
_MAX_WHITENED_FEATURES = 500
_TOL = 0.02  # scores that are averaged and calibrated need no more
_MIN_RELATIVE_COST = 0.01  # so that no fold loses a class
_SEARCH_SHARE = 0.8  # of the time


@dataclass(frozen=True)
class Setting:
    ranked: bool = False
    weighting: str = "equal"  # or "relevance" or "whitened"
    kernel: str = "rbf"


SETTINGS = [
    *(Setting(*s) for s in product((False, True), ("equal", "relevance"), ("rbf", "laplacian"))),
    *(Setting(ranked, "whitened") for ranked in (False, True)),
]


class KernelEnsemble(BaseEstimator):
    """Compares up to 30 SVMs on the folds, and averages the best six.

    `cache_size` is in MiB. Nothing here is random; `random_state` is for whoever draws the folds.
    """

    def __init__(self, cache_size: float = 200, random_state: Any = 0) -> None:
        self.cache_size = cache_size
        self.random_state = random_state

    def fit_scorer(self, data: Dataset, folds: Folds, importance: np.ndarray) -> Fitted:
        """Fit to a finite matrix. `importance` is what an error on each row costs."""
        machines = _Machines(data, folds, importance, self.cache_size)
        narrow = data.features.shape[1] <= _MAX_WHITENED_FEATURES
        settings = [setting for setting in SETTINGS if narrow or setting.weighting != "whitened"]
        trials = []
        for done, setting in enumerate(settings):
            progress.report(_SEARCH_SHARE * done / len(settings))
            trials.append(machines.held_out(setting))
        rows, scores = held_out_rows(folds), np.vstack(trials)
        losses = fit_sigmoids(scores, data.y[rows] == 1, importance[rows]).loss
        best = np.argsort(losses, kind="stable")[:_MEMBERS]
        candidates = list(product(settings, _C_VALUES))
        chosen = [candidates[index] for index in best]
        members: list[Part] = []
        for setting in dict.fromkeys(setting for setting, _ in chosen):
            progress.report(_SEARCH_SHARE + (1 - _SEARCH_SHARE) * len(members) / len(chosen))
            members.append(machines.summed(setting, sorted(C for s, C in chosen if s == setting)))
        scorer = Chain([Stack(members), Linear(np.full(len(members), 1 / len(chosen)))])
        facts = {
            "settings_": [{**asdict(setting), "C": C} for setting, C in chosen],
            "converged_": machines.converged,
        }
        return Fitted(scorer, rows, scores[best].mean(axis=0), facts)


class _Machines:
    """The SVMs of one table. Its parts are the folds' training rows and, last, all rows."""

    def __init__(
        self, data: Dataset, folds: Folds, importance: np.ndarray, cache_size: float
    ) -> None:
        X = np.ascontiguousarray(data.features, np.float64)
        self._folds, self._cache_size, self.converged = folds, cache_size, True
        self._positive, self._signs = data.y == 1, np.where(data.y == 1, 1.0, -1.0)
        self._ranks = fit_ranks(X)
        self._views = [X, self._ranks(X)]
        self._scales = [unit_scales(view) for view in self._views]
        self._parts = [*(train for train, _ in folds), np.arange(len(X))]
        self._relevances = relevances(X, self._positive, self._parts)
        weights = np.ones(len(X)) if data.weights is None else data.weights
        costs = importance / weights
        # The root, or the few dearest rows would decide the whole fit.
        relative = np.maximum(costs / _class_means(costs, self._positive), _MIN_RELATIVE_COST)
        self._row_weights = weights * np.sqrt(relative)

    def held_out(self, setting: Setting) -> np.ndarray:
        """For each C, the scores of the folds' test rows."""
        scores, gram = [], None
        shared = setting.weighting != "relevance"
        for part, (_, test) in enumerate(self._folds):
            if gram is None or not shared:
                _, gram = self._space(setting, part, shared)
            dual, bounds = Dual(gram, self._signs, _TOL), self._bounds(part)
            scores.append([dual.solve(C * bounds, confirm=False).scores()[test] for C in _C_VALUES])
            self.converged &= dual.converged
        return np.hstack(scores)

    def summed(self, setting: Setting, C_values: list[float]) -> Part:
        """The sum of one setting's machines on all rows, which is itself one expansion."""
        projection, gram = self._space(setting, -1, shared=len(C_values) > 1)
        dual, bounds = Dual(gram, self._signs, _TOL), self._bounds(-1)
        coef, intercept = np.zeros(gram.size), 0.0
        for C in C_values:
            dual.solve(C * bounds)
            coef, intercept = coef + dual.coef, intercept + dual.intercept
            self.converged &= dual.converged
        used, kernel = coef != 0, gram.kernel
        expansion = KernelExpansion(
            kernel.name, float(kernel.gamma), gram.X[used], coef[None, used], np.array([intercept])
        )
        return Chain([*([self._ranks] if setting.ranked else []), projection, expansion])

    def _space(self, setting: Setting, part: int, shared: bool) -> tuple[Projection, Gram]:
        """Only relevance uses labels, and those of one part alone."""
        view, weights = self._views[setting.ranked], self._scales[setting.ranked]
        if setting.weighting == "relevance":
            weights = weights * self._relevances[part]
        elif setting.weighting == "whitened":
            weights = weights[:, None] * whitening(view * weights)
        projection = Projection(weights)
        Z = projection(view)
        kernel = Kernel(setting.kernel, natural_gamma(Z, setting.kernel))
        return projection, Gram(kernel, Z, self._cache_size, shared)

    def _bounds(self, part: int) -> np.ndarray:
        """Each row's bound at C = 1: zero outside the part, and in it half the total per class."""
        rows, bounds = self._parts[part], np.zeros(len(self._signs))
        side, weights = self._positive[rows].astype(np.intp), self._row_weights[rows]
        bounds[rows] = weights / np.bincount(side, weights)[side] * len(rows) / 2
        return bounds


def _class_means(values: np.ndarray, positive: np.ndarray) -> np.ndarray:
    return np.where(positive, values[positive].mean(), values[~positive].mean())
