"""Fixed rules that turn an effect and its interval into a verdict."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass
from enum import StrEnum

import pandas as pd

from ccsvm.reporting.results import Results
from ccsvm.reporting.tables.report_table import Bold, ReportTable, Row
from ccsvm.stats import Estimate


class Verdict(StrEnum):
    SUPPORTED = "supported"
    NOT_SUPPORTED = "not supported"
    INCONCLUSIVE = "inconclusive"
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Scale:
    """An effect is shown when its interval is above `null`, and ruled out when below `useful`."""

    unit: str
    null: float
    useful: float

    def judge(self, estimate: Estimate) -> Verdict:
        if estimate.lower > self.null:
            return Verdict.SUPPORTED
        return Verdict.NOT_SUPPORTED if estimate.upper < self.useful else Verdict.INCONCLUSIVE


SHARE = Scale("%", null=0.5, useful=0.5)
POINTS = Scale("points", null=0.0, useful=0.01)
SPREAD = Scale("points", null=0.0, useful=0.005)

RULES = (
    "A test supports a claim when its 95% interval lies above zero, or above half for a share of "
    f"data sources. It is against the claim when the interval rules out half the sources, a gain "
    f"of {POINTS.useful * 100:g} point, or {SPREAD.useful * 100:g} points less spread. Otherwise "
    "it is inconclusive. A claim is supported when all its deciding tests support it, and not "
    "supported when one is against it. Tasks from one source count once."
)


class NotRunError(Exception):
    """The results at hand lack an experiment, method or data set that a test needs."""


@dataclass(frozen=True)
class Experiments:
    """The experiment that the config names for each part of the evidence, and those finished."""

    names: Mapping[str, str]
    finished: Mapping[str, Results]

    def get(self, part: str, methods: Sequence[str], datasets: Sequence[str] = ()) -> Results:
        results = self.finished.get(self.name(part))
        if results is None or {*methods} - {*results.methods} or {*datasets} - {*results.titles}:
            raise NotRunError(part)
        return results

    def name(self, part: str) -> str:
        return self.names.get(part, part)


@dataclass(frozen=True)
class Test:
    """One way to measure a claim. `measure` gives the estimate and a remark on it."""

    description: str
    part: str
    measure: Callable[[Experiments, str], tuple[Estimate, str]]
    scale: Scale
    deciding: bool = True


@dataclass(frozen=True)
class Evidence:
    test: Test
    experiment: str
    verdict: Verdict
    estimate: Estimate | None = None
    remark: str = ""
    command: str = ""

    @property
    def description(self) -> str:
        return self.test.description + (f" ({self.remark})" if self.remark else "")

    @property
    def effect(self) -> str:
        if self.estimate is None:
            return ""
        form = "{:.0f}" if self.test.scale is SHARE else "{:+.1f}"
        value, lower, upper = (
            form.format(100 * number)
            for number in (self.estimate.value, self.estimate.lower, self.estimate.upper)
        )
        unit = self.test.scale.unit
        return f"{value}{unit if unit == '%' else ' ' + unit} [{lower}, {upper}]"


@dataclass(frozen=True)
class Judgement:
    number: int
    statement: str
    evidence: list[Evidence]

    @property
    def verdict(self) -> Verdict:
        deciding = {item.verdict for item in self.evidence if item.test.deciding}
        order = (Verdict.NOT_SUPPORTED, Verdict.NOT_RUN, Verdict.INCONCLUSIVE, Verdict.SUPPORTED)
        return next(verdict for verdict in order if verdict in deciding)

    def commands(self, deciding: bool = False) -> list[str]:
        """What to run for the missing evidence, or only for that which decides."""
        wanted = (item for item in self.evidence if item.test.deciding or not deciding)
        return list(dict.fromkeys(item.command for item in wanted if item.command))


def weigh(test: Test, experiments: Experiments) -> Evidence:
    name = experiments.name(test.part)
    try:
        estimate, remark = test.measure(experiments, test.part)
    except NotRunError as error:
        (part,) = error.args
        options = f" --configfile config/{experiments.name(part)}.yaml" * (part != "main")
        return Evidence(test, name, Verdict.NOT_RUN, command=f"snakemake --cores 2{options}")
    return Evidence(test, name, test.scale.judge(estimate), estimate, remark)


def claims_table(judgements: list[Judgement]) -> ReportTable | None:
    if not judgements:
        return None
    records = []
    rows: list[Row] = []
    for claim in judgements:
        rows.append([Bold(claim.number), Bold(claim.statement), "", Bold(claim.verdict)])
        for item in claim.evidence:
            test, numbers = item.test, astuple(item.estimate)[:3] if item.estimate else [None] * 3
            about = (claim.number, claim.statement, claim.verdict, item.description)
            records.append(
                (*about, item.experiment, test.deciding, *numbers, item.verdict, item.command)
            )
            if item.estimate:
                rows.append(
                    ["", item.description + " *" * test.deciding, item.effect, item.verdict]
                )
    columns = ["claim", "statement", "claim_verdict", "test", "experiment", "deciding"]
    columns += ["effect", "lower", "upper", "verdict", "command"]
    commands = dict.fromkeys(command for claim in judgements for command in claim.commands())
    return ReportTable(
        "The paper's claims",
        "Zhao, Chen, Liu and Cao, Computer Engineering 41(10), 2015. Our copy lacks the paper's "
        f"list of data sets, so these sets are stand-ins. A star marks a deciding test. {RULES}"
        + f" For what has not been run: {'; '.join(commands)}"
        * bool(commands),
        pd.DataFrame(records, columns=columns),
        ["", "Claim and tests", "Effect [95% interval]", "Verdict"],
        rows,
        text_columns=4,
        widths={1: 0.72},
    )
