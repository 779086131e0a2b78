"""The cost matrix of two classes, and the saving that a set of decisions makes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

Amount = float | np.ndarray  # one number, or one for each row


@dataclass(frozen=True)
class Costs:
    """What a miss, a false alarm, a catch and a passed negative cost. A gain is negative."""

    cost_fn: Amount
    cost_fp: Amount
    cost_tp: Amount = 0.0
    cost_tn: Amount = 0.0

    @classmethod
    def of(
        cls, cells: Mapping[str, Amount | str], columns: Mapping[str, np.ndarray] | None = None
    ) -> Self | None:
        """The costs in these cells, where text names one of `columns`. None if there are none."""
        amounts = {n: (columns or {})[c] if isinstance(c, str) else c for n, c in cells.items()}
        return cls(**amounts) if cells else None

    @property
    def by_row(self) -> bool:
        return any(np.ndim(cost) for cost in vars(self).values())

    @property
    def stakes(self) -> tuple[Amount, Amount]:
        """What a miss costs beyond a catch, and a false alarm beyond a passed negative."""
        return self.cost_fn - self.cost_tp, self.cost_fp - self.cost_tn

    def take(self, rows: np.ndarray) -> "Costs":
        return Costs(*(cost[rows] if np.ndim(cost) else cost for cost in vars(self).values()))

    def paid(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """What each row really costs if it is flagged, and if it is passed."""
        return (
            np.where(y, self.cost_tp, self.cost_fp).astype(float),
            np.where(y, self.cost_fn, self.cost_tn).astype(float),
        )

    def expected_gain(self, probability: np.ndarray) -> np.ndarray:
        """What flagging each row is expected to save over passing it."""
        miss, alarm = self.stakes
        return probability * miss - (1 - probability) * alarm


def trivial_cost(flag_all: Amount, flag_none: Amount, shares: tuple[float, float]) -> np.ndarray:
    """The least cost with no model: of flagging, at random, a share of rows in this range."""
    least, most = (share * flag_all + (1 - share) * flag_none for share in shares)
    return np.minimum(least, most)


def saved_share(cost: Amount, baseline: Amount) -> np.ndarray:
    """NaN where the baseline costs nothing."""
    return (baseline - cost) / np.where(baseline == 0, np.nan, np.abs(baseline))
