"""Columns that give the label away, and so cannot have been known before it."""

from collections.abc import Iterator
from itertools import combinations
from math import lgamma, log
from typing import Any

import numpy as np
import pandas as pd

from ccsvm.classes import minority_label
from ccsvm.data.limits import MOST_PAIRED_DATES

# The share of the smaller class's size that a column may get wrong, and still give the label away.
_SLIPS = 0.02
# The same for several columns together. Lists of causes tend to leave a few cases out.
_JOINT_SLIPS = 0.05
# How rarely a table of useless columns may be stopped.
_CHANCE = 1e-6
# How rarely a useless column may be counted among the causes.
_CHANCE_OF_CAUSE = 0.01
_FEW_VALUES = 20

# The classes meet at one point of a continuous measurement. That is how a label follows from a
# column, whereas a column that follows from the label leaves a space between them.
CUT = "cut"


def find_leaks(columns: dict[str, Any], y: np.ndarray, groups: np.ndarray | None) -> dict[str, str]:
    """For each such column, what gives the label away: "gaps", "zeros", "values" or CUT."""
    rows: Any = slice(None)
    if groups is not None:  # the rows of a group repeat one piece of evidence
        rows = np.unique(2 * groups.astype(np.int64) + y, return_index=True)[1]
    rare = y[rows] == minority_label(y[rows])
    bar = log(max(len(columns), 1) / _CHANCE)
    kept, leaks = {name: values[rows] for name, values in columns.items()}, {}
    for name, values in kept.items():
        for clue, log_chance in _clues(values, rare):
            if -log_chance > bar:
                leaks[name] = clue
                break
    for name in _causes(kept, rare, bar):
        leaks.setdefault(name, "values")
    return leaks


def find_class_leaks(
    columns: dict[str, Any], classes: np.ndarray, groups: np.ndarray | None
) -> dict[str, str]:
    """One class of many often stands apart by its values, so those must give every class away."""
    count = int(classes.max()) + 1
    found = [find_leaks(columns, classes == code, groups) for code in range(count == 2, count)]
    return {
        name: clue
        for leaks in found
        for name, clue in leaks.items()
        if clue == "gaps" or all(name in each for each in found)
    }


def dating_leaks(
    dates: dict[str, np.ndarray], y: np.ndarray, groups: np.ndarray | None
) -> dict[str, str]:
    """The dates that follow from the label, or from the order of a file that is sorted by it."""
    leaks = find_leaks(dates, y, groups)
    if is_sorted(y if groups is None else y[np.sort(np.unique(groups, return_index=True)[1])]):
        for name, steps in ((name, np.diff(values)) for name, values in dates.items()):
            if min((steps < 0).sum(), (steps > 0).sum()) <= _SLIPS * np.count_nonzero(steps):
                leaks[name] = "values, which follow a sorted file,"
    leaks = {name: "values" if clue == CUT else clue for name, clue in leaks.items()}
    for pair in combinations([name for name in dates if name not in leaks][:MOST_PAIRED_DATES], 2):
        wait = dates[pair[1]] - dates[pair[0]]
        first, later = pair[:: 1 if (wait > 0).sum() >= (wait < 0).sum() else -1]
        if find_leaks({later: wait}, y, groups):
            leaks[later] = f"distances from {first!r}"
    return leaks


def is_sorted(y: np.ndarray) -> bool:
    """Whether the rows of a class come in blocks."""
    return bool(np.count_nonzero(np.diff(y)) < np.bincount(y).min() / 2)


def _causes(columns: dict[str, Any], rare: np.ndarray, bar: float) -> list[str]:
    """Columns that each mark a part of the rare class and little else, if together they mark it."""
    size, log_choices = np.count_nonzero(rare), log(max(len(columns), 1))
    sample = np.flatnonzero(~rare)[:: 1 + len(rare) // 200]
    names, marked = [], np.zeros_like(rare)
    for name, values in columns.items() if len(sample) else ():
        rows = _unusual(values, sample)
        # A column that is enough alone would get every good feature named with it.
        if rows is None or np.count_nonzero(rows != rare) <= _SLIPS * size:
            continue
        count, hits = np.count_nonzero(rows), np.count_nonzero(rows & rare)
        is_pure = count - hits <= _SLIPS * hits
        if is_pure and _log_chance(rare, count, hits) + log_choices < log(_CHANCE_OF_CAUSE):
            names.append(name)
            marked |= rows
    if len(names) < 2 or np.count_nonzero(marked != rare) > _JOINT_SLIPS * size:
        return []
    chance = _log_chance(rare, np.count_nonzero(marked), np.count_nonzero(marked & rare))
    return names if chance + (len(names) - 1) * log_choices < -bar else []


def _unusual(values: Any, sample: np.ndarray) -> np.ndarray | None:
    """The rows without the value that most of the sample has, if it has one. A gap is a value."""
    cells = values.codes if isinstance(values, pd.Categorical) else values
    ordered = np.sort(cells[sample])
    usual = ordered[len(ordered) // 2]

    def differ(cells: np.ndarray) -> np.ndarray:
        return ~np.isnan(cells) if np.isnan(usual) else cells != usual

    return differ(cells) if differ(ordered).mean() < 0.5 else None


def _clues(values: Any, rare: np.ndarray) -> Iterator[tuple[str, float]]:
    """Each way in which the column tells the classes apart, and the log of its chance."""
    is_category = isinstance(values, pd.Categorical)
    gaps = values.codes < 0 if is_category else np.isnan(values)
    yield from _marks_rare_class("gaps", gaps, rare)
    if is_category:
        yield from _values_decide(values.codes.astype(np.int64) + 1, rare)
        return
    distinct = np.unique(values[:: 1 + len(values) // 2000])
    if len(distinct) > 2:  # a yes or no that is true of positives only is just a good feature
        yield from _marks_rare_class("zeros", gaps | (values == 0), rare)
    if len(distinct) <= _FEW_VALUES:
        yield from _values_decide(distinct.searchsorted(values), rare)
    yield from _threshold_decides(values, gaps, rare)


def _marks_rare_class(clue: str, rows: np.ndarray, rare: np.ndarray) -> Iterator[tuple[str, float]]:
    """Whether these rows, or all others, are half of the rare class or more, and little else."""
    for side in (rows, ~rows) if rows.any() else ():
        size, hits = np.count_nonzero(side), np.count_nonzero(side & rare)
        if 2 * hits >= rare.sum() and size - hits <= _SLIPS * hits:
            yield clue, _log_chance(rare, size, hits)


def _values_decide(codes: np.ndarray, rare: np.ndarray) -> Iterator[tuple[str, float]]:
    sizes = np.bincount(codes)
    hits = np.bincount(codes[rare], minlength=len(sizes))
    # A value that occurs once fits any label, so it shows nothing.
    errors = np.where(sizes == 1, hits, np.minimum(hits, sizes - hits)).sum()
    return _nearly_right(errors, rare, np.count_nonzero(sizes) * log(2))


def _threshold_decides(
    values: np.ndarray, gaps: np.ndarray, rare: np.ndarray
) -> Iterator[tuple[str, float]]:
    in_gaps = min(np.count_nonzero(gaps & rare), np.count_nonzero(gaps & ~rare))
    inside, outside = np.sort(values[rare & ~gaps]), np.sort(values[~rare & ~gaps])
    for ours, others in ((inside, outside), (-inside[::-1], -outside[::-1])):
        cuts = ours[: int(_SLIPS * rare.sum()) + 1]
        errors = np.arange(len(cuts)) + len(others) - others.searchsorted(cuts)
        if not len(cuts):
            return
        for clue, chance in _nearly_right(in_gaps + errors.min(), rare, log(4 * len(rare))):
            cut = cuts[errors.argmin()]
            yield CUT if _meet(others[others < cut], ours[ours >= cut]) else clue, chance


def _meet(below: np.ndarray, above: np.ndarray) -> bool:
    """Whether sorted fractions run on from one class into the other, with no space between."""
    if not len(below) or not (above % 1).any():
        return False
    (low, high), (start, end) = np.quantile(below, [0.25, 0.75]), np.quantile(above, [0.25, 0.75])
    return bool(above[0] - high < high - low and start - below[-1] < end - start)


def _nearly_right(errors: int, rare: np.ndarray, log_rules: float) -> Iterator[tuple[str, float]]:
    """The chance is bounded by how many labellings some rule fits as well, among all."""
    if errors <= _SLIPS * (size := np.count_nonzero(rare)):
        yield "values", log_rules + _log_ways(len(rare), errors) - _log_ways(len(rare), size)


def _log_chance(rare: np.ndarray, size: Any, hits: Any) -> float:
    """That of `size` rows drawn at random, `hits` are of the rare class."""
    total, count = len(rare), np.count_nonzero(rare)
    return _log_ways(count, hits) + _log_ways(total - count, size - hits) - _log_ways(total, size)


def _log_ways(total: Any, chosen: Any) -> float:
    return lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)
