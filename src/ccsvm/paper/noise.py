"""Spoiling training rows. With one seed, a higher rate spoils the same rows and more."""

from dataclasses import replace

import numpy as np

from ccsvm.evaluation.rows import Rows


def swap_labels(rows: Rows, train: np.ndarray, rate: float, seed: int) -> Rows:
    """Swap the labels of `rate` of the rarer class with as many rows of the other.

    Flipping the same share of both classes would bury a rare class and change the class ratio.
    """
    classes = _shuffled_classes(rows, train, np.random.default_rng(seed))
    count = round(rate * min(map(len, classes)))
    y = rows.y.copy()
    for members in classes:
        y[members[:count]] ^= 1
    return replace(rows, y=y)


def add_outliers(rows: Rows, train: np.ndarray, rate: float, seed: int, codes: np.ndarray) -> Rows:
    """Move `rate` of each class to random points within the range of the training rows.

    `codes` marks the columns that hold category codes. Labels and empty cells stay as they are.
    """
    generator = np.random.default_rng(seed)
    classes = _shuffled_classes(rows, train, generator)
    moved = np.concatenate([members[: round(rate * len(members))] for members in classes])
    features = rows.features.copy()
    for column, is_code in zip(features.T, codes, strict=True):
        seen = np.unique(column[train])
        seen = seen[~np.isnan(seen)]
        if len(seen):
            draws = (
                generator.choice(seen, len(column))
                if is_code
                else generator.uniform(seen[0], seen[-1], len(column))
            )
            filled = moved[~np.isnan(column[moved])]
            column[filled] = draws[filled]
    return replace(rows, features=features)


def _shuffled_classes(
    rows: Rows, train: np.ndarray, generator: np.random.Generator
) -> list[np.ndarray]:
    return [generator.permutation(train[rows.y[train] == label]) for label in (0, 1)]
