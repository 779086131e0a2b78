"""Features from dates and text. Only those that tell of the training labels are kept."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ccsvm.data.dataset import TEXT, TIME, Dataset
from ccsvm.data.limits import MOST_PAIRED_DATES
from ccsvm.data.words import SEVERAL_ROWS, fit_word_score
from ccsvm.errors import InputError
from ccsvm.model.parts.derived import DAY, Calendar, Derived, Elapsed, Length
from ccsvm.model.parts.part import Part

# Over fewer days than two of its cycles, a part of the calendar restates the position in time.
_CYCLE_DAYS = {"hour": 1, "weekday": 7, "day": 30, "month": 350}
_BINS = (3, 12)
_CHANCE = 0.002  # that a useless feature is kept
_FOLLOWS_TIME = 0.3  # a correlation
_REPEATED_SHARE = 0.25  # of the rows, for their texts to be categories too


class _Feature(NamedTuple):
    sources: list[str]
    part: Part
    values: np.ndarray | pd.Categorical
    tells: bool


def with_derived(data: Dataset) -> tuple[Derived, Dataset]:
    frame, kinds = data.features, data.kinds
    texts = [name for name, kind in kinds.items() if kind == TEXT]
    kept = [n for n in frame if n not in kinds or (n in texts and _repeats(frame[n].array))]
    found = list(_of_dates(data))
    for name in texts:
        found.append(_feature(data, [name], Length()))
        found.append(_Feature([name], *fit_word_score(frame[[name]], data)))
    telling = [feature for feature in found if feature.tells]
    used = telling if telling or kept else found  # a method needs some column
    if not (used or kept):
        raise InputError("no column can serve as a feature, since --time only orders the rows")
    part = Derived(kept, [each.sources for each in used], [each.part for each in used])
    features = part.beside(frame, [each.values for each in used])
    signs = {kept.index(name): sign for name, sign in data.signs.items() if name in kept}
    return part, replace(data, features=features, kinds={}, signs=signs)


def _of_dates(data: Dataset) -> Iterator[_Feature]:
    """New rows will lie beyond the training rows in time, so they count as the last of those."""
    for name in data.dates:
        first, last = data.features[name].min() / DAY, data.features[name].max() / DAY
        if not _follows_time(data, name):
            yield _feature(data, [name], Elapsed(first, last))
        for unit, cycle in _CYCLE_DAYS.items():
            if last - first >= 2 * cycle:
                yield _feature(data, [name], Calendar(unit))
    for pair in combinations(data.dates[:MOST_PAIRED_DATES], 2):
        yield _feature(data, list(pair), Elapsed(-np.inf, np.inf))


def _follows_time(data: Dataset, name: str) -> bool:
    """Such a date's position would stand in for that of the time."""
    if TIME not in data.kinds.values() or data.kinds[name] == TIME:
        return data.kinds[name] == TIME
    dates = data.features[name].rank()
    return bool(abs(dates.corr(pd.Series(data.times, dates.index))) > _FOLLOWS_TIME)


def _feature(data: Dataset, sources: list[str], part: Part) -> _Feature:
    values = part(data.features[sources])
    if isinstance(values, pd.Categorical):
        cuts = [values.codes.astype(np.intp) + 1]
    else:
        ordered = np.sort(values[~np.isnan(values)])
        edges = (ordered[len(ordered) // bins :: len(ordered) // bins + 1] for bins in _BINS)
        # Each edge is a bin of its own, since it may be a value that many rows have.
        cuts = [e.searchsorted(values) + e.searchsorted(values, "right") for e in edges]
        cuts = [np.where(np.isnan(values), 0, cut + 1) for cut in cuts]
    return _Feature(sources, part, values, min(_chance(cut, data.y) for cut in cuts) < _CHANCE)


def _chance(bins: np.ndarray, y: np.ndarray) -> float:
    """The p-value of Pearson's test that the bins have one share of positives."""
    rows, share = np.bincount(bins), y.mean()
    is_filled = rows * min(share, 1 - share) >= 1
    excess = (np.bincount(bins, y) - share * rows)[is_filled]
    statistic = (excess**2 / rows[is_filled]).sum() / (share * (1 - share))
    return float(chdtrc(max(len(excess) - 1, 1), statistic))


def _repeats(column: pd.Categorical) -> bool:
    counts = np.bincount(column.codes[column.codes >= 0])
    return bool(counts[counts >= SEVERAL_ROWS].sum() >= _REPEATED_SHARE * len(column))
