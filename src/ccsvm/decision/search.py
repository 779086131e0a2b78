"""Which of a grid's candidates serves the goal best, by its scores on held-out rows."""

from dataclasses import replace

import numpy as np

from ccsvm.classes import gmeans, has_both_classes
from ccsvm.data.dataset import Dataset
from ccsvm.data.folds import Split, held_out_rows
from ccsvm.decision.goal import Goal
from ccsvm.decision.rules import Choice, choose
from ccsvm.importing import import_object, names_a_loss
from ccsvm.learners.sigmoids import fit_sigmoids
from ccsvm.metrics._foreign import call_metric


def best_candidate(
    goal: Goal,
    objective: str | None,
    own_cut: bool,
    selection: str,
    data: Dataset,
    importance: np.ndarray,
    folds: list[Split],
    scores: np.ndarray,
    cuts: np.ndarray,
) -> int:
    """With `own_cut` and no costs or limits, the goal is the G-mean of the candidates' own `cuts`.

    The `selection` "log_loss" replaces the goal by the criterion of the methods that tune
    themselves, and `objective`, the import path of a metric, replaces either.
    """
    rows = replace(data, features=None).take(tested := held_out_rows(folds))
    if selection == "log_loss" and not objective:
        return int(np.nanargmin(fit_sigmoids(scores, rows.y == 1, importance[tested]).loss))
    by_own_cut = own_cut and not data.costs and not goal.limits()
    if by_own_cut and not objective:
        return int(_mean_gmeans(rows.y == 1, cuts, folds).argmax())

    def loss(index: int) -> tuple[int, float]:
        choice = choose(scores[index], rows, goal)
        if not objective:
            return _shortfall(choice, rows, goal)
        predicted = (cuts[index] if by_own_cut else choice.flagged).astype(np.int8)
        given = rows.y, scores[index], choice.probability, predicted
        value = call_metric(import_object(objective), *given)
        return 0, value if names_a_loss(objective) else -value

    return min(range(len(scores)), key=loss)


def _mean_gmeans(y: np.ndarray, cuts: np.ndarray, folds: list[Split]) -> np.ndarray:
    """Over the folds that test both classes; `y` and each row of `cuts` hold them in turn."""
    parts = np.split(np.arange(len(y)), np.cumsum([len(test) for _, test in folds[:-1]]))
    parts = [rows for rows in parts if has_both_classes(y[rows])] or [np.arange(len(y))]
    return np.mean([gmeans(cuts[:, rows] == y[rows], y[rows]) for rows in parts], axis=0)


def _shortfall(choice: Choice, held_out: Dataset, goal: Goal) -> tuple[int, float]:
    """How badly a choice serves the goal, for comparing settings: less is better."""
    weights = held_out.row_weights(goal.prevalence)
    if held_out.costs:
        paid = np.where(choice.flagged, *held_out.costs.paid(held_out.y))
        return len(choice.unmet), float(np.average(paid, weights=weights))
    recall, alarms = (
        float(np.average(choice.flagged[rows], weights=weights[rows]))
        for rows in (held_out.y == 1, held_out.y == 0)
    )
    if goal.fills_limits:
        return len(choice.unmet), -recall
    return len(choice.unmet), alarms if goal.min_recall else -recall * (1 - alarms)
