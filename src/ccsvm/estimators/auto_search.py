"""The settings that AutoCostSVC tries, and their out-of-fold scores."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from ccsvm.estimators.calibration import fit_sigmoids
from ccsvm.estimators.confidence import class_distances, class_means, linear_decay
from ccsvm.estimators.folds import Fold
from ccsvm.estimators.views import natural_gamma, relevances, weighted, whitening
from ccsvm.solver.dual import Dual
from ccsvm.solver.gram import Gram
from ccsvm.solver.kernels import Kernel

_C_VALUES = (1.0, 4.0, 16.0)
_MAX_WHITENED_FEATURES = 500
_TOL = 0.02  # scores that only rank settings need no more
_MIN_RELATIVE_COST = 0.01  # so that no fold loses a class


@dataclass(frozen=True)
class Setting:
    ranked: bool = False
    weighting: str = "equal"  # or "relevance" or "whitened"
    kernel: str = "rbf"
    gamma_factor: float = 1.0
    cost_power: float = 1.0  # the cost factor is the class ratio to this power
    confidence_power: float = 0.0


FIRST_SETTINGS = [
    *(Setting(*s) for s in product((False, True), ("equal", "relevance"), ("rbf", "laplacian"))),
    *(Setting(ranked, "whitened") for ranked in (False, True)),
]
REFINEMENTS: list[dict[str, Any]] = [
    {"gamma_factor": 4.0},
    {"gamma_factor": 0.25},
    {"cost_power": 0.5},
    {"confidence_power": 0.5},
]


class Search:
    """`views` holds the scaled values and ranks; `costs` is what each row's error costs."""

    def __init__(
        self,
        views: list[np.ndarray],
        positive: np.ndarray,
        costs: np.ndarray,
        folds: list[Fold],
        cache_size: float,
    ) -> None:
        self._views, self._positive, self._costs = views, positive, costs
        # The root, or the few dearest rows would decide the whole fit.
        roots = np.sqrt(np.maximum(costs / class_means(costs, positive), _MIN_RELATIVE_COST))
        self._relative_costs = roots / class_means(roots, positive)
        everything = np.arange(len(positive))
        # A class too small to split leaves only the training rows to judge by.
        self._folds, self._cache_size = folds or [(everything, everything)], cache_size
        self._validated = np.concatenate([test for _, test in self._folds])
        self._parts = [*(train for train, _ in self._folds), everything]
        self._relevances = relevances(views[0], positive, self._parts)
        self.candidates: list[tuple[Setting, float]] = []
        self.losses = np.empty(0)
        self._scores = np.empty((0, len(self._validated)))
        self.converged = True

    def run(self) -> None:
        """Try every view and kernel, then vary the best one."""
        narrow = self._views[0].shape[1] <= _MAX_WHITENED_FEATURES
        self._add([first for first in FIRST_SETTINGS if narrow or first.weighting != "whitened"])
        best, _ = self.candidates[self.losses.argmin()]
        self._add([replace(best, **change) for change in REFINEMENTS])

    def mean_scores(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The validated rows, and the mean out-of-fold score of the chosen candidates there."""
        return self._validated, self._scores[chosen].mean(axis=0)

    def space(self, setting: Setting, part: int = -1) -> tuple[np.ndarray, np.ndarray, Kernel]:
        """Feature weights, weighted rows and kernel. Only relevance uses labels: one part's."""
        view = self._views[setting.ranked]
        if setting.weighting == "equal":
            weights = np.ones(view.shape[1])
        else:
            weights = whitening(view) if setting.weighting == "whitened" else self._relevances[part]
        Z = weighted(view, weights)
        gamma = setting.gamma_factor * natural_gamma(Z, setting.kernel)
        return weights, Z, Kernel(setting.kernel, gamma)

    def bounds(self, setting: Setting, Z: np.ndarray, kernel: Kernel, part: int = -1) -> np.ndarray:
        """Each row's bound at C = 1, which is zero outside the part."""
        rows = self._parts[part]
        positive = self._positive[rows]
        share = np.where(positive, positive.mean(), 1 - positive.mean())
        bounds = np.zeros(len(Z))
        bounds[rows] = self._relative_costs[rows] * (0.5 / share) ** setting.cost_power
        if setting.confidence_power:
            distances = class_distances(kernel, Z[rows], positive)[0]
            confidence = linear_decay(distances, positive) ** setting.confidence_power
            bounds[rows] *= confidence / class_means(confidence, positive)
        return bounds

    def _add(self, settings: list[Setting]) -> None:
        scores = np.vstack([self._out_of_fold(setting) for setting in settings])
        rows = self._validated
        losses = fit_sigmoids(scores, self._positive[rows], self._costs[rows]).loss
        self.candidates += product(settings, _C_VALUES)
        self._scores = np.vstack([self._scores, scores])
        self.losses = np.append(self.losses, losses)

    def _out_of_fold(self, setting: Setting) -> np.ndarray:
        signs, scores, gram = np.where(self._positive, 1.0, -1.0), [], None
        shared = setting.weighting != "relevance"
        for part, (_, test) in enumerate(self._folds):
            if gram is None or not shared:
                _, Z, kernel = self.space(setting, part)
                gram = Gram(kernel, Z, self._cache_size, shared)
            dual, bounds = Dual(gram, signs, _TOL), self.bounds(setting, Z, kernel, part)
            scores.append([dual.solve(C * bounds, confirm=False).scores()[test] for C in _C_VALUES])
            self.converged &= dual.converged
        return np.hstack(scores)
