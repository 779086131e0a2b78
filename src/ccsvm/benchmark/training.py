"""Stage: one method fitted on the training rows of each fold and applied to its test rows."""

import json
import time
import warnings
from typing import Any

import numpy as np
from scipy.special import logit
from sklearn.exceptions import ConvergenceWarning

from ccsvm.benchmark.artifacts import checksum, read_arrays, write_fits
from ccsvm.benchmark.importance import permutation_importance
from ccsvm.benchmark.protocol import make_decider
from ccsvm.benchmark.splitting import derive_seed, fold_rows
from ccsvm.costs import Costs
from ccsvm.data.dataset import Dataset
from ccsvm.decision.decider import Decider
from ccsvm.decision.goal import Goal
from ccsvm.learners.methods import Method
from ccsvm.metrics._ranking import flagged_totals

_PROBABILITY_COSTS = np.linspace(0, 1, 101)
_OWN_CHOICES = ("weights_", "settings_", "depth_", "C_")


def train_method(
    task: str, split: str, fits: str, settings: dict[str, Any], confidence: str | None = None
) -> None:
    confidences = read_arrays(confidence) if confidence else {}
    records = [
        train_fold(fold, train, test, settings, confidences.get(str(fold), {}).get("confidence"))
        | {"row": rows["test"], "split_checksum": checksum(rows["train"], rows["test"])}
        for fold, train, test, rows in fold_rows(task, split, settings)
    ]
    write_fits(fits, records)


def train_fold(
    fold: int,
    train: Dataset,
    test: Dataset,
    settings: dict[str, Any],
    confidence: np.ndarray | None,
) -> dict[str, Any]:
    """A row of FIT_SCHEMA. Test rows are touched only once everything has been chosen."""
    method, seed, protocol = Method(**settings["method"]), settings["seed"], settings["protocol"]
    if not settings["own"]:  # a user's file has the seed that `fit` would have
        seed = derive_seed(seed, settings["base"], "fit", settings["repeat"], fold)
    decider = make_decider(method, protocol, Goal(**settings["goal"]), seed, confidence)
    started = time.process_time()
    with warnings.catch_warnings(record=True) as caught:
        decider.fit(train)
    seconds = time.process_time() - started
    warned = {warning.category: str(warning.message) for warning in caught}
    for category, message in warned.items():
        print(f"Fold {fold}: {category.__name__}: {message}")
    explains = settings["own"] and settings["repeat"] == 0
    row_costs = test.costs if test.costs and test.costs.by_row else None
    return {
        "repeat": settings["repeat"],
        "fold": fold,
        "seconds": seconds,
        "n_train": len(train),
        "class_ratio": np.sum(train.y == 0) / np.sum(train.y == 1),
        "threshold": np.nan if row_costs or test.matrix else decider.decision_.rule.threshold,
        "goal_met": not decider.choice_.unmet,
        "notes": decider.choice_.remarks(),
        **_cost_space_thresholds(decider),
        **_method_records(decider.fitted_.attributes, ConvergenceWarning in warned),
        **_test_results(decider, test, row_costs, protocol["own_cut"]),
        "importance": permutation_importance(decider.decision_.scorer, test, seed)
        if explains
        else [],
    }


def _cost_space_thresholds(decider: Decider) -> dict[str, np.ndarray]:
    """The score above which this model would flag a row, at each probability cost."""
    held_out, x = decider.held_out_, _PROBABILITY_COSTS
    prior = np.average(held_out.y, weights=held_out.row_weights(decider.goal_.prevalence))
    return {
        "train_probability_cost": np.concatenate([[0], (x[1:] + x[:-1]) / 2, [1]]),
        "train_thresholds": decider.choice_.calibration.score_at(logit(prior) - logit(x)),
    }


def _method_records(attributes: dict[str, Any], warned: bool) -> dict[str, Any]:
    search = attributes.get("cv_results_", {})
    searched_cost = "cost_factor" in search and "gmean" in search
    chosen = {name[:-1]: attributes[name] for name in _OWN_CHOICES if name in attributes}
    return {
        "params": json.dumps(attributes.get("best_params_", chosen), default=_plain),
        "converged": bool(attributes.get("converged_", not warned)),
        "cost_factor": attributes.get("cost_factor_", np.nan),
        "search_cost_factor": search["cost_factor"] if searched_cost else [],
        "search_gmean": search["gmean"] if searched_cost else [],
    }


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else str(value)


def _hindsight_cost(test: Dataset, probability: np.ndarray, goal: Goal) -> float:
    """The cost per row at the cut that the test labels favour, in the rule's own order of rows."""
    if not test.costs or test.matrix or goal != Goal():
        return np.nan
    miss, alarm = test.costs.stakes
    at_stake = probability * miss + (1 - probability) * alarm
    urgency = probability * miss / np.where(at_stake == 0, 1, at_stake)
    (flagged, passed), weights = test.costs.paid(test.y), test.row_weights()
    _, (extra,) = flagged_totals(urgency, weights * (flagged - passed))
    return float((weights @ passed + extra.min()) / weights.sum())


def _test_results(
    decider: Decider, test: Dataset, row_costs: Costs | None, own_cut: bool
) -> dict[str, Any]:
    score, probability, flagged, _, action = decider.decision_(test.features, row_costs)
    predicted = flagged
    if own_cut and decider.fitted_.own_cut:
        predicted = decider.fitted_.own_cut(decider.codes_(test.features), score)
    return {
        "constant": not np.ptp(action if test.matrix else predicted.astype(np.int8)),
        "hindsight_cost": _hindsight_cost(test, probability, decider.goal),
        "y_true": test.y,
        "score": score,
        "y_pred": predicted.astype(np.int8),
        "probability": probability,
        "flagged": flagged.astype(np.int8),
        "action": action.astype(np.int8),
    }
