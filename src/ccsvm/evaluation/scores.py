"""Scores and predictions of any fitted classifier whose positive label is 1."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.metrics import make_scorer
from sklearn.pipeline import Pipeline

from ccsvm.evaluation.folds import inner_folds
from ccsvm.evaluation.rows import Rows
from ccsvm.metrics import best_gmean_threshold, cheapest_threshold, gmean

gmean_scorer = make_scorer(gmean)


def final_estimator(model: Any) -> Any:
    return model[-1] if isinstance(model, Pipeline) else model


def accepts(function: Callable[..., Any], parameter: str) -> bool:
    return parameter in inspect.signature(function).parameters


def picks_threshold(model: Any) -> bool:
    """Whether the model has placed its own threshold for the costs that it was given."""
    return hasattr(final_estimator(model), "threshold_")


def positive_score(model: Any, features: Any) -> np.ndarray:
    """A score that rises with the positive class."""
    if hasattr(model, "decision_function"):
        return np.asarray(model.decision_function(features), dtype=float)
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(features)[:, 1], dtype=float)
    return np.asarray(model.predict(features), dtype=float)


def row_costs(function: Callable[..., Any], rows: Rows) -> dict[str, np.ndarray]:
    """Costs as keyword arguments, if they vary by row and `function` takes them."""
    if not (np.ndim(rows.cost_fn) or np.ndim(rows.cost_fp)) or not accepts(function, "cost_fn"):
        return {}
    return {
        "cost_fn": np.full(len(rows.y), rows.cost_fn, dtype=float),
        "cost_fp": np.full(len(rows.y), rows.cost_fp, dtype=float),
    }


def predict_rows(model: Any, rows: Rows) -> np.ndarray:
    costs = row_costs(final_estimator(model).predict, rows)
    return np.asarray(model.predict(rows.features, **costs), dtype=np.int8)


def out_of_fold_scores(fit: Callable[[Rows], Any], rows: Rows, folds: int, seed: int) -> np.ndarray:
    """Each row's score from a model that `fit` trained without that row or its group."""
    scores = np.empty(len(rows.y))
    for train, test in inner_folds(rows, folds, seed):
        scores[test] = positive_score(fit(rows.take(train)), rows.take(test).features)
    return scores


def choose_threshold(rows: Rows, scores: np.ndarray) -> float:
    """The threshold of least cost or, without costs, of best G-mean."""
    if rows.has_costs:
        return cheapest_threshold(rows.y, scores, rows.cost_fn, rows.cost_fp)
    return best_gmean_threshold(rows.y, scores)
