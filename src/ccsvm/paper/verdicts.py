"""Fixed rules that turn an effect and its interval into a verdict."""

from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from ccsvm.report.results import Results
from ccsvm.report.tables.report_table import Bold, ReportTable, Row
from ccsvm.stats import POWER, Estimate


class Verdict(StrEnum):
    SUPPORTED = "supported"
    NOT_SUPPORTED = "not supported"
    NEGLIGIBLE = "too small to matter"
    INCONCLUSIVE = "inconclusive"
    NOT_RUN = "not run"


class Role(StrEnum):
    """The verdict that a test decides."""

    CONSTANTS = "constants"
    TUNED = "tuned"
    NONE = ""


@dataclass(frozen=True)
class Scale:
    """An interval below `useful` rules an effect out; or else one above `null` shows it."""

    form: str
    null: float
    useful: float

    def judge(self, estimate: Estimate) -> Verdict:
        if estimate.upper < self.useful:
            is_near = estimate.lower > 2 * self.null - self.useful
            return Verdict.NEGLIGIBLE if is_near else Verdict.NOT_SUPPORTED
        return Verdict.SUPPORTED if estimate.lower > self.null else Verdict.INCONCLUSIVE

    def show(self, number: float) -> str:
        return self.form.format(100 * number) if np.isfinite(number) else "none"


SHARE = Scale("{:.0f}%", null=0.5, useful=0.5)
POINTS = Scale("{:+.1f}", null=0.0, useful=0.01)
SPREAD = Scale("{:+.1f}", null=0.0, useful=0.005)

RULES = (
    "An effect is the typical one over data sources (Hodges and Lehmann's), with Wilcoxon's 95% "
    "interval. A test is against a claim when its interval rules out half the sources, a gain of "
    f"{POINTS.useful * 100:g} point, or {SPREAD.useful * 100:g} points less spread; the effect is "
    "too small to matter if a loss of that size is ruled out too. Or else it supports the claim "
    "when the interval lies above zero, or above half for a share. A claim needs all its deciding "
    "tests. Tasks from one source count once. The detectable effect is about the smallest true one "
    f"that the test would find with a power of {POWER:.0%}."
)
_MARKS = {Role.CONSTANTS: " *", Role.TUNED: " **", Role.NONE: ""}


class NotRunError(Exception):
    """The results at hand lack a method or data set that a test needs."""


class Measured(NamedTuple):
    estimate: Estimate
    detectable: float
    remark: str


@dataclass(frozen=True)
class Test:
    """One way to measure a claim, on the experiment that the config names for `part`."""

    description: str
    part: str
    measure: Callable[[Results], Measured]
    scale: Scale
    role: Role = Role.NONE


@dataclass(frozen=True)
class Evidence:
    test: Test
    experiment: str
    measured: Measured | None

    @property
    def verdict(self) -> Verdict:
        return self.test.scale.judge(self.measured.estimate) if self.measured else Verdict.NOT_RUN

    @property
    def command(self) -> str:
        """What to run if this evidence is missing."""
        options = "" if self.test.part == "main" else f" --configfile config/{self.experiment}.yaml"
        return "" if self.measured else f"snakemake --cores 2{options}"


@dataclass(frozen=True)
class Judgement:
    number: int
    statement: str
    evidence: list[Evidence]

    def verdict(self, role: Role = Role.CONSTANTS) -> Verdict:
        return joint_verdict(item for item in self.evidence if item.test.role == role)

    @property
    def verdicts(self) -> str:
        """At the paper's constants and, if that has been run, tuned."""
        tuned = self.verdict(Role.TUNED)
        return self.verdict() if tuned == Verdict.NOT_RUN else f"{self.verdict()}; tuned, {tuned}"

    @property
    def summary(self) -> str:
        """The verdicts, and what to run for the deciding evidence that is missing."""
        deciding = (item for item in self.evidence if item.test.role == Role.CONSTANTS)
        line = f"Claim {self.number}, {self.verdicts}: {self.statement}"
        return "\n    ".join([line, *_commands(deciding)])


def joint_verdict(evidence: Iterable[Evidence]) -> Verdict:
    """Of tests that must all support a claim."""
    found = {item.verdict for item in evidence}
    order = (
        *(Verdict.NOT_SUPPORTED, Verdict.NEGLIGIBLE, Verdict.NOT_RUN),
        *(Verdict.INCONCLUSIVE, Verdict.SUPPORTED),
    )
    return next((verdict for verdict in order if verdict in found), Verdict.NOT_RUN)


def _commands(evidence: Iterable[Evidence]) -> list[str]:
    return list(dict.fromkeys(item.command for item in evidence if item.command))


def claims_table(judgements: list[Judgement]) -> ReportTable | None:
    if not judgements:
        return None
    records = []
    rows: list[Row] = []
    for claim in judgements:
        rows.append([Bold(claim.number), Bold(claim.statement), "", "", Bold(claim.verdicts)])
        for item in claim.evidence:
            records.append(_record(claim, item))
            if item.measured:
                rows.append(["", *_cells(item.test, item.measured), item.verdict])
    commands = _commands(item for claim in judgements for item in claim.evidence)
    to_run = f" For what has not been run: {'; '.join(commands)}" if commands else ""
    return ReportTable(
        "The paper's claims",
        "Zhao, Chen, Liu and Cao, Computer Engineering 41(10), 2015. Our copy lacks the paper's "
        "list of data sets, so these sets are stand-ins. Effects are in points, and G-mean is at "
        "each method's own cut. One star marks a test that decides at the paper's constants, and "
        f"two stars one that decides with C and gamma tuned. {RULES}{to_run}",
        pd.DataFrame(records),
        ["", "Claim and tests", "Effect [95% interval]", "Detectable", "Verdict"],
        rows,
        text_columns=5,
        widths={1: 0.56, 4: 0.18},
    )


def _cells(test: Test, measured: Measured) -> list[str]:
    value, lower, upper = map(test.scale.show, astuple(measured.estimate)[:3])
    return [
        f"{test.description} ({measured.remark}){_MARKS[test.role]}",
        f"{value} [{lower}, {upper}]",
        test.scale.show(measured.detectable),
    ]


def _record(claim: Judgement, item: Evidence) -> dict[str, object]:
    test, measured = item.test, item.measured
    numbers = [*astuple(measured.estimate)[:3], measured.detectable] if measured else [None] * 4
    return {
        "claim": claim.number,
        "statement": claim.statement,
        "claim_verdict": claim.verdict(),
        "tuned_verdict": claim.verdict(Role.TUNED),
        "test": test.description + (f" ({measured.remark})" if measured else ""),
        "experiment": item.experiment,
        "deciding": test.role == Role.CONSTANTS,
        "deciding_tuned": test.role == Role.TUNED,
        **dict(zip(("effect", "lower", "upper", "detectable"), numbers, strict=True)),
        "verdict": item.verdict,
        "command": item.command,
    }
