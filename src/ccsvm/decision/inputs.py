"""Checks on what a Python caller gives beside X."""

from dataclasses import replace
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import assert_all_finite, check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from ccsvm.classes import has_both_classes
from ccsvm.costs import Amount
from ccsvm.data.dataset import Dataset
from ccsvm.data.folds import checked_groups
from ccsvm.svm.validation import row_values


def checked_labels(estimator: object, count: int, y: ArrayLike | None) -> np.ndarray:
    if y is None:
        name = type(estimator).__name__
        raise ValueError(f"{name} requires y to be passed, but the target y is None.")
    labels = column_or_1d(np.asarray(y), warn=True)  # on its own it makes floats of some types
    if labels.dtype == object:
        if pd.isna(labels).any():
            raise ValueError("y has missing labels; fill in or remove such rows.")
        labels = pd.Series(labels, dtype=object).infer_objects().to_numpy()
    assert_all_finite(checked_groups(labels, count, "y"), input_name="y")
    check_classification_targets(labels)
    return labels


def checked_cost(cost: ArrayLike, name: str, count: int) -> Amount | str:
    """A number, a number per row, or the name of a column."""
    if isinstance(cost, str):
        return cost
    if isinstance(cost, Real):
        return float(check_array([cost], ensure_2d=False, input_name=name)[0])
    values = check_array(cost, ensure_2d=False, dtype=np.float64, input_name=name)
    is_error = name in ("cost_fn", "cost_fp")
    return row_values(values, count, name) if is_error else checked_groups(values, count, name)


def ordered_codes(values: ArrayLike | None, count: int, name: str) -> np.ndarray | None:
    """Numbers in the order of the values."""
    if values is None:
        return None
    values = checked_groups(values, count, name)
    if name == "times" and isinstance(values[0], str):
        raise ValueError("times holds text; give dates, as from pandas.to_datetime, or numbers.")
    codes = pd.factorize(values, sort=True)[0]
    if codes.min() < 0:
        raise ValueError(f"{name} has missing values.")
    return codes


def with_weights(data: Dataset, sample_weight: ArrayLike | None) -> Dataset:
    if sample_weight is None:
        return data
    weights = row_values(sample_weight, len(data), "sample_weight")
    if not has_both_classes(data.y[weights > 0]):
        raise ValueError("sample_weight is zero for every row of a class.")
    return replace(data, weights=weights)
