"""Finding the rows that record one case several times, so that no fold tests what it trained on."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

_SHORT_ROWS = 10_000  # such a column takes longer to get out of a frame than to hash
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, with well-spread bits


def find_originals(X: Any, y: np.ndarray, dates: Sequence[str] = ()) -> np.ndarray | None:
    """For each row, the first of its copies, which may be itself. None if there are no copies.

    Equal rows are not always copies. In a table of few distinct values new rows will repeat old
    ones too, and holding all of a kind out would understate the model. So equal rows count as
    separate cases if their labels differ, if independent columns would give such a row
    by chance, or if there are more of them than the root of the table's size.

    One case may be listed on several dates, so the columns of `dates` need not agree.
    """
    rows = np.arange(len(y))
    originals = _originals(X, y)
    if dates:
        originals = _originals(X.drop(columns=dates), y)[originals]
    return None if (originals == rows).all() else originals


def _originals(X: Any, y: np.ndarray) -> np.ndarray:
    size = len(y)
    _, first, kinds, counts = np.unique(
        row_hashes(X), return_index=True, return_inverse=True, return_counts=True
    )
    y = np.asarray(y)
    copied = (counts > 1) & (counts**2 <= size) & (np.bincount(kinds, y != y[first][kinds]) == 0)
    if copied.any():
        copied[copied] = _expected_by_chance(_columns(X), first[copied], size) < 1
    return np.where(copied[kinds], first[kinds], np.arange(size))


def copy_groups(
    X: Any, y: np.ndarray, groups: np.ndarray | None = None, dates: Sequence[str] = ()
) -> np.ndarray | None:
    """`groups`, widened so that copies of a row share one. None if there are neither."""
    originals = find_originals(X, y, dates)
    return groups if originals is None else joined_groups(groups, originals)


def joined_groups(groups: np.ndarray | None, originals: np.ndarray) -> np.ndarray:
    if groups is None:
        return originals
    codes, size = np.unique(groups, return_inverse=True)[1], len(originals)
    links = sparse.coo_array((np.ones(size), (codes, codes[originals])), shape=(size, size))
    return connected_components(links, directed=False)[1][codes]


def _columns(X: Any) -> Iterator[np.ndarray]:
    """Each column as integers that are equal where its cells are."""
    if sparse.issparse(X):  # two projections tell sparse rows apart, with no dense copy
        X = X @ np.random.default_rng(0).normal(size=(X.shape[1], 2))
    if hasattr(X, "iloc") and len(X) < _SHORT_ROWS and set(X.dtypes) == {np.dtype(float)}:
        X = X.to_numpy()
    for column in (
        (column for _, column in X.items()) if hasattr(X, "iloc") else X.reshape(len(X), -1).T
    ):
        if not (isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub"):
            column = column.array.codes if hasattr(column, "cat") else pd.factorize(column)[0]
        values = np.asarray(column, float)
        yield np.where(np.isnan(values), np.nan, values + 0.0).view(np.uint64)


def row_hashes(X: Any) -> np.ndarray:
    hashes = np.zeros(X.shape[0], np.uint64)
    for column in _columns(X):
        hashes ^= column
        hashes ^= hashes >> np.uint64(32)
        hashes *= _MIXER
        hashes ^= hashes >> np.uint64(29)
    return hashes


def _expected_by_chance(columns: Iterator[np.ndarray], rows: np.ndarray, size: int) -> np.ndarray:
    """How many rows like each of these a table of this size would hold, were columns shuffled."""
    expected = np.full(len(rows), float(size))
    for column in columns:
        values, counts = np.unique(column, return_counts=True)
        expected *= counts[values.searchsorted(column[rows])] / len(column)
        if expected.max() < 1:
            break
    return expected
