"""A frame as a matrix of numbers and codes, and that as the features which learners take."""

from dataclasses import replace
from typing import Any

import numpy as np

from ccsvm.data.dataset import Dataset
from ccsvm.data.effects import category_effect, pair_effects
from ccsvm.model.parts.basic import Chain, Stack
from ccsvm.model.parts.frames import Codes, Filled, Matches, Pick, Squashed
from ccsvm.model.parts.part import Part

MOST_INDICATORS = 50
_SAMPLE_ROWS = 50_000  # enough for a centre and a spread


def coded(data: Dataset) -> tuple[Codes, Dataset]:
    """The rows as a matrix, with weights of mean 1 and groups that count from 0. Uses no label.

    Values that occur once share a code, which teaches what to expect of a new value.
    """

    def repeated(column: Any) -> list[Any]:
        counts = np.bincount(column.codes[column.codes >= 0], minlength=len(column.categories))
        return sorted(column.categories[counts > 1].tolist(), key=str)

    columns = (column for _, column in data.features.items())
    codes = Codes([repeated(c.array) if c.dtype == "category" else None for c in columns])
    weights = np.ones(len(data)) if data.weights is None else data.weights / data.weights.mean()
    groups = np.arange(len(data))
    if data.groups is not None:
        groups = np.unique(data.groups, return_inverse=True)[1]
    return codes, Dataset(codes(data.features), data.y.astype(np.int8), groups, weights=weights)


def category_columns(codes: Codes) -> list[int]:
    return [column for column, values in enumerate(codes.values) if values is not None]


def with_effects(data: Dataset, codes: Codes, pairs: bool) -> tuple[Part, Dataset]:
    """Squashed numbers with their gaps, a column per category and, if asked, per telling pair."""
    categories, numbers = category_columns(codes), _numbers(codes)
    effects = [category_effect(data, column) for column in categories]
    effects += pair_effects(data, categories) if pairs else []
    X = data.features
    if effects:
        X = np.column_stack([numbers(X), *(training for _, training in effects)])
    squashed = _fit_squashed(X)
    steps = [Stack([numbers, *(part for part, _ in effects)])] if effects else []
    return Chain([*steps, squashed]), replace(data, features=squashed(X))


def fit_indicators(X: np.ndarray, codes: Codes) -> Part:
    """Filled numbers, and indicators of gaps and of each category's commonest values."""
    columns, matched = [], []
    for column in category_columns(codes):
        counts = np.bincount(X[:, column].astype(np.intp))
        held = np.count_nonzero(counts)
        commonest = np.argsort(-counts, kind="stable")[: 1 if held == 2 else held][:MOST_INDICATORS]
        columns += [column] * len(commonest)
        matched += commonest.tolist()
    numbers = _numbers(codes)
    matches = Matches(np.array(columns, np.intp), np.array(matched, np.float64))
    return Stack([Chain([numbers, fit_filled(numbers(X))]), matches])


def fit_filled(X: np.ndarray) -> Filled:
    return Filled(_medians(X), np.isnan(X).any(axis=0).nonzero()[0])


def class_sample(
    data: Dataset, most: int, random: np.random.Generator, ratio: float = np.inf
) -> tuple[Dataset, float]:
    """Up to `most` rows of each class, and what to add to log-odds that are learnt from them.

    A class is also cut to `ratio` times the other, though not below a third of `most`.
    """
    sides = [np.flatnonzero(data.y == label) for label in (0, 1)]
    limit = int(np.clip(ratio * min(map(len, sides)), most // 3, most))
    kept = [random.permutation(side)[:limit] for side in sides]
    shift = np.log(len(sides[1]) / len(kept[1]) * len(kept[0]) / len(sides[0]))
    return data.take(np.sort(np.concatenate(kept))), float(shift)


def _numbers(codes: Codes) -> Pick:
    return Pick(np.flatnonzero([values is None for values in codes.values]))


def _sample(X: np.ndarray) -> np.ndarray:
    return X[:: -(-len(X) // _SAMPLE_ROWS)]


def _medians(X: np.ndarray) -> np.ndarray:
    """Each column's middle value, or 0 if it is empty."""
    ordered = np.sort(_sample(X), axis=0)  # gaps sort last
    middle = (~np.isnan(ordered)).sum(axis=0) // 2
    return np.nan_to_num(ordered[middle, np.arange(X.shape[1])]).astype(np.float64)


def _fit_squashed(X: np.ndarray) -> Squashed:
    """The spread is the median distance of the values that are off the centre, which neither an
    outlier nor a column of mostly zeros upsets."""
    centres = _medians(X)
    distances = np.abs(_sample(X) - centres)
    spreads = 2 * _medians(np.where(distances > 0, distances, np.nan))
    return Squashed(centres, np.where(spreads > 0, spreads, 1.0))
