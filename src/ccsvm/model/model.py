"""A fitted decision in the user's own terms: their columns, labels and costs."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ccsvm.data import Parsed, Schema
from ccsvm.decision.costs import Costs
from ccsvm.decision.goal import Goal
from ccsvm.errors import InputError
from ccsvm.model.drift import Histogram
from ccsvm.model.parts.decision import Decided, Decision


@dataclass(frozen=True)
class Model:
    """What `ccsvm fit` saves. Its fields are part of the model format.

    Attributes:
        method: its name in the config.
        positive, negative: the labels as the training file spells them.
        costs: each cell of the cost matrix that was given, as a number or the name of a column.
        by_row: whether each row's own costs replace the threshold.
        goal: the fields of a `Goal`.
        target, group: the training file's columns of labels and of groups.
        promise: the outcome on rows that were held out in training.
        histograms: of the training columns, to notice when new rows are far from them.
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

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        """The label of each row, as `ccsvm predict` gives it for the same table."""
        flagged = self.decide(self.schema.parse_frame(_checked(frame), self.by_row)).flagged
        return self.classes_[flagged.astype(np.intp)]

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        """The probabilities of `classes_`. The second column is the command's `score`."""
        if self.decision.calibration is None:
            raise InputError(f"this {self.method} model of format 1 has no probabilities; refit it")
        parsed = self.schema.parse_frame(_checked(frame), costs=False)
        probability = self.decision(parsed.features).probability
        return np.column_stack([1 - probability, probability])

    @cached_property
    def classes_(self) -> np.ndarray:
        """The negative and the positive label, with the type that pandas would read them as."""
        labels = pd.Series([self.negative, self.positive], dtype=object)
        if set(labels.str.lower()) == {"true", "false"}:
            return (labels.str.lower() == "true").to_numpy(bool)
        numbers = pd.to_numeric(labels, errors="coerce")
        return (numbers if numbers.nunique() == 2 else labels).to_numpy()

    @property
    def threshold_(self) -> float | None:
        """The probability above which a row is flagged; None if its own costs decide."""
        return None if self.by_row else self.decision.rule.threshold

    def decide(self, parsed: Parsed) -> Decided:
        return self.decision(parsed.features, self.costs_of(parsed) if self.by_row else None)

    def costs_of(self, parsed: Parsed) -> Costs:
        return {n: parsed.costs[c] if isinstance(c, str) else c for n, c in self.costs.items()}

    def describe(self) -> list[str]:
        """The goal and the rule, in sentences."""
        rule, label = self.decision.rule, repr(self.positive)
        if self.by_row:
            gain = f"saves more than {rule.least_gain:,.4g}" if rule.least_gain else "costs less"
            how = f"where that {gain} on average, given the row's probability and its own costs"
        else:
            scale = "score" if self.decision.calibration is None else "probability"
            how = f"where its {scale} is above {rule.threshold:.4g}"
        return [Goal(**self.goal).sentence(self.costs), f"The model predicts {label} {how}."]


def _checked(frame: Any) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise InputError("the model finds its columns by name, so it needs a pandas data frame")
    return frame
