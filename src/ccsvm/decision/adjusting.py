"""Another goal for a fitted model, from the held-out rows that it keeps."""

import shlex
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from ccsvm.costs import Costs
from ccsvm.data.dataset import Dataset
from ccsvm.data.matrices import aligned, read_matrix
from ccsvm.data.options import COSTS, option_words
from ccsvm.data.table import find_names
from ccsvm.decision.goal import Goal, check_costs
from ccsvm.decision.promise import promise_of
from ccsvm.decision.rules import choose
from ccsvm.errors import InputError
from ccsvm.model.model import Model, as_model
from ccsvm.model.parts.actions import CostMatrix
from ccsvm.model.parts.decision import Decision


def adjust(model: object, *, reset: bool = False, **changes: Any) -> Model:
    """The model with other costs, limits or prevalence, and the promise that goes with them.

    The rest of its goal stays, unless `reset` drops it. The method is not fitted again.
    """
    model = as_model(model)
    if unknown := changes.keys() - {"costs", *COSTS, *asdict(Goal())}:
        raise TypeError(f"unexpected argument {unknown.pop()!r}")
    if (kept := model.held_out) is None:
        raise InputError("this model keeps no held-out rows; fit it again to adjust it")
    matrix, classes = _matrix(model, changes, reset), kept["classes"]
    old = model.goal | ({} if "costs" in changes else model.costs)
    settings = ({} if reset else old) | changes
    goal, costs = Goal.within(settings), {n: c for n in COSTS if (c := settings.get(n)) is not None}
    check_costs(costs)
    if matrix:
        goal.check_with_matrix(bool(costs), len(matrix.labels))
        classes = kept["y"] if classes is None else classes
    columns = find_names((c for c in costs.values() if isinstance(c, str)), list(kept["amounts"]))
    for name in (name for name, found in columns.items() if found is None):
        raise InputError(f"{name!r} was no column of costs in training, so it needs a new fit")
    costs = {name: columns.get(cost) or cost for name, cost in costs.items()}  # type: ignore[arg-type]
    priced = Costs.of(costs, kept["amounts"])
    rows = Dataset(None, kept["y"], kept["groups"], costs=priced, weights=kept["weights"])
    rows = replace(rows, matrix=matrix, classes=classes if matrix else None)
    scorers = model.decision.actions.scorers if model.decision.actions else []
    others = list(zip(scorers, kept["others"], strict=True))
    aimed = replace(goal, prevalence=goal.prevalence or kept["prevalence"])
    (choice := choose(kept["scores"], rows, aimed, others)).warn()
    words = ["--reset"] * reset + option_words(
        {n: c if np.ndim(c) == 0 else "(a data frame)" for n, c in changes.items()}
    )
    adjustments = [*model.provenance["adjustments"], shlex.join(words)]
    # Without its matrix, a model has the positive class last.
    is_reversed = model.matrix and not matrix and model.matrix.positive == 0
    return replace(
        model,
        decision=Decision(model.decision.scorer, choice.calibration, choice.rule, choice.actions),
        labels=model.labels[::-1] if model.labels and is_reversed else model.labels,
        held_out=kept | {"classes": rows.classes},
        costs=costs,
        by_row=bool(columns),
        goal=asdict(goal),
        promise=promise_of(rows, choice, aimed),
        provenance=model.provenance | {"adjustments": adjustments},
    )


def _matrix(model: Model, changes: dict[str, Any], reset: bool) -> CostMatrix | None:
    old = model.matrix
    if changes.get("costs") is not None:
        labels, positive = (
            (old.labels, old.positive) if old else ([model.negative, model.positive], 1)
        )
        return replace(aligned(read_matrix(changes["costs"]), labels), positive=positive)
    # Only a model of two classes can do without one.
    return None if old and len(old.labels) == 2 and (reset or changes.keys() & COSTS) else old
