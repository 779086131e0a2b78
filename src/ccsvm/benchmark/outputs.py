"""An experiment's tables, summary and report, with what it says on the paper. Rules call these."""

from collections.abc import Iterable
from pathlib import Path

from ccsvm.benchmark.leaderboard import standings_tables
from ccsvm.paper.claims import judge_claims
from ccsvm.paper.contents import CAPTIONS
from ccsvm.paper.published import published_table
from ccsvm.paper.verdicts import Judgement, claims_table
from ccsvm.report.decisions import decisions
from ccsvm.report.page import write_page
from ccsvm.report.results import Results
from ccsvm.report.summary import write_summary
from ccsvm.report.tables import Tables, experiment_tables, present, write_tables


def write_tables_and_summary(folder: str | Path, siblings: Iterable[str] = ()) -> None:
    """`siblings` are result files of other experiments that the claims may draw on."""
    results = Results(folder)
    judgements, chosen = judge_claims(results, siblings), decisions(results)
    tables = {**experiment_tables(results), **_paper_tables(results, judgements)}
    write_tables(results, tables, chosen)
    published = tables["published"].text() if "published" in tables else ""
    verdicts = "\n".join(claim.summary for claim in judgements)
    write_summary(results, tables, chosen, [published, verdicts])


def write_report(folder: str | Path, siblings: Iterable[str] = ()) -> None:
    results = Results(folder)
    tables = _paper_tables(results, judge_claims(results, siblings))
    write_page(results, list(tables.values()), CAPTIONS)


def _paper_tables(results: Results, judgements: list[Judgement]) -> Tables:
    tables = {"published": published_table(results), "claims": claims_table(judgements)}
    return present(tables | standings_tables(results))
