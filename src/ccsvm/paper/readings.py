"""How far each verdict depends on our guesses at what the paper leaves open."""

from collections.abc import Iterable
from dataclasses import astuple
from itertools import product

import pandas as pd

from ccsvm.paper.claims import CLAIMS, Condition, weigh
from ccsvm.paper.verdicts import Evidence, Role, Verdict, joint_verdict
from ccsvm.report.results import Results
from ccsvm.report.tables.report_table import Bold, ReportTable, Row

# For each claim, the evidence of its deciding tests under each reading.
Readings = list[dict[str, list[Evidence]]]

CONDITIONS = {
    f"{decay}, {validation}": Condition("", Role.CONSTANTS, "", decay, validation == "subset")
    for decay, validation in product(("lin", "square", "root", "range"), ("folds", "subset"))
} | {"lin, folds, tuned": Condition("", Role.TUNED)}
_ENOUGH_READINGS = 2 / 3
_AGAINST = (Verdict.NOT_SUPPORTED, Verdict.NEGLIGIBLE)
_ANSWERS = {
    Verdict.SUPPORTED: "yes",
    Verdict.NOT_SUPPORTED: "no",
    Verdict.NEGLIGIBLE: "too small",
    Verdict.INCONCLUSIVE: "open",
}
TITLES = (
    *("1. Best G-mean", "2. Best AUC", "3. The search"),
    *("4. Labels; outliers", "5. SMOTE; RAMOBoost", "6. Many features"),
)


def judge_readings(results: Results, others: Iterable[Results]) -> Readings:
    """Empty unless every claim could be judged under every reading."""
    names, finished = results.config["paper"], {other.name: other for other in others}
    readings = [
        {
            title: [
                weigh(test, names, finished)
                for test in claim.tests(condition._replace(part=claim.wide))
                if test.role
            ]
            for title, condition in CONDITIONS.items()
        }
        for claim in CLAIMS
    ]
    is_whole = all(item.measured for claim in readings for e in claim.values() for item in e)
    return readings if is_whole else []


def overall_verdict(verdicts: list[Verdict]) -> str:
    """That of two thirds of the readings, if no other reading says the opposite."""
    in_favour, against = verdicts.count(Verdict.SUPPORTED), sum(v in _AGAINST for v in verdicts)
    if in_favour and against:
        return "depends on the reading"
    if in_favour + against < _ENOUGH_READINGS * len(verdicts):
        return Verdict.INCONCLUSIVE
    return Verdict.SUPPORTED if in_favour else max(_AGAINST, key=verdicts.count)


def readings_table(readings: Readings) -> ReportTable | None:
    if not readings:
        return None
    overall = [overall_verdict(list(map(joint_verdict, claim.values()))) for claim in readings]
    rows: list[Row] = [
        [title, *(_cell(claim[title]) for claim in readings)] for title in CONDITIONS
    ]
    return ReportTable(
        "Each claim under each reading",
        "A reading is a decay of the confidence, and inner folds or one validation subset, at the "
        "paper's constants unless it is tuned. A cell says whether the claim holds, and gives its "
        "effects in points or its share of the sources. The last row is the verdict of two thirds "
        "of the readings, if no other says the opposite.",
        _effects(readings).assign(overall=lambda d: [overall[claim - 1] for claim in d["claim"]]),
        ["Reading", *TITLES],
        rows,
        [["Verdict", *map(Bold, overall)]],
    )


def _cell(evidence: list[Evidence]) -> str:
    effects = (e.test.scale.show(e.measured.estimate.value) for e in evidence if e.measured)
    return f"{_ANSWERS[joint_verdict(evidence)]} ({'; '.join(effects)})"


def _effects(readings: Readings) -> pd.DataFrame:
    records = [
        (
            number,
            title,
            item.test.description,
            item.measured.remark,
            *astuple(item.measured.estimate),
            item.verdict,
        )
        for number, claim in enumerate(readings, start=1)
        for title, evidence in claim.items()
        for item in evidence
        if item.measured
    ]
    columns = ["claim", "reading", "test", "on", "effect", "lower", "upper", "p", "verdict"]
    return pd.DataFrame(records, columns=columns)
