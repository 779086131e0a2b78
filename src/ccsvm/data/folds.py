"""Dividing rows into folds, for experiments and for the searches inside a fit alike."""

from collections.abc import Iterable
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold, check_cv
from sklearn.utils import check_random_state, check_scalar

from ccsvm.classes import has_both_classes, minority_label

# The numbers of the training rows and of the test rows.
Split = tuple[np.ndarray, np.ndarray]


def draw_folds(
    count: int, y: np.ndarray, groups: Any = None, times: Any = None, random_state: Any = 0
) -> list[Split]:
    """Up to `count` folds that train on both classes; none if the rows allow no validation.

    The folds are shuffled and stratified or, given `times`, each tests a later period than it
    trains on. No group is on both sides of a fold.
    """
    check_scalar(count, "cv", Integral, min_val=2)
    y = np.asarray(y, dtype=bool)
    if times is not None:
        return _trainable(_periods(count, times, groups), y)
    count = min(count, class_units(y, groups), class_units(~y, groups))
    if count < 2:
        return []
    if groups is None:
        return list(StratifiedKFold(count, shuffle=True, random_state=random_state).split(y, y))
    places = _deal_groups(count, y, groups, check_random_state(random_state))
    splits = ((np.flatnonzero(places != f), np.flatnonzero(places == f)) for f in range(count))
    return _trainable(splits, y)


def given_folds(
    cv: Any, X: Any, y: Any, groups: Any, rows: np.ndarray, minority: np.ndarray
) -> list[Split]:
    """The folds of a splitter over the caller's rows, as positions among the kept `rows`."""
    splits = check_cv(cv, y, classifier=True).split(X, y, groups)
    kept = ([np.isin(rows, part).nonzero()[0] for part in split] for split in splits)
    if not (folds := _trainable(kept, minority)):
        raise ValueError("cv must train on both classes, and validate on both classes.")
    return folds


def class_units(members: np.ndarray, groups: Any) -> int:
    """How many folds a class can fill: its rows, or the groups that hold them."""
    return int(members.sum()) if groups is None else len(np.unique(groups[members]))


def checked_groups(groups: Any, count: int, name: str = "groups") -> np.ndarray:
    groups = np.asarray(groups)
    if groups.shape != (count,):
        raise ValueError(f"{name} has shape {groups.shape}, but X has {count} rows.")
    return groups


def _deal_groups(count: int, y: np.ndarray, groups: Any, random: Any) -> np.ndarray:
    """Each row's fold. Large groups go first, each to the fold with the fewest of its class.

    StratifiedGroupKFold does much the same, but takes minutes on a million groups.
    """
    codes = np.unique(groups, return_inverse=True)[1]
    rare = y == minority_label(y)
    sizes = np.column_stack([np.bincount(codes, side) for side in (~rare, rare)])
    order = np.lexsort([random.permutation(len(sizes)), -sizes[:, 0], -sizes[:, 1]])
    common_load, rare_load, places = [0.0] * count, [0.0] * count, []
    for common_rows, rare_rows in sizes[order].tolist():
        load = rare_load if rare_rows else common_load
        places.append(fold := load.index(min(load)))
        common_load[fold] += common_rows
        rare_load[fold] += rare_rows
    return np.array(places)[np.argsort(order)][codes]


def _periods(count: int, times: np.ndarray, groups: Any) -> Iterable[Split]:
    """`count` + 1 periods of about equal size; each but the first is tested on all before it."""
    ordered = np.sort(times)
    moments = np.unique(ordered)
    if len(moments) > count + 1:
        moments = np.unique(ordered[np.arange(count + 1) * len(times) // (count + 1)])
    for start, stop in pairwise([*moments[1:], np.inf]):
        past, tested = times < start, (times >= start) & (times < stop)
        if groups is not None:
            past &= ~np.isin(groups, groups[tested])
        yield np.flatnonzero(past), np.flatnonzero(tested)


def _trainable(folds: Any, y: np.ndarray) -> list[Split]:
    kept = [(train, test) for train, test in folds if has_both_classes(y[train]) and len(test)]
    return kept if kept and has_both_classes(y[np.concatenate([t for _, t in kept])]) else []
