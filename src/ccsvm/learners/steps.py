"""A method's samplers and transformers, with groups, times and costs kept beside their rows."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from ccsvm.data.dataset import Dataset

Transform = Callable[[Any], Any]


def apply_steps(steps: list[Any], data: Dataset) -> tuple[list[Transform], Dataset]:
    """The transforms that new rows need too, and the rows that the classifier is fitted on."""
    transforms = []
    for step in steps:
        if hasattr(step, "fit_resample"):
            X, y = step.fit_resample(data.features, data.y)
            has_more = data.groups is not None or data.times is not None
            if has_more or (data.costs and data.costs.by_row):
                data = data.take(_origins(step, data, X, y))
            data = replace(data, features=X, y=y, weights=None)
        else:
            data = replace(data, features=step.fit_transform(data.features, data.y))
            transforms.append(step.transform)
    return transforms, data


def _origins(sampler: Any, data: Dataset, X: Any, y: np.ndarray) -> np.ndarray:
    """The row that each sampled row is, or for a synthetic one the nearest of its class."""
    from sklearn.neighbors import NearestNeighbors

    if len(getattr(sampler, "sample_indices_", ())) == len(y):
        return sampler.sample_indices_
    origins, before = np.arange(len(y)), data.features
    appends = not sparse.issparse(X) and np.array_equal(X[: len(data)], before)
    for label in (0, 1):
        known = np.flatnonzero(data.y == label)
        new = np.flatnonzero((y == label) & (np.arange(len(y)) >= len(data) * appends))
        if len(new):
            nearest = NearestNeighbors(n_neighbors=1).fit(before[known]).kneighbors(X[new])[1]
            origins[new] = known[nearest[:, 0]]
    return origins
