"""Stage: one method fitted on the training rows of each fold and scored on its test rows."""

import json
import time
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from sklearn.exceptions import ConvergenceWarning

from ccsvm.decision.methods import Method
from ccsvm.errors import InputError
from ccsvm.evaluation.artifacts import Arrays, as_frame, read_arrays, stored_rows, write_table
from ccsvm.evaluation.fitting import fit_method, searched_values
from ccsvm.evaluation.folds import derive_seed
from ccsvm.evaluation.rows import Rows
from ccsvm.evaluation.scores import (
    choose_threshold,
    final_estimator,
    out_of_fold_scores,
    picks_threshold,
    positive_score,
    predict_rows,
)
from ccsvm.metrics import cost_curve
from ccsvm.tables import make_encoder

_FLOATS, _LABELS = pa.list_(pa.float64()), pa.list_(pa.int8())
TEST_ROW_FIELDS = {
    "row": pa.list_(pa.int64()),
    "y_true": _LABELS,
    "score": _FLOATS,
    "y_pred": _LABELS,
    "y_tuned": _LABELS,
}
FIT_SCHEMA = pa.schema(
    {
        "repeat": pa.int64(),
        "fold": pa.int64(),
        "seconds": pa.float64(),
        "converged": pa.bool_(),
        "constant": pa.bool_(),
        "n_train": pa.int64(),
        "class_ratio": pa.float64(),
        "cost_factor": pa.float64(),
        "params": pa.string(),
        "threshold": pa.float64(),
        "train_probability_cost": _FLOATS,
        "train_thresholds": _FLOATS,
        "search_cost_factor": _FLOATS,
        "search_gmean": _FLOATS,
        "probability": _FLOATS,
        **TEST_ROW_FIELDS,
    }
)


def train_method(
    split: str, fits: str, settings: dict[str, Any], confidence: str | None = None
) -> None:
    confidences = read_arrays(confidence) if confidence else {}
    records = [
        train_fold(int(fold), arrays, settings, confidences.get(fold, {}).get("confidence"))
        for fold, arrays in read_arrays(split).items()
    ]
    write_table(fits, pa.Table.from_pylist(records, FIT_SCHEMA))


def train_fold(
    fold: int, split: Arrays, settings: dict[str, Any], confidence: np.ndarray | None
) -> dict[str, Any]:
    """A row of FIT_SCHEMA. Test rows are touched only once everything has been chosen."""
    method = Method(**settings["method"])
    seed = derive_seed(settings["seed"], settings["base"], method.name, settings["repeat"], fold)
    rows = _rows_for(method, split)
    train = rows.take(split["train"])

    def fit(part: Rows, confidence: np.ndarray | None = None) -> Any:
        scaling = method.scaling or settings["scaling"]
        encoder = make_encoder(scaling) if method.needs_raw_features else None
        return fit_method(method, part, seed, encoder, confidence)

    started = time.perf_counter()
    with warnings.catch_warnings(record=True) as caught:
        model = fit(train, confidence)
    seconds = time.perf_counter() - started
    categories = {warning.category: warning.message for warning in caught}
    for category, message in categories.items():
        print(f"Fold {fold}: {category.__name__}: {message}")

    if settings["threshold_folds"]:
        train_scores = out_of_fold_scores(fit, train, settings["threshold_folds"], seed)
    elif hasattr(model, "training_scores_"):
        train_scores = model.training_scores_
    else:
        train_scores = positive_score(model, train.features)
    threshold = 0.0 if picks_threshold(model) else choose_threshold(train, train_scores)
    curve = cost_curve(train.y, train_scores)
    return {
        "repeat": settings["repeat"],
        "fold": fold,
        "seconds": seconds,
        "n_train": len(train.y),
        "class_ratio": np.sum(train.y == 0) / np.sum(train.y == 1),
        "params": json.dumps(searched_values(method, model), default=str),
        "threshold": threshold,
        "train_probability_cost": curve.probability_cost,
        "train_thresholds": curve.thresholds,
        "row": split["test"],
        **_fitted_facts(final_estimator(model), ConvergenceWarning in categories),
        **_test_results(model, rows.take(split["test"]), threshold),
    }


def _rows_for(method: Method, split: Arrays) -> Rows:
    rows = stored_rows(split)
    if method.needs_raw_features:
        return replace(rows, features=as_frame(rows.features, split["categorical"]))
    return replace(rows, features=split["encoded"])


def _fitted_facts(estimator: Any, warned: bool) -> dict[str, Any]:
    search = getattr(estimator, "cv_results_", {})
    searched_cost = "cost_factor" in search and "gmean" in search
    return {
        "converged": bool(getattr(estimator, "converged_", not warned)),
        "cost_factor": getattr(estimator, "cost_factor_", np.nan),
        "search_cost_factor": search["cost_factor"] if searched_cost else [],
        "search_gmean": search["gmean"] if searched_cost else [],
    }


def _test_results(model: Any, test: Rows, threshold: float) -> dict[str, Any]:
    score, predicted = positive_score(model, test.features), predict_rows(model, test)
    if not np.isfinite(score).all():
        raise InputError("the method gave scores that are not finite")
    has_probability = hasattr(model, "predict_proba")
    return {
        "constant": bool(predicted.min() == predicted.max()),
        "probability": model.predict_proba(test.features)[:, 1] if has_probability else [],
        "y_true": test.y,
        "score": score,
        "y_pred": predicted,
        "y_tuned": predicted if picks_threshold(model) else (score > threshold).astype(np.int8),
    }
