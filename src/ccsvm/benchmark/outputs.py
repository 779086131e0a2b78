"""An experiment's tables, summary and report, with what it says on the paper. Rules call these."""

from collections.abc import Iterable
from pathlib import Path

from ccsvm.benchmark.leaderboard import standings_tables
from ccsvm.paper.claims import judge_claims
from ccsvm.paper.contents import CAPTIONS
from ccsvm.paper.published import published_table
from ccsvm.paper.readings import judge_readings, readings_table
from ccsvm.paper.tables import papers_table, wins_table
from ccsvm.paper.verdicts import Judgement, claims_table
from ccsvm.report.contents import HEADLINE_METRICS
from ccsvm.report.decisions import decisions
from ccsvm.report.page import write_page
from ccsvm.report.results import Results
from ccsvm.report.summary import write_summary
from ccsvm.report.tables import Tables, experiment_tables, present, write_tables


def write_tables_and_summary(folder: str | Path, siblings: Iterable[str] = ()) -> None:
    """`siblings` are result files of other experiments that the claims may draw on."""
    results = Results(folder)
    others, chosen = _experiments(siblings), decisions(results)
    judgements = judge_claims(results, others)
    tables = experiment_tables(results) | paper_tables(results, others, judgements)
    write_tables(results, tables, chosen)
    published = tables["published"].text() if "published" in tables else ""
    verdicts = "\n".join(claim.summary for claim in judgements)
    write_summary(results, tables, chosen, [published, verdicts])


def write_report(folder: str | Path, siblings: Iterable[str] = ()) -> None:
    results, others = Results(folder), _experiments(siblings)
    tables = paper_tables(results, others, judge_claims(results, others))
    write_page(results, list(tables.values()), CAPTIONS)


def paper_tables(results: Results, others: list[Results], judgements: list[Judgement]) -> Tables:
    readings, claims = judge_readings(results, others), results.config["paper"].get("claims")
    tables = {
        "published": published_table(results),
        "readings": readings_table(readings),
        "wins": wins_table(next(o for o in others if o.name == claims)) if readings else None,
        "claims": claims_table(judgements),
        **{f"paper_{metric}": papers_table(results, metric) for metric in HEADLINE_METRICS},
    }
    return present(tables | standings_tables(results))


def _experiments(files: Iterable[str]) -> list[Results]:
    return list(map(Results, {Path(file).parent for file in files}))
