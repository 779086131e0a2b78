"""The views of a ranking that a config's `leaderboard` asks for: by kind of data, and by cost."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ccsvm.report.comparisons import ranks
from ccsvm.report.curves import Curves
from ccsvm.report.results import Results
from ccsvm.report.tables.leaderboard import leaderboard_table
from ccsvm.report.tables.report_table import ReportTable, best_in_bold
from ccsvm.report.wording import percent

PROBABILITY_COSTS = (0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95)
_FEWEST_SOURCES = 6
_TRAITS = {"class_ratio": "Class ratio", "rows": "Rows", "features": "Features"}


def has_standings(results: Results) -> bool:
    sources = results.datasets["source"].nunique()
    return bool(results.config.get("leaderboard") and results.rivals) and sources >= _FEWEST_SOURCES


def standings_tables(results: Results) -> dict[str, ReportTable | None]:
    if not has_standings(results):
        return {}
    listed = results.datasets.index.isin(results.config["leaderboard"].get("developed_on", []))
    developed = list(results.datasets.loc[listed, "source"].unique())
    return {
        "leaderboard_untouched": leaderboard_table(results, developed) if developed else None,
        "ranks_by_data": _strata_table(results),
        "families": _families_table(results),
        "sources": _sources_table(results, developed),
    }


def _traits(results: Results) -> pd.DataFrame:
    """A row per source."""
    sets = results.datasets
    traits = sets.assign(class_ratio=sets["rows"] / sets["positives"] - 1)
    return results.by_source(traits[list(_TRAITS)])


def ranks_by_stratum(results: Results) -> pd.DataFrame:
    """Mean ranks by G-mean, best method first, in each third of the sources by each trait."""
    comparison = ranks(results, "gmean")
    ranked = comparison.scores.round(12).rank(axis=1, ascending=False)
    columns = {
        (_TRAITS[trait], span): ranked.loc[sources].mean()
        for trait, values in _traits(results).loc[ranked.index].items()
        for span, sources in _thirds(values)
    }
    return pd.DataFrame(columns).loc[comparison.mean_ranks.sort_values(kind="stable").index]


def _thirds(values: pd.Series) -> Iterator[tuple[str, pd.Index]]:
    """Sources with equal values stay together."""
    for _, part in values.groupby(values.quantile([1 / 3, 2 / 3]).searchsorted(values)):
        ends = (
            f"{end:.1f}" if end % 1 and end < 100 else f"{end:,.0f}"
            for end in part.agg(["min", "max"])
        )
        yield " to ".join(dict.fromkeys(ends)), part.index


def _strata_table(results: Results) -> ReportTable:
    table = ranks_by_stratum(results)
    columns = [best_in_bold(column.map("{:.1f}".format), -column) for _, column in table.items()]
    header = [" ".join(names) for names in table.columns]
    return ReportTable(
        "Mean rank by G-mean, by kind of data",
        f"The {results.sources_noun} are cut in thirds by negatives per positive, by rows and by "
        "features before coding. 1 is best, and the best is in bold.",
        table.set_axis(header, axis=1).reset_index(names="method"),
        ["Method", *header],
        list(zip(map(results.labels.get, table.index), *columns, strict=True)),
    )


def family_costs(results: Results, curves: Curves) -> dict[str, pd.DataFrame]:
    """For each family, its methods' mean cost over the sources, with a row per probability cost."""
    bands = {name: curves.of("trained_cost_curve", name) for name in results.clean_sets}
    x = next(iter(bands.values()))[results.reference].x.round(6)
    costs = pd.DataFrame(index=x)
    for method in results.methods:
        per_set = pd.DataFrame([of_set[method].mean for of_set in bands.values()], list(bands))
        costs[method] = results.by_source(per_set).mean().to_numpy()
    given = results.config["leaderboard"].get("families", {})
    families = {title: costs.filter(members) for title, members in given.items()}
    named = [method for members in given.values() for method in members]
    families["Methods of no family"] = costs.drop(columns=named, errors="ignore")
    return {title: members for title, members in families.items() if not members.empty}


def _families_table(results: Results) -> ReportTable | None:
    if not results.config["leaderboard"].get("families"):
        return None
    records = []
    for family, costs in family_costs(results, Curves(results)).items():
        for x in PROBABILITY_COSTS:
            at_x = costs.apply(lambda curve, x=x: np.interp(x, curve.index, curve))
            records.append((family, x, at_x.idxmin(), at_x.min()))
    data = pd.DataFrame(records, columns=["family", "probability_cost", "method", "cost"])
    by_cost = [at_x for _, at_x in data.groupby("probability_cost")]
    columns = [best_in_bold(at_x["cost"].map(percent), -at_x["cost"]) for at_x in by_cost]
    cheapest = (results.labels[at_x.at[at_x["cost"].idxmin(), "method"]] for at_x in by_cost)
    return ReportTable(
        "The cost of each family (%), by probability cost",
        f"The normalised expected cost, averaged over the {results.sources_noun}, of the family's "
        "cheapest method at thresholds chosen on training rows. Misses matter more to the right. "
        "A large family has more chances to hold a lucky method.",
        data,
        ["Family", *map(str, PROBABILITY_COSTS)],
        list(zip(data["family"].unique(), *columns, strict=True)),
        [["Cheapest method", *cheapest]],
    )


def _sources_table(results: Results, developed: list[str]) -> ReportTable:
    gmean = ranks(results, "gmean").scores
    data = _traits(results).loc[gmean.index]
    data["developed_on"] = data.index.isin(developed)
    data["best_method"], data["best_gmean"] = gmean.idxmax(axis=1), gmean.max(axis=1)
    titles = results.datasets.groupby("source")["title"].first()
    return ReportTable(
        "The best method on each source",
        "By mean G-mean; of equals, the first. A star marks a source on which some of the methods "
        "were developed.",
        data.reset_index(names="source"),
        ["Source", "Best method", "G-mean", *_TRAITS.values()],
        [
            [
                titles[source.Index] + (" *" if source.developed_on else ""),
                results.labels[source.best_method],
                percent(source.best_gmean),
                *(f"{source.class_ratio:.1f}", f"{source.rows:,.0f}", f"{source.features:,.0f}"),
            ]
            for source in data.itertuples()
        ],
        text_columns=2,
    )
