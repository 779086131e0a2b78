"""The one estimator as scikit-learn classifiers, which take a table as the command does."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_scalar
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from ccsvm.classes import minority_label
from ccsvm.costs import Amount, Costs
from ccsvm.data.dataset import Dataset
from ccsvm.data.folds import Seed
from ccsvm.data.frames import frame_table, is_frame
from ccsvm.data.labels import Labels, matrix_labels, usual_positive
from ccsvm.data.limits import MAX_MAGNITUDE
from ccsvm.data.matrices import read_matrix
from ccsvm.data.notation import Notation
from ccsvm.data.options import COLUMN_LISTS, COSTS, TableOptions, table_options
from ccsvm.data.schema import Parsed, Schema, Unusable
from ccsvm.data.table import Table
from ccsvm.data.task import Task, build_task, obstacles
from ccsvm.decision.decider import Decider
from ccsvm.decision.goal import Goal, check_costs
from ccsvm.decision.inputs import checked_cost, checked_labels, ordered_codes, with_weights
from ccsvm.decision.shipping import fitted_model
from ccsvm.errors import DataWarning, InputError
from ccsvm.learners.contract import Learner
from ccsvm.model.model import Model
from ccsvm.model.parts.decision import Decided
from ccsvm.model.parts.part import Part
from ccsvm.svm.validation import two_classes

_NEAR_CERTAIN = 1e-16  # keeps scores finite where a threshold is 0 or 1
_MAX_DENSIFIED_VALUES = 1 << 26


@dataclass(eq=False, repr=False)
class TableClassifier(ClassifierMixin, BaseEstimator):
    """A subclass names the method. `AutoCostClassifier` describes the parameters."""

    method: ClassVar[str]
    cost_fn: float | str | None = None
    cost_fp: float | str | None = None
    pos_label: Any = None
    _: KW_ONLY
    cost_tp: float | str | None = None
    cost_tn: float | str | None = None
    costs: pd.DataFrame | None = None
    max_flagged: float | None = None
    min_recall: float | None = None
    min_precision: float | None = None
    prevalence: float | None = None
    drop: Sequence[str] = ()
    numeric: Sequence[str] = ()
    categorical: Sequence[str] = ()
    date: Sequence[str] = ()
    text: Sequence[str] = ()
    allow: Sequence[str] = ()
    increasing: Sequence[str] = ()
    decreasing: Sequence[str] = ()
    cv: int = 3
    random_state: Seed = 0

    def learner(self) -> Learner:
        raise NotImplementedError

    def decider(self) -> Decider:
        check_scalar(self.cv, "cv", Integral, min_val=2)
        return Decider(self.learner(), Goal.within(vars(self)), cv=self.cv, seed=self.random_state)

    def as_method(self, goal: Goal) -> Decider:
        """For a config's data set, which is read by now. Each parameter holds or is refused."""
        options, decider = table_options(vars(self)), self.decider()
        if self.costs is not None:
            raise InputError("costs belongs to a table, so set it on the data set")
        misplaced = [name for name in COLUMN_LISTS if name != "drop" and getattr(options, name)]
        misplaced += [name for name, cost in options.amounts.items() if isinstance(cost, str)]
        if misplaced or self.pos_label is not None:
            name = misplaced[0] if misplaced else "pos_label (as `positive`)"
            raise InputError(f"{name} says how to read a table, so set it on the data set")
        check_costs(options.amounts)
        shares = {name: share for name, share in vars(goal).items() if share is not None}
        for name, share in shares.items():
            if getattr(decider.goal, name) not in (None, share):
                raise InputError(f"the method and the data set differ in {name}; set it once")
        goal = replace(decider.goal, **shares)
        return replace(decider, goal=goal, costs=Costs.of(options.amounts), drop=options.drop)

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
        times: ArrayLike | None = None,
        cost_fn: ArrayLike | None = None,
        cost_fp: ArrayLike | None = None,
        cost_tp: ArrayLike | None = None,
        cost_tn: ArrayLike | None = None,
    ) -> Self:
        """Fit to rows X with two labels y, or with those of `costs`.

        Inner folds keep the rows of a group together and, given `times`, test later rows than
        they train on. A cost given here has a number per row, and replaces the parameter.
        """
        decider, table = self.decider(), frame_table(X) if is_frame(X) else None
        X = self._numbers(X, reset=True) if table is None else X
        count = len(X)
        costs = self._cells(count, (cost_fn, cost_fp, cost_tp, cost_tn))
        labels = self._labels(checked_labels(self, count, y), bool(costs) or decider.goal != Goal())
        groups = ordered_codes(groups, count, "groups")
        if table is not None:
            self.n_features_in_, self.feature_names_in_ = (
                len(table.names),
                np.array(table.names, object),
            )
            task = self._task(table, labels, groups, costs)
        else:
            task = self._array_task(X, labels, costs)
        named = vars(task.data.costs) if task.data.costs else {}
        amounts = {name: named[name] if isinstance(c, str) else c for name, c in costs.items()}
        data = replace(task.data, groups=groups, times=ordered_codes(times, count, "times"))
        decider.fit(with_weights(replace(data, costs=Costs.of(amounts)), sample_weight))
        self._trained_costs = {n: None if np.ndim(c) else c for n, c in amounts.items()}
        self._scorer, self.columns_ = decider.fitted_.scorer, task.columns
        stored: dict[str, Any] = {name: task.costs.get(name, cost) for name, cost in costs.items()}
        self.model_ = replace(
            fitted_model(decider, replace(task, costs=stored), self.method, estimator=repr(self)),
            labels=self.classes_[:: self._order()].tolist(),
            target=name if isinstance(name := getattr(y, "name", None), str) and name else None,
        )
        self.__dict__.update(decider.fitted_.attributes)
        return self

    @property
    def threshold_(self) -> float:
        return np.nan if self.model_.matrix else self.model_.decision.rule.threshold

    @threshold_.setter
    def threshold_(self, value: float) -> None:
        raise AttributeError("threshold_ follows from the goal; change that with ccsvm.adjust")

    def reasons(self, X: Any, count: int = 3) -> pd.DataFrame:
        """For each row, the columns that raised its score most, and by how much in log-odds."""
        parsed = self._parsed(X, costs=False)
        found = self.model_.reasons_of(parsed, count)
        return found.set_axis(X.index) if isinstance(X, pd.DataFrame) else found

    def predict_proba(self, X: Any) -> np.ndarray:
        """The calibrated probability of each class, in the order of `classes_`."""
        parsed = self._parsed(X, costs=False)
        return self.model_.watched(parsed, flags=False).probabilities[:, :: self._order()]

    @available_if(lambda self: self.costs is None)
    def decision_function(self, X: Any, **costs: ArrayLike | None) -> np.ndarray:
        """The log-odds beyond the threshold, which rise with `classes_[1]`."""
        if unknown := costs.keys() - set(COSTS):
            raise TypeError(f"unexpected argument {unknown.pop()!r}; the costs are {COSTS}")
        decided, row_costs = self._decided(X, tuple(map(costs.get, COSTS)))
        threshold: Amount = self.threshold_
        if row_costs:
            (miss, alarm), least = row_costs.stakes, self.model_.decision.rule.least_gain
            threshold = (alarm + least) / np.maximum(miss + alarm, 1e-300)
        beyond = logit(decided.probability) - logit(np.clip(threshold, 1e-17, 1 - _NEAR_CERTAIN))
        return beyond * self._order()

    def predict(
        self,
        X: Any,
        *,
        cost_fn: ArrayLike | None = None,
        cost_fp: ArrayLike | None = None,
        cost_tp: ArrayLike | None = None,
        cost_tn: ArrayLike | None = None,
    ) -> np.ndarray:
        """The label of each row; with costs, the one that is expected to cost less."""
        action = self._decided(X, (cost_fn, cost_fp, cost_tp, cost_tn))[0].action
        if self.costs is not None:
            return np.asarray(self.costs.columns)[action]
        return self.classes_[:: self._order()][action]

    def scorer(self) -> Part:
        """The method's own score of an array's rows as plain data, rising with `pos_label_`."""
        return self._scorer

    def to_model(self) -> Model:
        check_is_fitted(self, "model_")
        for name in (name for name, cost in self.model_.costs.items() if np.ndim(cost)):
            raise InputError(
                f"a model file finds a row's {name} in a column; fit with {name}='COL'"
            )
        return self.model_

    def _matrix_labels(self, y: np.ndarray) -> Labels:
        self.classes_, classes = np.unique(y, return_inverse=True)
        asked = None if self.pos_label is None else self.classes_.tolist().index(self.pos_label)
        labels = matrix_labels(classes, [*map(str, self.classes_)], read_matrix(self.costs), asked)
        self.pos_label_ = y[labels.y.argmax()]
        return labels

    def _labels(self, y: np.ndarray, has_goal: bool) -> Labels:
        if self.costs is not None:
            return self._matrix_labels(y)
        self.classes_ = two_classes(y)
        second, texts = y == self.classes_[1], list(map(str, self.classes_))
        self.minority_class_ = self.pos_label_ = self.classes_[minority_label(second)]
        if self.pos_label is not None:
            if self.pos_label not in self.classes_.tolist():
                raise ValueError(
                    f"pos_label={self.pos_label!r} is not in {self.classes_.tolist()}."
                )
            self.pos_label_ = self.pos_label
        elif usual := usual_positive(texts, np.bincount(second)):
            self.pos_label_ = self.classes_[usual[0]]
        elif has_goal:  # the G-mean is the same either way
            raise InputError(f"the classes {texts} are about equally frequent; give pos_label")
        negative, positive = texts[:: self._order()]
        return Labels((y == self.pos_label_).astype(np.int8), positive, negative, [negative])

    def _cells(self, count: int, given: tuple[ArrayLike | None, ...]) -> dict[str, Amount | str]:
        cells = {n: getattr(self, n) if c is None else c for n, c in zip(COSTS, given, strict=True)}
        costs = {n: checked_cost(c, n, count) for n, c in cells.items() if c is not None}
        check_costs(costs)
        return costs

    def _options(self, costs: dict[str, Amount | str]) -> TableOptions:
        """What the table is asked for. A cost that is no column of it needs no reading."""
        named = {n: c if isinstance(c, str) else 0.0 for n, c in costs.items()}
        return table_options({name: getattr(self, name) for name in COLUMN_LISTS} | named)

    def _task(
        self,
        table: Table,
        labels: Labels,
        groups: np.ndarray | None,
        costs: dict[str, Amount | str],
    ) -> Task:
        try:
            task = build_task(table, self._options(costs), labels, groups)
            for problem in obstacles(task):
                raise table.error(problem)
        except InputError as error:
            raise InputError(_in_python(str(error))) from None
        unasked = tuple(column for column in task.columns if column.kind != "dropped")
        if notes := [*task.notes, *replace(task, columns=unasked).column_notes()]:
            warnings.warn(_in_python("; ".join(notes)), DataWarning, stacklevel=3)
        return replace(task, costs={n: c for n, c in task.costs.items() if isinstance(c, str)})

    def _array_task(
        self, numbers: pd.DataFrame, labels: Labels, costs: dict[str, Amount | str]
    ) -> Task:
        options = vars(self._options(costs))
        for name in (name for name, value in options.items() if value):
            raise ValueError(f"{name}={options[name]!r} names no column of X, which is an array.")
        schema = Schema(dict.fromkeys(numbers, Notation()), from_text=False)
        data = Dataset(numbers, labels.y, matrix=labels.matrix, classes=labels.classes)
        return Task(data, schema, labels)

    def _numbers(self, X: Any, reset: bool) -> pd.DataFrame:
        """An array is numbers as it stands."""
        X = validate_data(self, X, reset=reset, accept_sparse="csr", ensure_all_finite=False)
        if sparse.issparse(X) and X.shape[0] * X.shape[1] > _MAX_DENSIFIED_VALUES:
            raise ValueError(
                f"Sparse input is made dense, up to {_MAX_DENSIFIED_VALUES:,} values, but X has "
                f"shape {X.shape}. ConfidenceCostSVC keeps it sparse."
            )
        X = np.asarray(X.toarray() if sparse.issparse(X) else X, np.float64)
        X = np.where(np.abs(X) > MAX_MAGNITUDE, np.nan, X)
        return pd.DataFrame(X, columns=[f"x{number}" for number in range(X.shape[1])], copy=False)

    def _parsed(self, X: Any, costs: bool) -> Parsed:
        check_is_fitted(self, "model_")
        if not hasattr(self, "feature_names_in_"):
            return Parsed(self._numbers(X, reset=False), {}, Unusable())
        frame = X if is_frame(X) else pd.DataFrame(X, columns=self.feature_names_in_)
        return self.model_.parse(frame, costs)

    def _decided(self, X: Any, given: tuple[ArrayLike | None, ...]) -> tuple[Decided, Costs | None]:
        check_is_fitted(self, "model_")
        model, pairs = self.model_, zip(COSTS, given, strict=True)
        own = {name: cost for name, cost in pairs if cost is not None}
        columns = {n: c for n, c in model.costs.items() if isinstance(c, str) and n not in own}
        parsed, costs = self._parsed(X, bool(columns)), None
        if own and model.matrix:
            Goal().check_with_matrix(has_costs=True)
        if own or columns:
            fixed = {name: cost for name, cost in self._trained_costs.items() if cost is not None}
            cells = self._cells(len(parsed.features), tuple(map((fixed | own).get, COSTS)))
            costs = Costs.of(cells | columns, parsed.costs)
            now = {n: None if n in columns or np.ndim(c) else c for n, c in cells.items()}
            if Goal(**model.goal).limits() and now != self._trained_costs:
                raise InputError(
                    "the model's limits hold only under the costs that it was fitted for; "
                    "fit it again with these"
                )
        is_promised = not own and not any(map(np.ndim, model.costs.values()))
        return model.watched(parsed, costs, flags=is_promised), costs

    def _order(self) -> int:
        """-1 if the model's classes are those of `classes_` in reverse."""
        return 1 if self.costs is not None or self.pos_label_ == self.classes_[1] else -1

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self.costs is not None
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags


def _in_python(message: str) -> str:
    """With the command's options spelled as the arguments that they are here."""
    return re.sub(r"--(\w+)( COL)?", r"`\1`", message.replace("--group", "--groups"))
