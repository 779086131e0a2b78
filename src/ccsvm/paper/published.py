"""Our G-means beside those of Batuwita and Palade (2010), who introduced FSVM-CIL."""

import numpy as np
import pandas as pd

from ccsvm.report.results import Results
from ccsvm.report.tables.report_table import Bold, ReportTable, Row

_VARIANTS = [f"fsvm_{d}_{decay}" for d in ("cen", "sph", "hyp") for decay in ("lin", "exp")]
PUBLISHED = pd.DataFrame.from_dict(
    {
        "pima": [68.94, 73.08, 72.44, 71.36, 72.63, 73.52, 73.22, 71.17, 73.13],
        "haberman": [42.04, 62.33, 62.32, 61.41, 63.96, 63.44, 64.13, 64.85, 65.86],
        "ecoli-im": [84.99, 88.17, 87.48, 88.47, 90.11, 87.45, 89.72, 89.52, 89.72],
        "yeast": [58.68, 83.23, 83.66, 85.03, 84.93, 83.40, 83.93, 83.86, 84.46],
    },
    orient="index",
    columns=["svm", "smote", "cs_svm", *_VARIANTS],
)


def published_table(results: Results) -> ReportTable | None:
    if results.name != results.config["paper"].get("published"):
        return None
    ours = 100 * np.sqrt(results.means("sensitivity") * results.means("specificity"))
    ours, theirs = ours.align(PUBLISHED, join="inner")
    if ours.empty:
        return None
    data = pd.DataFrame({"ours": ours.stack(), "published": theirs.stack()})
    data = data.reset_index(names=["dataset", "method"])
    data["gap"] = data["ours"] - data["published"]
    data["tolerance"] = np.where(data["dataset"].map(results.datasets["positives"]) <= 100, 5, 3)
    data["matched"] = data["gap"].abs() <= data["tolerance"]
    rows: list[Row] = []
    for dataset, cells in data.groupby("dataset", sort=False):
        gaps = [(str if c.matched else Bold)(f"{c.gap:+.2f}") for c in cells.itertuples()]
        rows += [
            [results.titles[dataset], "ours", *cells["ours"].map("{:.2f}".format)],
            ["", "published", *cells["published"].map("{:.2f}".format)],
            ["", "gap", *gaps],
        ]
    return ReportTable(
        f"G-mean (%) beside Batuwita and Palade (2010): {data['matched'].sum()} of {len(data)} "
        "within tolerance",
        "As there, G-mean is taken from the mean sensitivity and the mean specificity. They give "
        "no spread, so we allow 3 points, or 5 with at most 100 positives; larger gaps are bold. "
        "The columns from cen-lin on are the FSVM-CIL variants.",
        data,
        [
            "Data set",
            "",
            *(results.labels[method].removeprefix("FSVM ") for method in ours.columns),
        ],
        rows,
        text_columns=2,
    )
