"""Exact SVMs on several views of a numeric matrix, of which the best few are averaged."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import product

import numpy as np

from ccsvm import progress
from ccsvm.classes import class_means
from ccsvm.data.dataset import Dataset
from ccsvm.data.encoder import has_effects, with_indicators
from ccsvm.data.folds import Split, held_out_rows
from ccsvm.learners.contract import Fitted
from ccsvm.learners.sigmoids import fit_sigmoids
from ccsvm.learners.trials import Trial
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


@dataclass
class KernelEnsemble:
    """The method `auto_svm`. It compares up to 30 SVMs on the folds, and averages the best six.

    `cache_size` is in MiB, and `gaps` is as in `with_indicators`.
    """

    cache_size: float = 200
    gaps: bool = True

    def fit_scorer(self, data: Dataset, folds: list[Split], importance: np.ndarray) -> Fitted:
        with progress.part(0, _SEARCH_SHARE):
            trial, attributes = exact_trial(data, folds, importance, self.cache_size, self.gaps)
        with progress.part(_SEARCH_SHARE, 1):
            scorer = trial.refit(data)
        return Fitted(scorer, map(trial.fold_scorer, range(len(folds))), attributes)


def exact_trial(
    data: Dataset,
    folds: list[Split],
    importance: np.ndarray,
    cache_size: float = 200,
    gaps: bool = True,
) -> tuple[Trial, dict[str, object]]:
    """It can only refit on these very rows."""

    def machines_of(train: np.ndarray, own_folds: list[Split]) -> _Machines:
        encoding, encoded = with_indicators(data.take(train), "none", gaps)
        X = encoding(data.features)
        X[train] = encoded.features
        return _Machines(encoding, data.with_numbers(X), own_folds, importance, cache_size)

    # The folds share one encoding and its kernels, unless that would hold their test rows' labels.
    apart = [machines_of(fold[0], [fold]) for fold in folds] if gaps and has_effects(data) else []
    whole = machines_of(np.arange(len(data)), [] if apart else folds)
    narrow = whole.width <= _MAX_WHITENED_FEATURES
    settings = [setting for setting in SETTINGS if narrow or setting.weighting != "whitened"]
    trials = []
    for done, setting in enumerate(settings):
        progress.report(done / len(settings))
        trials.append(np.hstack([each.held_out(setting) for each in apart or [whole]]))
    rows, scores = held_out_rows(folds), np.vstack(trials)
    losses = fit_sigmoids(scores, data.y[rows] == 1, importance[rows]).loss
    best = np.argsort(losses, kind="stable")[:_MEMBERS]
    candidates = list(product(settings, _C_VALUES))
    chosen = [candidates[index] for index in best]
    attributes: dict[str, object] = {"settings_": [{**asdict(s), "C": C} for s, C in chosen]}

    def averaged(part: int) -> Part:
        machines, part = (apart[part], 0) if apart and part != -1 else (whole, part)
        members: list[Part] = []
        for setting in dict.fromkeys(setting for setting, _ in chosen):
            if part == -1:  # the folds' machines are solved already
                progress.report(len(members) / len(chosen))
            C_values = sorted(C for own, C in chosen if own == setting)
            members.append(machines.summed(setting, part, C_values))
        attributes["converged_"] = all(each.converged for each in [whole, *apart])
        mean = Linear(np.full(len(members), 1 / len(chosen)))
        return Chain([machines.encoding, Stack(members), mean])

    return Trial(scores[best].mean(axis=0), averaged, lambda _: averaged(-1)), attributes


class _Machines:
    """The SVMs of one table. Its parts are the folds' training rows and, last, all rows."""

    def __init__(
        self,
        encoding: Part,
        data: Dataset,
        folds: list[Split],
        importance: np.ndarray,
        cache_size: float,
    ) -> None:
        X = np.ascontiguousarray(data.features, np.float64)
        self.encoding, self.width = encoding, X.shape[1]
        self._folds, self._cache_size, self.converged = folds, cache_size, True
        self._positive, self._signs = data.y == 1, np.where(data.y == 1, 1.0, -1.0)
        self._ranks = fit_ranks(X)
        self._views = [X, self._ranks(X)]
        self._scales = [unit_scales(view) for view in self._views]
        self._parts = [*(train for train, _ in folds), np.arange(len(X))]
        self._relevances = relevances(X, self._positive, self._parts)
        self._spaces: dict[tuple[Setting, int], tuple[Projection, Kernel]] = {}
        self._solutions: dict[tuple[Setting, int, float], tuple[np.ndarray, float]] = {}
        weights = data.row_weights()
        costs = importance / weights
        # The root, or the few dearest rows would decide the whole fit.
        relative = np.maximum(costs / class_means(costs, self._positive), _MIN_RELATIVE_COST)
        self._row_weights = weights * np.sqrt(relative)

    def held_out(self, setting: Setting) -> np.ndarray:
        """For each C, the scores of the folds' test rows."""
        scores, shared = [], setting.weighting != "relevance"
        for part, (_, test) in enumerate(self._folds):
            if not (part and shared):
                space = self._space(setting, part, shared)
            scores.append([dual.scores()[test] for dual in self._solve(setting, part, *space)])
        return np.hstack(scores)

    def summed(self, setting: Setting, part: int, C_values: list[float]) -> Part:
        """The sum of one setting's machines on a part, which is itself one expansion."""
        if part == -1:
            list(self._solve(setting, -1, *self._space(setting, -1, len(C_values) > 1), C_values))
        solutions = (self._solutions[setting, part, C] for C in C_values)
        coef, intercept = (np.sum(each, axis=0) for each in zip(*solutions, strict=True))
        used, (projection, kernel) = coef != 0, self._spaces[setting, part]
        vectors = projection(self._views[setting.ranked][used])
        terms = vectors, coef[None, used], np.array([intercept])
        expansion = KernelExpansion(kernel.name, float(kernel.gamma), *terms, single=True)
        return Chain([*([self._ranks] if setting.ranked else []), projection, expansion])

    def _solve(
        self,
        setting: Setting,
        part: int,
        projection: Projection,
        gram: Gram,
        C_values: Sequence[float] = _C_VALUES,
    ) -> Iterator[Dual]:
        dual, bounds = Dual(gram, self._signs, _TOL), self._bounds(part)
        self._spaces[setting, part] = projection, gram.kernel
        for C in C_values:
            yield dual.solve(C * bounds, confirm=part == -1)
            self._solutions[setting, part, C] = dual.coef.copy(), dual.intercept
            self.converged &= dual.converged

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
