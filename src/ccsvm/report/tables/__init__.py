"""Every table of an experiment, as CSV, Markdown and LaTeX."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ccsvm.files import atomic_path
from ccsvm.report.contents import MAIN_TABLES
from ccsvm.report.curves import Curves
from ccsvm.report.decisions import Decision
from ccsvm.report.results import Results
from ccsvm.report.tables import choices, costs, leaderboard, performance, study
from ccsvm.report.tables.report_table import ReportTable

Tables = dict[str, ReportTable]


def present(tables: Mapping[str, ReportTable | None]) -> Tables:
    return {name: table for name, table in tables.items() if table}


def experiment_tables(results: Results, tests_within_sets: bool = True) -> Tables:
    """The tables that apply to these results, by file name, in the order of the report."""
    curves = Curves(results)
    tables = {
        "leaderboard": leaderboard.leaderboard_table(results),
        "savings_leaderboard": leaderboard.savings_table(results),
        "all_metrics": performance.all_metrics_table(results),
        **{
            metric: performance.metric_table(results.having(metric), metric, tests_within_sets)
            for metric in results.measured
        },
        "seconds": study.seconds_table(results),
        "across_sets": performance.across_sets_table(results),
        "trained_cost_area": costs.trained_area_table(results, curves),
        "cheapest_ranges": costs.cheapest_table(results, curves),
    }
    if tests_within_sets:
        for metric in results.tested_metrics:
            within = performance.within_sets_table(results.having(metric), metric)
            tables[f"within_sets_{metric}"] = within
        tables["significant_ranges"] = costs.significant_ranges_table(results, curves)
    tables["troubled_fits"] = study.troubled_fits_table(results)
    return present({**tables, "datasets": study.datasets_table(results)})


def decision_tables(decision: Decision) -> Tables:
    return present(
        {
            "actions": choices.actions_table(decision),
            "periods": choices.periods_table(decision),
            "segments": choices.segments_table(decision),
            "methods": choices.methods_table(decision),
            "columns": choices.columns_table(decision),
        }
    )


def write_tables(results: Results, tables: Tables, decisions: Sequence[Decision]) -> None:
    """The data sets and the metrics go in `tables/`, and the others in `tables/analysis/`."""
    tables = present({**tables, "winners": choices.winners_table(decisions)})
    for decision in decisions:
        tables |= {f"{kind}-{decision.dataset}": t for kind, t in decision_tables(decision).items()}
    for name, table in tables.items():
        is_main = name in MAIN_TABLES or name in results.config["metrics"]
        folder = results.folder / ("tables" if is_main else "tables/analysis")
        write_table(table, folder / name, f"tab:{results.name}:{name}")


def write_table(table: ReportTable, stem: Path, label: str) -> None:
    for suffix, text in {"csv": table.csv(), "md": table.md(), "tex": table.tex(label)}.items():
        # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
        encoding = "utf-8-sig" if suffix == "csv" and not text.isascii() else "utf-8"
        with atomic_path(f"{stem}.{suffix}") as path:
            path.write_bytes(text.encode(encoding))
