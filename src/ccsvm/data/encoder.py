"""The one encoder: a frame becomes numbers and codes, and those the features that a method takes.

Each function gives the part that encodes new rows, and the encoded training rows.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from ccsvm.data.dataset import Dataset
from ccsvm.data.effects import category_effect, crossed_effects, pair_effects
from ccsvm.data.screening import fit_ratios, telling_columns
from ccsvm.errors import InputError
from ccsvm.model.parts.basic import Chain, Scaled, Stack
from ccsvm.model.parts.frames import FIRST_CODE, Codes, Filled, Matches, Pick, Squashed
from ccsvm.model.parts.part import Part

MOST_INDICATORS = 50
# Long or wide tables get fewer indicators, so that the matrix stays near the size of the file.
_INDICATOR_CELLS, _ALL_INDICATORS = 20_000_000, 1000
_UNSCREENED_COLUMNS, _ROWS_PER_COLUMN = 150, 20
_SAMPLE_ROWS = 50_000  # enough for a centre and a spread


def coded(data: Dataset, least: int = 2) -> tuple[Codes, Dataset]:
    """A matrix of the numbers, and a code for each category's value. It uses no label.

    Values of fewer than `least` rows share a code, which teaches what to expect of a new value.
    """

    def repeated(column: pd.Categorical) -> list[str]:
        counts = np.bincount(column.codes[column.codes >= 0], minlength=len(column.categories))
        return sorted(column.categories[counts >= least].tolist(), key=str)

    kinds = data.features.dtypes
    categorical = tuple(np.flatnonzero([kind == "category" for kind in kinds]).tolist())
    values = {column: repeated(data.features.iloc[:, column].array) for column in categorical}
    codes = Codes([values.get(column) for column in range(len(kinds))])
    # The same rows then give the same model, whichever table they were taken from.
    groups = None if data.groups is None else np.unique(data.groups, return_inverse=True)[1]
    signs = {data.features.columns.get_loc(name): sign for name, sign in data.signs.items()}
    return codes, replace(
        data, features=codes(data.features), groups=groups, categorical=categorical, signs=signs
    )


def with_indicators(data: Dataset, scaling: str, gaps: bool = True) -> tuple[Part, Dataset]:
    """Filled and scaled numbers, and an indicator for each of a category's commonest values.

    Args:
        scaling: numbers go to [0, 1] ("unit"), to [-1, 1] ("symmetric"), to mean 0 and variance 1
            ("standard"), or stay as they are ("none").
        gaps: whether gaps get indicators and many-valued categories get effects. Without, as in
            the paper's protocol, both are lost and no label is used.
    """
    numbers = _numbers(data)
    encoding: Part = fit_filled(numbers(data.features), marks=gaps)
    X = encoding(numbers(data.features))
    if data.categorical:
        matches, crowded = _fit_matches(data, gaps)
        effects = [category_effect(data, column) for column in crowded if gaps]
        encoding = Stack([Chain([numbers, encoding]), matches, *(part for part, _ in effects)])
        X = np.column_stack([X, matches(data.features), *(training for _, training in effects)])
    count, offsets, scales = len(numbers.columns), np.zeros(X.shape[1]), np.ones(X.shape[1])
    if scaling == "symmetric":
        offsets[:], scales[:] = 0.5, 0.5
    offsets[:count], scales[:count] = _offsets_and_scales(X[:, :count], scaling)
    scaled = Scaled(offsets, scales)
    encoded = replace(data.with_numbers(scaled(X)), signs=_signs_among(numbers, data))
    return Chain([encoding, scaled]), encoded


def indicator_width(data: Dataset) -> int:
    """About how many columns `with_indicators` gives, at most."""
    codes = data.features[:, data.categorical].max(axis=0)
    return int(data.features.shape[1] + np.minimum(codes, MOST_INDICATORS).sum())


def with_effects(data: Dataset, rich: bool) -> tuple[Part, Dataset]:
    """Squashed numbers with their gaps, and then the effect of each category.

    If `rich`, the numbers are followed by their telling ratios and by the categories' codes, and
    the effects by those of pairs. A table that is wide for its rows then keeps its telling columns.
    """
    most = max(_UNSCREENED_COLUMNS, len(data) // _ROWS_PER_COLUMN)
    if rich and data.features.shape[1] > most:
        kept = Pick(telling_columns(data, most))
        categorical = tuple(np.flatnonzero(np.isin(kept.columns, data.categorical)).tolist())
        narrow = replace(data, features=kept(data.features), categorical=categorical)
        encoding, encoded = with_effects(replace(narrow, signs=_signs_among(kept, data)), rich)
        return Chain([kept, encoding]), encoded
    X, codes = data.features, Pick(np.array(data.categorical if rich else (), np.intp))
    numbers = Stack([_numbers(data), fit_ratios(data)]) if rich else _numbers(data)
    effects = [category_effect(data, column) for column in data.categorical]
    effects += pair_effects(data) + crossed_effects(data) if rich else []
    blocks = [(numbers, numbers(X))]
    if effects:
        parts, training = zip(*effects, strict=True)
        blocks.append((Stack(parts), np.column_stack(training)))
    members: list[Part] = []
    columns = []
    for part, values in blocks:
        members.append(Chain([part, squashed := _fit_squashed(values)]))
        columns.append(squashed(values))
    members.insert(1, codes)
    columns.insert(1, codes(X).astype(np.float32))
    places = columns[0].shape[1] + np.arange(len(codes.columns))
    encoded = replace(data, features=np.hstack(columns), categorical=tuple(places.tolist()))
    return Stack(members), replace(encoded, signs=_signs_among(_numbers(data), data))


def has_effects(data: Dataset) -> bool:
    """Whether `with_indicators` uses the labels, given `gaps`."""
    return bool(data.categorical and _fit_matches(data, gaps=True)[1])


def fit_filled(X: np.ndarray, marks: bool = True) -> Filled:
    return Filled(_medians(X), np.flatnonzero(np.isnan(X).any(axis=0) & marks))


def _fit_matches(data: Dataset, gaps: bool) -> tuple[Matches, list[int]]:
    """The indicators, and the categories that have more values than indicators."""
    most, count = MOST_INDICATORS, len(data.categorical)
    if gaps:
        most = min(most, max(2, min(_ALL_INDICATORS, _INDICATOR_CELLS // len(data)) // count))
    cells, crowded = [], []
    for column in data.categorical:
        counts = np.bincount(data.features[:, column].astype(np.intp))
        counts[: 0 if gaps else FIRST_CODE] = 0
        held = np.flatnonzero(counts)
        if len(held) > most:
            crowded.append(column)
            held = np.sort(np.argsort(-counts, kind="stable")[:most])
        elif len(held) == 2:
            cells.append((column, held[1], held[0]))
            continue
        cells += [(column, code, -1) for code in held]
    return Matches(*np.array(cells, np.intp).reshape(-1, 3).T), crowded


def _signs_among(picked: Pick, data: Dataset) -> dict[int, int]:
    return {new: data.signs[old] for new, old in enumerate(picked.columns) if old in data.signs}


def _numbers(data: Dataset) -> Pick:
    return Pick(np.delete(np.arange(data.features.shape[1]), data.categorical))


def _offsets_and_scales(X: np.ndarray, scaling: str) -> tuple[np.ndarray, np.ndarray]:
    low, high = X.min(axis=0), X.max(axis=0)
    match scaling:
        case "unit":
            offsets, scales = low, high - low
        case "symmetric":
            offsets, scales = (low + high) / 2, (high - low) / 2
        case "standard":
            offsets, scales = X.mean(axis=0), X.std(axis=0)
        case "none":
            offsets, scales = np.zeros_like(low), np.ones_like(low)
        case _:
            raise InputError(f"scaling is unit, symmetric, standard or none, not {scaling!r}")
    return offsets, np.where((high > low) & (scales > 0), scales, 1.0)


def _sample(X: np.ndarray) -> np.ndarray:
    return X[:: -(-len(X) // _SAMPLE_ROWS)]


def _medians(X: np.ndarray) -> np.ndarray:
    """Each column's median, or 0 if it is empty; many times faster than np.nanmedian."""
    ordered = np.sort(_sample(X), axis=0)  # gaps sort last
    present, columns = (~np.isnan(ordered)).sum(axis=0), np.arange(X.shape[1])
    middle = (ordered[(present - 1) // 2, columns] + ordered[present // 2, columns]) / 2
    return np.where(present > 0, middle, 0.0).astype(np.float64)


def _fit_squashed(X: np.ndarray) -> Squashed:
    """The spread is the median distance of the values that are off the centre, which neither an
    outlier nor a column of mostly zeros upsets."""
    centres = _medians(X)
    distances = np.abs(_sample(X) - centres)
    spreads = 2 * _medians(np.where(distances > 0, distances, np.nan))
    return Squashed(centres, np.where(spreads > 0, spreads, 1.0))
