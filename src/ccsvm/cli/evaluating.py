"""`ccsvm evaluate`."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from tabulate import tabulate

from ccsvm.cli.applying import Application
from ccsvm.cli.configs import checked_options
from ccsvm.cli.console import print_json, say
from ccsvm.cli.options import Settings
from ccsvm.cli.outcomes import MEASURES, measure_text, outcome_facts, saving_within_budget
from ccsvm.data import Table, TableOptions, read_outcomes
from ccsvm.data.dataset import Dataset
from ccsvm.data.labels import complete_levels
from ccsvm.data.schema import read_costs
from ccsvm.decision.goal import LIMITS, Goal
from ccsvm.model.model import Model
from ccsvm.model.storage import load


def evaluate_file(model_path: Path, file: Path, settings: Settings, as_json: bool) -> None:
    """Costs among the settings replace the model's in the accounts, and change no decision."""
    model, options = load(model_path), checked_options(settings)
    application = Application(model)
    parts = []
    for chunk, parsed, decided in application.chunks(
        file, options.encoding, model.by_row or not options.costs
    ):
        y = read_outcomes(chunk, options.target or model.target, model.positive, model.negative)
        costs = _given_costs(chunk, options) or model.costs_of(parsed)
        parts.append((y, decided.flagged, _group_keys(chunk, options, model), costs))
    ys, flags, keys, costs_of_chunks = zip(*parts, strict=True)
    groups = None if keys[0] is None else pa.concat_arrays(keys).dictionary_encode().indices
    costs = {
        name: np.concatenate([each[name] for each in costs_of_chunks]) if np.ndim(cost) else cost
        for name, cost in costs.items()
    }
    data = Dataset(None, np.concatenate(ys), groups and groups.to_numpy(), costs=costs)
    facts = outcome_facts(data, np.concatenate(flags))
    # What training promised in other costs is no yardstick.
    promise = model.promise and model.promise | dict.fromkeys(
        ["cost_per_row", "savings"] * (options.costs not in ({}, model.costs)), np.nan
    )
    verdicts = _verdicts(facts, promise, model)
    for remark in application.remarks():
        say(remark)
    if as_json:
        about = {"method": model.method, "positive": model.positive, "promised": promise}
        print_json(facts | about | {"verdicts": verdicts, "drift": application.drift()})
    else:
        print(*model.describe(), "", _text(file, model, facts, promise), *verdicts, sep="\n")


def _given_costs(chunk: Table, options: TableOptions) -> dict[str, Any]:
    return {
        name: read_costs(chunk, chunk.require(cost), name in ("cost_tp", "cost_tn"))[0]
        if isinstance(cost, str)
        else cost
        for name, cost in options.costs.items()
    }


def _group_keys(chunk: Table, options: TableOptions, model: Model) -> pa.Array | None:
    name = (
        chunk.require(options.group) if options.group else model.group and chunk.find(model.group)
    )
    if not name:
        return None
    levels = complete_levels(chunk, name, "group")
    return pa.array(levels.keys).take(levels.codes)


def _verdicts(facts: dict[str, Any], promise: Any, model: Model) -> list[str]:
    """Where the intervals leave no doubt that the model does worse than it should."""
    intervals, goal = facts["intervals"], Goal(**model.goal)
    verdicts = saving_within_budget(model, facts)
    may_flag_all = not verdicts
    for name, words in goal.limits().items():
        limit = LIMITS[name]
        if (limit.shortfall(getattr(goal, name), np.array(intervals[limit.measure])) > 0).all():
            verdicts.append(f"The goal of {words} is missed here.")
    if may_flag_all and intervals["savings"][1] < 0:
        rule = "all" if facts["cost_flag_all"] < facts["cost_flag_none"] else "none"
        verdicts.append(f"The model costs more here than flagging {rule}.")
    has_promise = promise and not np.isnan(promise["cost_per_row"])
    if has_promise and intervals["cost_per_row"][0] > promise["intervals"]["cost_per_row"][1]:
        verdicts.append("The decisions cost clearly more here than training promised.")
    return verdicts


def _text(file: Path, model: Model, facts: dict[str, Any], promise: Any) -> str:
    tp, fp, fn = facts["tp"], facts["fp"], facts["fn"]
    rows = [
        [label, measure_text(facts, name), measure_text(promise, name)]
        for name, label in MEASURES.items()
        if not np.isnan(facts[name])
    ]
    lines = [
        f"{file} has {facts['rows']:,} rows, of which {tp + fn:,} are {model.positive!r}.",
        f"The model flags {tp + fp:,}: it catches {tp:,}, misses {fn:,} "
        f"and raises {fp:,} false alarms.",
        "",
        tabulate(rows, ["", "on this file", "promised in training"], disable_numparse=True),
        "",
        "Brackets hold 95% intervals.",
    ]
    if not np.isnan(facts["cost_per_row"]):
        lines[-1] += (
            f" Savings are over the cheaper of flagging all ({facts['cost_flag_all']:,.4g} per "
            f"row) and flagging none ({facts['cost_flag_none']:,.4g})."
        )
    return "\n".join(lines)
