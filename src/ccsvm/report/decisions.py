"""Which method serves a data set's goal best, judged by the decisions that would ship."""

import json
from functools import cached_property

import numpy as np
import pandas as pd

from ccsvm.data.dataset import Dataset
from ccsvm.decision.actions import action_outcome, tells_classes_apart
from ccsvm.decision.goal import LIMITS, Goal
from ccsvm.decision.outcomes import RANKING
from ccsvm.decision.segments import Segment, segments_of
from ccsvm.model.parts.actions import matrix_of_json
from ccsvm.report.results import HeldOut, Results, pooled
from ccsvm.stats import ALPHA, Interval, Outcome, beats_chance, decision_outcome, holm

BEST, CLOSE, WORSE, MISSES = "best", "too close to call", "clearly worse", "misses the goal"
_ROUNDING = 1e-9


class Decision:
    """Every method's outcome on the held-out rows of one data set, and the winner among them."""

    def __init__(self, results: Results, dataset: str) -> None:
        self.results, self.dataset = results, dataset
        self.facts: pd.Series = results.datasets.loc[dataset]
        self.has_costs = dataset in results.costed_sets
        self.limits = self.facts[list(LIMITS)].dropna().to_dict()
        self.goal = Goal.stored(self.facts)
        self.matrix = matrix_of_json(self.facts["matrix"])
        self.measure, self._sign = self.goal.objective(self.has_costs)
        self.outcomes = {method: self._outcome(self.rows(method)) for method in results.methods}
        self.ranked = sorted(self.outcomes, key=self._shortfall)
        self.winner = self.ranked[0]
        self.outcome = self.outcomes[self.winner]
        self.baseline = self.outcome.baseline

    def rows(self, method: str) -> HeldOut:
        return pooled(self.results.held_out(self.dataset, method))

    def _outcome(self, rows: HeldOut) -> Outcome:
        # A row tested in several repeats keeps its group, so repeats do not narrow an interval.
        if self.matrix:
            data = Dataset(None, rows.y_true, rows.group, matrix=self.matrix, classes=rows.label)
            return action_outcome(data, rows.action, rows.weight, self.results.config["seed"])
        return decision_outcome(
            rows.y_true,
            rows.flagged,
            cost_flagged=rows.cost_flagged,
            cost_passed=rows.cost_passed,
            weights=rows.weight,
            groups=rows.group,
            trivial_shares=self.goal.trivial_shares(np.average(rows.y_true, weights=rows.weight)),
            random_state=self.results.config["seed"],
        )

    def _shortfall(self, method: str) -> tuple[int, float]:
        outcome = self.outcomes[method]
        missed = self.missed_limits(outcome)
        return sum(missed.values()), -self._sign * getattr(outcome, self.measure).value

    def missed_limits(self, outcome: Outcome) -> dict[str, bool]:
        """The limits that an outcome is beyond, and whether by more than chance explains."""
        missed = {}
        for name, limit in self.limits.items():
            found: Interval = getattr(outcome, LIMITS[name].measure)
            beyond = LIMITS[name].shortfall(limit, np.array(found)) > _ROUNDING
            if beyond[0]:
                missed[name] = bool(beyond.all())
        return missed

    def misses_goal(self, method: str) -> bool:
        return any(self.missed_limits(self.outcomes[method]).values())

    @cached_property
    def promise(self) -> Outcome:
        """The winner's outcome as it can be expected on new rows."""
        outcome = self.outcome if self.facts["validation"] == "test" else self.outcome.widened()
        rivals = [self.outcomes[m] for m in self.ranked[1:] if not self.misses_goal(m)]
        return outcome.as_best_of([self.outcome, *rivals], self.measure, self._sign)

    @cached_property
    def has_skill(self) -> bool:
        rows = self.rows(self.winner)
        if self.matrix and len(self.matrix.labels) > 2:
            # Does each class get the actions that suit it?
            suits = -self.matrix.cells[:, rows.action].T
            return tells_classes_apart(rows.label, suits, rows.weight, rows.group)
        ranking = rows.flagged if np.isnan(rows.probability).any() else rows.probability
        return beats_chance(rows.y_true, ranking, rows.weight, rows.group)

    @property
    def beats_no_model(self) -> bool:
        return self.promise.cost_per_row.value < self.baseline - _ROUNDING * abs(self.baseline)

    @property
    def is_reweighted(self) -> bool:
        return bool(np.ptp(self.rows(self.winner).weight))

    @cached_property
    def standings(self) -> dict[str, str]:
        """Each method against the winner, best first: the one test of that question."""
        rivals = [method for method in self.ranked[1:] if not self.misses_goal(method)]
        tests = [self.outcome.minus(self.outcomes[rival], self.measure).p_value for rival in rivals]
        words = {m: WORSE if p < ALPHA else CLOSE for m, p in zip(rivals, holm(tests), strict=True)}
        return {m: MISSES if self.misses_goal(m) else words.get(m, BEST) for m in self.ranked}

    @cached_property
    def periods(self) -> list[Outcome]:
        """Under validation by time, the winner's outcome in each period, oldest first."""
        if self.facts["validation"] != "time":
            return []
        return list(map(self._outcome, self.results.held_out(self.dataset, self.winner)))

    @cached_property
    def segments(self) -> list[Segment]:
        rows, names = self.rows(self.winner), json.loads(self.facts["segments"])
        known = rows.y_true, rows.probability, rows.weight, rows.group
        found = segments_of(rows.segment, names, lambda own: self._outcome(rows.take(own)), *known)
        return [each._replace(rows=each.rows // self.facts["repeats"]) for each in found]

    def ranking(self, method: str) -> dict[str, float]:
        """The mean over the folds, whose models' scores have their own scales."""
        return {name: self.results.means(name).at[self.dataset, method] for name in RANKING}

    @cached_property
    def fits(self) -> pd.DataFrame:
        return self.results.fits.xs(self.dataset).xs(self.winner)

    @property
    def importance(self) -> pd.DataFrame:
        """The winner's fall in AUC when a column is shuffled, with a row per fold that has it."""
        folds = [values for values in self.fits["importance"] if len(values)]
        return pd.DataFrame(folds, columns=list(self.facts["features_used"]), dtype=float)

    @property
    def action_counts(self) -> pd.DataFrame:
        """Under a matrix, the winner's rows by label and action, in one repeat."""
        assert self.matrix
        counts = vars(self.outcome)["counts"] / self.facts["repeats"]
        return pd.DataFrame(counts.round().astype(int), self.matrix.labels, self.matrix.actions)

    def counts(self, outcome: Outcome) -> tuple[int, int, int, int]:
        """Rows that are caught, falsely flagged, missed and rightly passed, in one repeat."""
        repeats = int(self.facts["repeats"])
        positives, negatives = outcome.tp + outcome.fn, outcome.fp + outcome.tn
        tp, fp = round(outcome.tp / repeats), round(outcome.fp / repeats)
        return tp, fp, positives // repeats - tp, negatives // repeats - fp


def decisions(results: Results) -> list[Decision]:
    """For each of the user's files, and each other data set that has costs."""
    wanted = {*results.own_sets, *results.costed_sets}
    return [Decision(results.trained, name) for name in results.clean_sets if name in wanted]
