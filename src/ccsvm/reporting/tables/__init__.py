"""Every table of an experiment, as CSV, Markdown and LaTeX."""

from ccsvm.files import atomic_path
from ccsvm.reporting.contents import (
    COST_METRICS,
    HEADLINE_METRICS,
    MAIN_TABLES,
    METRICS,
    TABLE_FORMATS,
)
from ccsvm.reporting.curves import Curves
from ccsvm.reporting.results import Results
from ccsvm.reporting.tables import costs, performance, published, study
from ccsvm.reporting.tables.table import Table
from ccsvm.reporting.verdicts import Judgement


def build_tables(results: Results, judgements: list[Judgement]) -> dict[str, Table]:
    """The tables that apply to these results, by file name, in the order of the report."""
    curves = Curves(results)
    cost_metrics = [name for name in COST_METRICS if not results.means(name).dropna().empty]
    tables = {
        "published": published.published_table(results),
        "claims": study.claims_table(judgements),
        "all_metrics": performance.all_metrics_table(results),
        **{name: performance.metric_table(results, name) for name in [*METRICS, *cost_metrics]},
        "seconds": study.seconds_table(results),
        "across_sets": performance.across_sets_table(results),
        **{
            f"within_sets_{metric}": performance.within_sets_table(results, metric)
            for metric in HEADLINE_METRICS
        },
        "trained_cost_area": costs.trained_area_table(results, curves),
        "cheapest_ranges": costs.cheapest_table(results, curves),
        "significant_ranges": costs.significant_ranges_table(results, curves),
        "troubled_fits": study.troubled_fits_table(results),
        "datasets": study.datasets_table(results),
    }
    return {name: table for name, table in tables.items() if table}


def write_tables(results: Results, tables: dict[str, Table]) -> None:
    """Those that every experiment has go in `tables/`, and the others in `tables/analysis/`."""
    for name, table in tables.items():
        folder = results.folder / ("tables" if name in MAIN_TABLES else "tables/analysis")
        for suffix in TABLE_FORMATS:
            text = getattr(table, suffix)()
            # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
            encoding = "utf-8-sig" if suffix == "csv" and not text.isascii() else "utf-8"
            with atomic_path(folder / f"{name}.{suffix}") as path:
                path.write_bytes(text.encode(encoding))
