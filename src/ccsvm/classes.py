"""Facts about two classes, given as a 0 or a 1 for each row."""

import numpy as np


def minority_label(y: np.ndarray) -> int:
    """The label of fewer rows; 1 if they are as many."""
    return int(2 * np.count_nonzero(y) <= len(y))


def has_both_classes(y: np.ndarray) -> bool:
    return 0 < int(np.count_nonzero(y)) < len(y)


def gmeans(correct: np.ndarray, minority: np.ndarray) -> np.ndarray:
    """The G-mean of each row of `correct`, which marks one candidate's right predictions."""
    hits = (correct & minority).sum(axis=1) * (correct & ~minority).sum(axis=1)  # ties stay exact
    return np.sqrt(hits / minority.sum() / (~minority).sum())


def platt_targets(y: np.ndarray) -> np.ndarray:
    """Just short of 0 and 1, so that a sigmoid over separable scores has a finite slope."""
    count = np.count_nonzero(y)
    return np.where(y, (count + 1) / (count + 2), 1 / (len(y) - count + 2))


def class_means(values: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each row, the mean of `values` over its class."""
    return np.where(second, values[second].mean(), values[~second].mean())
