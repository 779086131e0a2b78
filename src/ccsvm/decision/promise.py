"""What a fitted model can be expected to do on new rows."""

import numpy as np

from ccsvm.costs import saved_share
from ccsvm.data.dataset import Dataset
from ccsvm.decision.actions import tells_classes_apart
from ccsvm.decision.goal import Goal
from ccsvm.decision.outcomes import COUNTS, MEASURES, Figures, figures_of, outcome_of
from ccsvm.decision.rules import Choice
from ccsvm.model.parts.actions import CostMatrix
from ccsvm.stats import beats_chance
from ccsvm.telling import SAVING_COULD_BE_CHANCE

_SHUFFLED_ROWS = 20_000
_NO_SKILL = (
    "Its lead on held-out rows could be chance, so these are the figures of a model that has "
    "learnt nothing."
)


def promise_of(rows: Dataset, choice: Choice, goal: Goal) -> Figures:
    """The outcome of the shipped rule on the held-out rows, or less if that could be luck."""
    if choice.actions:
        return _action_promise(rows, choice.actions.matrix, choice.probabilities, goal)
    promise = figures_of(outcome_of(rows, choice.flagged, goal).widened())
    remarks = choice.remarks()
    is_lucky = not beats_chance(rows.y, choice.probability, rows.row_weights(), rows.groups)
    if is_lucky:
        # The rule was made to fit these labels, which flatters it most where they hold no signal.
        blind, remarks = _shuffled(rows, choice, goal), [*remarks, _NO_SKILL]
        promise = _widened_to(promise, {name: blind[name] for name in MEASURES})
        promise |= {name: round(blind[name] * len(rows) / blind["rows"]) for name in COUNTS}
    return _with_doubt(promise, is_lucky, remarks)


def _action_promise(rows: Dataset, matrix: CostMatrix, shares: np.ndarray, goal: Goal) -> Figures:
    """`shares` are the held-out rows' probabilities of each class."""
    promise = figures_of(outcome_of(rows, matrix(shares), goal).widened())
    if is_lucky := not tells_classes_apart(rows.labels, shares, rows.row_weights(), rows.groups):
        # Such a model gives each row its action as if at random.
        weights = rows.row_weights(goal.prevalence)
        by_label, by_action = (
            np.bincount(codes, weights, size) / weights.sum()
            for codes, size in zip((rows.labels, matrix(shares)), matrix.cells.shape, strict=True)
        )
        cost = float(by_label @ matrix.cells @ by_action)
        blind = {"cost_per_row": cost, "savings": float(saved_share(cost, promise["baseline"]))}
        promise = _widened_to(promise, blind)
    return _with_doubt(promise, is_lucky, [_NO_SKILL] if is_lucky else [])


def _widened_to(promise: Figures, values: dict[str, float]) -> Figures:
    ends = {name: [*promise["intervals"][name], value] for name, value in values.items()}
    spans = {name: [np.fmin.reduce(own), np.fmax.reduce(own)] for name, own in ends.items()}
    return promise | values | {"intervals": promise["intervals"] | spans}


def _with_doubt(promise: Figures, is_lucky: bool, remarks: list[str]) -> Figures:
    if not is_lucky and promise["savings"] > 0 >= promise["intervals"]["savings"][0]:
        is_lucky, remarks = True, [*remarks, SAVING_COULD_BE_CHANCE]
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
