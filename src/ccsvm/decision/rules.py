"""Choosing the calibration and the rule that serve a goal, on held-out scores."""

from typing import NamedTuple

import numpy as np

from ccsvm.data.dataset import Dataset
from ccsvm.decision.calibration import calibrate, shifted
from ccsvm.decision.costs import mean_cost, mean_stakes, row_weights, varies_by_row
from ccsvm.decision.goal import LIMITS, Goal
from ccsvm.model.parts.decision import Calibration, Rule, expected_gain, finite

_ROUNDING = 1e-12
_GMEAN_SLACK = 0.002


class Choice(NamedTuple):
    """`flagged` is the rule on the held-out rows, and `unmet` the limits that it misses there."""

    calibration: Calibration
    rule: Rule
    flagged: np.ndarray
    unmet: list[str]


def choose(scores: np.ndarray, held_out: Dataset, goal: Goal) -> Choice:
    own_weights, weights = row_weights(held_out), row_weights(held_out, goal.prevalence)
    calibration = calibrate(finite(scores), held_out.y, own_weights)
    if goal.prevalence is not None:
        share = float(np.average(held_out.y, weights=own_weights))
        calibration = shifted(calibration, share, goal.prevalence)
    probability = calibration(scores)
    cuts = _Cuts(probability, probability, held_out.y, weights)
    if not held_out.costs:
        threshold, unmet = cuts.within(goal, cuts.preferred(goal))
        rule = Rule(float(np.clip(threshold, 0, 1)))
        return Choice(calibration, rule, rule(probability), unmet)
    miss, alarm = mean_stakes(held_out)
    threshold, unmet = cuts.within(goal, break_even := alarm / (miss + alarm))
    threshold = float(np.clip(threshold, 0, 1))
    least_gain = (threshold - break_even) * (miss + alarm)
    row_costs = held_out.costs if varies_by_row(held_out.costs) else None
    if row_costs:
        gains = expected_gain(probability, row_costs)
        least_gain, unmet = _Cuts(gains, probability, held_out.y, weights).within(goal, 0.0)
    rule = Rule(threshold, least_gain)
    return Choice(calibration, rule, rule(probability, row_costs), unmet)


def shortfall(choice: Choice, held_out: Dataset, goal: Goal) -> tuple[int, float]:
    """How badly a choice serves the goal, for comparing settings: less is better."""
    weights = row_weights(held_out, goal.prevalence)
    if held_out.costs:
        return len(choice.unmet), mean_cost(held_out, choice.flagged, weights)
    recall, alarms = (
        float(np.average(choice.flagged[rows], weights=weights[rows]))
        for rows in (held_out.y == 1, held_out.y == 0)
    )
    if goal.fills_limits:
        return len(choice.unmet), -recall
    return len(choice.unmet), alarms if goal.min_recall else -recall * (1 - alarms)


class _Cuts:
    """Every way to flag the rows of highest priority, from none to all."""

    def __init__(
        self, priority: np.ndarray, probability: np.ndarray, y: np.ndarray, weights: np.ndarray
    ) -> None:
        values, places = np.unique(-priority, return_inverse=True)
        middles = np.minimum(-(values[1:] + values[:-1]) / 2, np.nextafter(-values[:-1], -np.inf))
        self.levels = np.concatenate([[np.inf], middles, [-np.inf]])
        self._falling = values
        self._flagged, self._caught, self._expected = (
            np.append(0, np.bincount(places, weights * amount).cumsum())
            for amount in (1, y, probability)
        )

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

    def within(self, goal: Goal, preferred: float) -> tuple[float, list[str]]:
        """The level nearest `preferred` within the goal's limits, and those that cannot be met.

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
            return preferred, unmet
        options = np.flatnonzero(allowed)
        return float(self.levels[options[np.abs(options - wish).argmin()]]), unmet

    def _measure(self, limit: str) -> np.ndarray:
        if limit == "max_flagged":
            return self._flagged / self._flagged[-1]
        if limit == "min_recall":
            return self._caught / self._caught[-1]
        # The probabilities must agree, or a lucky run among the top rows would meet any floor.
        return np.minimum(self._caught, self._expected) / np.maximum(self._flagged, _ROUNDING)
