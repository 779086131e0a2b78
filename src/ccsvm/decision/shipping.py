"""A fitted estimator as the model that ships, with all that later questions about it need."""

import platform
from dataclasses import asdict, replace
from functools import cache
from importlib.metadata import version

from ccsvm.data.dates import date_span
from ccsvm.data.task import Task
from ccsvm.decision.decider import Decider
from ccsvm.decision.promise import promise_of
from ccsvm.model.drift import histograms
from ccsvm.model.model import Model

_PACKAGES = ("ccsvm", "numpy", "scipy", "pandas", "scikit-learn", "numba")


def fitted_model(decider: Decider, task: Task, method: str, **provenance: object) -> Model:
    labels, rows, read = task.labels, decider.held_out_, decider.columns_
    columns = {name: column for name, column in task.schema.columns.items() if name in read}
    spans = {name: date_span(task.data.features[name].to_numpy()) for name in task.data.dates}
    made = {"rows": len(task.data), "dates": spans, "versions": _versions(), "adjustments": []}
    model = Model(
        replace(task.schema, columns=columns),
        decider.decision_,
        method,
        labels.positive,
        labels.negative,
        costs=task.costs or dict(vars(decider.costs) if decider.costs else {}),
        by_row=any(isinstance(cost, str) for cost in task.costs.values()),
        goal=asdict(decider.goal),
        target=labels.target,
        histograms=histograms(task.data, columns) if task.columns else [],
        negatives=labels.negatives,
        references=None if decider.others_ else decider.references_(),
        provenance=provenance | made,
    )
    if not decider.is_validated_:
        return model
    amounts = {c: getattr(rows.costs, n) for n, c in task.costs.items() if isinstance(c, str)}
    kept = {"scores": decider.scores_, "amounts": amounts, "prevalence": decider.weighted_share_}
    kept |= {name: getattr(rows, name) for name in ("y", "classes", "weights", "groups")}
    kept["others"] = [scores for _, scores in decider.others_]
    return replace(model, promise=promise_of(rows, decider.choice_, decider.goal_), held_out=kept)


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES}
