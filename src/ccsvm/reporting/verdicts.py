"""Fixed rules that turn an effect and its interval into a verdict."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ccsvm.reporting.results import Results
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


class Experiments:
    """The finished experiments that tests may draw on, by name."""

    def __init__(self, finished: Mapping[str, Results]) -> None:
        self._finished = finished

    def get(self, name: str, methods: Sequence[str], datasets: Sequence[str] = ()) -> Results:
        results = self._finished.get(name)
        if results is None or {*methods} - {*results.methods} or {*datasets} - {*results.titles}:
            raise NotRunError(name)
        return results


@dataclass(frozen=True)
class Test:
    """One way to measure a claim. `measure` gives the estimate and a remark on it."""

    description: str
    experiment: str
    measure: Callable[[Experiments, str], tuple[Estimate, str]]
    scale: Scale
    deciding: bool = True


@dataclass(frozen=True)
class Evidence:
    test: Test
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
    try:
        estimate, remark = test.measure(experiments, test.experiment)
    except NotRunError as missing:
        options = "" if str(missing) == "default" else f" --configfile config/{missing}.yaml"
        return Evidence(test, Verdict.NOT_RUN, command=f"snakemake --cores 2{options}")
    return Evidence(test, test.scale.judge(estimate), estimate, remark)
