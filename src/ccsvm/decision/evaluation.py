"""What a saved model's decisions come to on labelled rows, alone or beside another model's."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ccsvm.costs import Costs
from ccsvm.data.dataset import Dataset, joined
from ccsvm.data.frames import frame_table
from ccsvm.data.labels import complete_levels, read_classes, read_outcomes
from ccsvm.data.options import TableOptions, table_options
from ccsvm.data.schema import read_costs, read_weights
from ccsvm.data.segments import read_segments
from ccsvm.data.table import Table
from ccsvm.data.text import fold
from ccsvm.decision.goal import LIMITS, Goal, check_costs, trivial_rule
from ccsvm.decision.outcomes import MEASURES, Figures, figures_of, outcome_of, ranking_figures
from ccsvm.decision.segments import segment_record, segment_verdicts, segments_of
from ccsvm.errors import InputError
from ccsvm.model.application import Application
from ccsvm.model.model import as_model
from ccsvm.stats import Outcome


def evaluate(
    model: object,
    frame: object,
    *,
    against: object = None,
    by: str | None = None,
    target: str | None = None,
    group: str | None = None,
    weight: str | None = None,
    **costs: float | str,
) -> Figures:
    """What `ccsvm evaluate --json` prints, for a frame that also holds the labels."""
    options = table_options({"by": by, "target": target, "group": group, "weight": weight} | costs)
    check_costs(options.amounts)
    if unknown := costs.keys() - options.amounts.keys():
        raise TypeError(f"unexpected argument {unknown.pop()!r}")
    models = [Application(as_model(each)) for each in (model, against) if each is not None]
    return evaluation(models, [frame_table(frame)], options)


def evaluation(
    applied: Sequence[Application], chunks: Iterable[Table], options: TableOptions
) -> Figures:
    """Every model is priced at the first one's costs, or at those of the options."""
    model = applied[0].model
    for rival in (each.model for each in applied[1:]):
        if fold(rival.positive) != fold(model.positive):
            raise InputError(
                f"one model finds {model.positive!r}, and the other {rival.positive!r}"
            )
        if (rival.matrix and rival.matrix.actions) != (model.matrix and model.matrix.actions):
            raise InputError("the two models choose among different actions")
    if model.matrix:
        Goal().check_with_matrix(bool(options.amounts))
    data, goal = _decided(applied, chunks, options), replace(Goal(**model.goal), prevalence=None)
    scores, flags = data.features[:, ::2].T, data.features[:, 1::2].T.astype(np.intp)
    outcomes = [outcome_of(data, flagged, goal) for flagged in flags]
    found, *rivals = [
        figures_of(outcome) | ranking_figures(data.y, probability, data.row_weights())
        for outcome, probability in zip(outcomes, scores, strict=True)
    ]
    promise = model.promise and dict(model.promise)
    # What training promised in other costs, or over another baseline, is no yardstick.
    if promise and options.amounts not in ({}, model.costs):
        promise |= {"cost_per_row": np.nan, "savings": np.nan}
    if promise and goal.limits() and "baseline" not in promise:
        promise["savings"] = np.nan
    verdicts = _verdicts(found, promise, goal)
    if options.by is not None:
        segments = segments_of(
            data.segments.codes,
            data.segments.categories.tolist(),
            lambda rows: outcome_of(data.take(rows), flags[0, rows], goal),
            data.y,
            scores[0] if model.decision.calibration else np.full(len(data), np.nan),
            data.row_weights(),
            data.groups,
        )
        found["segments"] = list(map(segment_record, segments))
        verdicts += segment_verdicts(segments, options.by)
    if rivals:
        found["against"] = rivals[0] | {"method": applied[1].model.method}
        found["difference"] = difference = _difference(*outcomes)
        verdicts.append(_comparison(difference, goal))
    if model.matrix:
        found |= {"labels": model.matrix.labels, "actions": model.matrix.actions}
    about = {"method": model.method, "positive": model.positive, "promised": promise}
    return found | about | {"verdicts": verdicts, "drift": applied[0].watch.drift()}


def _decided(
    applied: Sequence[Application], chunks: Iterable[Table], options: TableOptions
) -> Dataset:
    """The rows, with each model's probability and action as their features."""
    model, parts, kept = applied[0].model, [], []
    for chunk in chunks:
        negatives = model.negatives or [model.negative]
        y = read_outcomes(chunk, options.target or model.target, model.positive, negatives)
        parsed, decided = applied[0](chunk, costs=not options.amounts)
        decisions = [decided, *(rival(chunk)[1] for rival in applied[1:])]
        columns = np.column_stack(
            [column for each in decisions for column in (each.probability, each.action)]
        )
        costs = _given_costs(chunk, options) or Costs.of(model.costs, parsed.costs)
        weight = _column(chunk, options.weight, model.weight)
        weights = read_weights(chunk, weight) if weight else None
        classes = read_classes(chunk, options.target or model.target, model.matrix)
        parts.append(Dataset(columns, y, None, None, costs, weights, model.matrix, classes))
        group, by = _column(chunk, options.group, model.group), _column(chunk, options.by)
        kept.append(chunk.cells.select([*dict.fromkeys(filter(None, (group, by)))]))
        if group:
            complete_levels(chunk, group, "group")
    data = joined(parts)
    whole = replace(chunk, cells=pa.concat_tables(kept), positions=np.arange(len(data)))
    groups = complete_levels(whole, group, "group").codes if group else None
    return replace(data, groups=groups, segments=read_segments(whole, by) if by else None)


def _column(chunk: Table, asked: str | None, trained: str | None = None) -> str | None:
    """A column that was asked for must be there; training's counts only if it is."""
    return chunk.require(asked) if asked else trained and chunk.find(trained)


def _given_costs(chunk: Table, options: TableOptions) -> Costs | None:
    columns = {
        cost: read_costs(chunk, chunk.require(cost), name in ("cost_tp", "cost_tn"))[0]
        for name, cost in options.amounts.items()
        if isinstance(cost, str)
    }
    return Costs.of(options.amounts, columns)


def _difference(own: Outcome, rival: Outcome) -> Figures:
    gaps = {name: own.minus(rival, name) for name in MEASURES}
    intervals = {name: [gap.lower, gap.upper] for name, gap in gaps.items()}
    return {name: gap.value for name, gap in gaps.items()} | {"intervals": intervals}


def _comparison(difference: Figures, goal: Goal) -> str:
    name, sign = goal.objective(has_costs=not np.isnan(difference["cost_per_row"]))
    lower, upper = sorted(sign * np.array(difference["intervals"][name]))
    if lower <= 0 <= upper:
        return f"In {MEASURES[name]}, the two models are too close to call."
    return f"In {MEASURES[name]}, the {'first' if lower > 0 else 'other'} model is clearly better."


def _verdicts(figures: Figures, promise: Figures | None, goal: Goal) -> list[str]:
    """Where the intervals leave no doubt that the model does worse than it should."""
    intervals, verdicts = figures["intervals"], []
    for name, words in goal.limits().items():
        limit = LIMITS[name]
        if (limit.shortfall(getattr(goal, name), np.array(intervals[limit.measure])) > 0).all():
            verdicts.append(f"The goal of {words} is missed here.")
    if intervals["savings"][1] < 0:
        verdicts.append(f"The model costs more here than {trivial_rule(figures)}.")
    if promise and _rise(promise, figures, "cost_per_row") > 1:
        verdicts.append("The decisions cost clearly more here than training promised.")
    return verdicts


def _rise(before: Figures, now: Figures, name: str) -> float:
    """How far a measure has risen, in 95% margins of the difference."""
    margins = before["intervals"][name][1] - before[name], now[name] - now["intervals"][name][0]
    return float((now[name] - before[name]) / max(np.hypot(*margins), 1e-300))
