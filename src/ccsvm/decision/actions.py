"""Choosing among the actions of a cost matrix, and what those choices came to."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
import scipy

from ccsvm.data.dataset import Dataset
from ccsvm.decision.calibration import calibrate
from ccsvm.model.parts.actions import Actions, CostMatrix, Softmax
from ccsvm.model.parts.part import Part
from ccsvm.stats import Interval, Outcome, beats_chance, decision_outcome

_PULL = 5.0  # toward plain division by the sum, in units of log-likelihood
_OF_TWO_CLASSES = ("recall", "precision", "flagged_share", "gmean")


@dataclass(frozen=True, eq=False)
class ActionOutcome(Outcome):
    """The baseline is the best single action. `counts` has the rows by label and action."""

    baseline_action: str
    counts: np.ndarray


def other_classes(matrix: CostMatrix) -> list[int]:
    """Those that need a model of their own against the rest."""
    others = [code for code in range(len(matrix.labels)) if code != matrix.positive]
    return others if len(others) > 1 else []


def choose_actions(
    probability: np.ndarray, scores: Sequence[np.ndarray], scorers: list[Part], held_out: Dataset
) -> Actions:
    """`probability` is the positive class's, and `scores` are those of `other_classes`."""
    matrix = held_out.matrix
    assert matrix
    classes, weights = held_out.labels, held_out.row_weights()
    pairs = zip(scores, other_classes(matrix), strict=True)
    actions = Actions(
        matrix, scorers, [calibrate(s, classes == code, weights) for s, code in pairs]
    )
    if not scorers:
        return actions
    apart = actions.probabilities(probability, list(scores))
    return replace(actions, joint=_fit_softmax(apart, classes, weights / weights.mean()))


def _fit_softmax(apart: np.ndarray, classes: np.ndarray, weights: np.ndarray) -> Softmax:
    terms = np.array([np.log(apart), -np.log1p(-apart)])
    truth, start = np.eye(apart.shape[1])[classes], np.append([1, 0], np.zeros(apart.shape[1]))

    def loss(coef: np.ndarray) -> tuple[float, np.ndarray]:
        shares, away = Softmax(coef[:2], coef[2:])(apart), coef - start
        errors = weights[:, None] * (shares - truth)
        slopes = np.append(np.einsum("tnk,nk->t", terms, errors), errors.sum(axis=0))
        lost = -(weights * np.log(shares[truth == 1] + 1e-300)).sum()
        return lost + _PULL * np.square(away).sum() / 2, slopes + _PULL * away

    coef = scipy.optimize.minimize(loss, start, jac=True, method="L-BFGS-B").x
    return Softmax(coef[:2], coef[2:])


def tells_classes_apart(
    classes: np.ndarray, scores: np.ndarray, weights: np.ndarray, groups: np.ndarray | None
) -> bool:
    """`scores` has a column for each class. Each gets a test, so two must beat chance."""
    return sum(beats_chance(classes == k, s, weights, groups) for k, s in enumerate(scores.T)) > 1


def action_outcome(
    rows: Dataset, action: np.ndarray, weights: np.ndarray, seed: int = 0
) -> ActionOutcome:
    """To the accounts, a row either gets the best single action or departs from it."""
    matrix = rows.matrix
    assert matrix
    paid = matrix.cells[rows.labels]
    best = int((weights @ paid).argmin())
    outcome = decision_outcome(
        rows.y,
        action != best,
        cost_flagged=paid[np.arange(len(paid)), action],
        cost_passed=paid[:, best],
        weights=weights,
        groups=rows.groups,
        trivial_shares=(0, 0),
        random_state=seed,
    )
    counts = np.zeros(matrix.cells.shape, int)
    np.add.at(counts, (rows.labels, action), 1)
    found = {field.name: getattr(outcome, field.name) for field in fields(outcome)}
    found |= dict.fromkeys(_OF_TWO_CLASSES, Interval(np.nan, np.nan, np.nan))
    return ActionOutcome(**found, baseline_action=str(matrix.actions[best]), counts=counts)
