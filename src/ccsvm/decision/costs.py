"""The four cells of the cost matrix, each a number or a number per row, keyed by name."""

from typing import Any

import numpy as np

from ccsvm.data.dataset import Dataset
from ccsvm.errors import InputError

Costs = dict[str, Any]


def stakes(costs: Costs) -> tuple[Any, Any]:
    """What a miss costs beyond a catch, and a false alarm beyond a negative that is passed."""
    return costs["cost_fn"] - costs.get("cost_tp", 0), costs["cost_fp"] - costs.get("cost_tn", 0)


def varies_by_row(costs: Costs) -> bool:
    return any(np.ndim(cost) for cost in costs.values())


def mean_stakes(data: Dataset) -> tuple[float, float]:
    """The mean stake of each error, over the rows on which it can happen."""
    weights = row_weights(data)
    miss, alarm = (
        float(np.average(stake[rows], weights=weights[rows]) if np.ndim(stake) else stake)
        for stake, rows in zip(stakes(data.costs), (data.y == 1, data.y == 0), strict=True)
    )
    for stake, error, right in ((miss, "cost_fn", "cost_tp"), (alarm, "cost_fp", "cost_tn")):
        if stake <= 0:
            raise InputError(
                f"{error} must be above {right if right in data.costs else 0} on average, "
                "or that error would cost nothing"
            )
    return miss, alarm


def true_costs(data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """What each row really costs if it is flagged, and if it is passed."""
    costs, positive = data.costs, data.y == 1
    return (
        np.where(positive, costs.get("cost_tp", 0.0), costs["cost_fp"]).astype(float),
        np.where(positive, costs["cost_fn"], costs.get("cost_tn", 0.0)).astype(float),
    )


def row_weights(data: Dataset, prevalence: float | None = None) -> np.ndarray:
    """How much each row counts. With `prevalence`, the positives make up that share."""
    weights = np.ones(len(data)) if data.weights is None else data.weights
    if prevalence is None or data.y.min() == data.y.max():
        return weights
    share = np.average(data.y, weights=weights)
    return weights * np.where(data.y == 1, prevalence / share, (1 - prevalence) / (1 - share))


def importance(data: Dataset, prevalence: float | None) -> np.ndarray:
    """What an error on each row costs; without costs, each class counts equally."""
    if not data.costs:
        return row_weights(data, 0.5)
    mean_stakes(data)
    return row_weights(data, prevalence) * np.maximum(np.where(data.y == 1, *stakes(data.costs)), 0)


def mean_cost(data: Dataset, flagged: np.ndarray, weights: np.ndarray) -> float:
    return float(np.average(np.where(flagged, *true_costs(data)), weights=weights))
