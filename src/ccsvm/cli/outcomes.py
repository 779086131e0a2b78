"""What a model's decisions came to on labelled rows, as JSON and in words."""

import math
from typing import Any

import numpy as np

from ccsvm.data.dataset import Dataset
from ccsvm.decision.costs import row_weights, true_costs
from ccsvm.model.model import Model
from ccsvm.stats import decision_outcome

MEASURES = {
    "flagged_share": "share flagged",
    "recall": "recall",
    "precision": "precision",
    "gmean": "G-mean",
    "cost_per_row": "cost per row",
    "savings": "savings",
}


def outcome_facts(
    data: Dataset, flagged: np.ndarray, prevalence: float | None = None
) -> dict[str, Any]:
    """Saved models hold these keys."""
    if_flagged, if_passed = true_costs(data) if data.costs else (None, None)
    outcome = decision_outcome(
        data.y,
        flagged,
        cost_flagged=if_flagged,
        cost_passed=if_passed,
        weights=row_weights(data, prevalence) if prevalence or data.weights is not None else None,
        groups=data.groups,
    )
    plain = ("tp", "fp", "fn", "tn", "cost_flag_all", "cost_flag_none")
    estimates = {name: getattr(outcome, name) for name in MEASURES}
    return {
        "rows": len(data),
        **{name: getattr(outcome, name) for name in plain},
        **{name: estimate.value for name, estimate in estimates.items()},
        "intervals": {name: [e.lower, e.upper] for name, e in estimates.items()},
    }


def measure_text(facts: dict[str, Any] | None, name: str, interval: bool = True) -> str:
    if facts is None or math.isnan(facts[name]):
        return ""
    value, (lower, upper) = facts[name], facts["intervals"][name]
    size = max(abs(value), 1e-9)
    form = f"{{:,.{max(0, 2 - math.floor(math.log10(size)))}f}}" if value else "{:.3g}"
    show = (form if name == "cost_per_row" else "{:.1%}").format
    return show(value) + f" ({show(lower)} to {show(upper)})" * interval


def promise_sentence(model: Model) -> str:
    if model.promise is None:
        return "The model is of format 1, which holds no figures from training."
    shown = {name: measure_text(model.promise, name, interval=False) for name in MEASURES}
    text = "It flagged {flagged_share} of the rows held out in training"
    text += " and caught {recall} of their positives"
    if shown["cost_per_row"]:
        text += ", at a cost of {cost_per_row} per row"
    if shown["savings"]:
        text += ", which saves {savings} over the cheaper of flagging all and none"
    return " ".join([text.format(**shown) + ".", *saving_within_budget(model, model.promise)])


def saving_within_budget(model: Model, facts: dict[str, Any]) -> list[str]:
    """The saving that counts, where the usual yardstick of flagging all would break the budget."""
    none = facts["cost_flag_none"]
    if model.goal.get("max_flagged") is None or not (none and facts["cost_flag_all"] < none):
        return []
    saving = (none - facts["cost_per_row"]) / abs(none)
    return [f"The budget rules out flagging all; over flagging none it saves {saving:.1%}."]
