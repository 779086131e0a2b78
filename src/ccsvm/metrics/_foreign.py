"""Calling a metric that a config names."""

import inspect
from collections.abc import Callable

import numpy as np


def call_metric(
    metric: Callable[..., float],
    y_true: np.ndarray,
    score: np.ndarray,
    probability: np.ndarray,
    y_pred: np.ndarray,
) -> float:
    """The name of a metric's second argument says what it takes, as in scikit-learn."""
    second = list(inspect.signature(metric).parameters)[1]
    given = score if "score" in second else probability if "prob" in second else y_pred
    return float(metric(y_true, given))
