"""What a model's decisions came to on labelled rows, as JSON and in words."""

import math
from typing import Any

import numpy as np

from ccsvm.classes import has_both_classes
from ccsvm.data.dataset import Dataset
from ccsvm.decision.actions import ActionOutcome, action_outcome
from ccsvm.decision.goal import Goal, trivial_rule
from ccsvm.metrics._ranking import rank_scores
from ccsvm.metrics._weights import in_proportion
from ccsvm.model.model import Model
from ccsvm.stats import Outcome, decision_outcome

Figures = dict[str, Any]

MEASURES = {
    "flagged_share": "share flagged",
    "recall": "recall",
    "precision": "precision",
    "gmean": "G-mean",
    "cost_per_row": "cost per row",
    "savings": "savings",
}
RANKING = {"auc": "AUC", "average_precision": "average precision"}
COUNTS = ("tp", "fp", "fn", "tn")


def outcome_of(data: Dataset, action: np.ndarray, goal: Goal) -> Outcome:
    """Without a matrix, the action is whether a row is flagged."""
    if data.matrix:
        return action_outcome(data, action, data.row_weights(goal.prevalence))
    if_flagged, if_passed = data.costs.paid(data.y) if data.costs else (None, None)
    return decision_outcome(
        data.y,
        action,
        cost_flagged=if_flagged,
        cost_passed=if_passed,
        weights=data.row_weights(goal.prevalence),
        groups=data.groups,
        trivial_shares=goal.trivial_shares(goal.prevalence or data.positive_share()),
    )


def figures_of(outcome: Outcome) -> Figures:
    """Saved models hold these keys."""
    plain: tuple[str, ...] = (
        *COUNTS,
        "cost_flag_all",
        "cost_flag_none",
        "baseline",
        "baseline_share",
    )
    estimates = {name: getattr(outcome, name) for name in MEASURES}
    if isinstance(outcome, ActionOutcome):
        plain = ("counts", "baseline", "baseline_action")
    return {
        "rows": sum(getattr(outcome, name) for name in COUNTS),
        **{name: np.asarray(getattr(outcome, name)).tolist() for name in plain},
        **{name: estimate.value for name, estimate in estimates.items()},
        "intervals": {name: [e.lower, e.upper] for name, e in estimates.items()},
    }


def ranking_figures(y: np.ndarray, score: np.ndarray, weights: np.ndarray) -> Figures:
    rows = in_proportion(weights)
    if not has_both_classes(y[rows]):
        return dict.fromkeys(RANKING, math.nan)
    ranking = rank_scores(y[rows], score[rows], 1)
    return {"auc": ranking.auc(), "average_precision": ranking.average_precision()}


def measure_text(figures: Figures | None, name: str) -> str:
    if figures is None or math.isnan(figures.get(name, math.nan)):
        return ""
    if name in RANKING:
        return f"{figures[name]:.3f}"
    value, (lower, upper) = figures[name], figures["intervals"][name]
    size = max(abs(value), 1e-9)
    form = f"{{:,.{max(0, 2 - math.floor(math.log10(size)))}f}}" if value else "{:.3g}"
    show = (form if name == "cost_per_row" else "{:.1%}").format
    return f"{show(value)} ({show(lower)} to {show(upper)})"


def rule_sentences(model: Model) -> list[str]:
    rule, goal = model.decision.rule, Goal(**model.goal).sentence(model.costs, bool(model.matrix))
    if model.matrix:
        among = ", ".join(map(repr, model.matrix.actions))
        return [goal, f"Among {among}, the model chooses the action of least expected cost."]
    if model.by_row:
        gain = f"saves more than {rule.least_gain:,.4g}" if rule.least_gain else "costs less"
        how = f"where that {gain} on average, given the row's probability and its own costs"
    else:
        scale = "score" if model.decision.calibration is None else "probability"
        how = f"where its {scale} is above {rule.threshold:.4g}"
    return [goal, f"The model predicts {model.positive!r} {how}."]


def promise_sentences(model: Model) -> list[str]:
    if (promise := model.promise) is None:
        return ["The model holds no figures from held-out rows, so it promises nothing."]
    shown = {name: measure_text(promise, name) for name in MEASURES}
    text = "On new rows, expect it to flag {flagged_share} and to catch {recall} of the positives"
    if model.matrix:
        text = "On new rows, expect a cost of {cost_per_row} per row"
    elif shown["cost_per_row"]:
        text += ", at a cost of {cost_per_row} per row"
    text = text.format(**shown)
    if shown["savings"]:
        text += f", which saves {shown['savings']} over {trivial_rule(promise)}"
    basis = f"Brackets hold 95% intervals, from {promise['rows']:,} rows held out in training."
    return [f"{text}. {basis}", *promise.get("remarks", [])]
