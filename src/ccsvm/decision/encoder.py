"""From a frame of numbers and categories to a float matrix.

A search refits this thousands of times, and scikit-learn's ColumnTransformer takes longer to fit
than a small SVM does.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ccsvm.errors import InputError
from ccsvm.model.parts.part import Part

# A gap among categories is a value like any other. No real value has this key.
_GAP = ""
_MOST_INDICATORS = 50
# Long tables get fewer indicators, so that the matrix stays near the size of the file.
_INDICATOR_CELLS = 20_000_000
# Beside effects, an indicator of fewer rows adds only noise.
_FEWEST_ROWS = 10
_FOLDS = 5


@dataclass(frozen=True)
class Encoding(Part, tag="encoding"):
    """The matrix has the numbers, then indicators of values and of gaps, then effects.

    Attributes:
        numbers, categories: the names of the columns of each kind.
        values: each category's values with an indicator; all are off for any other value. Two
            values share one indicator, which is then halfway.
        median: what a missing number becomes, before `offset` and `scale` apply.
        scaling: "symmetric" makes indicators -1 or 1, where they are otherwise 0 or 1.
        gapped: the positions in `numbers` of those with an indicator of their gaps.
        rated: the categories with too many values for indicators alone.
        rated_values, effects: their values, and how far each moves the log-odds of being positive.
    """

    numbers: list[str]
    categories: list[str]
    values: list[list[Any]]
    median: np.ndarray
    offset: np.ndarray
    scale: np.ndarray
    scaling: str
    gapped: list[int] = field(default_factory=list)
    rated: list[str] = field(default_factory=list)
    rated_values: list[list[Any]] = field(default_factory=list)
    effects: list[np.ndarray] = field(default_factory=list)

    def __call__(self, X: pd.DataFrame) -> np.ndarray:
        return self.matrix(*_columns(X, self.numbers, self.categories))

    def matrix(self, numbers: np.ndarray, columns: dict[str, pd.Categorical]) -> np.ndarray:
        widths = [1 if len(values) == 2 else len(values) for values in self.values]
        first = start = len(self.numbers)
        last = first + sum(widths) + len(self.gapped)
        matrix = np.zeros((len(numbers), last + len(self.rated)))
        scaled, gaps = matrix[:, :first], np.isnan(numbers)
        scaled[:] = numbers
        np.copyto(scaled, self.median, where=gaps)
        scaled -= self.offset
        scaled /= self.scale
        for name, known, width in zip(self.categories, self._places, widths, strict=True):
            places = _places(columns[name], known)
            if len(known) == 2:
                matrix[:, start] = np.array([0, 1, 0.5])[places]
            else:
                rows = np.flatnonzero(places >= 0)
                matrix[rows, start + places[rows]] = 1
            start += width
        matrix[:, start:last] = gaps[:, self.gapped]
        if self.scaling == "symmetric":
            matrix[:, first:last] = 2 * matrix[:, first:last] - 1
        for index, (name, known) in enumerate(zip(self.rated, self._rated_places, strict=True)):
            places = _places(columns[name], known)
            matrix[:, last + index] = np.where(places >= 0, self.effects[index][places], 0.0)
        return matrix

    @cached_property
    def _places(self) -> list[dict[Any, int]]:
        return [_numbered(values) for values in self.values]

    @cached_property
    def _rated_places(self) -> list[dict[Any, int]]:
        return [_numbered(values) for values in self.rated_values]


def encode_training(
    frame: pd.DataFrame, y: Any, scaling: str, *, gaps: bool, groups: np.ndarray | None = None
) -> tuple[Encoding, np.ndarray]:
    """The encoding for new rows, and the training rows with effects from other groups alone.

    Args:
        scaling: numbers go to [0, 1] ("unit"), to [-1, 1] ("symmetric"), to mean 0 and variance 1
            ("standard"), or stay as they are ("none").
        gaps: whether gaps get indicators and many-valued categories get effects. Without, as in
            the paper's protocol, both are lost and `y` is not used.
    """
    kinds = {name: isinstance(kind, pd.CategoricalDtype) for name, kind in frame.dtypes.items()}
    names = [name for name, is_category in kinds.items() if not is_category]
    numbers, categories = _columns(frame, names, [name for name in kinds if kinds[name]])
    encoding = _fit(names, numbers, categories, y, scaling, gaps)
    matrix = encoding.matrix(numbers, categories)
    if not encoding.rated:
        return encoding, matrix
    units = np.arange(len(frame)) if groups is None else np.unique(groups, return_inverse=True)[1]
    folds = np.random.default_rng(0).permutation(units.max() + 1)[units] % _FOLDS
    for index, name in enumerate(encoding.rated, matrix.shape[1] - len(encoding.rated)):
        codes = _codes(categories[name])
        size = codes.max() + 1
        counts, positives = (
            np.bincount(folds * size + codes, weights, _FOLDS * size).reshape(_FOLDS, size)
            for weights in (None, y)
        )
        others = zip(counts.sum(axis=0) - counts, positives.sum(axis=0) - positives, strict=True)
        matrix[:, index] = np.array([_effects(*each) for each in others])[folds, codes]
    return encoding, matrix


def _fit(
    names: list[str],
    numbers: np.ndarray,
    categories: dict[str, pd.Categorical],
    y: Any,
    scaling: str,
    gaps: bool,
) -> Encoding:
    median, missing = _medians(numbers), np.isnan(numbers)
    imputed = np.where(missing, median, numbers) if missing.any() else numbers
    most = _MOST_INDICATORS
    if gaps and categories:
        most = min(most, max(2, _INDICATOR_CELLS // (len(numbers) * len(categories))))
    values, rated, rated_values, effects = [], [], [], []
    for name, column in categories.items():
        keys, codes = [*column.categories.tolist(), _GAP], _codes(column)
        counts = np.bincount(codes, minlength=len(keys))
        # The column's type may list values that only test rows hold.
        held = np.flatnonzero(counts if gaps else counts[:-1])
        commonest = held[np.argsort(-counts[held], kind="stable")[:most]]
        if gaps and len(held) > most:
            commonest = commonest[counts[commonest] >= _FEWEST_ROWS]
            rated.append(name)
            rated_values.append([keys[code] for code in held])
            effects.append(_effects(counts, np.bincount(codes, y, len(keys)))[held])
        values.append([keys[code] for code in sorted(commonest)])
    gapped = np.flatnonzero(missing.any(axis=0) & gaps).tolist()
    scales = _offset_and_scale(imputed, scaling)
    return Encoding(
        names, [*categories], values, median, *scales, scaling, gapped, rated, rated_values, effects
    )


def _columns(
    frame: pd.DataFrame, numbers: list[str], categories: list[str]
) -> tuple[np.ndarray, dict[str, pd.Categorical]]:
    chosen = frame if frame.columns.tolist() == numbers else frame[numbers]
    # One memory order, because it decides how sums round.
    matrix = np.asfortranarray(chosen.to_numpy(dtype=np.float64))
    return matrix, {name: frame[name].array for name in categories}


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


def _effects(counts: np.ndarray, positives: np.ndarray) -> np.ndarray:
    """Each value's log-odds less those of all rows, shrunk as far as its rows could be chance."""
    rows = counts.sum()
    if not 0 < positives.sum() < rows:
        return np.zeros(len(counts))
    rate, held = positives.sum() / rows, counts > 0
    # The moment estimate of a beta prior's strength, from the spread beyond the binomial's.
    spread = ((positives - rate * counts)[held] ** 2 / counts[held]).sum() / (rate * (1 - rate))
    room = rows - (counts**2).sum() / rows - (held.sum() - 1)
    strength = np.clip(room / max(spread - (held.sum() - 1), 1e-9) - 1, 2, 200)
    shrunk = (positives + strength * rate) / (counts + strength)
    return np.log(shrunk / (1 - shrunk)) - np.log(rate / (1 - rate))


def _codes(column: pd.Categorical) -> np.ndarray:
    """With gaps after the last value."""
    return column.codes.astype(np.intp) % (len(column.categories) + 1)


def _numbered(values: list[Any]) -> dict[Any, int]:
    return {value: place for place, value in enumerate(values)}


def _places(column: pd.Categorical, known: dict[Any, int]) -> np.ndarray:
    """Each row's place among the known values, or -1."""
    keys = [*column.categories.tolist(), _GAP]  # code -1, a gap, selects the last
    return np.array([known.get(key, -1) for key in keys])[column.codes]
