"""Noticing that new rows are far from those that a model was trained on."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ccsvm.data.dataset import Dataset
from ccsvm.data.schema import Parsed, Unusable
from ccsvm.model.parts.part import Part

_BINS, _NAMED_CATEGORIES = 10, 20
# A move is told when this share of the rows would have to change bins to undo it...
_FAR = 0.25
# ...and the gaps or the flags, when their share has moved by this factor and by this much.
_FAR_FACTOR, _FAR_GAPS, _FAR_FLAGS = 1.5, 0.1, 0.02
_STANDARD_ERRORS, _FEWEST_ROWS = 4.0, 3


@dataclass(frozen=True)
class Histogram(Part, tag="histogram"):
    """A training column's `counts` in bins, the last being its gaps.

    `bins` holds the edges of numbers, or the commonest categories, which a bin for all others
    follows.
    """

    name: str
    bins: np.ndarray | list[str]
    counts: np.ndarray

    def __call__(self, X: pd.DataFrame) -> np.ndarray:
        return _count(X[self.name], self.bins)

    def move(self, counts: np.ndarray) -> str | None:
        """What has moved far between training and rows with these counts, if anything has."""
        trained, rows = int(self.counts.sum()), int(counts.sum())
        before, now = self.counts[-1] / trained, counts[-1] / rows
        if has_moved(before, trained, now, rows, _FAR_GAPS):
            told = f"{now:.0%} of the rows, against {before:.0%} in training"
            return f"column {self.name!r} is empty in {told}"
        old, new = self.counts[:-1], counts[:-1]
        if not (old.any() and new.any()):
            return None
        shares = old / old.sum()
        distance = np.abs(new / new.sum() - shares).sum() / 2
        # Sampling alone gives 0.4 of this on average, and all of it very rarely.
        chance = np.sqrt(shares * (1 - shares) * (1 / old.sum() + 1 / new.sum())).sum()
        if distance <= max(_FAR, chance, _STANDARD_ERRORS / 2 / math.sqrt(new.sum())):
            return None
        grown = int(np.argmax(new / new.sum() - shares))
        return (
            f"column {self.name!r} has moved far from training: {new[grown] / new.sum():.0%} of "
            f"its values are {self._bin(grown)}, against {shares[grown]:.0%} then"
        )

    def _bin(self, index: int) -> str:
        if isinstance(self.bins, list):
            return repr(self.bins[index]) if index < len(self.bins) else "rare or new"
        low, high = np.concatenate([[-np.inf], self.bins, [np.inf]])[index : index + 2]
        bounds = [
            f"{side} {at:.6g}"
            for side, at in (("above", low), ("at most", high))
            if abs(at) < np.inf
        ]
        return " and ".join(bounds)


def histograms(data: Dataset, names: Iterable[str]) -> list[Histogram]:
    """Dates and text are meant to be new, so only their gaps are counted."""
    fitted = []
    for name in names:
        column, is_plain = data.features[name], name not in data.kinds
        if hasattr(column, "cat"):
            counts = column.value_counts().head(_NAMED_CATEGORIES if is_plain else 0)
            bins: np.ndarray | list[str] = counts.index[counts > 0].tolist()
        else:
            values = column.dropna().to_numpy() if is_plain else np.empty(0)
            shares = np.arange(1, _BINS + 1) / _BINS
            bins = np.unique(np.quantile(values, shares, method="lower") if len(values) else [])
        fitted.append(Histogram(name, bins, _count(column, bins)))
    return fitted


class Watch:
    """Counts what a model meets in new rows, which may come in several chunks."""

    def __init__(self, histograms: list[Histogram], promise: Mapping[str, Any] | None) -> None:
        self._histograms, self._promise, self.rows, self._flags = histograms, promise, 0, 0
        self._counts = [np.zeros_like(histogram.counts) for histogram in histograms]
        self._unusable = Unusable()

    def add(self, parsed: Parsed, flagged: np.ndarray) -> None:
        self.rows, self._flags = self.rows + len(flagged), self._flags + int(flagged.sum())
        self._unusable += parsed.unusable
        if self.rows >= _FEWEST_ROWS:
            for counts, histogram in zip(self._counts, self._histograms, strict=True):
                counts += histogram(parsed.features)

    def notes(self) -> list[str]:
        return self._unusable.notes()

    def drift(self, most: int | None = None) -> list[str]:
        if self.rows < _FEWEST_ROWS:
            return []
        pairs = zip(self._histograms, self._counts, strict=True)
        moves = [move for histogram, counts in pairs if (move := histogram.move(counts))]
        if self._promise and not math.isnan(self._promise["flagged_share"]):
            promised, share = self._promise["flagged_share"], self._flags / self.rows
            if has_moved(promised, self._promise["rows"], share, self.rows, _FAR_FLAGS):
                expected = f"against {promised:.1%} expected from training"
                moves.insert(0, f"{share:.1%} of the rows are flagged, {expected}")
        if most and len(moves) > most:
            moves[most:] = [f"{len(moves) - most} more columns have moved"]
        return moves


def has_moved(before: float, old_rows: int, now: float, rows: int, least: float) -> bool:
    """Whether two shares differ by much, and by more than chance explains."""
    # On the arcsine scale a share's variance is 1 / (4 * rows), even near 0 and 1.
    gap = abs(math.asin(math.sqrt(now)) - math.asin(math.sqrt(before)))
    is_sure = gap > _STANDARD_ERRORS * math.sqrt(1 / old_rows + 1 / rows) / 2
    odds = sorted([now * (1 - before), before * (1 - now)])
    return is_sure and abs(now - before) > least and odds[1] > _FAR_FACTOR * odds[0]


def _count(column: pd.Series, bins: np.ndarray | list[str]) -> np.ndarray:
    if isinstance(bins, list):
        place = {value: index for index, value in enumerate(bins)}
        known = [place.get(value, len(bins)) for value in column.cat.categories]
        places = np.array([*known, len(bins) + 1])[column.array.codes]
        return np.bincount(places, minlength=len(bins) + 2)
    values = column.to_numpy()
    at_most = [np.count_nonzero(values <= edge) for edge in (*bins, np.inf)]
    return np.diff([0, *at_most, len(values)])
