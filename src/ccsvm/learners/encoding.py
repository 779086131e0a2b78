"""Categories as codes, and codes as their effect on the log-odds."""

from typing import Any

import numpy as np

from ccsvm.scorers.basic import Stack
from ccsvm.scorers.frames import Codes, Effect, Filled, Pick, combined
from ccsvm.scorers.part import Part
from ccsvm.tables.dataset import Dataset

_BASE = 1 << 24
_PARTS = 8
_PRIOR = 1.0


def fit_codes(frame: Any) -> Codes:
    def repeated(column: Any) -> list[Any]:
        counts = np.bincount(column.codes + 1, minlength=len(column.categories) + 1)[1:]
        return sorted(column.categories[counts > 1].tolist())

    columns = (column for _, column in frame.items())
    return Codes([repeated(c.array) if c.dtype == "category" else None for c in columns])


def fit_filled(X: np.ndarray) -> Filled:
    gaps = np.isnan(X)
    means = np.nansum(X, axis=0) / np.maximum((~gaps).sum(axis=0), 1)
    return Filled(means, gaps.any(axis=0).nonzero()[0])


def fit_effects(data: Dataset, codes: Codes) -> tuple[Part, np.ndarray]:
    X, y = data.features, data.y
    numbers = Pick(np.flatnonzero([values is None for values in codes.values]))
    parts, blocks = [numbers], [numbers(X)]
    part = (np.arange(len(y)) if data.groups is None else data.groups) % _PARTS
    rate = y.mean()

    def effect(hits: np.ndarray, rows: np.ndarray) -> np.ndarray:
        prior = _PRIOR / rate / (1 - rate)
        share = (hits + prior * rate) / (rows + prior)
        return np.log(share / (1 - share) * (1 - rate) / rate)

    for column in (c for c, values in enumerate(codes.values) if values is not None):
        keys, level = np.unique(combined(X, [column], _BASE), return_inverse=True)
        cell, size = level * _PARTS + part, len(keys) * _PARTS
        hits, rows = (np.bincount(cell, w, size).reshape(-1, _PARTS) for w in (y, None))
        parts.append(Effect([column], _BASE, keys, effect(hits.sum(1), rows.sum(1))))
        others = effect(hits.sum(1)[:, None] - hits, rows.sum(1)[:, None] - rows)
        blocks.append(others[level, part] if len(keys) > 8 else parts[-1](X))
    return Stack(parts), np.column_stack(blocks)
