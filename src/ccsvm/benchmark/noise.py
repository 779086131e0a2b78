"""Spoiling training rows. With one seed, a higher rate spoils the same rows and more."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ccsvm.data.dataset import Dataset


def swap_labels(rows: Dataset, train: np.ndarray, rate: float, seed: int) -> Dataset:
    """Swap the labels of `rate` of the rarer class with as many rows of the other.

    Flipping the same share of both classes would bury a rare class and change the class ratio.
    """
    classes = _shuffled_classes(rows, train, np.random.default_rng(seed))
    count = round(rate * min(map(len, classes)))
    y = rows.y.copy()
    for members in classes:
        y[members[:count]] ^= 1
    return replace(rows, y=y)


def add_outliers(rows: Dataset, train: np.ndarray, rate: float, seed: int) -> Dataset:
    """Move `rate` of each class to random points within the range of the training rows.

    Labels and empty cells stay as they are.
    """
    generator = np.random.default_rng(seed)
    classes = _shuffled_classes(rows, train, generator)
    moved = np.concatenate([members[: round(rate * len(members))] for members in classes])
    columns = {}
    for name, column in rows.features.items():
        is_category, present = hasattr(column, "cat"), column.notna().to_numpy()
        values = np.array(column.array.codes if is_category else column)
        if len(seen := np.unique(values[train[present[train]]])):
            draws = (
                generator.choice(seen, len(values))
                if is_category
                else generator.uniform(seen[0], seen[-1], len(values))
            )
            filled = moved[present[moved]]
            values[filled] = draws[filled]
        columns[name] = (
            pd.Categorical.from_codes(values, dtype=column.dtype) if is_category else values
        )
    return replace(rows, features=pd.DataFrame(columns))


def _shuffled_classes(
    rows: Dataset, train: np.ndarray, generator: np.random.Generator
) -> list[np.ndarray]:
    return [generator.permutation(train[rows.y[train] == label]) for label in (0, 1)]


NOISE_KINDS = {"labels": swap_labels, "outliers": add_outliers}
