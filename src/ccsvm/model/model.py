"""A fitted decision in the user's own terms: their columns, labels and costs."""

import warnings
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ccsvm.costs import Costs
from ccsvm.data.frames import frame_table, is_frame
from ccsvm.data.schema import Parsed, Schema
from ccsvm.errors import DataWarning, InputError
from ccsvm.model.drift import Histogram, Watch
from ccsvm.model.parts.actions import CostMatrix
from ccsvm.model.parts.decision import Decided, Decision
from ccsvm.model.reasons import References


@dataclass(frozen=True)
class Model:
    """What `ccsvm fit` and `ccsvm.save` write. Its fields are part of the model format.

    Attributes:
        method: its name in the config.
        positive, negative: the labels as the training file spells them.
        costs: each cell of the cost matrix that was given, as a number or the name of a column.
        by_row: whether each row's own costs replace the threshold.
        goal: the fields of a `Goal`.
        target, group: the training file's columns of labels and of groups.
        promise: the outcome to expect on new rows.
        histograms: of the training columns, to notice when new rows are far from them.
        negatives: the labels that `negative` stands for.
        labels: the negative and the positive label, if training had them with a type.
        weight: the training file's column of weights.
        references: what reasons are measured against.
        held_out: the scores, labels, weights, groups and costs from which to fix another rule.
        provenance: the training data, the versions, and the commands that made the model.
    """

    schema: Schema
    decision: Decision
    method: str
    positive: str
    negative: str
    costs: dict[str, float | str]
    by_row: bool
    goal: dict[str, float | None] = field(default_factory=dict)
    target: str | None = None
    group: str | None = None
    promise: dict[str, Any] | None = None
    histograms: list[Histogram] = field(default_factory=list)
    negatives: list[str] = field(default_factory=list)
    labels: list[str | float] | None = None
    weight: str | None = None
    references: References | None = None
    held_out: dict[str, Any] | None = None
    provenance: dict[str, Any] = field(default_factory=dict)

    def predict(self, frame: object) -> np.ndarray:
        """The label of each row, as `ccsvm predict` gives it for the same table."""
        parsed = self.parse(frame, self.by_row)
        return self.actions_[self.watched(parsed, self.row_costs(parsed)).action]

    def predict_proba(self, frame: object) -> np.ndarray:
        """The probabilities of `classes_`. The second column is the command's `score`."""
        if self.decision.calibration is None:
            raise InputError(f"this {self.method} model of format 1 has no probabilities; refit it")
        return self.watched(self.parse(frame, costs=False), flags=False).probabilities

    def reasons(self, frame: object, count: int = 3) -> pd.DataFrame:
        """For each row, the columns that raised its score most, and by how much in log-odds."""
        found = self.reasons_of(self.parse(frame, costs=False), count)
        return found.set_axis(frame.index) if isinstance(frame, pd.DataFrame) else found

    def reasons_of(self, parsed: Parsed, count: int) -> pd.DataFrame:
        if self.matrix and len(self.matrix.labels) > 2:
            raise InputError("reasons are for the score of one class, but this model has several")
        if self.references is None:
            raise InputError("this model is from an earlier release; fit it again to get reasons")
        return self.references.reasons(self.decision, parsed.features, count)

    @cached_property
    def classes_(self) -> np.ndarray:
        """The negative and the positive label, or those of the matrix."""
        if self.labels:
            return pd.Series(self.labels).to_numpy()
        return _typed(self.matrix.labels if self.matrix else [self.negative, self.positive])

    @cached_property
    def actions_(self) -> np.ndarray:
        """What `predict` chooses among."""
        return _typed(self.matrix.actions) if self.matrix else self.classes_

    @property
    def matrix(self) -> CostMatrix | None:
        return self.decision.actions.matrix if self.decision.actions else None

    @property
    def threshold_(self) -> float | None:
        """The probability above which a row is flagged; None if row costs or a matrix decide."""
        return None if self.by_row or self.matrix else self.decision.rule.threshold

    def parse(self, frame: object, costs: bool) -> Parsed:
        if isinstance(frame, np.ndarray) and frame.shape[1:] == (len(self.schema.columns),):
            frame = pd.DataFrame(frame, columns=self.schema.features)
        if not is_frame(frame):
            raise InputError("the model finds its columns by name, so it needs a data frame")
        return self.schema.parse(frame_table(frame), costs)

    def row_costs(self, parsed: Parsed) -> Costs | None:
        return Costs.of(self.costs, parsed.costs) if self.by_row else None

    def watched(self, parsed: Parsed, costs: Costs | None = None, flags: bool = True) -> Decided:
        """Decide, and warn as the command does. `flags` is whether the promise is about these."""
        decided = self.decision(parsed.features, costs)
        watch = Watch(self.histograms, self.promise if flags else None)
        watch.add(parsed, decided.flagged)
        if remarks := [*watch.notes(), *watch.drift(most=8)]:
            warnings.warn("; ".join(remarks), DataWarning, stacklevel=3)
        return decided


def _typed(names: list[Any]) -> np.ndarray:
    """With the type that pandas would read them as."""
    labels = pd.Series(names, dtype=object)
    if set(words := labels.astype(str).str.lower()) == {"true", "false"}:
        return (words == "true").to_numpy(bool)
    numbers = pd.to_numeric(labels, errors="coerce")
    return (numbers if numbers.nunique() == len(labels) else labels).to_numpy()


def as_model(model: object) -> Model:
    model = model.to_model() if hasattr(model, "to_model") else model
    if not isinstance(model, Model):
        kinds = "a fitted AutoCostClassifier or AutoCostSVC, or a loaded model"
        raise InputError(f"this takes {kinds}, not {type(model).__name__}")
    return model
