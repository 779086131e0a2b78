"""The segments of a table by one column: its values, or bands of its numbers."""

from itertools import pairwise

import numpy as np
import pandas as pd

from ccsvm.data.columns import CATEGORY, read_column
from ccsvm.data.notation import Notation
from ccsvm.data.table import Table
from ccsvm.data.text import read_levels

_MOST_VALUES, _BANDS = 12, 5
_EMPTY, _OTHERS = "(empty)", "(all others)"


def read_segments(table: Table, name: str) -> pd.Categorical:
    found = read_column(table, name)
    if isinstance(found.feature, Notation) and found.column.distinct > _MOST_VALUES:
        return _bands(found.values)
    cased = getattr(found.feature, "cased", False)
    levels = read_levels(table.column(name), cased=cased)
    if found.column.kind != CATEGORY and len(levels.keys) > max(_MOST_VALUES, len(table) / 5):
        raise table.error(f"--by needs numbers or a category, but {name!r} is {found.column.kind}")
    common = np.sort(np.argsort(-levels.counts, kind="stable")[:_MOST_VALUES])
    places = np.append(np.full(len(levels.keys), len(common)), len(common) + 1)
    places[common] = np.arange(len(common))
    labels = levels.labels
    return _named(places[levels.codes], [*(labels[code] for code in common), _OTHERS, _EMPTY])


def _bands(values: np.ndarray) -> pd.Categorical:
    """Of about equal size, between round numbers."""
    known = values[~np.isnan(values)]
    edges = np.quantile(known, np.arange(1, _BANDS) / _BANDS, method="higher")
    decimals = 1 - int(np.floor(np.log10(np.ptp(edges) or np.ptp(known))))
    edges = np.unique(np.round(edges, decimals))
    texts = [f"{edge:,.{max(decimals, 0)}f}" for edge in edges]
    inner = (f"{low} to under {high}" for low, high in pairwise(texts))
    places = np.where(np.isnan(values), len(edges) + 1, edges.searchsorted(values, "right"))
    return _named(places, [f"under {texts[0]}", *inner, f"{texts[-1]} or more", _EMPTY])


def _named(places: np.ndarray, names: list[str]) -> pd.Categorical:
    codes, distinct = pd.factorize(np.array(names, object))
    return pd.Categorical.from_codes(codes[places], distinct).remove_unused_categories()
