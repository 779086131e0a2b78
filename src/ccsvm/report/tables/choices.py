"""The tables behind a decision: its methods, its periods and its columns."""

import json
from collections.abc import Sequence

import pandas as pd

from ccsvm.data.text import tidy
from ccsvm.decision.outcomes import COUNTS
from ccsvm.decision.segments import segment_cells, segment_record
from ccsvm.report.decisions import Decision
from ccsvm.report.tables.report_table import Bold, ReportTable
from ccsvm.report.wording import NOT_AVAILABLE, amount, share, span
from ccsvm.stats import Interval, Outcome

_MEASURES = ("cost_per_row", "savings", "gmean", "recall", "precision", "flagged_share")
_RATES = {"flagged_share": "Share flagged", "recall": "Recall", "precision": "Precision"}
_INTERVALS = "Brackets hold 95% intervals."


def _record(decision: Decision, outcome: Outcome) -> dict[str, float]:
    record: dict[str, float] = dict(zip(COUNTS, decision.counts(outcome), strict=True))
    for name in _MEASURES:
        record |= zip((name, f"{name}_lower", f"{name}_upper"), getattr(outcome, name), strict=True)
    record |= {name: getattr(outcome, name) for name in ("cost_flag_all", "cost_flag_none")}
    if decision.matrix:
        return {
            name: value for name, value in record.items() if name.startswith(("cost_per", "sav"))
        }
    return record


def _with_interval(found: Interval) -> str:
    return NOT_AVAILABLE if pd.isna(found.value) else f"{share(found.value)} ({span(found, share)})"


def _cells(decision: Decision, outcome: Outcome) -> dict[str, str]:
    """What the goal is about comes first, so that a narrow screen shows it."""
    tp, fp, fn, _ = decision.counts(outcome)
    if decision.has_costs:
        cost = amount(outcome.cost_per_row.value, decision.baseline)
        cells = {"Cost per row": cost, "Saving": _with_interval(outcome.savings)}
    else:
        label = "G-mean" if decision.measure == "gmean" else _RATES[decision.measure]
        cells = {label: _with_interval(getattr(outcome, decision.measure))}
    if decision.matrix:
        return cells
    cells |= {"Flagged": f"{tp + fp:,}", "Caught": f"{tp:,}", "Missed": f"{fn:,}"}
    for name, label in _RATES.items():
        cells.setdefault(label, share(getattr(outcome, name).value))
    return cells


def methods_table(decision: Decision) -> ReportTable:
    labels, records, rows = decision.results.labels, [], []
    for method, standing in decision.standings.items():
        outcome = decision.outcomes[method]
        ranking = decision.ranking(method)
        records.append(
            {"method": method, "standing": standing, **_record(decision, outcome), **ranking}
        )
        cells = [labels[method], standing, *_cells(decision, outcome).values()]
        cells += [f"{value:.3f}" for value in ranking.values()]
        rows.append([*map(Bold, cells)] if method == decision.winner else cells)
    return ReportTable(
        f"The methods on {decision.facts['title']}",
        f"Each is judged on the same held-out rows, by the decisions that it would ship. "
        f"{_INTERVALS} A method is clearly worse if a paired bootstrap separates it from the best "
        "at 5%, after Holm's correction. These figures are as measured, so the best is flattered "
        "by being the best of several.",
        pd.DataFrame(records),
        ["Method", "Standing", *_cells(decision, decision.outcome), "AUC", "Average precision"],
        rows,
        text_columns=2,
    )


def periods_table(decision: Decision) -> ReportTable | None:
    if not decision.periods:
        return None
    records, rows = [], []
    for period, outcome in zip(decision.facts["periods"], decision.periods, strict=True):
        records.append({"period": period, **_record(decision, outcome)})
        cells = {"Period": period, **_cells(decision, outcome)}
        if decision.has_costs:
            cells["Cost with no model"] = amount(outcome.baseline, decision.baseline)
        rows.append(list(cells.values()))
    return ReportTable(
        f"{decision.results.labels[decision.winner]} in each period",
        f"The latest period is in bold. Its model had the most rows to learn from. {_INTERVALS}",
        pd.DataFrame(records),
        list(cells),
        [*rows[:-1], [*map(Bold, rows[-1])]],
    )


def actions_table(decision: Decision) -> ReportTable | None:
    if not decision.matrix:
        return None
    counts, costs = decision.action_counts, decision.matrix.cells
    return ReportTable(
        f"What {decision.results.labels[decision.winner]} chooses for each label",
        "Held-out rows by their true label and the action chosen, with the cost of each.",
        counts.rename_axis("true label").reset_index(),
        ["True label", *map(str, counts)],
        [
            [str(label), *(f"{n:,} at {cost:,.10g}" for n, cost in zip(row, own, strict=True))]
            for (label, row), own in zip(counts.iterrows(), costs, strict=True)
        ],
    )


def segments_table(decision: Decision) -> ReportTable | None:
    records = list(map(segment_record, decision.segments))
    if not records:
        return None
    cells, data = list(map(segment_cells, records)), pd.DataFrame(records)
    for name, ends in pd.DataFrame(list(data.pop("intervals"))).items():
        data[[f"{name}_lower", f"{name}_upper"]] = list(ends)
    return ReportTable(
        f"{decision.results.labels[decision.winner]} by {tidy(decision.facts['by'])}",
        "If the probabilities hold in a segment, the predicted share of positives is near the "
        f"observed one. {_INTERVALS}",
        data,
        [heading.capitalize() for heading in cells[0]],
        [list(row.values()) for row in cells],
    )


def columns_table(decision: Decision) -> ReportTable | None:
    data = pd.DataFrame(json.loads(decision.facts["columns"]))
    if data.empty:
        return None
    data["notes"] = data["notes"].map("; ".join)
    return ReportTable(
        f"How each column of {decision.facts['title']} was treated",
        "Check that no column in use is known only after the outcome, since that would flatter "
        "every figure here.",
        data,
        ["Column", "Treated as", "Notes", "Missing", "Distinct values"],
        [
            [tidy(c.name), c.kind, tidy(c.notes), f"{c.missing:,}", f"{c.distinct:,}"]
            for c in data.itertuples()
        ],
        text_columns=3,
        widths={2: 0.4},
    )


def winners_table(decisions: Sequence[Decision]) -> ReportTable | None:
    if len(decisions) < 2:
        return None
    records, rows = [], []
    for decision in decisions:
        winner, outcome = decision.winner, decision.promise
        standing = decision.standings[winner]
        about = {"dataset": decision.dataset, "method": winner, "standing": standing}
        records.append(about | _record(decision, outcome))
        name = decision.results.labels[winner]
        if decision.misses_goal(winner):
            name += f" ({standing})"
        cells = _cells(decision, outcome)
        results = [_with_interval(outcome.savings), _with_interval(outcome.gmean)]
        counts = [cells.get(count, NOT_AVAILABLE) for count in ("Flagged", "Caught", "Missed")]
        rows.append([decision.facts["title"], name, *results, *counts])
    return ReportTable(
        "The best method for each data set",
        f"Each is judged by its own goal, on held-out rows. {_INTERVALS}",
        pd.DataFrame(records),
        ["Data set", "Method", "Saving", "G-mean", "Flagged", "Caught", "Missed"],
        rows,
        text_columns=2,
    )
