"""Every table and figure of docs/findings.md, from the shipped results."""

from pathlib import Path

from ccsvm.benchmark.leaderboard import standings_tables
from ccsvm.benchmark.outputs import paper_tables
from ccsvm.benchmark.overview import standings_figures
from ccsvm.paper.claims import judge_claims
from ccsvm.paper.contents import FINDINGS_TABLES
from ccsvm.paper.published import published_table
from ccsvm.paper.readings import judge_readings, readings_figure
from ccsvm.report.figures import rankings, save_formats
from ccsvm.report.figures.canvas import Canvas
from ccsvm.report.results import Results
from ccsvm.report.shipped import Shipped
from ccsvm.report.tables import Tables, present, write_table
from ccsvm.report.tables.leaderboard import leaderboard_table, savings_table

_EVIDENCE = ("claims", "suite_noise", "ablation", "noise")


def findings_tables() -> Tables:
    main, suite = Shipped("default"), Shipped("suite")
    others: list[Results] = list(map(Shipped, _EVIDENCE))
    tables = {
        "published": published_table(Shipped("published")),
        "leaderboard": leaderboard_table(suite),
        "savings_leaderboard": savings_table(Shipped("costs")),
        **standings_tables(suite),
        **paper_tables(main, others, judge_claims(main, others)),
    }
    return present({name: tables[name] for name in FINDINGS_TABLES})


def write_findings(folder: str | Path) -> None:
    for name, table in findings_tables().items():
        write_table(table, Path(folder, name), f"tab:findings:{name}")
    canvas = Canvas(Shipped("suite"))
    readings = judge_readings(Shipped("default"), {name: Shipped(name) for name in _EVIDENCE})
    with canvas.style():
        figures = dict(standings_figures(canvas))
        figures["quality_time"] = rankings.quality_against_time(canvas)
        figures["readings"] = [readings_figure(readings)]
        for name, (figure,) in figures.items():
            save_formats(figure, Path(folder), name)
