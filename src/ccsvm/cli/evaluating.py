"""`ccsvm evaluate`."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from tabulate import tabulate

from ccsvm.cli.applying import Application
from ccsvm.cli.configs import checked_options
from ccsvm.cli.console import print_json
from ccsvm.cli.options import Settings
from ccsvm.costs import Costs
from ccsvm.data.dataset import Dataset, joined
from ccsvm.data.labels import complete_levels, read_outcomes
from ccsvm.data.options import TableOptions
from ccsvm.data.schema import read_costs
from ccsvm.data.table import Table
from ccsvm.decision.goal import LIMITS, Goal, trivial_rule
from ccsvm.decision.outcomes import (
    MEASURES,
    Figures,
    figures_of,
    measure_text,
    outcome_of,
    rule_sentences,
)
from ccsvm.model.model import Model
from ccsvm.model.storage import load


def evaluate_file(model_path: Path, file: Path, settings: Settings, as_json: bool) -> None:
    """Costs among the settings replace the model's in the accounts, and change no decision."""
    model, options = load(model_path), checked_options(settings)
    application = Application(model)
    goal, parts, keys = replace(Goal(**model.goal), prevalence=None), [], []
    for chunk, parsed, decided in application.chunks(
        file, options.encoding, model.by_row or not options.costs
    ):
        negatives = model.negatives or [model.negative]
        y = read_outcomes(chunk, options.target or model.target, model.positive, negatives)
        costs = _given_costs(chunk, options) or Costs.of(model.costs, parsed.costs)
        parts.append(Dataset(decided.flagged, y, costs=costs))
        keys.append(_group_keys(chunk, options, model))
    groups = None if keys[0] is None else pa.concat_arrays(keys).dictionary_encode().indices
    data = replace(joined(parts), groups=groups and groups.to_numpy())
    found = figures_of(outcome_of(data, data.features, goal))
    promise = model.promise and dict(model.promise)
    # What training promised in other costs, or over another baseline, is no yardstick.
    if promise and options.costs not in ({}, model.costs):
        promise |= {"cost_per_row": np.nan, "savings": np.nan}
    if promise and goal.limits() and "baseline" not in promise:
        promise["savings"] = np.nan
    verdicts = _verdicts(found, promise, goal)
    application.remark()
    if as_json:
        about = {"method": model.method, "positive": model.positive, "promised": promise}
        print_json(found | about | {"verdicts": verdicts, "drift": application.watch.drift()})
    else:
        print(*rule_sentences(model), "", _text(file, model, found, promise), *verdicts, sep="\n")


def _given_costs(chunk: Table, options: TableOptions) -> Costs | None:
    columns = {
        cost: read_costs(chunk, chunk.require(cost), name in ("cost_tp", "cost_tn"))[0]
        for name, cost in options.costs.items()
        if isinstance(cost, str)
    }
    return Costs.of(options.costs, columns)


def _group_keys(chunk: Table, options: TableOptions, model: Model) -> pa.Array | None:
    name = (
        chunk.require(options.group) if options.group else model.group and chunk.find(model.group)
    )
    if not name:
        return None
    levels = complete_levels(chunk, name, "group")
    return pa.array(levels.keys).take(levels.codes)


def _verdicts(figures: Figures, promise: Figures | None, goal: Goal) -> list[str]:
    """Where the intervals leave no doubt that the model does worse than it should."""
    intervals, verdicts = figures["intervals"], []
    for name, words in goal.limits().items():
        limit = LIMITS[name]
        if (limit.shortfall(getattr(goal, name), np.array(intervals[limit.measure])) > 0).all():
            verdicts.append(f"The goal of {words} is missed here.")
    if intervals["savings"][1] < 0:
        verdicts.append(
            f"The model costs more here than {trivial_rule(figures['baseline_share'])}."
        )
    if promise and _rise(promise, figures, "cost_per_row") > 1:
        verdicts.append("The decisions cost clearly more here than training promised.")
    return verdicts


def _rise(before: Figures, now: Figures, name: str) -> float:
    """How far a measure has risen, in 95% margins of the difference."""
    margins = before["intervals"][name][1] - before[name], now[name] - now["intervals"][name][0]
    return float((now[name] - before[name]) / max(np.hypot(*margins), 1e-300))


def _text(file: Path, model: Model, figures: Figures, promise: Figures | None) -> str:
    tp, fp, fn = figures["tp"], figures["fp"], figures["fn"]
    rows = [
        [label, measure_text(figures, name), measure_text(promise, name)]
        for name, label in MEASURES.items()
        if not np.isnan(figures[name])
    ]
    lines = [
        f"{file} has {figures['rows']:,} rows, of which {tp + fn:,} are {model.positive!r}.",
        f"The model flags {tp + fp:,}: it catches {tp:,}, misses {fn:,} "
        f"and raises {fp:,} false alarms.",
        "",
        tabulate(rows, ["", "on this file", "promised in training"], disable_numparse=True),
        "",
        "Brackets hold 95% intervals.",
    ]
    if not np.isnan(figures["cost_per_row"]):
        lines[-1] += (
            f" Savings are over {trivial_rule(figures['baseline_share'])}, "
            f"which costs {figures['baseline']:,.4g} per row."
        )
    return "\n".join(lines)
