"""Tables about the study itself: its data and its fits."""

from ccsvm.report.findings import troubled_fits
from ccsvm.report.results import Results
from ccsvm.report.tables.report_table import ReportTable, titled_rows


def datasets_table(results: Results) -> ReportTable:
    columns = ["title", "positive_label", "rows", "features", "positives"]
    data = results.datasets.loc[results.clean_sets, columns]
    data["negatives"] = data["rows"] - data["positives"]
    data["class_ratio"] = data["negatives"] / data["positives"]
    return ReportTable(
        "Data sets",
        "Features are counted before one-hot coding. The ratio is negatives per positive.",
        data.reset_index(),
        ["Data set", "Positive class", "Rows", "Features", "Positives", "Negatives", "Ratio"],
        [
            [title, label, *(f"{count:,}" for count in counts), f"{ratio:.1f}"]
            for title, label, *counts, ratio in data.itertuples(index=False)
        ],
        text_columns=2,
    )


def troubled_fits_table(results: Results) -> ReportTable | None:
    data = troubled_fits(results.fits)
    if data.empty:
        return None
    return ReportTable(
        "Troubled fits",
        "The number of folds with each trouble. They are included in every mean.",
        data,
        ["Data set", "Method", "Not converged", "One class", "Goal not met"],
        [
            [results.titles[dataset], results.labels[method], *map(str, counts)]
            for dataset, method, *counts in data.itertuples(index=False)
        ],
        text_columns=2,
    )


def seconds_table(results: Results) -> ReportTable | None:
    if not results.config["report_time"]:
        return None
    means = results.means("seconds")
    return ReportTable(
        "CPU seconds per fold",
        "Means, measured while other jobs of the workflow were running.",
        means.reset_index(names="dataset"),
        ["Data set", *results.labels.values()],
        titled_rows(results.titles, means.map("{:.2f}".format), -means),
    )
