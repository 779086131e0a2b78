"""What a fitted model can be expected to do on new rows."""

from dataclasses import asdict, replace

import numpy as np

from ccsvm.data.task import Task
from ccsvm.decision.decider import Decider
from ccsvm.decision.outcomes import COUNTS, MEASURES, Figures, figures_of, outcome_of
from ccsvm.model.drift import histograms
from ccsvm.model.model import Model
from ccsvm.stats import beats_chance

_SHUFFLED_ROWS = 20_000
_NO_SKILL = (
    "Its lead on held-out rows could be chance, so these are the figures of a model that has "
    "learnt nothing."
)


def fitted_model(decider: Decider, task: Task, method: str, group: str | None = None) -> Model:
    labels, read = task.labels, set(decider.columns_)
    columns = {name: column for name, column in task.schema.columns.items() if name in read}
    return Model(
        replace(task.schema, columns=columns),
        decider.decision_,
        method,
        labels.positive,
        labels.negative,
        costs=task.costs or dict(vars(decider.costs) if decider.costs else {}),
        by_row=any(isinstance(cost, str) for cost in task.costs.values()),
        goal=asdict(decider.goal),
        target=labels.target,
        group=group,
        promise=promise_of(decider) if decider.is_validated_ else None,
        histograms=histograms(task.data, columns) if task.columns else [],
        negatives=labels.negatives,
    )


def promise_of(decider: Decider) -> Figures:
    """The outcome of the shipped rule on the held-out rows, or less if that could be luck."""
    rows, choice = decider.held_out_, decider.choice_
    promise = figures_of(outcome_of(rows, choice.flagged, decider.goal_).widened())
    remarks = choice.remarks()
    is_lucky = not beats_chance(rows.y, choice.probability, rows.row_weights(), rows.groups)
    if is_lucky:
        # The rule was made to fit these labels, which flatters it most where they hold no signal.
        blind, remarks = _shuffled(decider), [*remarks, _NO_SKILL]
        for name in MEASURES:
            ends = [*promise["intervals"][name], blind[name]]
            promise["intervals"][name] = [np.fmin.reduce(ends), np.fmax.reduce(ends)]
        promise |= {name: blind[name] for name in MEASURES}
        promise |= {name: round(blind[name] * len(rows) / blind["rows"]) for name in COUNTS}
    elif promise["savings"] > 0 >= promise["intervals"]["savings"][0]:
        is_lucky = True
        remarks.append("The saving could be chance: its interval includes zero.")
    return promise | {"could_be_chance": is_lucky, "remarks": remarks}


def _shuffled(decider: Decider) -> Figures:
    """The rule's figures if the held-out rows got one another's probabilities."""
    rows, random = decider.held_out_, np.random.default_rng(0)
    rounds = np.tile(np.arange(len(rows)), (1 + _SHUFFLED_ROWS // len(rows), 1))
    weights = rows.row_weights(decider.goal_.prevalence)
    probability = random.choice(decider.choice_.probability, rounds.size, p=weights / weights.sum())
    rows = rows.take(rounds.ravel())
    flagged = decider.choice_.rule(
        probability, rows.costs if rows.costs and rows.costs.by_row else None
    )
    return figures_of(outcome_of(rows, flagged, decider.goal_))
