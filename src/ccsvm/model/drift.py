"""Noticing that new rows are far from those that a model was trained on."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ccsvm.model.parts.part import Part

_BINS, _NAMED_CATEGORIES = 10, 20
# A move is told when this share of the rows would have to change bins to undo it...
_FAR = 0.25
# ...and the gaps or the flags, when their share has moved by this factor and by this much.
_FAR_FACTOR, _FAR_GAPS, _FAR_FLAGS = 1.5, 0.1, 0.02
_STANDARD_ERRORS = 4.0


@dataclass(frozen=True)
class Histogram(Part, tag="histogram"):
    """A training column's `counts` in bins, the last being its gaps.

    `bins` holds the edges of numbers, or the commonest categories, which a bin for all others
    follows.
    """

    name: str
    bins: Any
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
        bounds = [f"above {low:.6g}"] * (index > 0) + [f"at most {high:.6g}"] * (
            index < len(self.bins)
        )
        return " and ".join(bounds)


def histograms(features: pd.DataFrame) -> list[Histogram]:
    fitted = []
    for name, column in features.items():
        if hasattr(column, "cat"):
            counts = column.value_counts().head(_NAMED_CATEGORIES)
            bins: Any = counts.index[counts > 0].tolist()
        else:
            values = column.dropna().to_numpy()
            shares = np.arange(1, _BINS + 1) / _BINS
            bins = np.unique(np.quantile(values, shares, method="lower") if len(values) else [])
        fitted.append(Histogram(name, bins, _count(column, bins)))
    return fitted


def flags_moved(promised: float, held_out: int, share: float, rows: int) -> str | None:
    if not has_moved(promised, held_out, share, rows, _FAR_FLAGS):
        return None
    return f"{share:.1%} of the rows are flagged, against {promised:.1%} expected from training"


def has_moved(before: float, old_rows: int, now: float, rows: int, least: float) -> bool:
    """Whether two shares differ by much, and by more than chance explains."""
    # On the arcsine scale a share's variance is 1 / (4 * rows), even near 0 and 1.
    gap = abs(math.asin(math.sqrt(now)) - math.asin(math.sqrt(before)))
    is_sure = gap > _STANDARD_ERRORS * math.sqrt(1 / old_rows + 1 / rows) / 2
    odds = sorted([now * (1 - before), before * (1 - now)])
    return is_sure and abs(now - before) > least and odds[1] > _FAR_FACTOR * odds[0]


def _count(column: pd.Series, bins: Any) -> np.ndarray:
    if isinstance(bins, list):
        place = {value: index for index, value in enumerate(bins)}
        known = [place.get(value, len(bins)) for value in column.cat.categories]
        places = np.array([*known, len(bins) + 1])[column.array.codes]
        return np.bincount(places, minlength=len(bins) + 2)
    values = column.to_numpy()
    at_most = [np.count_nonzero(values <= edge) for edge in (*bins, np.inf)]
    return np.diff([0, *at_most, len(values)])
