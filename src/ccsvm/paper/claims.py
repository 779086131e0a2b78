"""The six claims of Zhao et al. (2015), and the tests that judge each.

The experiments on all sources decide a claim. Until they have been run, the bundled data does.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ccsvm.paper import effects
from ccsvm.paper.contents import CCS
from ccsvm.paper.verdicts import (
    POINTS,
    SHARE,
    SPREAD,
    Evidence,
    Judgement,
    Measured,
    NotRunError,
    Role,
    Scale,
    Test,
)
from ccsvm.report.contents import METRICS
from ccsvm.report.results import Results

PAPERS_METHODS = [CCS, "smote", "ramoboost", "cs_svm", "bcs_svm", "fsvm"]
_MANY_FEATURES = 50
_WIDE_PARTS = ("claims", "suite_noise")
_SEARCHING = (CCS, "uniform_search")
_DECAYING = (*_SEARCHING, "confidence_only", "fsvm")
_NOISES = {"labels": "wrong labels", "outliers": "outliers"}


class Condition(NamedTuple):
    """Where a claim is tested: on which part, and with which variant of the methods."""

    part: str
    role: Role
    remark: str = ""
    decay: str = "lin"
    has_subset: bool = False

    def methods(self, *names: str) -> list[str]:
        return list(map(self._variant, names))

    def _variant(self, name: str) -> str:
        words = [name]
        if name in _DECAYING and self.decay != "lin":
            words.append(self.decay)
        if name in _SEARCHING and self.has_subset:
            words.append("subset")
        return "_".join([*words, "tuned"] if self.role == Role.TUNED else words)

    def test(
        self, what: str, measure: Callable[[Results], Measured], scale: Scale, decides: bool = True
    ) -> Test:
        role = self.role if decides else Role.NONE
        return Test(what + self.remark, self.part, measure, scale, role)


class Claim(NamedTuple):
    """`tests` run on the part `wide`, and on any `bundled`. `details` decide nothing."""

    statement: str
    tests: Callable[[Condition], Iterator[Test]]
    wide: str
    bundled: str | None
    details: Callable[[], Iterable[Test]] = tuple

    def all_tests(self) -> list[Test]:
        conditions = [Condition(self.wide, Role.CONSTANTS)]
        conditions.append(Condition(self.wide, Role.TUNED, ", tuned"))
        if self.bundled:
            conditions.append(Condition(self.bundled, Role.CONSTANTS, ", on bundled data"))
        return [*(test for each in conditions for test in self.tests(each)), *self.details()]


def _best(metric: str, condition: Condition) -> Iterator[Test]:
    methods, label = condition.methods(*PAPERS_METHODS), METRICS[metric].label
    share = partial(effects.share_of_wins, methods, metric)
    yield condition.test(f"Sources where its {label} is best", share, SHARE)
    lead = partial(effects.lead, methods, metric)
    yield condition.test(f"{label} over the strongest rival", lead, POINTS, decides=False)


def _search(condition: Condition) -> Iterator[Test]:
    gain = partial(effects.lead, condition.methods(CCS, "confidence_only"), "gmean")
    yield condition.test("G-mean gained by the search", gain, POINTS)


def _search_details() -> Iterator[Test]:
    without = partial(effects.lead, ["search_only", "cs_svm"], "gmean")
    yield Test("Gained by the search without confidences", "ablation", without, POINTS)
    pairs = {
        "Gained by the search": (CCS, "confidence_only"),
        "Harm of the fixed ratio, SVM minus CS-SVM,": ("svm", "cs_svm"),
    }
    for what, pair in pairs.items():
        for name in ("pima", "vehicle", "vehicle-saab", "vehicle-bus", "vehicle-opel"):
            gain = partial(effects.gain_on_set, pair, name)
            yield Test(f"{what} on {name}", "ablation", gain, POINTS)


def _noise(condition: Condition) -> Iterator[Test]:
    pair, control = condition.methods(CCS, "uniform_search"), "uniform weights of the same mean"
    for noise, label in _NOISES.items():
        avoided = partial(effects.loss_avoided, pair, noise)
        yield condition.test(f"Less G-mean lost to {label} than with {control}", avoided, POINTS)
    level = partial(effects.lead_under_noise, pair)
    yield condition.test("G-mean over uniform weights under noise", level, POINTS, decides=False)


def _noise_details() -> Iterator[Test]:
    for noise, label in _NOISES.items():
        avoided = partial(effects.loss_avoided, (CCS, "search_only"), noise)
        yield Test(f"Less G-mean lost to {label} than with no weights", "noise", avoided, POINTS)
    clean = partial(effects.lead, (CCS, "uniform_search"), "gmean")
    yield Test("G-mean over uniform weights without noise", "ablation", clean, POINTS)


def _stability(condition: Condition) -> Iterator[Test]:
    for rival, label in {"smote": "SMOTE", "ramoboost": "RAMOBoost"}.items():
        pair, less = condition.methods(CCS, rival), f"less spread of G-mean than {label}"
        seeds, folds = (partial(f, pair) for f in (effects.less_randomness, effects.less_spread))
        yield condition.test(f"Over seeds, {less}", seeds, SPREAD)
        yield condition.test(f"Over folds, {less}", folds, SPREAD, decides=False)


def _high_dimensions(condition: Condition) -> Iterator[Test]:
    lead = partial(
        effects.lead, condition.methods(*PAPERS_METHODS), "gmean", fewest_features=_MANY_FEATURES
    )
    description = f"G-mean over the strongest rival, with {_MANY_FEATURES} features or more"
    yield condition.test(description, lead, POINTS)


def _with_margins() -> Iterator[Test]:
    methods = ["bcs_svm_margin" if name == "bcs_svm" else name for name in PAPERS_METHODS]
    share = partial(effects.share_of_wins, methods, "auc")
    yield Test("Sources where it is best when BCS-SVM sums margins", "claims", share, SHARE)


CLAIMS = [
    Claim(
        "CCS-SVM has the best G-mean on most data sets.", partial(_best, "gmean"), "claims", "main"
    ),
    Claim(
        "CCS-SVM has the best AUC on most data sets.",
        partial(_best, "auc"),
        "claims",
        "main",
        _with_margins,
    ),
    Claim(
        "Searching the cost factor beats fixing it at the class ratio.",
        _search,
        "claims",
        "ablation",
        _search_details,
    ),
    Claim(
        "Confidence weights reduce the effect of noise and outliers.",
        _noise,
        "suite_noise",
        "noise",
        _noise_details,
    ),
    Claim("CCS-SVM is more stable than the oversamplers.", _stability, "claims", None),
    Claim(
        "CCS-SVM also does better on high-dimensional data sets.", _high_dimensions, "claims", None
    ),
]


def judge_claims(results: Results, others: Iterable[Results] = ()) -> list[Judgement]:
    """All six for the main study; for another experiment, those that it can decide by itself."""
    names = results.config["paper"]
    parts = {part for part, name in names.items() if name == results.name}
    if results.own_sets or CCS not in results.methods:
        return []
    finished = {other.name: other for other in [*others, results]}
    judgements = []
    for number, claim in enumerate(CLAIMS, start=1):
        tests = [test for test in claim.all_tests() if "main" in parts or test.part in parts]
        if any(test.role for test in tests):
            evidence = [weigh(test, names, finished) for test in tests]
            judgements.append(Judgement(number, claim.statement, _widest_deciding(evidence)))
    return judgements


def weigh(test: Test, names: Mapping[str, str], finished: Mapping[str, Results]) -> Evidence:
    experiment = names.get(test.part, test.part)
    try:
        measured = test.measure(finished[experiment]) if experiment in finished else None
    except NotRunError:
        measured = None
    return Evidence(test, experiment, measured)


def _widest_deciding(evidence: list[Evidence]) -> list[Evidence]:
    """The tests on all sources decide if they have been run, or else those on bundled data."""
    deciding = [item for item in evidence if item.test.role == Role.CONSTANTS]
    wide = [item for item in deciding if item.test.part in _WIDE_PARTS]
    bundled = [item for item in deciding if item.test.part not in _WIDE_PARTS]
    aside = bundled if wide and all(item.measured for item in wide) else bundled and wide
    return [
        replace(item, test=replace(item.test, role=Role.NONE)) if item in aside else item
        for item in evidence
    ]
