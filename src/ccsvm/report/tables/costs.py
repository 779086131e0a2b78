"""Tables that read the cost curves."""

import pandas as pd

from ccsvm.report.curves import Curves
from ccsvm.report.results import Results
from ccsvm.report.tables.report_table import ReportTable, titled_rows
from ccsvm.report.wording import percent


def trained_area_table(results: Results, curves: Curves) -> ReportTable:
    trained, hindsight = (curves.areas(f"{kind}_cost_curve") for kind in ("trained", "hindsight"))
    cells = trained.map(percent) + " (" + hindsight.map(percent) + ")"
    return ReportTable(
        "Expected normalised cost without hindsight (%)",
        "The area under the mean cost curve at thresholds chosen on training data and, in "
        "brackets, on the test labels. Lower is better; with no model it is 25.",
        trained.join(hindsight.add_suffix("_hindsight")).reset_index(names="dataset"),
        ["Data set", *results.labels.values()],
        titled_rows(results.titles, cells, -trained),
    )


def cheapest_table(results: Results, curves: Curves) -> ReportTable:
    ranges = pd.DataFrame(
        [
            (dataset, method or "", start, stop)
            for dataset in results.clean_sets
            for start, stop, method in curves.cheapest(dataset)
        ],
        columns=["dataset", "method", "start", "stop"],
    )
    widths = (ranges["stop"] - ranges["start"]).groupby([ranges["dataset"], ranges["method"]]).sum()
    shares = widths.unstack().reindex(results.clean_sets, columns=[*results.methods, ""]).fillna(0)
    return ReportTable(
        "Share of probability costs at which each method is cheapest (%)",
        "At thresholds chosen on training data; a lead need not be significant. The CSV file "
        "lists the ranges.",
        ranges,
        ["Data set", *results.labels.values(), "No model"],
        titled_rows(results.titles, shares.map(percent), shares),
    )


def significant_ranges_table(results: Results, curves: Curves) -> ReportTable | None:
    records, rows = [], []
    for dataset in results.clean_sets:
        for rival, band in curves.of("cost_difference", dataset).items():
            if ranges := band.significant_ranges():
                records += [(dataset, rival, start, stop, sign < 0) for start, stop, sign in ranges]
                sides = [_ranges_text(ranges, sign) for sign in (-1, 1)]
                rows.append([results.titles[dataset], results.labels[rival], *sides])
    if not rows:
        return None
    return ReportTable(
        f"Probability costs at which {results.labels[results.reference]} differs significantly",
        "Where the paired 95% band, which holds at all probability costs at once, excludes zero. "
        "Thresholds are chosen on training data. Pairs with no such range are left out, and "
        "there is no correction for the number of pairs.",
        pd.DataFrame(records, columns=["dataset", "rival", "start", "stop", "cheaper"]),
        ["Data set", "Against", "Cheaper at", "Dearer at"],
        rows,
        text_columns=4,
        widths={2: 0.3, 3: 0.3},
    )


def _ranges_text(ranges: list[tuple[float, float, int]], sign: int) -> str:
    return ", ".join(f"{start:.3g} to {stop:.3g}" for start, stop, side in ranges if side == sign)
