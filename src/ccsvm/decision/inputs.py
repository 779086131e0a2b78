"""Checks on what a Python caller gives beside X."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import assert_all_finite, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from ccsvm.classes import has_both_classes
from ccsvm.data.dataset import Dataset
from ccsvm.data.folds import checked_groups
from ccsvm.decision.costs import Costs
from ccsvm.decision.goal import check_costs
from ccsvm.svm.validation import row_values


def checked_labels(estimator: Any, X: Any, y: Any) -> np.ndarray:
    if y is None:
        name = type(estimator).__name__
        raise ValueError(f"{name} requires y to be passed, but the target y is None.")
    y = column_or_1d(y, warn=True)
    check_consistent_length(X, y)
    assert_all_finite(y, input_name="y")
    check_classification_targets(y)
    return y


def checked_dataset(
    features: Any, positive: np.ndarray, weights: Any, groups: Any, times: Any, costs: Costs
) -> Dataset:
    """The rows that have weight."""
    count = len(positive)
    data = Dataset(
        features,
        positive.astype(np.int8),
        _codes(groups, count, "groups"),
        _codes(times, count, "times"),
        costs,
        None if weights is None else row_values(weights, count, "sample_weight"),
    )
    if data.weights is None:
        return data
    if not has_both_classes(positive[data.weights > 0]):
        raise ValueError("sample_weight is zero for every row of a class.")
    return data.take(np.flatnonzero(data.weights))


def checked_costs(given: dict[str, Any], X: Any, count: int) -> Costs:
    """Each cost that is not None as a number, or a number per row. Text names a column of X."""
    costs: Costs = {}
    for name, cost in given.items():
        if isinstance(cost, str):
            if cost not in getattr(X, "columns", ()):
                raise ValueError(f"{name}={cost!r} names no column of X, which must be a frame.")
            cost = X[cost]
        if isinstance(cost, Real):
            costs[name] = float(check_array([cost], ensure_2d=False, input_name=name)[0])
        elif cost is not None:
            values = check_array(cost, ensure_2d=False, dtype=np.float64, input_name=name)
            costs[name] = checked_groups(values, count, name)
            if name in ("cost_fn", "cost_fp") and values.min() < 0:
                raise ValueError(f"Negative values in data passed to {name}: {values.min()}.")
    check_costs(costs)
    return costs


def _codes(values: Any, count: int, name: str) -> np.ndarray | None:
    """Numbers in the order of the values."""
    if values is None:
        return None
    values = checked_groups(values, count, name)
    if name == "times" and any(isinstance(value, str) for value in values[:1]):
        raise ValueError("times holds text; give dates, as from pandas.to_datetime, or numbers.")
    codes = pd.factorize(values, sort=True)[0]
    if codes.min() < 0:
        raise ValueError(f"{name} has missing values.")
    return codes
