"""The six claims of Zhao et al. (2015), and the tests that judge each.

The suite decides a claim. Until it has been run, the experiments on the bundled data do.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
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

RIVALS = ["svm", "smote", "ramoboost", "cs_svm", "bcs_svm", "fsvm"]
_SEVEN = [CCS, *RIVALS]
_MANY_FEATURES = 50
_SUITE_PARTS = ("suite", "suite_noise")
_NOISES = {"labels": "wrong labels", "outliers": "outliers"}


class Condition(NamedTuple):
    """Where a claim is tested: on which part, and with which variant of the methods."""

    part: str
    role: Role
    remark: str = ""

    def methods(self, *names: str) -> list[str]:
        return [f"{name}_tuned" if self.role == Role.TUNED else name for name in names]

    def test(
        self, what: str, measure: Callable[[Results], Measured], scale: Scale, decides: bool = True
    ) -> Test:
        role = self.role if decides else Role.NONE
        return Test(what + self.remark, self.part, measure, scale, role)


def _in_each_condition(
    tests: Callable[[Condition], Iterator[Test]], suite: str, bundled: str | None
) -> list[Test]:
    """The tests on the suite at the paper's constants, then tuned, then on the bundled data."""
    conditions = [Condition(suite, Role.CONSTANTS), Condition(suite, Role.TUNED, ", tuned")]
    if bundled:
        conditions.append(Condition(bundled, Role.CONSTANTS, ", on bundled data"))
    return [test for condition in conditions for test in tests(condition)]


def _best(metric: str, condition: Condition) -> Iterator[Test]:
    methods, label = condition.methods(*_SEVEN), METRICS[metric].label
    share = partial(effects.share_of_wins, methods, metric)
    yield condition.test(f"Sources where its {label} is best", share, SHARE)
    lead = partial(effects.lead, methods, metric)
    yield condition.test(f"Mean {label} over the strongest rival", lead, POINTS, decides=False)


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
        description = f"Smaller standard deviation of G-mean over folds than {label}"
        spread = partial(effects.less_spread, condition.methods(CCS, rival))
        yield condition.test(description, spread, SPREAD)


def _high_dimensions(condition: Condition) -> Iterator[Test]:
    lead = partial(
        effects.lead, condition.methods(*_SEVEN), "gmean", fewest_features=_MANY_FEATURES
    )
    description = f"G-mean over the strongest rival, with {_MANY_FEATURES} features or more"
    yield condition.test(description, lead, POINTS)


_WITH_MARGINS = ["bcs_svm_margin" if name == "bcs_svm" else name for name in _SEVEN]

CLAIMS = {
    "CCS-SVM has the best G-mean on most data sets.": _in_each_condition(
        partial(_best, "gmean"), "suite", "main"
    ),
    "CCS-SVM has the best AUC on most data sets.": [
        *_in_each_condition(partial(_best, "auc"), "suite", "main"),
        Test(
            "Sources where it is best when BCS-SVM sums margins",
            "suite",
            partial(effects.share_of_wins, _WITH_MARGINS, "auc"),
            SHARE,
        ),
    ],
    "Searching the cost factor beats fixing it at the class ratio.": [
        *_in_each_condition(_search, "suite", "ablation"),
        *_search_details(),
    ],
    "Confidence weights reduce the effect of noise and outliers.": [
        *_in_each_condition(_noise, "suite_noise", "noise"),
        *_noise_details(),
    ],
    "CCS-SVM is more stable than the oversamplers.": _in_each_condition(
        _stability, "suite", "main"
    ),
    "CCS-SVM also does better on high-dimensional data sets.": _in_each_condition(
        _high_dimensions, "suite", None
    ),
}


def judge_claims(results: Results, siblings: Iterable[str] = ()) -> list[Judgement]:
    """All six for the main study; for another experiment, those that it can decide by itself."""
    names = results.config["paper"]
    parts = {part for part, name in names.items() if name == results.name}
    if results.own_sets or CCS not in results.methods:
        return []
    others = map(Results, {Path(file).parent for file in siblings})
    finished = {other.name: other for other in [*others, results]}
    judgements = []
    for number, (statement, tests) in enumerate(CLAIMS.items(), start=1):
        tests = [test for test in tests if "main" in parts or test.part in parts]
        if any(test.role for test in tests):
            evidence = [_weigh(test, names.get(test.part, test.part), finished) for test in tests]
            judgements.append(Judgement(number, statement, _widest_deciding(evidence)))
    return judgements


def _weigh(test: Test, experiment: str, finished: Mapping[str, Results]) -> Evidence:
    try:
        measured = test.measure(finished[experiment]) if experiment in finished else None
    except NotRunError:
        measured = None
    return Evidence(test, experiment, measured)


def _widest_deciding(evidence: list[Evidence]) -> list[Evidence]:
    """Only the suite's tests decide if they have been run, or else only those of bundled data."""
    deciding = [item for item in evidence if item.test.role == Role.CONSTANTS]
    suite = [item for item in deciding if item.test.part in _SUITE_PARTS]
    bundled = [item for item in deciding if item.test.part not in _SUITE_PARTS]
    aside = bundled if suite and all(item.measured for item in suite) else bundled and suite
    return [
        replace(item, test=replace(item.test, role=Role.NONE)) if item in aside else item
        for item in evidence
    ]
