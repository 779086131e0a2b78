"""Inner folds for the estimators that search a setting."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, check_cv
from sklearn.utils import check_scalar

Fold = tuple[np.ndarray, np.ndarray]


def stratified_folds(
    count: int, minority: np.ndarray, groups: Any, random_state: Any
) -> list[Fold]:
    """Up to `count` shuffled folds: fewer where a class cannot fill them, and none below two."""
    check_scalar(count, "cv", Integral, min_val=2)
    units = np.arange(len(minority)) if groups is None else groups
    count = min(count, *(len(np.unique(units[side])) for side in (minority, ~minority)))
    if count < 2:
        return []
    kind = StratifiedKFold if groups is None else StratifiedGroupKFold
    folds = kind(count, shuffle=True, random_state=random_state).split(minority, minority, groups)
    return _trainable(folds, minority)


def given_folds(
    cv: Any, X: Any, y: Any, groups: Any, rows: np.ndarray, minority: np.ndarray
) -> list[Fold]:
    """The folds of a splitter over the caller's rows, as positions among the kept `rows`."""
    splits = check_cv(cv, y, classifier=True).split(X, y, groups)
    kept = ([np.isin(rows, part).nonzero()[0] for part in split] for split in splits)
    if not (folds := _trainable(kept, minority)):
        raise ValueError("cv must train on both classes, and validate on both classes.")
    return folds


def checked_groups(groups: Any, count: int) -> np.ndarray:
    groups = np.asarray(groups)
    if groups.shape != (count,):
        raise ValueError(f"groups has shape {groups.shape}, but X has {count} rows.")
    return groups


def _trainable(folds: Any, minority: np.ndarray) -> list[Fold]:
    def mixed(rows: np.ndarray) -> bool:
        return bool(minority[rows].any() and not minority[rows].all())

    kept = [(train, test) for train, test in folds if mixed(train) and len(test)]
    return kept if kept and mixed(np.concatenate([test for _, test in kept])) else []
