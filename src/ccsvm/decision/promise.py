"""What a fitted model can be expected to do on new rows."""

import numpy as np

from ccsvm.data.dataset import Dataset
from ccsvm.decision.goal import Goal
from ccsvm.decision.outcomes import COUNTS, MEASURES, Figures, figures_of, outcome_of
from ccsvm.decision.rules import Choice
from ccsvm.stats import beats_chance

_SHUFFLED_ROWS = 20_000
_NO_SKILL = (
    "Its lead on held-out rows could be chance, so these are the figures of a model that has "
    "learnt nothing."
)


def promise_of(rows: Dataset, choice: Choice, goal: Goal) -> Figures:
    """The outcome of the shipped rule on the held-out rows, or less if that could be luck."""
    promise = figures_of(outcome_of(rows, choice.flagged, goal).widened())
    remarks = choice.remarks()
    is_lucky = not beats_chance(rows.y, choice.probability, rows.row_weights(), rows.groups)
    if is_lucky:
        # The rule was made to fit these labels, which flatters it most where they hold no signal.
        blind, remarks = _shuffled(rows, choice, goal), [*remarks, _NO_SKILL]
        for name in MEASURES:
            ends = [*promise["intervals"][name], blind[name]]
            promise["intervals"][name] = [np.fmin.reduce(ends), np.fmax.reduce(ends)]
        promise |= {name: blind[name] for name in MEASURES}
        promise |= {name: round(blind[name] * len(rows) / blind["rows"]) for name in COUNTS}
    elif promise["savings"] > 0 >= promise["intervals"]["savings"][0]:
        is_lucky = True
        remarks.append("The saving could be chance: its interval includes zero.")
    return promise | {"could_be_chance": is_lucky, "remarks": remarks}


def _shuffled(rows: Dataset, choice: Choice, goal: Goal) -> Figures:
    """The rule's figures if the held-out rows got one another's probabilities."""
    random = np.random.default_rng(0)
    rounds = np.tile(np.arange(len(rows)), (1 + _SHUFFLED_ROWS // len(rows), 1))
    weights = rows.row_weights(goal.prevalence)
    probability = random.choice(choice.probability, rounds.size, p=weights / weights.sum())
    rows = rows.take(rounds.ravel())
    flagged = choice.rule(probability, rows.costs if rows.costs and rows.costs.by_row else None)
    return figures_of(outcome_of(rows, flagged, goal))
