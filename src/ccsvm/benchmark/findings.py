"""Every table and figure of docs/findings.md, from the shipped results."""

from functools import cache
from pathlib import Path

from ccsvm.benchmark.leaderboard import standings_tables
from ccsvm.benchmark.outputs import paper_tables
from ccsvm.benchmark.overview import standings_figures
from ccsvm.paper.claims import judge_claims
from ccsvm.paper.contents import FINDINGS_TABLES
from ccsvm.paper.figures import readings_figure
from ccsvm.paper.published import published_table
from ccsvm.paper.readings import judge_readings
from ccsvm.report.figures import rankings, save_formats
from ccsvm.report.figures.canvas import Canvas
from ccsvm.report.results import Results
from ccsvm.report.shipped import Shipped
from ccsvm.report.tables import Tables, present, write_table
from ccsvm.report.tables.leaderboard import leaderboard_table, savings_table

_EVIDENCE = ("claims", "suite_noise", "ablation", "noise")


@cache
def _shipped(experiment: str) -> Results:
    return Shipped(experiment)


def findings_tables() -> Tables:
    main, suite, others = _shipped("default"), _shipped("suite"), list(map(_shipped, _EVIDENCE))
    tables = {
        "published": published_table(_shipped("published")),
        "leaderboard": leaderboard_table(suite),
        "savings_leaderboard": savings_table(_shipped("costs")),
        **standings_tables(suite),
        **paper_tables(main, others, judge_claims(main, others)),
    }
    return present({name: tables[name] for name in FINDINGS_TABLES})


def write_findings(folder: str | Path) -> None:
    for name, table in findings_tables().items():
        write_table(table, Path(folder, name), f"tab:findings:{name}")
    canvas = Canvas(_shipped("suite"))
    readings = judge_readings(_shipped("default"), map(_shipped, _EVIDENCE))
    with canvas.style():
        figures = dict(standings_figures(canvas))
        figures["quality_time"] = rankings.quality_against_time(canvas)
        figures["readings"] = [readings_figure(readings)]
        for name, (figure,) in figures.items():
            save_formats(figure, Path(folder), name)
