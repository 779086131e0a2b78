"""The methods' means and ranks over all data sets."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ccsvm.report.comparisons import noise_between_seeds, ranks, typical_seconds
from ccsvm.report.contents import METRICS
from ccsvm.report.results import Results
from ccsvm.report.tables.performance import related_sets_note
from ccsvm.report.tables.report_table import ReportTable, best_in_bold
from ccsvm.report.wording import amount, percent
from ccsvm.stats import compare_ranks, t_test

_METRICS = ("gmean", "auc", "average_precision", "cost_curve_area")


def leaderboard_table(results: Results, without: Sequence[str] = ()) -> ReportTable | None:
    """A row per method, over all sources but those on which methods were developed, `without`."""
    if len({*results.datasets["source"]} - {*without}) < 2 or not results.rivals:
        return None
    data, columns = pd.DataFrame(index=results.methods), {}
    for metric in _METRICS:
        scores, about = ranks(results, metric).scores.drop(list(without)), METRICS[metric]
        comparison, best = compare_ranks(scores), scores[scores.mean().idxmax()]
        means = [t_test(about.sign * scores[method]) for method in results.methods]
        gaps = [t_test(scores[method] - best) for method in results.methods]
        data[metric] = [mean.value for mean in means]
        data[f"{metric}_margin"] = [mean.upper - mean.value for mean in means]
        data[f"{metric}_gap_margin"] = margins = [gap.upper - gap.value for gap in gaps]
        data[f"{metric}_rank"] = comparison.mean_ranks
        cells = (
            percent(mean.value) + (f" ± {percent(margin)}" if margin > 0 else "") + f" ({rank:.1f})"
            for mean, margin, rank in zip(means, margins, comparison.mean_ranks, strict=True)
        )
        columns[about.label] = best_in_bold(cells, -comparison.mean_ranks)
    note = (
        "The mean and, in brackets, the mean rank; the best rank is in bold. After ± is the 95% "
        f"margin of the paired difference from the best mean.{related_sets_note(results)}"
    )
    if not without and (results.datasets["repeats"] > 1).all():
        noise = percent(noise_between_seeds(results, "gmean"))
        note += f" Between seeds, a method's mean G-mean has a standard deviation of {noise}."
    if results.config["report_time"]:
        note += " CPU seconds are the geometric mean per fold, over all data."
        data["seconds"] = typical_seconds(results)
        columns["CPU seconds"] = [amount(seconds) for seconds in data["seconds"]]
    rows = list(zip(results.labels.values(), *columns.values(), strict=True))
    order = np.argsort(data["gmean_rank"].to_numpy(), kind="stable")
    which = " on which none was developed" if without else ""
    return ReportTable(
        f"Methods over {len(comparison.scores)} {results.sources_noun}{which} (%)",
        note,
        data.iloc[order].reset_index(names="method"),
        ["Method", *columns],
        [rows[place] for place in order],
    )


def savings_table(results: Results) -> ReportTable | None:
    """The savings on each data set with costs, and what a better threshold would have added."""
    if "hindsight_savings" not in results.metrics:
        return None
    possible = results.means("hindsight_savings").dropna()
    if len(possible) < 2 or not results.rivals:
        return None
    savings = results.means("savings").loc[possible.index]
    saved, ranked = (results.by_source(values).mean() for values in (savings, possible))
    data = savings.T.assign(mean=saved, ranking_loss=1 - ranked, threshold_loss=ranked - saved)
    data = data.sort_values("mean", ascending=False, kind="stable")
    columns = [
        best_in_bold(values.map(percent), -values if name.endswith("_loss") else values)
        for name, values in data.items()
    ]
    header = ["Mean", "Lost to ranking", "Lost to threshold"]
    if results.config["report_time"]:
        data["seconds"] = typical_seconds(results)
        columns.append([amount(seconds) for seconds in data["seconds"]])
        header.append("CPU seconds")
    return ReportTable(
        "Savings over no model (%)",
        "The mean savings and the two losses add up to 100. The loss to the threshold is what a "
        "cut chosen on the test labels would have saved besides, and the loss to ranking is what "
        "even that cut leaves. The best is in bold.",
        data.reset_index(names="method"),
        ["Method", *map(results.titles.__getitem__, possible.index), *header],
        list(zip(map(results.labels.__getitem__, data.index), *columns, strict=True)),
    )
