"""The one type for rows to learn from, with everything that travels with them."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Dataset:
    """Attributes:
    features: a frame of float64 and category columns with NaN for gaps, or a matrix.
    y: 1 for positive rows and 0 for the rest.
    groups: a code per row; rows that share one stay in one fold.
    times: a number per row that rises with time.
    costs: any of cost_fn, cost_fp, cost_tp and cost_tn, each a number or one per row.
    weights: how many cases each row stands for.
    """

    features: Any
    y: np.ndarray
    groups: np.ndarray | None = None
    times: np.ndarray | None = None
    costs: dict[str, Any] = field(default_factory=dict)
    weights: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: np.ndarray) -> "Dataset":
        def taken(values: Any) -> Any:
            return values[rows] if np.ndim(values) else values

        return replace(
            self,
            features=getattr(self.features, "iloc", self.features)[rows],
            costs={name: taken(cost) for name, cost in self.costs.items()},
            **{name: taken(getattr(self, name)) for name in ("y", "groups", "times", "weights")},
        )
