"""Screens for what tells about the label: the columns of a wide table, and ratios of numbers."""

from collections.abc import Iterator

import numpy as np

from ccsvm.data.dataset import Dataset
from ccsvm.data.effects import Levels, evidence, levels_of, unexplained
from ccsvm.model.parts.basic import Ratios

_MOST_RATIOS, _LEAST_EVIDENCE = 12, 4.5  # in standard errors
_FEWEST_VALUES, _BINS = 10, 16
_SCREEN_BINS = 4  # a single column mostly tells by a trend, which few bins show best
_MOST_ROWS, _MOST_CELLS = 20_000, 2_000_000
_MOST_PAIRS, _SCREENED_CELLS = 1000, 4_000_000  # rows times pairs
_EDGE_ROWS = 1000  # enough to place the bins
_SHRINKAGE = 5.0


def telling_columns(data: Dataset, count: int) -> np.ndarray:
    """The columns that tell most on their own, in their order."""
    errors, curvatures = unexplained(data, [])
    strengths = [-evidence(keys, errors, curvatures) for keys in _keys(data, _SCREEN_BINS)]
    return np.sort(np.argsort(strengths, kind="stable")[:count])


def fit_ratios(data: Dataset) -> Ratios:
    """The ratios and differences that tell most beyond the single columns, and beyond each other.

    Trees can only approach one by many steps.
    """
    most = min(_MOST_ROWS, 1 + _MOST_CELLS // data.features.shape[1])
    data = data.take(np.arange(0, len(data), -(-len(data) // most)))
    X, chosen = np.asfortranarray(data.features), []
    columns = [levels_of(keys) for keys in _keys(data, _BINS)]
    numbers = [
        column
        for column, values in enumerate(X.T)
        if column not in (*data.categorical, *data.signs)
        and len(np.unique(values)) > _FEWEST_VALUES
    ]
    if len(numbers) > 1 and np.ptp(data.y):
        pairs = _closest_pairs(columns, numbers, min(_MOST_PAIRS, _SCREENED_CELLS // len(X)))
        terms = [(*pair, divided) for pair in pairs for divided in (0, 1)]
        bins = [_binned(Ratios(np.array([term]))(X)[:, 0], _BINS) for term in terms]
        errors, curvatures = unexplained(data, columns)
        order = np.argsort([-evidence(keys, errors, curvatures) for keys in bins], kind="stable")
        for index in order[: 8 * _MOST_RATIOS]:
            if evidence(keys := bins[index], errors, curvatures) > _LEAST_EVIDENCE:
                chosen.append(terms[index])
                effects = np.bincount(keys, errors) / (np.bincount(keys, curvatures) + _SHRINKAGE)
                errors = errors - curvatures * effects[keys]
    return Ratios(np.array(chosen[:_MOST_RATIOS], np.intp).reshape(-1, 3))


def _keys(data: Dataset, bins: int) -> Iterator[np.ndarray]:
    """For each column, its codes or its bins."""
    for column, values in enumerate(map(np.ascontiguousarray, data.features.T)):
        yield values.astype(np.intp) if column in data.categorical else _binned(values, bins)


def _binned(values: np.ndarray, count: int) -> np.ndarray:
    """Bins of about equal size, counted from 1. Gaps get 0."""
    sample = np.sort(values[:: max(1, len(values) // _EDGE_ROWS)])
    edges = sample[np.arange(count) * len(sample) // count]
    edges[0] = -np.inf
    return (values > edges[:, None]).sum(axis=0, dtype=np.uint8)


def _closest_pairs(columns: list[Levels], numbers: list[int], count: int) -> np.ndarray:
    """The more two numbers move together, the less a split on either shows where they part."""
    bins = np.array([columns[column].of_rows for column in numbers], np.float64)
    # Sums of whole numbers are exact, in whatever order BLAS takes them.
    products = bins @ bins.T - np.outer(bins.sum(axis=1), bins.mean(axis=1))
    sizes = np.sqrt(np.maximum(products.diagonal(), 1))
    pairs = np.triu_indices(len(numbers), 1)
    order = np.argsort(-np.abs(products / np.outer(sizes, sizes))[pairs], kind="stable")
    return np.array(numbers)[np.column_stack(pairs)[order[:count]]]
