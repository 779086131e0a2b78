"""Result files of imagined experiments, whose true effects the tests choose."""

import hashlib
import json
from itertools import product

import numpy as np
import pandas as pd
import pytest

from ccsvm.metrics import (
    cheapest_threshold,
    classification_metrics,
    cost_curve,
    cost_sensitive_error,
    savings,
)
from ccsvm.reporting.results import Results

ROWS, FOLDS = 300, 3
Y = (np.arange(ROWS) % 4 == 0).astype(np.int8)
COSTS = (5, 1)


def describe(dataset, **changes):
    base, _, noise = dataset.partition("--")
    kind, _, percent = noise.partition("-")
    return {
        "dataset": dataset,
        "title": dataset.capitalize(),
        "source": base.partition("-")[0],
        "base": base,
        "noise": kind or "none",
        "noise_rate": int(percent or 0) / 100,
        "rows": ROWS,
        "features": 4,
        "positives": int(Y.sum()),
        "positive_label": "yes",
        **dict.fromkeys(["cost_fn", "cost_fp", "cost_flag_all", "cost_flag_none"], np.nan),
        "duplicated_across_folds": 0,
        "credit": "Generated",
        "licence": "CC0",
        "doi": "",
        **changes,
    }


def fit_fold(about, method, repeat, fold, separation):
    """One fold's records. Every method sees the same random errors, as real ones roughly do."""
    rng = np.random.default_rng([repeat, *about["base"].encode()])
    scores = rng.normal(size=ROWS) + separation * (Y - 0.5)
    test = np.arange(ROWS) % FOLDS == fold
    y, score = Y[test], scores[test]
    key = {"dataset": about["dataset"], "method": method, "repeat": repeat, "fold": fold}
    curve = cost_curve(Y[~test], scores[~test])
    threshold = cheapest_threshold(Y[~test], scores[~test], *COSTS)
    costs = {
        "cost_error": cost_sensitive_error(y, score > 0, *COSTS),
        "tuned_cost_error": cost_sensitive_error(y, score > threshold, *COSTS),
        "savings": savings(y, score > threshold, *COSTS),
    }
    if np.isnan(about["cost_fn"]):
        costs = dict.fromkeys(costs, np.nan)
    factors = np.linspace(1, 6, 5 if method == "ccs_svm" else 0)
    fit = {
        "seconds": 0.1 * len(method),
        "converged": True,
        "constant": False,
        "class_ratio": 3.0,
        "cost_factor": 3.5,
        "threshold": threshold,
        "train_probability_cost": curve.probability_cost,
        "train_thresholds": curve.thresholds,
        "search_cost_factor": factors,
        "search_gmean": 0.8 - (factors - 3.5) ** 2 / 100,
        "probability": 1 / (1 + np.exp(-score)) if method == "auto_svm" else np.empty(0),
    }
    rows = {"row": np.flatnonzero(test), "y_true": y, "score": score, "y_pred": score > 0}
    metrics = classification_metrics(y, score, score > 0)
    return {**key, **metrics, **costs}, {**key, **fit}, pd.DataFrame({**key, **rows})


def write_results(folder, datasets, methods, separation, name="default", labels=None):
    """`datasets` are ids, or dicts of changes to `describe`; `separation(dataset, method)`."""
    folder.mkdir(parents=True, exist_ok=True)
    sets = [describe(d) if isinstance(d, str) else describe(**d) for d in datasets]
    folds = [
        fit_fold(about, method, repeat, fold, separation(about["dataset"], method))
        for about, method, repeat, fold in product(sets, methods, range(2), range(FOLDS))
    ]
    metrics, fits, predictions = zip(*folds, strict=True)
    pd.DataFrame(metrics).to_csv(folder / "metrics.csv", index=False)
    pd.DataFrame(fits).to_parquet(folder / "fits.parquet")
    pd.concat(predictions, ignore_index=True).to_parquet(folder / "predictions.parquet")
    pd.DataFrame(sets).to_parquet(folder / "datasets.parquet")
    confidences = {"dataset": sets[0]["dataset"], "y": Y, "confidence": np.linspace(0, 1, ROWS)}
    pd.DataFrame(confidences).to_parquet(folder / "confidences.parquet")
    protocol = {"scaling": "unit", "svm": {"C": 10}, "threshold_folds": 0}
    manifest = {
        "format": 1,
        "name": name,
        "config": {
            **{"seed": 0, "folds": FOLDS, "repeats": 2, "noise": {"kinds": []}},
            **{"protocol": protocol, "file_protocol": protocol},
        },
        "methods": {m: {"label": (labels or {}).get(m, m), "estimator": "a.B"} for m in methods},
        "versions": {"python": "3"},
        "metrics_sha256": hashlib.sha256((folder / "metrics.csv").read_bytes()).hexdigest(),
    }
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return Results(folder)


@pytest.fixture(scope="session")
def experiment():
    return write_results


@pytest.fixture(scope="session")
def own_file():
    """A user's file, at a cost of 5 for a miss and 1 for a false alarm."""
    costs = {"cost_fn": 5.0, "cost_fp": 1.0, "cost_flag_all": 0.75, "cost_flag_none": 1.25}
    return {"dataset": "claims", "credit": "", "licence": "", **costs}
