"""Seeds and stratified folds."""

import hashlib

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from ccsvm.errors import InputError
from ccsvm.evaluation.rows import Rows

Fold = tuple[np.ndarray, np.ndarray]


def derive_seed(*parts: object) -> int:
    """A seed that depends on nothing but `parts`, so job order and neighbours cannot change it."""
    digest = hashlib.sha256("\0".join(map(str, parts)).encode()).digest()
    return int.from_bytes(digest[:4]) >> 1


def stratified_folds(rows: Rows, count: int, seed: int) -> list[Fold]:
    """Train and test indices of each fold; the rows of a group stay together."""
    splitter = StratifiedKFold if rows.groups is None else StratifiedGroupKFold
    return list(splitter(count, shuffle=True, random_state=seed).split(rows.y, rows.y, rows.groups))


def class_units(rows: Rows, label: int) -> int:
    """How many folds a class can fill: its rows, or the groups that hold them."""
    members = rows.y == label
    return int(members.sum()) if rows.groups is None else len(np.unique(rows.groups[members]))


def has_both_classes(rows: Rows, folds: list[Fold]) -> bool:
    return all(0 < rows.y[test].sum() < len(test) for _, test in folds)


def inner_folds(rows: Rows, count: int, seed: int) -> list[Fold]:
    """Folds inside a training part: as many as `count` that each hold both classes."""
    for feasible in range(min(count, class_units(rows, 0), class_units(rows, 1)), 1, -1):
        folds = stratified_folds(rows, feasible, seed)
        if has_both_classes(rows, folds):
            return folds
    unit = "rows" if rows.groups is None else "groups"
    raise InputError(
        f"the training rows cannot be divided into two folds that both hold each class "
        f"({class_units(rows, 1)} positive and {class_units(rows, 0)} negative {unit})"
    )
