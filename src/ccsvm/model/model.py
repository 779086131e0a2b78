"""Everything that turns a row into a decision."""

from dataclasses import dataclass
from typing import Any

from ccsvm.decision.encoder import TableEncoder


@dataclass(frozen=True)
class Model:
    """A fitted encoder and classifier, with the threshold and the user's own terms.

    Attributes:
        method: the name of its entry in config/methods.yaml.
        threshold: a row is positive when its score is above this. If the classifier places its
            own threshold, the score is its probability.
        positive, negative: the labels as the training file spells them.
        cost_fn, cost_fp: numbers or names of columns; None if the goal was G-mean.
        format: the format of the training file.
    """

    encoder: TableEncoder
    classifier: Any
    method: str
    threshold: float
    positive: str
    negative: str
    cost_fn: float | str | None
    cost_fp: float | str | None
    format: str

    @property
    def features(self) -> list[str]:
        return [*self.encoder.numbers_, *self.encoder.categories_]

    @property
    def has_row_thresholds(self) -> bool:
        """Whether each row's own costs replace `threshold`."""
        by_row = isinstance(self.cost_fn, str) or isinstance(self.cost_fp, str)
        return by_row and hasattr(self.classifier, "threshold_")
