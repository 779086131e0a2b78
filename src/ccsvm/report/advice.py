"""A decision in plain sentences, which the report and the closing summary share."""

import json
import shlex
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from ccsvm.decision.goal import LIMITS, trivial_rule
from ccsvm.decision.segments import segment_verdicts
from ccsvm.learners.methods import Method, config_words, is_saveable, with_current_paths
from ccsvm.report.decisions import CLOSE, Decision
from ccsvm.report.findings import cautions
from ccsvm.report.wording import amount, share, span
from ccsvm.stats import Interval, Outcome
from ccsvm.telling import SAVING_COULD_BE_CHANCE, listed

_MEASURES = {
    "gmean": "the G-mean",
    "recall": "the recall",
    "precision": "the precision",
    "flagged_share": "the share of rows flagged",
}
_LEADS = {
    "gmean": "has the best G-mean, {}",
    "recall": "catches the most positives, {} of them",
    "flagged_share": "flags the fewest rows, {} of them",
}


class KeyFigure(NamedTuple):
    label: str
    value: str
    detail: str


class Advice:
    def __init__(self, decision: Decision) -> None:
        self.decision, self.facts, self.outcome = decision, decision.facts, decision.promise
        self.winner = decision.results.labels[decision.winner]

    def _money(self, cost: float) -> str:
        return amount(cost, self.decision.baseline)

    @property
    def headline(self) -> str:
        decision, outcome = self.decision, self.outcome
        found, expected = (getattr(each, decision.measure) for each in (decision.outcome, outcome))
        missing = sum(map(decision.misses_goal, decision.ranked))
        name, opening = self.winner, ""
        if missing == len(decision.ranked):
            opening = "No method meets the goal on held-out rows. "
        elif missing:
            name = f"Of the methods that meet the goal, {name}"
        if not decision.has_costs:
            lead = _LEADS[decision.measure].format(share(found.value))
            return f"{opening}{name} {lead}. On new rows, expect {_with_interval(expected)}."
        cost, baseline = self._money(found.value), self._money(decision.baseline)
        rule = trivial_rule(vars(outcome))
        if decision.beats_no_model:
            saving = f" On new rows, expect it to save {_with_interval(outcome.savings)}."
            saves = saving if decision.baseline else ""
            against = f"against {baseline} for {rule}"
            return f"{opening}{name} costs least: {cost} per row, {against}.{saves}"
        which = "No method that meets the goal" if missing and not opening else "No method"
        return (
            f"{opening}{which} costs less than {rule}, at {baseline} per row. "
            f"The nearest is {self.winner}, at {self._money(expected.value)}."
        )

    @property
    def counts(self) -> str:
        if self.decision.matrix:
            chosen = self.decision.action_counts.sum()
            told = listed(f'"{action}" for {count:,}' for action, count in chosen.items())
            return f"Of {chosen.sum():,} held-out rows it chooses {told}."
        tp, fp, fn, tn = self.decision.counts(self.outcome)
        return (
            f"Of {tp + fp + fn + tn:,} held-out rows it flags {tp + fp:,}. It catches {tp:,} of "
            f'the {tp + fn:,} that are "{self.facts["positive_label"]}" and misses {fn:,}.'
        )

    @property
    def key_figures(self) -> list[KeyFigure]:
        outcome = self.outcome
        tp, fp, fn, tn = self.decision.counts(outcome)
        label, found = ("Saving", outcome.savings)
        if not self.decision.has_costs:
            label, found = "G-mean", outcome.gmean
        lead = KeyFigure(label, share(found.value), f"95% interval {span(found, share)}")
        if self.decision.matrix:
            chosen = self.decision.action_counts.sum()
            return [
                lead,
                *(
                    KeyFigure(
                        str(action), f"{count:,}", f"{share(count / chosen.sum())} of the rows"
                    )
                    for action, count in chosen.nlargest(3).items()
                ),
            ]
        among = f"of {tp + fp + fn + tn:,} held-out rows"
        if self.decision.is_reweighted:
            among = "of the rows, as weighted"
        flagged = f"{share(outcome.flagged_share.value)} {among}"
        positives = f'of the {tp + fn:,} that are "{self.facts["positive_label"]}"'
        return [
            lead,
            KeyFigure("Flagged", f"{tp + fp:,}", flagged),
            KeyFigure("Caught", f"{tp:,}", f"{share(outcome.recall.value)} {positives}"),
            KeyFigure("Missed", f"{fn:,}", f"and {fp:,} false alarms"),
        ]

    @property
    def latest_period(self) -> str:
        """The period nearest to deployment, which a mean over all periods can hide."""
        if not self.decision.periods:
            return ""
        outcome = self.decision.periods[-1]
        found = getattr(outcome, self.decision.measure)
        when = f"In the latest period ({self.facts['periods'][-1]}), the best guide to the next,"
        if self.decision.has_costs:
            baseline, rule = self._money(outcome.baseline), trivial_rule(vars(outcome))
            result = (
                f"it costs {self._money(found.value)} per row (95% interval "
                f"{span(found, self._money)}), against {baseline} for {rule}"
            )
        else:
            result = f"{_MEASURES[self.decision.measure]} is {share(found.value)}"
        return f"{when} {result}."

    @property
    def warnings(self) -> list[str]:
        decision = self.decision
        sentences = self._limit_warnings(decision.outcome, "On held-out rows")
        if decision.has_costs and decision.beats_no_model and self.outcome.savings.lower <= 0:
            sentences.append(SAVING_COULD_BE_CHANCE)
        if not decision.has_skill:
            sentences.append(
                "What the model has learnt could be chance, so expect no gain from it."
            )
        if len(decision.periods) > 1:
            latest = decision.periods[-1]
            sentences += self._limit_warnings(latest, "In the latest period", only_clear=True)
            if decision.beats_no_model and latest.savings.value <= 0:
                sentences.append("In the latest period the model saves nothing.")
        if decision.is_reweighted:
            sentences.append("Counts are of the rows as they are; costs and shares are weighted.")
        sentences += segment_verdicts(decision.segments, self.facts["by"])[:1] + self._left_out
        return sentences + cautions(decision.results, [decision.dataset], [decision.winner])

    @property
    def _left_out(self) -> list[str]:
        """Columns with several values that the reader did not use, and nobody asked to drop."""
        used = set(self.facts["features_used"])
        names = [
            f"{column['name']!r} ({column['kind']})"
            for column in json.loads(self.facts["columns"])
            if column["kind"] in ("identifier", "date", "text") and column["name"] not in used
        ]
        return [f"The model does not learn from {listed(names)}."] if names else []

    def _limit_warnings(self, outcome: Outcome, where: str, only_clear: bool = False) -> list[str]:
        sentences = []
        for name, clearly in self.decision.missed_limits(outcome).items():
            measure, sign, _ = LIMITS[name]
            limit = f"{'under the floor' if sign > 0 else 'over the budget'} of "
            limit += f"{100 * self.decision.limits[name]:g}%"
            chance = "by more than chance explains" if clearly else "but within sampling error"
            found = f"{_MEASURES[measure]} is {getattr(outcome, measure).value:.1%}"
            if clearly or not only_clear:
                sentences.append(f"{where} {found}, which is {limit} {chance}.")
        return sentences

    @property
    def rivals(self) -> str:
        labels = self.decision.results.labels
        close = [labels[m] for m, standing in self.decision.standings.items() if standing == CLOSE]
        if close:
            others = listed(close) if len(close) < 3 else f"{len(close)} other methods"
            return (
                f"The lead of {self.winner} over {others} could be chance, which the "
                "figure for new rows allows for."
            )
        if len(labels) == 1 or self.decision.misses_goal(self.decision.winner):
            return ""
        or_misses = " or misses the goal" if self.decision.limits else ""
        return f"Every other method is clearly worse{or_misses}."

    @property
    def validation(self) -> str:
        folds, repeats = self.facts["folds"], self.facts["repeats"]
        again = f" This was done {repeats} times with new folds." if repeats > 1 else ""
        return {
            "folds": f"The rows were divided into {folds} folds, and each fold was judged "
            f"by a model trained on the others.{again}",
            "time": f"Each of {folds} periods was judged by a model trained only on earlier rows.",
            "test": "The model was trained on this file and judged on a separate test file.",
        }[self.facts["validation"]]

    @property
    def rule(self) -> str:
        if self.decision.matrix:
            return "It gives each row the action of least expected cost."
        chosen = self.decision.fits["threshold"].dropna()
        if chosen.empty:
            return "It weighs each row's probability against that row's own costs."
        low, middle, high = (f"{value:.3g}" for value in np.quantile(chosen, [0, 0.5, 1]))
        level = middle if low == high else f"about {middle} ({low} to {high} over the folds)"
        label = self.facts["positive_label"]
        return f'It flags a row when its probability of being "{label}" is above {level}.'

    @property
    def command(self) -> str:
        """Trains the winner as this experiment did, if a model file can hold it."""
        results, name = self.decision.results, self.decision.winner
        spec = with_current_paths(results.manifest["methods"][name])
        words = list(self.facts["fit_arguments"])
        if not words or not is_saveable(Method(**spec)):
            return ""
        # Results of format 2 end their arguments with stand-ins for the settings below.
        words = list(takewhile(lambda word: word not in ("--configfile", "--seed"), words))
        words += ["--method", name, "--model", f"{self.decision.dataset}.ccsvm"]
        return shlex.join(["ccsvm", "fit", *words, *config_words(spec, results.config)])


def _with_interval(found: Interval) -> str:
    return f"{share(found.value)} (95% interval {span(found, share)})"
