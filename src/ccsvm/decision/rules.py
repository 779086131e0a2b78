"""Choosing the calibration and the rule that serve a goal, on held-out scores."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ccsvm.data.dataset import Dataset
from ccsvm.decision.actions import choose_actions
from ccsvm.decision.calibration import calibrate, shifted
from ccsvm.decision.goal import LIMITS, Goal
from ccsvm.errors import ConstantModelWarning, UnmetGoalWarning
from ccsvm.metrics._ranking import flagged_totals
from ccsvm.model.parts.actions import Actions
from ccsvm.model.parts.decision import Calibration, Rule, finite
from ccsvm.model.parts.part import Part

_ROUNDING = 1e-12
_GMEAN_SLACK = 0.002
_LARGE_TIE = 0.2  # of the budget


class Choice(NamedTuple):
    """Attributes:
    probability, flagged: the calibration and the rule on the held-out rows.
    unmet: the limits that the rule misses there.
    tied_share: the share of rows in a block of ties that the budget has no room for, if any.
    actions, probabilities: under a matrix, its rule and the held-out rows' share of each class.
    """

    calibration: Calibration
    rule: Rule
    probability: np.ndarray
    flagged: np.ndarray
    unmet: list[str]
    tied_share: float
    actions: Actions | None = None
    probabilities: np.ndarray = np.empty(0)

    def remarks(self) -> list[str]:
        told = [f"The goal cannot be met on held-out rows: it asks for {u}." for u in self.unmet]
        if self.tied_share:
            told.append(
                f"The budget is not used up: the next {self.tied_share:.1%} of the rows tie, and "
                "it has no room for all of them, so none of them is flagged."
            )
        return told

    def warn(self) -> None:
        for remark in self.remarks():
            warnings.warn(remark, UnmetGoalWarning, stacklevel=4)
        chosen = self.actions.matrix(self.probabilities) if self.actions else self.flagged
        if chosen.min() == chosen.max():
            does = f"flags {'every' if chosen[0] else 'no'} row"
            if self.actions:
                does = f"predicts {self.actions.matrix.actions[chosen[0]]} for every row"
            told = f"The model {does}: on held-out rows, nothing else served the goal better."
            warnings.warn(told, ConstantModelWarning, stacklevel=4)


def choose(
    scores: np.ndarray,
    held_out: Dataset,
    goal: Goal,
    others: Sequence[tuple[Part, np.ndarray]] = (),
) -> Choice:
    """`others` are the scorers and held-out scores of a matrix's further classes."""
    choice = _choose_rule(scores, held_out, goal)
    if not held_out.matrix:
        return choice
    scorers, further = [scorer for scorer, _ in others], [own for _, own in others]
    actions = choose_actions(choice.probability, further, scorers, held_out)
    return choice._replace(
        actions=actions, probabilities=actions.probabilities(choice.probability, further)
    )


def _choose_rule(scores: np.ndarray, held_out: Dataset, goal: Goal) -> Choice:
    calibration = calibrate(finite(scores), held_out.y, held_out.row_weights())
    if goal.prevalence is not None:
        calibration = shifted(calibration, held_out.positive_share(), goal.prevalence)
    probability, costs = calibration(scores), held_out.costs
    rows = probability, held_out.y, held_out.row_weights(goal.prevalence)
    cuts = _Cuts(probability, *rows)
    miss, alarm = held_out.mean_stakes() if costs else (0.0, 0.0)
    preferred = alarm / (miss + alarm) if costs else cuts.preferred(goal)
    threshold, unmet, tied = cuts.within(goal, preferred)
    threshold = float(np.clip(threshold, 0, 1))
    least_gain = (threshold - preferred) * (miss + alarm) if costs else 0.0
    row_costs = costs if costs and costs.by_row else None
    if row_costs:
        least_gain, unmet, tied = _Cuts(row_costs.expected_gain(probability), *rows).within(goal, 0)
    rule = Rule(threshold, least_gain)
    return Choice(calibration, rule, probability, rule(probability, row_costs), unmet, tied)


class _Cuts:
    """Every way to flag the rows of highest priority, from none to all."""

    def __init__(
        self, priority: np.ndarray, probability: np.ndarray, y: np.ndarray, weights: np.ndarray
    ) -> None:
        amounts = np.ones(len(y)), weights, weights * y, weights * probability
        values, (rows, self._flagged, self._caught, self._expected) = flagged_totals(
            priority, *amounts
        )
        middles = np.minimum((values[1:] + values[:-1]) / 2, np.nextafter(values[:-1], -np.inf))
        self.levels = np.concatenate([[np.inf], middles, [-np.inf]])
        self._falling, self._sizes = -values, np.diff(rows)
        self._positive_weight = np.average(weights, weights=weights * y)

    def preferred(self, goal: Goal) -> float:
        """The level that a goal without costs aims at, before its limits."""
        if goal.limits():
            return -np.inf if goal.fills_limits else np.inf
        # The G-mean that the probabilities expect, which is steadier than the one observed. The
        # share of positives is steadier still, and is nearly always as good.
        alarms, prior = self._flagged - self._expected, self._caught[-1] / self._flagged[-1]
        gmeans = np.sqrt(self._expected / self._expected[-1] * np.abs(1 - alarms / alarms[-1]))
        is_as_good = gmeans[self._falling.searchsorted(-prior)] >= gmeans.max() - _GMEAN_SLACK
        return float(prior if is_as_good else self.levels[gmeans.argmax()])

    def within(self, goal: Goal, preferred: float) -> tuple[float, list[str], float]:
        """The level nearest `preferred` within the limits; the unmet ones; a tie left out.

        The budget comes first, then recall, then precision. An unmet limit is approached.
        """
        wish = int(self._falling.searchsorted(-preferred))
        allowed, unmet = np.ones(len(self.levels), bool), []
        for name, words in goal.limits().items():
            limit = getattr(goal, name)
            margin = -LIMITS[name].shortfall(limit, self._measure(name))
            best = margin[allowed].max()
            if best < -_ROUNDING:
                unmet.append(f"{words}; the nearest is {limit + best:.1%}")
            meets = margin >= min(best, 0) - _ROUNDING
            meets[0] |= name == "min_precision" and wish == 0  # no flag, no false alarm
            allowed &= meets
        if allowed[wish]:
            return preferred, unmet, 0.0
        options = np.flatnonzero(allowed)
        cut = options[np.abs(options - wish).argmin()]
        return float(self.levels[cut]), unmet, self._tie(cut, goal) if cut < wish else 0.0

    def _tie(self, cut: int, goal: Goal) -> float:
        """The share of the rows that tie just below this cut, if they leave the budget unspent."""
        spent, needed = self._measure("max_flagged")[cut : cut + 2]
        budget = goal.max_flagged or 1
        is_short = spent < (1 - _LARGE_TIE) * budget < budget < needed
        return float(needed - spent) if is_short and self._sizes[cut] > 1 else 0.0

    def _measure(self, limit: str) -> np.ndarray:
        if limit == "max_flagged":
            return self._flagged / self._flagged[-1]
        if limit == "min_recall":
            # A new positive is as likely to rank last as any of these is.
            return np.append(self._caught[:-1] / (self._caught[-1] + self._positive_weight), 1)
        # The probabilities must agree, or a lucky run among the top rows would meet any floor.
        return np.minimum(self._caught, self._expected) / np.maximum(self._flagged, _ROUNDING)
