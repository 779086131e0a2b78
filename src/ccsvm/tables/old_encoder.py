"""Imputation, one-hot coding and scaling in one step.

A search refits it thousands of times, and scikit-learn's ColumnTransformer takes longer to fit
than a small SVM does. Its state is plain arrays and lists, which any later release can load.
"""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from ccsvm.errors import InputError
from ccsvm.tables.limits import MAX_CATEGORY_VALUES


class TableEncoder(TransformerMixin, BaseEstimator):
    """Turns a frame of numbers and categories into a float matrix, numbers first.

    A missing number becomes the median. A category becomes an indicator per value, all off for
    a missing, rare or unseen one; two values share one indicator, which is then halfway.

    Args:
        scaling: numbers go to [0, 1] ("unit"), to [-1, 1] ("symmetric"), to mean 0 and variance 1
            ("standard"), or stay as they are ("none"). Indicators are 0 or 1, except that
            "symmetric" makes them -1 or 1.
    """

    def __init__(self, scaling: str = "standard") -> None:
        self.scaling = scaling

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        is_category = {name: dtype == "category" for name, dtype in X.dtypes.items()}
        self.numbers_ = [name for name, flag in is_category.items() if not flag]
        self.categories_ = [name for name, flag in is_category.items() if flag]
        self.values_ = [_common_values(X[name].array) for name in self.categories_]
        numbers = self._numbers(X)
        self.median_ = _medians(numbers)
        self.offset_, self.scale_ = _offset_and_scale(self._imputed(numbers), self.scaling)
        return self

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        blocks = [(self._imputed(self._numbers(X)) - self.offset_) / self.scale_]
        for name, values in zip(self.categories_, self.values_, strict=True):
            indicators = _indicators(X[name].array, values)
            blocks.append(2 * indicators - 1 if self.scaling == "symmetric" else indicators)
        return np.ascontiguousarray(np.hstack(blocks))

    def _numbers(self, X: pd.DataFrame) -> np.ndarray:
        columns = X if X.columns.tolist() == self.numbers_ else X[self.numbers_]
        # One memory order, because it decides how sums round.
        return np.asfortranarray(columns.to_numpy(dtype=np.float64))

    def _imputed(self, numbers: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(numbers), self.median_, numbers)


def _medians(numbers: np.ndarray) -> np.ndarray:
    """Each column's median, or 0 if it is empty; many times faster than np.nanmedian."""
    ordered = np.sort(numbers, axis=0)  # NaN sorts last
    present, columns = (~np.isnan(numbers)).sum(axis=0), np.arange(numbers.shape[1])
    middle = (ordered[(present - 1) // 2, columns] + ordered[present // 2, columns]) / 2
    return np.where(present > 0, middle, 0.0)


def _offset_and_scale(numbers: np.ndarray, scaling: str) -> tuple[np.ndarray, np.ndarray]:
    low, high = numbers.min(axis=0), numbers.max(axis=0)
    match scaling:
        case "unit":
            offset, scale = low, high - low
        case "symmetric":
            offset, scale = (low + high) / 2, (high - low) / 2
        case "standard":
            offset, scale = numbers.mean(axis=0), numbers.std(axis=0)
        case "none":
            offset, scale = np.zeros_like(low), np.ones_like(low)
        case _:
            raise InputError(f"scaling is unit, symmetric, standard or none, not {scaling!r}")
    return offset, np.where((high > low) & (scale > 0), scale, 1.0)


def _common_values(column: pd.Categorical) -> list[Any]:
    """The values that these rows hold; the column's type may list others, from test rows."""
    counts = np.bincount(column.codes[column.codes >= 0])
    commonest = np.argsort(-counts, kind="stable")[:MAX_CATEGORY_VALUES]
    values = column.categories.tolist()
    return [values[code] for code in sorted(commonest) if counts[code]]


def _indicators(column: pd.Categorical, values: list[Any]) -> np.ndarray:
    # A row per known value, and a last one for everything else, which code -1 selects too.
    coding = np.array([[0], [1], [0.5]]) if len(values) == 2 else np.eye(len(values) + 1)[:, :-1]
    position = {value: index for index, value in enumerate(values)}
    rows = np.array([*(position.get(value, -1) for value in column.categories.tolist()), -1])
    return coding[rows[column.codes]]
