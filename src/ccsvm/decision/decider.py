"""The one estimator: it validates a method, calibrates its scores, and decides for a goal."""

import warnings
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy.special import logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ccsvm.classes import minority_label
from ccsvm.data.copies import find_originals, joined_groups
from ccsvm.data.dataset import Dataset
from ccsvm.data.folds import Split, draw_folds
from ccsvm.data.options import COSTS
from ccsvm.decision.costs import Costs, importance, row_weights, stakes, varies_by_row
from ccsvm.decision.goal import Goal, check_costs
from ccsvm.decision.inputs import checked_costs, checked_dataset
from ccsvm.decision.rules import Choice, choose
from ccsvm.errors import ConstantModelWarning, UnmetGoalWarning
from ccsvm.model.parts.basic import Chain
from ccsvm.model.parts.decision import Decided, Decision

_NEAR_CERTAIN = 1e-16  # keeps scores finite where a threshold is 0 or 1


@dataclass(eq=False, repr=False)
class Decider(ClassifierMixin, BaseEstimator):
    """A subclass names the method, in `learner`, and says how it takes X."""

    cost_fn: float | str | None = None
    cost_fp: float | str | None = None
    pos_label: Any = None
    _: KW_ONLY
    cost_tp: float | str | None = None
    cost_tn: float | str | None = None
    max_flagged: float | None = None
    min_recall: float | None = None
    min_precision: float | None = None
    prevalence: float | None = None
    cv: int = 3
    random_state: Any = 0

    def learner(self) -> Any:
        """An unfitted object with `fit_scorer(data, folds, importance) -> Fitted`."""
        raise NotImplementedError

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        groups: Any = None,
        times: Any = None,
        cost_fn: Any = None,
        cost_fp: Any = None,
        cost_tp: Any = None,
        cost_tn: Any = None,
    ) -> Self:
        """Fit to rows X with two labels y.

        Inner folds keep the rows of a group together and, given `times`, test later rows than
        they train on. A cost given here has a number per row, and replaces the parameter.
        """
        features, second = self._training_features(X, y)
        self.minority_class_ = self.classes_[minority_label(second)]
        self.pos_label_ = self.minority_class_ if self.pos_label is None else self.pos_label
        if self.pos_label_ not in self.classes_.tolist():
            raise ValueError(f"pos_label={self.pos_label!r} is not in {self.classes_.tolist()}.")
        positive = second if self._direction() > 0 else ~second
        costs = self._costs(X, len(second), (cost_fn, cost_fp, cost_tp, cost_tn))
        return self.fit_dataset(
            checked_dataset(features, positive, sample_weight, groups, times, costs)
        )

    def fit_dataset(self, data: Dataset) -> Self:
        """Fit to rows that are already checked, in which 1 is the positive label."""
        goal = Goal.within(vars(self))
        own = {name: cost for name in COSTS if isinstance(cost := getattr(self, name), Real)}
        data = self._without_copies(replace(data, costs=data.costs or own))
        check_costs(data.costs)
        weights = importance(data, goal.prevalence)
        fitted = self.learner().fit_scorer(data, self._folds(data), weights)
        self.held_out_ = replace(data, features=np.arange(len(data))).take(fitted.rows)
        self.choice_ = choice = choose(fitted.scores, self.held_out_, goal)
        self.decision_ = Decision(fitted.scorer, choice.calibration, choice.rule)
        self.threshold_ = choice.rule.threshold
        self.__dict__.update(fitted.facts)
        _warn(choice)
        return self

    def decide(self, features: Any, costs: Costs) -> Decided:
        """Scores, probabilities and decisions for rows that are already checked."""
        return self.decision_(features, costs if varies_by_row(costs) else None)

    def predict_proba(self, X: Any) -> np.ndarray:
        """The calibrated probability of each class, in the order of `classes_`."""
        features = self._features(X)
        probability = self.decision_(features).probability
        return np.column_stack([1 - probability, probability])[:, :: self._direction()]

    def decision_function(self, X: Any, **costs: Any) -> np.ndarray:
        """The log-odds beyond the threshold, which rise with `classes_[1]`."""
        decided, row_costs = self._decided(X, costs)
        threshold = self.threshold_
        if row_costs:
            miss, alarm = stakes(row_costs)
            threshold = (alarm + self.decision_.rule.least_gain) / np.maximum(miss + alarm, 1e-300)
        beyond = logit(decided.probability) - logit(np.clip(threshold, 1e-17, 1 - _NEAR_CERTAIN))
        return beyond * self._direction()

    def predict(
        self,
        X: Any,
        *,
        cost_fn: Any = None,
        cost_fp: Any = None,
        cost_tp: Any = None,
        cost_tn: Any = None,
    ) -> np.ndarray:
        """The label of each row; with costs, the one that is expected to cost less."""
        given = dict(zip(COSTS, (cost_fn, cost_fp, cost_tp, cost_tn), strict=True))
        flagged = self._decided(X, given)[0].flagged
        return self.classes_[:: self._direction()][flagged.astype(np.intp)]

    def scorer(self) -> Chain:
        """The method's own score as plain data, rising with the positive class."""
        return Chain([self.decision_.scorer])

    def _training_features(self, X: Any, y: Any) -> tuple[Any, np.ndarray]:
        """Set `classes_`, and give what the method takes and where y is `classes_[1]`."""
        raise NotImplementedError

    def _scoring_features(self, X: Any) -> Any:
        raise NotImplementedError

    def _features(self, X: Any) -> Any:
        check_is_fitted(self, "decision_")
        return self._scoring_features(X)

    def _decided(self, X: Any, given: dict[str, Any]) -> tuple[Decided, Costs | None]:
        if unknown := given.keys() - set(COSTS):
            raise TypeError(f"unexpected argument {unknown.pop()!r}; the costs are {COSTS}")
        features, values = self._features(X), tuple(map(given.get, COSTS))
        is_named = any(isinstance(getattr(self, name), str) for name in COSTS)
        by_row = is_named or any(value is not None for value in values)
        costs = self._costs(X, len(features), values) if by_row else None
        return self.decision_(features, costs), costs

    def _costs(self, X: Any, count: int, given: tuple[Any, ...]) -> Costs:
        pairs = zip(COSTS, given, strict=True)
        return checked_costs({n: getattr(self, n) if c is None else c for n, c in pairs}, X, count)

    def _without_copies(self, data: Dataset) -> Dataset:
        """One row per case, weighted by its copies, which would otherwise invite overfitting."""
        originals = find_originals(data.features, data.y, data.times)
        if originals is None:
            return data
        kept, places = np.unique(originals, return_inverse=True)
        weights = row_weights(data)
        totals = np.bincount(places, weights)
        groups = None if data.groups is None else joined_groups(data.groups, originals)
        costs = {
            name: np.bincount(places, weights * cost) / totals if np.ndim(cost) else cost
            for name, cost in data.costs.items()
        }
        merged = replace(data, groups=groups).take(kept)
        return replace(merged, costs=costs, weights=totals * len(kept) / len(data))

    def _folds(self, data: Dataset) -> list[Split]:
        if folds := draw_folds(self.cv, data.y, data.groups, data.times, self.random_state):
            return folds
        warnings.warn(
            "A class is too small to hold rows out of, so probabilities and the threshold come "
            "from the fitted rows, which flatters them.",
            stacklevel=4,
        )
        return [(np.arange(len(data)),) * 2]

    def _direction(self) -> int:
        return 1 if self.pos_label_ == self.classes_[1] else -1

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def _warn(choice: Choice) -> None:
    for limit in choice.unmet:
        message = f"The goal cannot be met on held-out rows: it asks for {limit}."
        warnings.warn(message, UnmetGoalWarning, stacklevel=4)
    if choice.flagged.min() == choice.flagged.max():
        which = "every row" if choice.flagged[0] else "no row"
        message = f"The model flags {which}: on held-out rows, nothing else served the goal better."
        warnings.warn(message, ConstantModelWarning, stacklevel=4)
