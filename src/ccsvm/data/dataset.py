"""The one type for rows to learn from, with everything that travels with them."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ccsvm.costs import Costs
from ccsvm.errors import InputError
from ccsvm.model.parts.actions import CostMatrix

DATE, TIME, TEXT = "date", "time", "text"


@dataclass(frozen=True)
class Dataset:
    """Attributes:
    features: a frame of float64 and category columns with NaN for gaps, or a matrix.
    y: 1 for positive rows and 0 for the rest.
    groups: a code per row; rows that share one stay in one fold.
    times: a number per row that rises with time.
    weights: how many cases each row stands for.
    matrix: the costs of any actions; `classes` then has each row's place among its labels.
    segments: the name of each row's segment, for reports.
    categorical: the columns of a matrix that hold the codes of categories.
    kinds: the columns of a frame that are a DATE, in seconds; the TIME, a date that orders the
        rows; or TEXT, as a category.
    signs: 1 for each column with which the score must rise, and -1 where it must fall; by name in
        a frame, and by place in a matrix.
    """

    features: Any
    y: np.ndarray
    groups: np.ndarray | None = None
    times: np.ndarray | None = None
    costs: Costs | None = None
    weights: np.ndarray | None = None
    matrix: CostMatrix | None = None
    classes: np.ndarray | None = None
    segments: Any = None
    categorical: tuple[int, ...] = ()
    kinds: dict[str, str] = field(default_factory=dict)
    signs: dict[Any, int] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: np.ndarray) -> "Dataset":
        def taken(values: Any) -> Any:
            return None if values is None else getattr(values, "iloc", values)[rows]

        names = ("features", "y", "groups", "times", "weights", "classes", "segments")
        per_row = {name: taken(getattr(self, name)) for name in names}
        return replace(self, **per_row, costs=self.costs and self.costs.take(rows))

    @property
    def labels(self) -> np.ndarray:
        """Each row's class, among however many there are."""
        return self.y if self.classes is None else self.classes

    @property
    def dates(self) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind != TEXT]

    def with_numbers(self, matrix: np.ndarray) -> "Dataset":
        return replace(self, features=matrix, categorical=())

    def row_weights(self, prevalence: float | None = None) -> np.ndarray:
        """How much each row counts. With `prevalence`, the positives make up that share."""
        weights = np.ones(len(self)) if self.weights is None else self.weights
        if prevalence is None or self.y.min() == self.y.max():
            return weights
        share = self.positive_share()
        return weights * np.where(self.y, prevalence / share, (1 - prevalence) / (1 - share))

    def positive_share(self) -> float:
        return float(np.average(self.y, weights=self.weights))

    def mean_stakes(self) -> tuple[float, float]:
        """The mean stake of a miss and of a false alarm, over the rows on which each can happen."""
        assert self.costs
        weights, sides = self.row_weights(), (self.y == 1, self.y == 0)
        miss, alarm = (
            float(np.average(stake[rows], weights=weights[rows]) if np.ndim(stake) else stake)  # type: ignore[index]
            for stake, rows in zip(self.costs.stakes, sides, strict=True)
        )
        if min(miss, alarm) <= 0:
            cells = (
                "cost_fn must be above cost_tp" if miss <= 0 else "cost_fp must be above cost_tn"
            )
            raise InputError(f"{cells} on average, or that error would cost nothing")
        return miss, alarm


def joined(parts: list[Dataset]) -> Dataset:
    """The parts' labels, costs, weights and arrays of features, one after another."""

    def whole(values: list[Any]) -> Any:
        return np.concatenate(values) if isinstance(values[0], np.ndarray) else values[0]

    cells = vars(parts[0].costs) if parts[0].costs else ()
    costs = Costs.of({name: whole([getattr(part.costs, name) for part in parts]) for name in cells})
    names = ("features", "y", "weights", "classes", "matrix")
    return Dataset(
        **{name: whole([getattr(p, name) for p in parts]) for name in names}, costs=costs
    )
