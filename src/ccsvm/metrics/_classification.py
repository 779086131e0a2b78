"""G-mean and the other measures that a benchmark records for every fold."""

from collections.abc import Hashable
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from ccsvm.metrics._cost_curve import envelope
from ccsvm.metrics._inputs import (
    Mask,
    decision_masks,
    label_columns,
    positive_label,
    require_both_classes,
    two_labels,
)
from ccsvm.metrics._ranking import rank_scores


def gmean(y_true: ArrayLike, y_pred: ArrayLike, pos_label: Hashable = None) -> float:
    """`sqrt(TPR * TNR)`. It treats both classes alike, so any two labels need no `pos_label`."""
    truth, predicted = label_columns(y_true, y_pred)
    require_both_classes(two_labels(truth))
    labels = two_labels(truth, predicted)
    label = labels[0] if pos_label is None else positive_label(labels, pos_label)
    return _decision_metrics(truth == label, predicted == label)["gmean"]


def classification_metrics(
    y_true: ArrayLike, y_score: ArrayLike, y_pred: ArrayLike, pos_label: Hashable = None
) -> dict[str, float]:
    """gmean, auc, sensitivity, specificity, f1, mcc, average_precision and cost_curve_area."""
    ranking = rank_scores(y_true, y_score, pos_label)
    of_decisions = _decision_metrics(*decision_masks(y_true, y_pred, pos_label))
    return {
        "gmean": of_decisions.pop("gmean"),
        "auc": ranking.auc(),
        **of_decisions,
        "average_precision": ranking.average_precision(),
        "cost_curve_area": envelope(ranking).area,
    }


def _decision_metrics(positive: Mask, flagged: Mask) -> dict[str, float]:
    tn, fp, fn, tp = np.bincount(2 * positive + flagged, minlength=4).tolist()
    sensitivity, specificity = tp / (tp + fn), tn / (tn + fp)
    margins = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    return {
        "gmean": sqrt(sensitivity * specificity),
        "sensitivity": sensitivity,
        "specificity": specificity,
        "f1": 2 * tp / (2 * tp + fp + fn),
        "mcc": (tp * tn - fp * fn) / sqrt(margins) if margins else 0.0,
    }


def gmean_at_zero(y_true: np.ndarray, y_score: np.ndarray) -> float:
    """G-mean as the paper takes it: where an SVM's own margin changes sign. Labels are 0 and 1."""
    return gmean(y_true, (y_score > 0).astype(y_true.dtype))
