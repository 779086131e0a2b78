"""The text that a run ends with."""

from collections.abc import Iterable, Sequence
from textwrap import fill

from ccsvm.files import atomic_path
from ccsvm.report.advice import Advice
from ccsvm.report.contents import FEW
from ccsvm.report.decisions import Decision
from ccsvm.report.findings import data_notes, experiment_notes
from ccsvm.report.results import Results
from ccsvm.report.tables import Tables
from ccsvm.report.tables.choices import winners_table

_WIDTH = 100


def write_summary(
    results: Results, tables: Tables, decisions: Sequence[Decision], further: Iterable[str]
) -> None:
    """`further` are paragraphs that follow the table of G-means."""
    parts = []
    if len(results.own_sets) < len(results.clean_sets) or len(decisions) > FEW:
        is_large = max(len(results.methods), len(decisions)) > FEW and "leaderboard" in tables
        parts.append(tables["leaderboard" if is_large else "gmean"].text())
    parts += [*further, _lines(f"Note: {note}" for note in experiment_notes(results))]
    if len(decisions) > FEW and (winners := winners_table(decisions)):
        parts += [winners.text(), "The report has the notes on each data set."]
    else:
        parts += map(_advice, decisions)
    with atomic_path(results.folder / "summary.txt") as path:
        path.write_bytes(("\n\n".join(filter(None, parts)) + "\n").encode())


def _advice(decision: Decision) -> str:
    advice, about = Advice(decision), decision.facts
    lines = [f"{about['title']}. {about['goal']}", advice.headline]
    if not about["own"]:
        return _lines(lines)
    notes = [*advice.warnings, *data_notes(decision.results, [decision.dataset])]
    lines += [advice.counts, advice.latest_period, advice.rivals, *(f"Note: {n}" for n in notes)]
    command = advice.command
    return _lines(lines) + (f"\nTo train it on every row: {command}" if command else "")


def _lines(sentences: Iterable[str]) -> str:
    return "\n".join(fill(s, _WIDTH, break_on_hyphens=False) for s in sentences if s)
