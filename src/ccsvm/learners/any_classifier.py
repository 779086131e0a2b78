"""Any scikit-learn classifier as a method: encoded, sampled, searched and refitted."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.model_selection import ParameterGrid
from sklearn.utils.validation import has_fit_parameter

from ccsvm import progress
from ccsvm.classes import gmeans, has_both_classes
from ccsvm.data.dataset import Dataset
from ccsvm.data.folds import Split, draw_folds
from ccsvm.decision.costs import mean_stakes, stakes, varies_by_row
from ccsvm.decision.encoder import encode_training
from ccsvm.decision.goal import Goal
from ccsvm.decision.rules import choose, shortfall
from ccsvm.errors import ConstantModelWarning
from ccsvm.importing import import_object, names_a_loss
from ccsvm.learners.contract import Fitted
from ccsvm.learners.methods import Method, build_steps
from ccsvm.learners.steps import apply_steps
from ccsvm.metrics._foreign import own_metric
from ccsvm.model.parts.basic import Chain

_has_fit_parameter = cache(has_fit_parameter)  # a search asks for every fit


@dataclass(frozen=True)
class Trained:
    """A fitted classifier, and what turns features into its input."""

    preparation: list[Any]
    classifier: Any

    @property
    def scorer(self) -> Chain:
        """Plain data if the classifier is one of ours, so that what is judged is what is saved."""
        own = self.classifier.scorer() if is_own(self.classifier) else None
        return Chain([*self.preparation, own or partial(positive_score, self.classifier)])

    def own_cut(self, features: Any, scores: np.ndarray) -> np.ndarray:
        """The classifier's own predictions."""
        if is_own(self.classifier) and not hasattr(self.classifier, "threshold_"):
            return scores > 0
        return np.asarray(self.classifier.predict(Chain(self.preparation)(features))) == 1


class Refitted(BaseEstimator):
    """Gets held-out scores from a classifier by fitting it, with its encoding, in every fold.

    A grid is searched for the goal on the same folds. With `own_cut` and no costs or limits, that
    is the G-mean of the classifier's own predictions; a method's `objective` replaces either.
    `confidence` serves the last fit.
    """

    def __init__(
        self,
        method: Method,
        scaling: str,
        gaps: bool,
        goal: Goal,
        own_cut: bool = False,
        confidence: np.ndarray | None = None,
        random_state: int = 0,
    ) -> None:
        self.method = method
        self.scaling = scaling
        self.gaps = gaps
        self.goal = goal
        self.own_cut = own_cut
        self.confidence = confidence
        self.random_state = random_state

    def fit_scorer(self, data: Dataset, folds: list[Split], importance: np.ndarray) -> Fitted:
        rows = np.concatenate([test for _, test in folds])
        if self.method.grid:
            values, scores = self._search(data, folds, data.take(rows))
            trained = self._fit(*self._encoded(data), values)
        else:
            values, trained = {}, self._fit(*self._encoded(data), {}, self.confidence)
            scores = np.concatenate([*self._held_out(trained, data, folds)])
        facts = {"trained_": trained, "best_params_": values}
        return Fitted(trained.scorer, rows, scores, facts)

    def _held_out(self, final: Trained, data: Dataset, folds: list[Split]) -> Iterator[np.ndarray]:
        # As with a grid, the folds validate the cost factor that was chosen, and search no other.
        is_searched = hasattr(final.classifier, "cost_factors") and is_own(final.classifier)
        values = (
            {"cost_factors": [final.classifier.cost_factor_], "step": None} if is_searched else {}
        )
        for done, (train, test) in enumerate(folds, 1):
            progress.report(done / (len(folds) + 1))
            is_whole = len(train) == len(data)
            trained = final if is_whole else self._fit(*self._encoded(data.take(train)), values)
            yield trained.scorer(data.take(test).features)

    def _search(
        self, data: Dataset, folds: list[Split], held_out: Dataset
    ) -> tuple[dict[str, Any], np.ndarray]:
        """The best values of the grid, and their held-out scores."""
        candidates = list(ParameterGrid(self.method.grid))
        by_own_cut = self.own_cut and not data.costs and not self.goal.limits()
        tried = []
        for done, (train, test) in enumerate(folds):
            progress.report(done / len(folds))
            tested = data.take(test).features
            tried.append(self._try(candidates, data.take(train), tested, by_own_cut))
        scores, cuts = (np.hstack(parts) for parts in zip(*tried, strict=True))
        ranking: list[Any]
        if by_own_cut and not self.method.objective:
            ranking = (-_mean_gmeans(held_out.y == 1, cuts, folds)).tolist()
        else:
            own_cuts = cuts if by_own_cut else [None] * len(scores)
            ranking = [self._loss(*pair, held_out) for pair in zip(scores, own_cuts, strict=True)]
        best = ranking.index(min(ranking))
        return candidates[best], scores[best]

    def _loss(self, scores: np.ndarray, own_cut: np.ndarray | None, held_out: Dataset) -> Any:
        choice = choose(scores, held_out, self.goal)
        if not self.method.objective:
            return shortfall(choice, held_out, self.goal)
        predicted = (choice.flagged if own_cut is None else own_cut).astype(np.int8)
        metric = import_object(self.method.objective)
        value = own_metric(metric, held_out.y, scores, choice.calibration(scores), predicted)
        return value if names_a_loss(self.method.objective) else -value

    def _try(
        self, candidates: list[dict[str, Any]], train: Dataset, tested: Any, with_cuts: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each candidate's scores on one fold, and its own predictions."""
        (encoding,), encoded = self._encoded(train)
        X, paths = encoding(tested), defaultdict(list)
        for index, values in enumerate(candidates):
            paths[repr({k: v for k, v in values.items() if k != "C"})].append(index)
        scores, cuts = (
            np.empty((len(candidates), len(X))),
            np.empty((len(candidates), len(X)), bool),
        )
        for path in paths.values():
            if (margins := self._along_C([candidates[i] for i in path], encoded, X)) is not None:
                scores[path], cuts[path] = margins, margins > 0
                continue
            for index in path:
                trained = self._fit([], encoded, candidates[index])
                scores[index] = trained.scorer(X)
                cuts[index] = with_cuts and trained.own_cut(X, scores[index])
        return scores, cuts

    def _along_C(self, path: list[dict[str, Any]], data: Dataset, X: Any) -> np.ndarray | None:
        """The scores of candidates that differ only in C, if their fits can share a kernel."""
        *steps, svm = build_steps(self.method, self.random_state, path[0])
        if len(path) == 1 or not hasattr(svm, "margins_along"):
            return None
        transforms, data, arguments = self._prepare(steps, svm, data)
        Cs = [values["C"] for values in path]
        return svm.margins_along(Cs, data.features, data.y, Chain(transforms)(X), **arguments)

    def _encoded(self, data: Dataset) -> tuple[list[Any], Dataset]:
        encoding, encoded = encode(data, self.scaling, self.gaps)
        return [encoding], encoded

    def _fit(
        self,
        preparation: list[Any],
        data: Dataset,
        values: dict[str, Any],
        confidence: np.ndarray | None = None,
    ) -> Trained:
        *steps, classifier = build_steps(self.method, self.random_state, values)
        transforms, data, arguments = self._prepare(steps, classifier, data)
        if confidence is not None:
            arguments["confidence"] = confidence
        fit_quietly(classifier, data.features, data.y, arguments)
        return Trained([*preparation, *transforms], classifier)

    def _prepare(
        self, steps: list[Any], classifier: Any, data: Dataset
    ) -> tuple[list[Any], Dataset, dict[str, Any]]:
        if not fit_takes(classifier, "groups"):
            data = replace(data, groups=None)  # which spares a sampler the search for origins
        transforms, data = apply_steps(steps, data)
        return transforms, data, self._arguments(classifier, data)

    def _arguments(self, classifier: Any, data: Dataset) -> dict[str, Any]:
        """Tell the classifier what it can take of the task: by its parameters, or else in `fit`."""
        parameters = classifier.get_params(deep=False) if hasattr(classifier, "get_params") else {}
        settings: dict[str, Any] = {}
        offered = {"groups": data.groups, "times": data.times, "sample_weight": data.weights}
        if data.costs and "cost_fn" in parameters:
            settings |= zip(("cost_fn", "cost_fp"), mean_stakes(data), strict=True)
        if varies_by_row(data.costs):
            by_row = (np.full(len(data), stake, float) for stake in stakes(data.costs))
            offered |= zip(("cost_fn", "cost_fp"), by_row, strict=True)
        if parameters.get("pos_label", 1) is None:
            settings["pos_label"] = 1
        count = parameters.get("cv")
        if data.times is not None and type(count) is int and not fit_takes(classifier, "times"):
            settings["cv"] = draw_folds(count, data.y, data.groups, data.times) or count
        if settings:
            classifier.set_params(**settings)
        return {k: v for k, v in offered.items() if v is not None and fit_takes(classifier, k)}


class Encoded(BaseEstimator):
    """Lets a self-validating method that needs finite numbers take a frame."""

    def __init__(self, learner: Any, gaps: bool = True) -> None:
        self.learner = learner
        self.gaps = gaps

    def fit_scorer(self, data: Dataset, folds: list[Split], importance: np.ndarray) -> Fitted:
        if isinstance(data.features, np.ndarray):
            return self.learner.fit_scorer(data, folds, importance)
        encoding, encoded = encode(data, "none", self.gaps)
        fitted = self.learner.fit_scorer(encoded, folds, importance)
        return fitted._replace(scorer=Chain([encoding, fitted.scorer]))


def _mean_gmeans(y: np.ndarray, cuts: np.ndarray, folds: list[Split]) -> np.ndarray:
    """Over the folds that test both classes; `y` and each row of `cuts` hold them in turn."""
    parts = np.split(np.arange(len(y)), np.cumsum([len(test) for _, test in folds[:-1]]))
    parts = [rows for rows in parts if has_both_classes(y[rows])] or [np.arange(len(y))]
    return np.mean([gmeans(cuts[:, rows] == y[rows], y[rows]) for rows in parts], axis=0)


def encode(data: Dataset, scaling: str, gaps: bool) -> tuple[Any, Dataset]:
    encoding, X = encode_training(data.features, data.y, scaling, gaps=gaps, groups=data.groups)
    return encoding, replace(data, features=X)


def fit_quietly(classifier: Any, X: Any, y: np.ndarray, arguments: dict[str, Any]) -> Any:
    """Its own cut is not the one that decides, so it matters not if that is constant."""
    with warnings.catch_warnings(action="ignore", category=ConstantModelWarning):
        classifier.fit(X, y, **arguments)
    return classifier


def positive_score(classifier: Any, X: Any) -> np.ndarray:
    """The best that a classifier offers as a score that rises with the label 1."""
    if hasattr(classifier, "decision_function"):
        return np.asarray(classifier.decision_function(X), dtype=float)
    if hasattr(classifier, "predict_proba"):
        return np.asarray(classifier.predict_proba(X)[:, 1], dtype=float)
    return np.asarray(classifier.predict(X), dtype=float)


def is_own(classifier: Any) -> bool:
    return type(classifier).__module__.startswith("ccsvm.") and hasattr(classifier, "scorer")


def fit_takes(classifier: Any, parameter: str) -> bool:
    return _has_fit_parameter(classifier.__class__, parameter)
