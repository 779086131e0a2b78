"""Result files of imagined experiments, whose true effects the tests choose."""

import hashlib
import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from ccsvm.metrics import classification_metrics, cost_curve, cost_sensitive_error, savings
from ccsvm.report.results import Results

ROWS, FOLDS = 300, 3
Y = (np.arange(ROWS) % 4 == 0).astype(np.int8)
COSTS = (5, 1)
METHOD = {"estimator": "ccsvm.WeightedSVC"}
PARTS = ("extended", "ablation", "noise", "highdim", "highdim_scale", "published")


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
        "own": False,
        "repeats": 2,
        "folds": FOLDS,
        "validation": "folds",
        "goal": "The goal is the best G-mean.",
        "columns": "[]",
        "negative_label": "no",
        **dict.fromkeys(["features_used", "notes", "fit_arguments", "periods"], ()),
        **dict.fromkeys(["max_flagged", "min_recall", "min_precision"], np.nan),
        **changes,
    }


def fit_fold(about, method, repeat, fold, effect):
    """One fold's records. Every method sees the same random errors, as real ones roughly do.

    `effect` is the separation of the classes, or that and the threshold for each fold.
    """
    separation, thresholds = effect if isinstance(effect, tuple) else (effect, [1 / 6] * FOLDS)
    rng = np.random.default_rng([repeat, *about["base"].encode()])
    scores = rng.normal(size=ROWS) + separation * (Y - 0.5)
    test = np.arange(ROWS) % FOLDS == fold
    y, score = Y[test], scores[test]
    probability = expit(abs(separation) * score + logit(Y.mean()))
    flagged = probability > thresholds[fold]
    predicted = flagged if about["own"] else score > 0
    key = {"dataset": about["dataset"], "method": method, "repeat": repeat, "fold": fold}
    curve = cost_curve(Y[~test], scores[~test])
    costs = {
        "cost_error": cost_sensitive_error(y, predicted, *COSTS),
        "tuned_cost_error": cost_sensitive_error(y, flagged, *COSTS),
        "savings": savings(y, flagged, *COSTS),
    }
    if np.isnan(about["cost_fn"]):
        costs = dict.fromkeys(costs, np.nan)
    factors = np.linspace(1, 6, 5 if method == "ccs_svm" else 0)
    fit = {
        "seconds": 0.1 * len(method),
        "converged": True,
        "constant": False,
        "goal_met": True,
        "notes": [],
        "importance": rng.random(len(about["features_used"])) / 10,
        "class_ratio": 3.0,
        "cost_factor": 3.5,
        "threshold": thresholds[fold],
        "train_probability_cost": curve.probability_cost,
        "train_thresholds": curve.thresholds,
        "search_cost_factor": factors,
        "search_gmean": 0.8 - (factors - 3.5) ** 2 / 100,
    }
    rows = {"row": np.flatnonzero(test), "y_true": y, "score": score, "y_pred": predicted}
    rows |= {"probability": probability, "flagged": flagged}
    metrics = {**classification_metrics(y, score, predicted), "wrong": np.mean(y != predicted)}
    return {**key, **metrics, **costs}, {**key, **fit}, pd.DataFrame({**key, **rows})


def cases_of(about):
    costs = {"cost_flagged": about["cost_fp"] * (1 - Y), "cost_passed": about["cost_fn"] * Y}
    rows = {"row": range(ROWS), "group": range(ROWS), "weight": 1.0}
    return pd.DataFrame({"dataset": about["dataset"], **rows, **costs})


def write_results(folder, datasets, methods, effect, name="default", labels=None, **config):
    """`datasets` are ids, or dicts of changes to `describe`; `effect(dataset, method)`."""
    folder.mkdir(parents=True, exist_ok=True)
    sets = [describe(d) if isinstance(d, str) else describe(**d) for d in datasets]
    folds = [
        fit_fold(about, method, repeat, fold, effect(about["dataset"], method))
        for about in sets
        for method, repeat, fold in product(methods, range(about["repeats"]), range(about["folds"]))
    ]
    metrics, fits, predictions = zip(*folds, strict=True)
    pd.DataFrame(metrics).to_csv(folder / "metrics.csv", index=False)
    pd.DataFrame(fits).to_parquet(folder / "fits.parquet")
    pd.concat(predictions, ignore_index=True).to_parquet(folder / "predictions.parquet")
    pd.concat(map(cases_of, sets), ignore_index=True).to_parquet(folder / "cases.parquet")
    pd.DataFrame(sets).to_parquet(folder / "datasets.parquet")
    confidences = {"dataset": sets[0]["dataset"], "y": Y, "confidence": np.linspace(0, 1, ROWS)}
    pd.DataFrame(confidences).to_parquet(folder / "confidences.parquet")
    protocol = {"scaling": "unit", "svm": {"C": 10}}
    manifest = {
        "format": 2,
        "name": name,
        "config": {
            **{"seed": 0, "folds": FOLDS, "repeats": 2, "noise": {"kinds": []}},
            **{"protocol": protocol, "file_protocol": protocol},
            **{"reference": methods[-1], "metrics": {}, "report_time": False, "figures": {}},
            "paper": {"main": "default", **{part: part for part in PARTS}},
            **config,
        },
        "methods": {m: {"name": m, "label": (labels or {}).get(m, m), **METHOD} for m in methods},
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
    column = {"name": "age", "kind": "number", "missing": 2, "distinct": 60, "notes": ["in years"]}
    return {
        "dataset": "claims",
        "own": True,
        "goal": "The goal is the least cost, where a miss costs 5 and a false alarm costs 1.",
        "columns": json.dumps([column]),
        "features_used": ["age", "$x_1$"],
        "fit_arguments": ["my claims.csv", "--cost-fn", "5", "--cost-fp", "1"],
        **costs,
    }
