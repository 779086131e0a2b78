"""The measures of one fold's predictions: a row of metrics.csv."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ccsvm.costs import saved_share, trivial_cost
from ccsvm.decision.goal import Goal
from ccsvm.errors import InputError
from ccsvm.importing import import_object
from ccsvm.metrics import classification_metrics
from ccsvm.metrics._foreign import call_metric
from ccsvm.metrics._weights import in_proportion


def fold_metrics(
    fit: Any, cases: Mapping[str, np.ndarray], own: Mapping[str, str], goal: Goal
) -> dict[str, float]:
    """`fit` has the predictions, and `cases` the weight and true costs of the same rows."""
    weights, flagged = cases["weight"], fit.flagged == 1

    def cost(decisions: np.ndarray | bool) -> float:
        paid = np.where(decisions, cases["cost_flagged"], cases["cost_passed"])
        if "paid" in cases and np.ndim(decisions):  # under a matrix, what the actions cost
            paid = cases["paid"]
        return float(np.average(paid, weights=weights))

    shares = goal.trivial_shares(np.average(fit.y_true, weights=weights))
    paid, baseline = cost(flagged), trivial_cost(cost(True), cost(False), shares)
    rows = in_proportion(weights)
    y, score, probability, y_pred = (
        v[rows] for v in (fit.y_true, fit.score, fit.probability, fit.y_pred)
    )
    is_precise = (weights * flagged).any()
    measured = {
        **classification_metrics(y, score, y_pred),
        "cost_error": cost(fit.y_pred == 1),
        "tuned_cost_error": paid,
        "savings": float(saved_share(paid, baseline)),
        "hindsight_savings": float(saved_share(fit.hindsight_cost, baseline)),
        "precision": np.average(fit.y_true, weights=weights * flagged) if is_precise else np.nan,
        "flagged_share": np.average(flagged, weights=weights),
    }
    given = y, score, probability, y_pred
    return measured | {name: call_metric(import_object(path), *given) for name, path in own.items()}


def check_metrics(own: Mapping[str, str]) -> None:
    """Try a config's own metrics on a few rows, so that a wrong one stops a run at its start."""

    class Example:
        y_true = y_pred = flagged = np.array([0, 1, 0, 1], np.int8)
        score = probability = np.array([0.1, 0.6, 0.4, 0.9])
        hindsight_cost = 1.0

    cases = dict.fromkeys(("weight", "cost_flagged", "cost_passed"), np.ones(4))
    taken = {
        "dataset",
        "method",
        "repeat",
        "fold",
        "stored",
        *fold_metrics(Example, cases, {}, Goal()),
    }
    for name, path in own.items():
        if name in taken:
            raise InputError(f"config.metrics: {name!r} is already a column of metrics.csv")
        try:
            fold_metrics(Example, cases, {name: path}, Goal())
        except Exception as error:
            raise InputError(f"config.metrics.{name}: {path} cannot be used: {error}") from error
