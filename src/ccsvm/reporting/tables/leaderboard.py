"""The methods' means and ranks over all data sets."""

import numpy as np
import pandas as pd

from ccsvm.reporting.comparisons import ranks, typical_seconds
from ccsvm.reporting.contents import METRICS
from ccsvm.reporting.results import Results
from ccsvm.reporting.tables.performance import related_sets_note
from ccsvm.reporting.tables.report_table import ReportTable, best_in_bold
from ccsvm.reporting.wording import amount, percent
from ccsvm.stats import t_test

_METRICS = ("gmean", "auc", "average_precision", "cost_curve_area")


def leaderboard_table(results: Results) -> ReportTable | None:
    """A row per method, which stays readable however many methods and data sets there are."""
    if results.datasets["source"].nunique() < 2 or not results.rivals:
        return None
    data, columns = pd.DataFrame(index=results.methods), {}
    for metric in _METRICS:
        comparison, about = ranks(results, metric), METRICS[metric]
        means = [t_test(about.sign * comparison.scores[method]) for method in results.methods]
        data[metric] = [mean.value for mean in means]
        data[f"{metric}_margin"] = [mean.upper - mean.value for mean in means]
        data[f"{metric}_rank"] = comparison.mean_ranks
        cells = (
            f"{percent(mean.value)} ± {percent(mean.upper - mean.value)} ({rank:.1f})"
            for mean, rank in zip(means, comparison.mean_ranks, strict=True)
        )
        columns[about.label] = best_in_bold(cells, -comparison.mean_ranks)
    if results.config["report_time"]:
        data["seconds"] = typical_seconds(results)
        columns["Seconds"] = [amount(seconds) for seconds in data["seconds"]]
    rows = list(zip(results.labels.values(), *columns.values(), strict=True))
    order = np.argsort(data["gmean_rank"].to_numpy(), kind="stable")
    return ReportTable(
        f"Methods over {len(comparison.scores)} {results.sources_noun} (%)",
        "The mean ± its 95% interval and, in brackets, the mean rank; the best rank is in bold. "
        "The intervals mostly show how the data sets differ, so compare methods by rank."
        + related_sets_note(results)
        + " Seconds are the geometric mean per fold." * results.config["report_time"],
        data.iloc[order].reset_index(names="method"),
        ["Method", *columns],
        [rows[place] for place in order],
    )
