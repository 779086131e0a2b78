"""What the results say, in sentences that the report and the closing summary share."""

from math import floor, log10

import numpy as np
import pandas as pd

from ccsvm.reporting.comparisons import against_rivals, direction, ranks
from ccsvm.reporting.contents import HEADLINE_METRICS, METRICS
from ccsvm.reporting.results import Results
from ccsvm.stats import ALPHA

# Folds differ in size by a row, so a mean over folds is not exactly the mean over rows.
_FOLD_ROUNDING = 1e-3


def p_text(p_value: float) -> str:
    return "< 0.001" if p_value < 0.001 else f"{p_value:.3f}"


def cost_text(cost: float, like: float | None = None) -> str:
    """A cost with the decimals that give `like`, or the cost itself, three significant digits."""
    size = like or cost or 1
    return f"{cost:,.{max(0, 2 - floor(log10(size)))}f}"


def decisions(results: Results) -> dict[str, list[str]]:
    """For each user's file and each set with costs: what to use, then remarks on that choice."""
    return {
        dataset: (_cheapest if dataset in results.costed_sets else _best_gmean)(results, dataset)
        for dataset in results.clean_sets
        if dataset in results.costed_sets or dataset in results.own_sets
    }


def _best(results: Results, dataset: str, metric: str) -> tuple[str, float]:
    means = results.means(metric).loc[dataset]
    method = (means * direction(metric)).idxmax()
    return method, means[method]


def _cheapest(results: Results, dataset: str) -> list[str]:
    method, cost = _best(results, dataset, "tuned_cost_error")
    label, facts = results.labels[method], results.datasets.loc[dataset]
    trivial = {"flagging all": facts["cost_flag_all"], "flagging none": facts["cost_flag_none"]}
    rule, baseline = min(trivial.items(), key=lambda item: item[1])
    if cost >= baseline * (1 - _FOLD_ROUNDING):
        return [
            f"No method costs less than {rule}, at {cost_text(baseline)} per row.",
            f"The nearest is {label}, at {cost_text(cost)}.",
        ]
    saved = " and ".join(
        f"{1 - cost / other:.0%} over {name} ({cost_text(other)} per row)"
        for name, other in trivial.items()
    )
    return [
        f"{label} costs least: {cost_text(cost)} per held-out row. That saves {saved}.",
        _threshold(results, dataset, method),
        *_near_rivals(results, dataset, "tuned_cost_error", method),
    ]


def _best_gmean(results: Results, dataset: str) -> list[str]:
    method, gmean = _best(results, dataset, "gmean")
    found, cleared = (results.means(m).at[dataset, method] for m in ("sensitivity", "specificity"))
    return [
        f"{results.labels[method]} has the best G-mean on held-out rows, {gmean:.1%}: it finds "
        f"{found:.0%} of the positives and clears {cleared:.0%} of the negatives.",
        *_near_rivals(results, dataset, "gmean", method),
        "Give the costs of the two errors to get the cheapest decision.",
    ]


def _threshold(results: Results, dataset: str, method: str) -> str:
    chosen = np.sort(results.folds("threshold").loc[dataset, method].to_numpy())
    label = results.datasets.at[dataset, "positive_label"]
    origin = (
        "it places that point itself, from the costs"
        if not chosen.any()
        else "the median of the folds' choices on training data, which ran from "
        f"{chosen[0]:.3g} to {chosen[-1]:.3g}"
    )
    threshold = f"the threshold {chosen[len(chosen) // 2]:.3g}"
    return f'It flags a row as "{label}" when its score is above {threshold} ({origin}).'


def _near_rivals(results: Results, dataset: str, metric: str, method: str) -> list[str]:
    if len(results.methods) == 1:
        return []
    tests = against_rivals(results, metric, method, [dataset])
    near = tests.loc[tests["p"] >= ALPHA, "rival"]
    names = ", ".join(results.labels[rival] for rival in near)
    return [
        f"Not significantly worse: {names}."
        if names
        else "Every other method is significantly worse.",
        f"The best of {len(results.methods)} on the same folds is a slightly optimistic figure.",
    ]


def rankings(results: Results) -> list[str]:
    """Which method ranks first across data sources, and whether that is more than chance."""
    sentences = []
    for metric in HEADLINE_METRICS:
        comparison = ranks(results, metric)
        if comparison.test is None:
            continue
        mean_ranks = comparison.mean_ranks
        leaders = mean_ranks.index[np.isclose(mean_ranks, mean_ranks.min())]
        near = {m for clique in comparison.cliques() if leaders[0] in clique for m in clique}
        beaten = [results.labels[m] for m in results.methods if m not in {*near, *leaders}]
        sentences.append(
            f"{METRICS[metric].label}: the best mean rank over {len(comparison.scores)} data "
            f"sources is {mean_ranks.min():.2f} of {len(mean_ranks)}, for "
            f"{' and '.join(results.labels[m] for m in leaders)} "
            f"({comparison.test} test, p {_equals(p_text(comparison.p_value))}). "
            f"Significantly behind: {', '.join(beaten) or 'none'}."
        )
    return sentences


def _equals(value: str) -> str:
    return value if value.startswith("<") else f"= {value}"


def troubled_fits(results: Results) -> pd.DataFrame:
    """How many folds did not converge or predicted one class, where any did."""
    flags = pd.DataFrame(
        {"not_converged": ~results.fits["converged"], "constant": results.fits["constant"]}
    )
    counts = flags.groupby(["dataset", "method"], sort=False).sum()
    return counts[counts.any(axis=1)].reset_index()


def cautions(results: Results) -> list[str]:
    troubled, sentences = troubled_fits(results), []
    for column, what in {
        "not_converged": "did not converge",
        "constant": "predicted one class for every test row",
    }.items():
        by_method = troubled.groupby("method", sort=False)[column].sum()
        counts = ", ".join(f"{n} of {results.labels[m]}" for m, n in by_method.items() if n)
        if counts:
            sentences.append(f"{by_method.sum()} of {len(results.fits)} fits {what}: {counts}.")
    duplicated = results.datasets.loc[results.clean_sets, "duplicated_across_folds"]
    counts = ", ".join(f"{n:,} in {results.titles[name]}" for name, n in duplicated.items() if n)
    if counts:
        sentences.append(
            f"Rows with a copy in another fold, which can flatter the scores: {counts}."
        )
    return sentences
