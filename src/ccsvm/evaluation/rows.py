"""Rows of a task with everything that travels with them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Rows:
    """Features (a frame, or an encoded matrix), labels with 1 for positive, groups and costs.

    A cost is one number for all rows, or an array with a number per row.
    """

    features: Any
    y: np.ndarray
    groups: np.ndarray | None = None
    cost_fn: Any = None
    cost_fp: Any = None

    @property
    def has_costs(self) -> bool:
        return self.cost_fn is not None

    def take(self, index: np.ndarray) -> "Rows":
        is_frame = isinstance(self.features, pd.DataFrame)
        features = self.features.iloc[index] if is_frame else self.features[index]
        groups = None if self.groups is None else self.groups[index]
        cost_fn, cost_fp = (
            cost[index] if np.ndim(cost) else cost for cost in (self.cost_fn, self.cost_fp)
        )
        return Rows(features, self.y[index], groups, cost_fn, cost_fp)
