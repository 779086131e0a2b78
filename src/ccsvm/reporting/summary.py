"""The tables on disk, and the text that a run ends with."""

from collections.abc import Iterable
from pathlib import Path
from textwrap import fill

from ccsvm.files import atomic_path
from ccsvm.reporting.claims import judge_claims
from ccsvm.reporting.findings import cautions, decisions
from ccsvm.reporting.results import Results
from ccsvm.reporting.tables import build_tables, write_tables
from ccsvm.reporting.tables.table import Table
from ccsvm.reporting.verdicts import Judgement

_WIDTH = 100


def write_tables_and_summary(folder: str | Path, siblings: Iterable[str | Path] = ()) -> None:
    """`siblings` are the folders of other experiments that the claims may draw on."""
    results = Results(folder)
    judgements = judge_claims(results, siblings)
    tables = build_tables(results, judgements)
    write_tables(results, tables)
    with atomic_path(results.folder / "summary.txt") as path:
        path.write_bytes(summary_text(results, tables, judgements).encode())


def summary_text(results: Results, tables: dict[str, Table], judgements: list[Judgement]) -> str:
    parts = [tables[name].text() for name in ("gmean", "published") if name in tables]
    parts.append("\n".join(map(_verdict_line, judgements)))
    parts.append("\n".join(fill(f"Note: {caution}", _WIDTH) for caution in cautions(results)))
    parts += [
        fill(f"{results.titles[dataset]}: {' '.join(sentences)}", _WIDTH)
        for dataset, sentences in decisions(results).items()
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _verdict_line(claim: Judgement) -> str:
    line = f"Claim {claim.number}, {claim.verdict}: {claim.statement}"
    return "\n    ".join([line, *claim.commands(deciding=True)])
