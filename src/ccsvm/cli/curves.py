"""`ccsvm curve`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tabulate import tabulate

from ccsvm.cli.console import print_json, progress
from ccsvm.cli.outputs import check_writable
from ccsvm.data.columns import NUMBER, read_column
from ccsvm.data.formats import read_table
from ccsvm.data.labels import read_labels
from ccsvm.data.notation import complete_values
from ccsvm.data.options import TableOptions
from ccsvm.data.schema import read_costs
from ccsvm.data.table import Table
from ccsvm.data.text import counted
from ccsvm.errors import InputError
from ccsvm.metrics import (
    CostCurve,
    best_gmean_threshold,
    cheapest_threshold,
    classification_metrics,
    cost_curve,
    cost_sensitive_error,
    savings,
)
from ccsvm.stats import cheapest_ranges
from ccsvm.telling import say

_FIGURE_SUFFIXES = (".png", ".pdf", ".svg")
_MOST_CURVES_IN_FIGURE = 20
_GRID = np.linspace(0, 1, 1001)
_HEADINGS = {
    "auc": "AUC",
    "area": "cost area",
    "threshold": "hindsight threshold",
    "gmean": "G-mean",
    "cost_per_row": "cost per row",
    "savings": "savings",
}


def analyse_scores(
    file: Path, names: Sequence[str], options: TableOptions, figure: Path | None, as_json: bool
) -> None:
    if figure is not None:
        check_writable(figure, file)
        if figure.suffix.lower() not in _FIGURE_SUFFIXES:
            raise InputError(f"--figure must end in one of {', '.join(_FIGURE_SUFFIXES)}")
    with progress(f"analysing {file}"):
        table = read_table(file, options.wanted, encoding=options.encoding)
        labels = read_labels(table, options.target, options.positive)
        given = [cost for cost in (options.cost_fn, options.cost_fp) if cost is not None]
        costs = [_costs(table, cost) if isinstance(cost, str) else cost for cost in given]
        taken = [labels.target, *map(table.require, options.drop)]
        taken += [table.require(cost) for cost in given if isinstance(cost, str)]
        scores = _named_scores(table, names) if names else _numeric_columns(table, taken)
        curves = {name: cost_curve(labels.y, values) for name, values in scores.items()}
        results = {name: _result(labels.y, scores[name], curves[name], costs) for name in scores}
    ranges = cheapest_ranges(_GRID, {name: curve.cost_at(_GRID) for name, curve in curves.items()})
    if figure is not None:
        _draw(curves, figure)
    for note in table.notes:
        say(f"Note: {note}")
    about = {"rows": len(table), "positives": int(labels.y.sum()), "positive": labels.positive}
    if as_json:
        cheapest = [dict(zip(("from", "to", "score"), each, strict=True)) for each in ranges]
        print_json({**about, "hindsight": True, "scores": results, "cheapest": cheapest})
    else:
        print(_text(about, results, ranges))
        print(f"Figure: {figure}" if figure else "To draw the curves, add --figure curves.png")


def _costs(table: Table, name: str) -> np.ndarray:
    name = table.require(name, f"the cost {name!r} is neither a number nor a column")
    return read_costs(table, name, may_be_gain=False)[0]


def _named_scores(table: Table, names: Sequence[str]) -> dict[str, np.ndarray]:
    return {name: complete_values(table, name, "a score")[0] for name in map(table.require, names)}


def _numeric_columns(table: Table, taken: list[str | None]) -> dict[str, np.ndarray]:
    scores = {}
    for found in (read_column(table, name) for name in table.names if name not in taken):
        column = found.column
        if column.kind == NUMBER and not column.missing:
            scores[column.name] = found.values
        elif column.kind == NUMBER:
            absent = counted(column.missing, "row")
            table.notes.append(f"skipped column {column.name!r}, which has no score in {absent}")
        else:
            table.notes.append(f"skipped the {column.kind} column {column.name!r}")
    if not scores:
        raise table.error("no column has a number in every row; name the scores with --score")
    return scores


def _result(
    y: np.ndarray, scores: np.ndarray, curve: CostCurve, costs: list[Any]
) -> dict[str, Any]:
    threshold = cheapest_threshold(y, scores, *costs) if costs else best_gmean_threshold(y, scores)
    flagged = scores > threshold
    metrics = classification_metrics(y, scores, flagged.astype(np.int8))
    result = {
        "auc": metrics["auc"],
        "area": curve.area,
        "operating_range": curve.operating_range,
        "threshold": threshold,
        "gmean": metrics["gmean"],
    }
    if costs:
        result["cost_per_row"] = cost_sensitive_error(y, flagged, *costs)
        result["savings"] = savings(y, flagged, *costs)
    vertices = ("probability_cost", "normalized_cost", "thresholds")
    return {**result, **{name: getattr(curve, name).tolist() for name in vertices}}


def _text(
    about: dict[str, Any], results: dict[str, Any], ranges: list[tuple[float, float, str | None]]
) -> str:
    keys = [key for key in _HEADINGS if key in next(iter(results.values()))]
    rows = [[name, *(result[key] for key in keys)] for name, result in results.items()]
    formats = ["", *(".6g" if key in ("threshold", "cost_per_row") else ".3f" for key in keys)]
    headings = ["score", *(_HEADINGS[key] for key in keys)]
    lines = [
        f"{counted(about['rows'], 'row')}, {about['positives']:,} positive ({about['positive']})",
        "",
        tabulate(rows, headings, floatfmt=formats, disable_numparse=[0]),
        "",
        "Flag a row when its score is above the threshold. Each threshold was chosen in hindsight,",
        "as the best for these very rows, so the figures to its right are better than new rows",
        "will give. `ccsvm evaluate` measures a model at the threshold that it really uses.",
        "",
        "Cheapest by probability cost:",
    ]
    lines += [f"  {a:.3f} to {b:.3f}  {name or 'flagging none or all'}" for a, b, name in ranges]
    lines += [
        f"Note: {name!r} falls with the positive class; negate it, or check --positive."
        for name, result in results.items()
        if result["auc"] < 0.5
    ]
    return "\n".join([*lines, ""])


def _draw(curves: dict[str, CostCurve], path: Path) -> None:
    from matplotlib.figure import Figure

    from ccsvm.plotting import CostCurveDisplay, print_style, save_figure
    from ccsvm.report.figures.styles import line_styles

    if len(curves) > _MOST_CURVES_IN_FIGURE:
        raise InputError(f"a figure holds {_MOST_CURVES_IN_FIGURE} curves; choose with --score")
    with print_style(curves):
        figure = Figure(figsize=(5, 3.6), layout="constrained")
        axes = figure.subplots()
        for name, style in line_styles(list(curves)).items():
            CostCurveDisplay(curves[name], name=name).plot(axes, curve_kwargs=style)
        save_figure(figure, path)
