"""Another goal for a fitted model, from the held-out rows that it keeps."""

import shlex
from dataclasses import asdict, replace

from ccsvm.costs import Costs
from ccsvm.data.dataset import Dataset
from ccsvm.data.options import COSTS, option_words
from ccsvm.data.table import find_names
from ccsvm.decision.goal import Goal, check_costs
from ccsvm.decision.promise import promise_of
from ccsvm.decision.rules import choose
from ccsvm.errors import InputError
from ccsvm.model.model import Model, as_model


def adjust(model: object, *, reset: bool = False, **changes: float | str | None) -> Model:
    """The model with other costs, limits or prevalence, and the promise that goes with them.

    The rest of its goal stays, unless `reset` drops it. The method is not fitted again.
    """
    model = as_model(model)
    if unknown := changes.keys() - {*COSTS, *asdict(Goal())}:
        raise TypeError(f"unexpected argument {unknown.pop()!r}")
    if (kept := model.held_out) is None:
        raise InputError("this model keeps no held-out rows; fit it again to adjust it")
    settings = ({} if reset else model.costs | model.goal) | changes
    goal, costs = Goal.within(settings), {n: c for n in COSTS if (c := settings.get(n)) is not None}
    check_costs(costs)
    columns = find_names((c for c in costs.values() if isinstance(c, str)), list(kept["amounts"]))
    for name in (name for name, found in columns.items() if found is None):
        raise InputError(f"{name!r} was no column of costs in training, so it needs a new fit")
    costs = {name: columns.get(cost) or cost for name, cost in costs.items()}  # type: ignore[arg-type]
    priced = Costs.of(costs, kept["amounts"])
    rows = Dataset(None, kept["y"], kept["groups"], costs=priced, weights=kept["weights"])
    aimed = replace(goal, prevalence=goal.prevalence or kept["prevalence"])
    (choice := choose(kept["scores"], rows, aimed)).warn()
    words = ["--reset"] * reset + option_words(changes)
    adjustments = [*model.provenance["adjustments"], shlex.join(words)]
    return replace(
        model,
        decision=replace(model.decision, calibration=choice.calibration, rule=choice.rule),
        costs=costs,
        by_row=bool(columns),
        goal=asdict(goal),
        promise=promise_of(rows, choice, aimed),
        provenance=model.provenance | {"adjustments": adjustments},
    )
