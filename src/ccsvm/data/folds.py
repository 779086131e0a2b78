"""Dividing rows into folds, for experiments and for the searches inside a fit alike."""

from collections.abc import Iterable
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np

# The numbers of the training rows and of the test rows.
Split = tuple[np.ndarray, np.ndarray]
Seed = int | np.random.RandomState | None

_ENOUGH_RARE_ROWS, _ENOUGH_ROWS = 1000, 100_000
_GROUP_SHARES = 3


def draw_folds(
    count: int,
    y: np.ndarray,
    groups: np.ndarray | None = None,
    times: np.ndarray | None = None,
    random_state: Seed = 0,
) -> list[Split]:
    """Up to `count` folds that train on every class of `y`; none if the rows allow no validation.

    The folds are shuffled and stratified or, given `times`, each tests a later period than it
    trains on. No group is on both sides of a fold.
    """
    # Here, since `ccsvm run` checks a file while its workers import scikit-learn.
    from sklearn.model_selection import StratifiedKFold
    from sklearn.utils import check_random_state, check_scalar

    check_scalar(count, "cv", Integral, min_val=2)
    y = np.asarray(y, dtype=np.intp)
    if times is not None:
        return _trainable(_periods(count, times, groups, check_random_state(random_state)), y)
    count = min(count, *(class_units(y == label, groups) for label in range(max(2, y.max() + 1))))
    if count < 2:
        return []
    if groups is None:
        return list(StratifiedKFold(count, shuffle=True, random_state=random_state).split(y, y))
    places = _deal_groups(count, y, groups, check_random_state(random_state))
    splits = ((np.flatnonzero(places != f), np.flatnonzero(places == f)) for f in range(count))
    return _trainable(splits, y)


def enough_folds(folds: list[Split], y: np.ndarray) -> list[Split]:
    """The last of these shuffled folds that hold out enough rows to choose and calibrate by."""
    for count in range(1, len(folds)):
        labels = y[held_out_rows(folds[-count:])]
        wanted = _ENOUGH_RARE_ROWS / (5 if len(labels) >= _ENOUGH_ROWS else 1)
        if np.bincount(labels, minlength=y.max() + 1).min() >= wanted:
            return folds[-count:]
    return folds


def held_out_rows(folds: list[Split]) -> np.ndarray:
    return np.concatenate([test for _, test in folds])


def given_folds(
    cv: Any, X: Any, y: Any, groups: Any, rows: np.ndarray, minority: np.ndarray
) -> list[Split]:
    """The folds of a splitter over the caller's rows, as positions among the kept `rows`."""
    from sklearn.model_selection import check_cv

    splits = check_cv(cv, y, classifier=True).split(X, y, groups)
    kept = ([np.isin(rows, part).nonzero()[0] for part in split] for split in splits)
    if not (folds := _trainable(kept, minority)):
        raise ValueError("cv must train on both classes, and validate on both classes.")
    return folds


def class_units(members: np.ndarray, groups: np.ndarray | None) -> int:
    """How many folds a class can fill: its rows, or the groups that hold them."""
    return int(members.sum()) if groups is None else len(np.unique(groups[members]))


def checked_groups(groups: Any, count: int, name: str = "groups") -> np.ndarray:
    groups = np.asarray(groups)
    if groups.shape != (count,):
        raise ValueError(f"{name} has shape {groups.shape}, but X has {count} rows.")
    return groups


def _deal_groups(
    count: int, y: np.ndarray, groups: np.ndarray, random: np.random.RandomState
) -> np.ndarray:
    """Each row's fold. Large groups go first, each to the fold with the fewest of its class.

    StratifiedGroupKFold does much the same, but takes minutes on a million groups.
    """
    codes = np.unique(groups, return_inverse=True)[1]
    rare = y != np.bincount(y).argmax()
    sizes = np.column_stack([np.bincount(codes, side) for side in (~rare, rare)])
    order = np.lexsort([random.permutation(len(sizes)), -sizes[:, 0], -sizes[:, 1]])
    ordered, loads, places = sizes[order], np.zeros((count, 2)), []
    for alike in np.split(ordered, np.flatnonzero(np.diff(ordered, axis=0).any(axis=1)) + 1):
        # Groups of one size take the lowest of the loads that the folds would pass through.
        side = int(alike[0, 1] > 0)
        passed = loads[:, side, None] + alike[0, side] * np.arange(len(alike))
        places.append(passed.argsort(axis=None, kind="stable")[: len(alike)] // len(alike))
        loads += np.bincount(places[-1], minlength=count)[:, None] * alike[0]
    return np.concatenate(places)[np.argsort(order)][codes]


def _periods(
    count: int, times: np.ndarray, groups: np.ndarray | None, random: np.random.RandomState
) -> Iterable[Split]:
    """`count` + 1 periods; each but the first is tested on the rows of other groups before it."""
    if groups is not None:
        groups = np.unique(groups, return_inverse=True)[1]
        shares = random.permutation(groups.max() + 1)[groups] % _GROUP_SHARES
    for fold, (start, stop) in enumerate(pairwise([*_period_starts(count, times), np.inf])):
        past, tested = times < start, (times >= start) & (times < stop)
        if groups is not None:
            if np.isin(groups[past], groups[tested]).mean() > 0.5:
                # As in a panel, most groups return, so the periods take turns to test some.
                tested &= shares == fold % _GROUP_SHARES
            past &= ~np.isin(groups, groups[tested])
        yield np.flatnonzero(past), np.flatnonzero(tested)


def _period_starts(count: int, times: np.ndarray) -> np.ndarray:
    """Periods of about equal size, except that a moment with more rows is a period of its own."""
    moments, sizes = np.unique(times, return_counts=True)
    if len(moments) <= count + 1:
        return moments[1:]
    largest = np.sort(sizes)[::-1][:count]
    room = ((len(times) - np.append(0, largest.cumsum())) / np.arange(count + 1, 0, -1)).min()
    ends = np.minimum(sizes, room).cumsum()
    middles = ends - np.diff(ends, prepend=0) / 2
    return moments[np.unique(middles.searchsorted(room * np.arange(1, count + 1)))]


def _trainable(folds: Iterable[Any], y: np.ndarray) -> list[Split]:
    def is_whole(rows: np.ndarray) -> bool:
        return bool(np.bincount(y[rows], minlength=max(2, y.max() + 1)).all())

    kept = [(train, test) for train, test in folds if is_whole(train) and len(test)]
    return kept if kept and is_whole(held_out_rows(kept)) else []
