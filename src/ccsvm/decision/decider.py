"""The one estimator: it encodes rows, fits a method, calibrates its scores, and fixes a rule."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from typing import Literal, Self

import numpy as np

from ccsvm import progress
from ccsvm.costs import Costs
from ccsvm.data.copies import copy_groups, find_originals, joined_groups
from ccsvm.data.dataset import TEXT, Dataset
from ccsvm.data.derived import with_derived
from ccsvm.data.encoder import coded
from ccsvm.data.folds import Seed, Split, class_units, draw_folds, enough_folds, held_out_rows
from ccsvm.data.words import SEVERAL_ROWS
from ccsvm.decision.actions import other_classes
from ccsvm.decision.goal import Goal
from ccsvm.decision.held_out import held_out_scores
from ccsvm.decision.rules import choose
from ccsvm.errors import InputError
from ccsvm.learners.contract import Learner
from ccsvm.model.parts.basic import Chain
from ccsvm.model.parts.decision import Decision
from ccsvm.model.parts.part import Part
from ccsvm.model.reasons import references

# With fewer rows of a class than this, choosing among settings flatters the held-out scores.
_ROWS_TO_TUNE_BY = 200


@dataclass
class Decider:
    """Attributes:
    cv: the inner folds or their number. With 0, the fitted rows set the rule, and promise nothing.
    costs: the method's own, with which the rows' costs must agree.
    drop: columns to leave out.
    copies: whether the copies of a row become one row, share a fold, or count as other rows.
    nested: whether a method that is tuned on few rows is tuned anew for each fold.
    encodes: whether the method gets numbers, or else the features as they are.
    """

    learner: Learner
    goal: Goal = field(default_factory=Goal)
    _: KW_ONLY
    cv: int | list[Split] = 3
    seed: Seed = 0
    costs: Costs | None = None
    drop: Sequence[str] = ()
    copies: Literal["merge", "group", "ignore"] = "merge"
    nested: bool = True
    encodes: bool = True

    def fit(self, data: Dataset) -> Self:
        """Sets `decision_`, the `columns_` that it reads, and `choice_`, made on `held_out_`.

        `codes_`, `references_`, `fitted_` and `scores_` are those of the positive class.
        """
        if self.costs and data.costs and (data.costs.by_row or data.costs != self.costs):
            raise InputError("the method and the data set differ in their costs; set them once")
        if data.signs and not getattr(self.learner, "is_monotone", False):
            raise InputError(
                "this method cannot guarantee that a score only rises or falls with a column; "
                "use auto, boosting or logistic"
            )
        if data.matrix:
            self.goal.check_with_matrix(bool(self.costs or data.costs), len(data.matrix.labels))
        if data.weights is not None and not data.weights.all():
            data = data.take(np.flatnonzero(data.weights))
        # What weights say of two classes is a prevalence.
        others, self.weighted_share_ = other_classes(data.matrix) if data.matrix else [], None
        if data.weights is not None:
            self.weighted_share_ = None if others else data.positive_share()
            weights = data.row_weights(None if others else float(data.y.mean()))
            data = replace(data, weights=weights / weights.mean())
        data = self._cases(replace(data, costs=data.costs or self.costs))
        folds = self._folds(data)
        self.is_validated_, self.columns_ = bool(folds), set[str]()
        folds = folds or [(np.arange(len(data)),) * 2]
        prevalence, self.others_ = self.goal.prevalence or self.weighted_share_, []
        importance = data.row_weights() if others else _importance(data, prevalence)
        for done, code in enumerate([*others, None]):
            y = data.y if code is None else (data.labels == code).astype(np.int8)
            with progress.part(done / (len(others) + 1), (done + 1) / (len(others) + 1)):
                self._fit_class(replace(data, y=y, matrix=None, classes=None), folds, importance)
            if code is not None:
                self.others_.append((Chain([self.codes_, self.fitted_.scorer]), self.scores_))
        self.held_out_ = replace(data, features=None).take(held_out_rows(folds))
        return self.aim(self.goal)

    def _fit_class(self, data: Dataset, folds: list[Split], importance: np.ndarray) -> None:
        """One class against the rest."""
        if self.encodes:
            self.codes_, data, sources = self._encoded(data)
            self.references_ = partial(references, data, sources)  # only a saved model needs them
            self.columns_.update(*sources)
        else:
            self.codes_ = Chain([])
        is_nested = self.nested and self.is_validated_ and _rare_rows(data) < _ROWS_TO_TUNE_BY
        share = 0.4 if is_nested else 0.9
        with progress.part(0, share):
            fitted = self.learner.fit_scorer(data, folds, importance)
        with progress.part(share, 1):
            scorers = fitted.fold_scorers
            if is_nested and fitted.is_tuned:
                scorers = self._tuned_anew(data, folds, importance)
            if self.is_validated_ and self.encodes:
                self.scores_ = held_out_scores(data.features, folds, fitted.scorer, scorers)
            else:
                pairs = zip(scorers if self.is_validated_ else [fitted.scorer], folds, strict=True)
                self.scores_ = np.concatenate(
                    [s(data.take(test).features) for s, (_, test) in pairs]
                )
        self.fitted_ = fitted._replace(fold_scorers=())

    def aim(self, goal: Goal) -> Self:
        """Calibrate, and fix the rule for this goal. The method is not fitted again."""
        self.goal = goal
        self.goal_ = replace(goal, prevalence=goal.prevalence or self.weighted_share_)
        self.choice_ = choice = choose(self.scores_, self.held_out_, self.goal_, self.others_)
        scorer = Chain([self.codes_, self.fitted_.scorer])
        self.decision_ = Decision(scorer, choice.calibration, choice.rule, choice.actions)
        choice.warn()
        return self

    def _cases(self, data: Dataset) -> Dataset:
        if absent := [name for name in self.drop if name not in data.features]:
            raise InputError(f"drop names {absent[0]!r}, which is not among the features")
        kinds = {name: kind for name, kind in data.kinds.items() if name not in self.drop}
        if self.drop:
            data = replace(data, features=data.features.drop(columns=list(self.drop)), kinds=kinds)
        if self.copies == "group":
            data = replace(
                data, groups=copy_groups(data.features, data.labels, data.groups, data.dates)
            )
        elif self.copies == "merge":
            data = _without_copies(data)
        return data

    def _encoded(self, data: Dataset) -> tuple[Part, Dataset, list[list[str]]]:
        """The last result has the columns behind each feature."""
        if not (data.kinds or self.drop):
            return *coded(data), [[name] for name in data.features]
        derived, plain = with_derived(data)
        codes, encoded = coded(plain, SEVERAL_ROWS if TEXT in data.kinds.values() else 2)
        return Chain([derived, codes]), encoded, [*([n] for n in derived.kept), *derived.sources]

    def _folds(self, data: Dataset) -> list[Split]:
        if isinstance(self.cv, list) or not self.cv:
            return self.cv or []
        if folds := draw_folds(self.cv, data.labels, data.groups, data.times, self.seed):
            # One period may be odd, so all of them count.
            return folds if data.times is not None else enough_folds(folds, data.labels)
        if data.matrix:
            units = [
                class_units(data.labels == k, data.groups) for k in range(len(data.matrix.labels))
            ]
            raise InputError(
                f"no fold can both train on and test every class; the rarest is "
                f"{data.matrix.labels[np.argmin(units)]!r}, with {min(units)} rows or groups"
            )
        if data.times is not None:
            raise InputError(
                "no rows can be held out by time: that needs earlier rows of both classes to train "
                "on, and later rows of both classes, from other groups, to test on"
            )
        if data.groups is not None and _rare_rows(data) > 1:
            raise InputError("no rows can be held out, because one group holds all of a class")
        if self.goal.limits():
            raise InputError("a class has one row, so no rows can be held out to meet a limit on")
        warnings.warn("A class has one row, so the fitted rows set the threshold.", stacklevel=4)
        return []

    def _tuned_anew(
        self, data: Dataset, folds: list[Split], importance: np.ndarray
    ) -> Iterator[Part]:
        """Each fold's model, with no setting that the fold's test rows had a part in."""
        for done, (train, _) in enumerate(folds):
            part = data.take(train)
            inner = draw_folds(2, part.y, part.groups, None, self.seed)
            inner = inner or [(np.arange(len(part)),) * 2]
            with progress.part(done / len(folds), (done + 1) / len(folds)):
                scorer = self.learner.fit_scorer(part, inner, importance[train]).scorer
            yield scorer


def _rare_rows(data: Dataset) -> int:
    return int(np.bincount(data.y).min())


def _importance(data: Dataset, prevalence: float | None) -> np.ndarray:
    """What an error on each row costs; without costs, each class counts equally."""
    if not data.costs:
        return data.row_weights(0.5)
    data.mean_stakes()  # refuses an error that costs nothing
    return data.row_weights(prevalence) * np.maximum(np.where(data.y, *data.costs.stakes), 0)


def _without_copies(data: Dataset) -> Dataset:
    """One row of each case, weighted by its copies, which would invite overfitting."""
    originals = find_originals(data.features, data.labels, data.dates)
    if originals is None:
        return data
    kept, places = np.unique(originals, return_inverse=True)
    if data.times is not None:  # any copy stands for them, or early periods would get them all
        shuffled = np.random.default_rng(0).permutation(len(data))
        kept = shuffled[np.unique(places[shuffled], return_index=True)[1]]
    totals = np.bincount(places, data.row_weights())
    groups = None if data.groups is None else joined_groups(data.groups, originals)
    return replace(replace(data, groups=groups).take(kept), weights=totals / totals.mean())
