"""Checks that turn labels, scores and costs into plain arrays."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ccsvm.errors import InputError

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def column(values: ArrayLike, name: str, length: int | None = None) -> NDArray[Any]:
    array = np.asarray(values)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1 or not len(array):
        raise InputError(f"{name} must hold one value per row, but has shape {array.shape}")
    if length is not None and len(array) != length:
        raise InputError(f"{name} has {len(array)} values, but y_true has {length}")
    return array


def finite_numbers(values: ArrayLike, name: str) -> Floats:
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be numeric: {error}") from error
    if not np.isfinite(array).all():
        raise InputError(f"{name} has missing or infinite values")
    return array


def proportions(values: ArrayLike, name: str) -> Floats:
    array = finite_numbers(values, name)
    if ((array < 0) | (array > 1)).any():
        raise InputError(f"{name} must lie between 0 and 1")
    return array


def error_costs(
    cost_fn: ArrayLike, cost_fp: ArrayLike, length: int | None = None
) -> tuple[Floats, Floats]:
    """Both costs as arrays; with `length`, each must be one number or one per row."""
    costs = []
    for name, values in (("cost_fn", cost_fn), ("cost_fp", cost_fp)):
        cost = finite_numbers(values, name)
        if (cost < 0).any():
            raise InputError(f"{name} must not be negative")
        costs.append(column(cost, name, length) if cost.ndim and length else cost)
    if not (costs[0].any() or costs[1].any()):
        raise InputError("cost_fn and cost_fp are both zero")
    return costs[0], costs[1]


def two_labels(*columns: NDArray[Any]) -> list[Hashable]:
    """The one or two labels in the columns, found without sorting them."""
    labels: list[Hashable] = []
    for values in columns:
        while len(values):
            label = values[:1].tolist()[0]
            # NaN differs from itself, and comparing pandas' NA gives no boolean.
            if label is None or (label == label) is not True:
                raise InputError("some labels are missing")
            if label not in labels:
                labels.append(label)
            if len(labels) > 2:
                raise InputError(f"expected two labels, but found at least three: {labels}")
            try:
                values = values.compress(values != label)
            except TypeError as error:
                raise InputError("some labels are missing") from error
    return labels


def positive_label(labels: list[Hashable], pos_label: Hashable) -> Hashable:
    if pos_label is None:
        # Guessing would silently swap the two costs, or reverse the scores.
        if not (set(labels) <= {0, 1} or set(labels) <= {-1, 1}):
            raise InputError(f"the labels are {labels}: name the positive one with pos_label")
        return 1
    if len(labels) == 2 and pos_label not in labels:
        raise InputError(f"pos_label={pos_label!r} is not one of the labels {labels}")
    return pos_label


def label_columns(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[NDArray[Any], NDArray[Any]]:
    truth = column(y_true, "y_true")
    return truth, column(y_pred, "y_pred", len(truth))


def decision_masks(y_true: ArrayLike, y_pred: ArrayLike, pos_label: Hashable) -> tuple[Mask, Mask]:
    """Which rows are positive, and which are flagged as positive."""
    truth, predicted = label_columns(y_true, y_pred)
    label = positive_label(two_labels(truth, predicted), pos_label)
    return truth == label, predicted == label


def require_both_classes(labels: list[Hashable]) -> None:
    if len(labels) < 2:
        raise InputError(f"y_true holds only the class {labels[0]!r}; both classes are needed")


def labelled_scores(
    y_true: ArrayLike, y_score: ArrayLike, pos_label: Hashable
) -> tuple[Mask, Floats]:
    """Which rows are positive, and every row's score."""
    truth = column(y_true, "y_true")
    scores = column(finite_numbers(y_score, "y_score"), "y_score", len(truth))
    labels = two_labels(truth)
    require_both_classes(labels)
    return truth == positive_label(labels, pos_label), scores


def split_scores(
    y_true: ArrayLike, y_score: ArrayLike, pos_label: Hashable
) -> tuple[Floats, Floats]:
    """The scores of the positive rows and of the negative rows, each in rising order."""
    positive, scores = labelled_scores(y_true, y_score, pos_label)
    # Sorting values by class is several times faster than ranking all rows with argsort.
    positives, negatives = scores.compress(positive), scores.compress(~positive)
    positives.sort()
    negatives.sort()
    return positives, negatives
