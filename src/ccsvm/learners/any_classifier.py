"""Any scikit-learn classifier as a method: encoded, sampled, searched and fitted in each fold."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from ccsvm import progress
from ccsvm.data.dataset import Dataset
from ccsvm.data.encoder import with_indicators
from ccsvm.data.folds import Split, draw_folds
from ccsvm.errors import ConstantModelWarning
from ccsvm.learners.contract import Fitted
from ccsvm.learners.methods import Method, build_steps, is_own
from ccsvm.learners.steps import Transform, apply_steps
from ccsvm.model.parts.basic import Chain

Values = dict[str, Any]  # of a classifier's parameters
# Finds the best candidate, given the rows, their importance, the folds, and each candidate's
# held-out scores and own cuts.
Judge = Callable[[Dataset, np.ndarray, list[Split], np.ndarray, np.ndarray], int]

_REPORTED = ("converged_", "cost_factor_", "cv_results_")
_has_fit_parameter = cache(has_fit_parameter)  # a search asks for every fit


@dataclass(frozen=True)
class _Pipeline:
    """A fitted classifier, and what turns features into its input."""

    transforms: list[Transform]
    classifier: Any

    @property
    def scorer(self) -> Chain:
        """Plain data if the classifier is one of ours, so that what is judged is what is saved."""
        own = self.classifier.scorer() if is_own(self.classifier) else None
        return Chain([*self.transforms, own or partial(positive_score, self.classifier)])

    def own_cut(self, features: np.ndarray, scores: np.ndarray) -> np.ndarray:
        if is_own(self.classifier) and not hasattr(self.classifier, "threshold_"):
            return scores > 0
        return np.asarray(self.classifier.predict(Chain(self.transforms)(features))) == 1


@dataclass
class AnyClassifier:
    """`judge` picks from the method's grid, by own cuts too if `needs_cuts`.

    `confidence` serves the fit on all rows.
    """

    method: Method
    scaling: str
    gaps: bool
    judge: Judge
    needs_cuts: bool = False
    confidence: np.ndarray | None = None
    seed: int = 0

    def fit_scorer(self, data: Dataset, folds: list[Split], importance: np.ndarray) -> Fitted:
        values = self._search(data, folds, importance) if self.method.grid else {}
        final = self._fit(data, values, self.confidence)
        found = final.classifier
        attributes = {name: getattr(found, name) for name in _REPORTED if hasattr(found, name)}
        chosen = values | getattr(found, "best_params_", {})  # it may search by itself too
        attributes |= {"classifier_": found, "best_params_": chosen}
        if is_own(found) and "cv_results_" in attributes:
            # The folds validate the cost factor that was chosen, and search no other.
            values = values | {"cost_factors": [found.cost_factor_], "step": None}

        def fold_scorers() -> Iterator[Chain]:
            for done, (train, _) in enumerate(folds):
                progress.report(done / len(folds))
                yield self._fit(data.take(train), values).scorer

        return Fitted(
            final.scorer, fold_scorers(), attributes, bool(self.method.grid), final.own_cut
        )

    def _search(self, data: Dataset, folds: list[Split], importance: np.ndarray) -> Values:
        candidates, tried = self.method.candidates(self.seed), []
        for done, (train, test) in enumerate(folds):
            progress.report(done / len(folds))
            tried.append(self._try(candidates, data.take(train), data.features[test]))
        scores, cuts = (np.hstack(parts) for parts in zip(*tried, strict=True))
        return candidates[self.judge(data, importance, folds, scores, cuts)]

    def _try(
        self, candidates: list[Values], train: Dataset, tested: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each candidate's scores on one fold, and its own predictions.

        Candidates with the same steps share the rows that those sample and transform.
        """
        encoding, encoded = with_indicators(train, self.scaling, self.gaps)
        X, scores = encoding(tested), np.empty((len(candidates), len(tested)))
        cuts = np.empty(scores.shape, bool)
        for alike in _equal_in(candidates, range(len(candidates)), self.method.shapes_rows):
            transforms, data = self._sampled(encoded, candidates[alike[0]])
            rows = Chain(transforms)(X)
            for path in _equal_in(candidates, alike, "C".__ne__):
                if (
                    margins := self._along_C([candidates[i] for i in path], data, rows)
                ) is not None:
                    scores[path], cuts[path] = margins, margins > 0
                    continue
                for index in path:
                    pipeline = _Pipeline([], self._classifier(data, candidates[index]))
                    scores[index] = pipeline.scorer(rows)
                    cuts[index] = self.needs_cuts and pipeline.own_cut(rows, scores[index])
        return scores, cuts

    def _along_C(self, path: list[Values], data: Dataset, X: np.ndarray) -> np.ndarray | None:
        """The scores of candidates that differ only in C, if their fits can share a kernel."""
        svm = build_steps(self.method, self.seed, path[0])[-1]
        if len(path) == 1 or "C" not in path[0] or not hasattr(svm, "margins_along"):
            return None
        Cs = [values["C"] for values in path]
        return svm.margins_along(Cs, data.features, data.y, X, **_prepare(svm, data))

    def _fit(
        self, data: Dataset, values: Values, confidence: np.ndarray | None = None
    ) -> _Pipeline:
        encoding, data = with_indicators(data, self.scaling, self.gaps)
        transforms, data = self._sampled(data, values)
        return _Pipeline([encoding, *transforms], self._classifier(data, values, confidence))

    def _sampled(self, data: Dataset, values: Values) -> tuple[list[Transform], Dataset]:
        *steps, classifier = build_steps(self.method, self.seed, values)
        if not fit_takes(classifier, "groups"):
            data = replace(data, groups=None)  # which spares a sampler the search for origins
        return apply_steps(steps, data)

    def _classifier(
        self, data: Dataset, values: Values, confidence: np.ndarray | None = None
    ) -> Any:
        classifier = build_steps(self.method, self.seed, values)[-1]
        arguments = _prepare(classifier, data)
        if confidence is not None:
            arguments["confidence"] = confidence
        return fit_quietly(classifier, data.features, data.y, arguments)


def _equal_in(
    candidates: list[Values], among: Iterable[int], counts: Callable[[str], bool]
) -> Iterable[list[int]]:
    """The places of candidates, grouped by the values of the parameters that count."""
    groups = defaultdict(list)
    for index in among:
        groups[repr({k: counts(k) and v for k, v in candidates[index].items()})].append(index)
    return groups.values()


def _prepare(classifier: Any, data: Dataset) -> Values:
    """Tell the classifier what it can take of the task: by its parameters, or else in `fit`."""
    parameters = classifier.get_params(deep=False) if hasattr(classifier, "get_params") else {}
    settings: Values = {}
    offered = {"groups": data.groups, "times": data.times, "sample_weight": data.weights}
    if data.costs and "cost_fn" in parameters:
        settings |= zip(("cost_fn", "cost_fp"), data.mean_stakes(), strict=True)
    if data.costs and data.costs.by_row:
        by_row = (np.full(len(data), stake, float) for stake in data.costs.stakes)
        offered |= zip(("cost_fn", "cost_fp"), by_row, strict=True)
    if parameters.get("pos_label", 1) is None:
        settings["pos_label"] = 1
    count = parameters.get("cv")
    if data.times is not None and type(count) is int and not fit_takes(classifier, "times"):
        settings["cv"] = draw_folds(count, data.y, data.groups, data.times) or count
    if settings:
        classifier.set_params(**settings)
    return {k: v for k, v in offered.items() if v is not None and fit_takes(classifier, k)}


def fit_quietly(classifier: Any, X: Any, y: np.ndarray, arguments: Values) -> Any:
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


def fit_takes(classifier: Any, parameter: str) -> bool:
    return _has_fit_parameter(classifier.__class__, parameter)
