"""A fitted decision as plain data: the method's score, its probability, and the rule on that."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ccsvm.costs import Costs
from ccsvm.errors import InputError
from ccsvm.model.parts.actions import Actions
from ccsvm.model.parts.part import Part

# Past this a probability rounds to 0 or 1, and a threshold there could not be crossed.
_MOST_LOG_ODDS = 36.0


@dataclass(frozen=True)
class Calibration(Part, tag="calibration"):
    """The probability at each score. Log-odds are linear between rising `knots`, and go on
    beyond them at their mean slope."""

    knots: np.ndarray
    log_odds: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        log_odds = extended_line(X, self.knots, self.log_odds)
        return 1 / (1 + np.exp(-np.clip(log_odds, -_MOST_LOG_ODDS, _MOST_LOG_ODDS)))

    def score_at(self, log_odds: np.ndarray) -> np.ndarray:
        return extended_line(log_odds, self.log_odds, self.knots)


@dataclass(frozen=True)
class Rule(Part, tag="rule"):
    """Flags a probability above `threshold`. Given each row's own costs, it flags the rows where
    that is expected to save more than `least_gain`."""

    threshold: float
    least_gain: float = 0.0

    def __call__(self, X: np.ndarray, row_costs: Costs | None = None) -> np.ndarray:
        return row_costs.expected_gain(X) > self.least_gain if row_costs else self.threshold < X


class Decided(NamedTuple):
    """The first three set the positive class against the rest; without a matrix, the
    classes and the actions are negative and positive."""

    score: np.ndarray
    probability: np.ndarray
    flagged: np.ndarray
    probabilities: np.ndarray
    action: np.ndarray


@dataclass(frozen=True)
class Decision(Part, tag="decision"):
    """Only models of format 1 lack a calibration; their rule is on the method's own score."""

    scorer: Part
    calibration: Calibration | None
    rule: Rule
    actions: Actions | None = None

    def __call__(self, X: pd.DataFrame, row_costs: Costs | None = None) -> Decided:
        score = finite(self.scorer(X))
        probability = score if self.calibration is None else self.calibration(score)
        flagged = self.rule(probability, row_costs)
        if self.actions is None:
            shares = np.column_stack([1 - probability, probability])
            return Decided(score, probability, flagged, shares, flagged.astype(np.intp))
        scores = [finite(scorer(X)) for scorer in self.actions.scorers]
        shares = self.actions.probabilities(probability, scores)
        return Decided(score, probability, flagged, shares, self.actions.matrix(shares))


def finite(scores: np.ndarray) -> np.ndarray:
    if not np.isfinite(scores).all():
        raise InputError("the method gave scores that are not finite")
    return scores


def extended_line(x: np.ndarray, known_x: np.ndarray, known_y: np.ndarray) -> np.ndarray:
    """The line through the known points, which goes on beyond them at its mean slope."""
    beyond = x - np.clip(x, known_x[0], known_x[-1])
    return np.interp(x, known_x, known_y) + beyond * np.ptp(known_y) / np.ptp(known_x)
