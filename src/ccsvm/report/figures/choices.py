"""The figures behind a decision. Each sets the winner against a grey background of rivals."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ccsvm.data.text import tidy
from ccsvm.metrics._ranking import flagged_totals
from ccsvm.model.parts.actions import CostMatrix
from ccsvm.plotting import draw_bands, draw_cost_space
from ccsvm.report.decisions import Decision
from ccsvm.report.figures.canvas import Canvas
from ccsvm.report.figures.sheet import Sheet, line_legend
from ccsvm.report.figures.styles import BACKGROUND, GUIDE, line_styles
from ccsvm.report.results import HeldOut
from ccsvm.stats import decision_outcome

_WINNER: dict[str, Any] = {"color": "#0072B2", "lw": 1.5, "zorder": 3}
_SHIPPED: dict[str, Any] = {"color": "#D55E00", "marker": "o", "ms": 6, "ls": "", "zorder": 4}
_SHARES = np.linspace(0, 1, 401)
_CALIBRATION_BANDS = 10
_MOST_COLUMNS = 12


def decision_figures(canvas: Canvas, decision: Decision) -> Iterator[tuple[str, Figure]]:
    rows = decision.rows(decision.winner)
    if decision.matrix and len(decision.matrix.labels) > 2:
        # The others are about one class.
        yield "actions", _actions(decision.action_counts)
        return
    yield "operating_point", _cost_curve(canvas, decision, rows)
    if not decision.matrix:
        yield "share_flagged", _share_figure(decision)
    if not np.isnan(rows.probability).any():
        yield "calibration", _calibration(rows)
    if not decision.importance.empty:
        yield "importance", _importance(decision.importance)


def _style(decision: Decision, method: str) -> dict[str, Any]:
    return _WINNER if method == decision.winner else BACKGROUND


def _sheet(decision: Decision, title: str, labels: tuple[str, str]) -> Sheet:
    entries = [(decision.results.labels[decision.winner], _WINNER)]
    if not decision.matrix:
        entries.append(("Its decision", _SHIPPED))
    if len(decision.ranked) > 1:
        entries.append(("Other methods", BACKGROUND))
    return Sheet([title], labels, line_legend(*entries), aspect=0.7)


def operating_point(rows: HeldOut) -> tuple[float, float]:
    """The probability cost and the normalised cost of these decisions.

    Without costs, both classes count alike, as they do in the G-mean.
    """
    positive = rows.y_true.astype(bool)
    stakes = np.where(positive, 1, -1) * (rows.cost_passed - rows.cost_flagged) * rows.weight
    if np.isnan(stakes).any():
        stakes = rows.weight / np.bincount(positive, rows.weight)[positive.astype(int)]
    wrong = rows.flagged.astype(bool) != positive
    return stakes[positive].sum() / stakes.sum(), stakes[wrong].sum() / stakes.sum()


def action_ranges(matrix: CostMatrix, rows: HeldOut) -> dict[str, tuple[float, float]]:
    """The probability costs whose thresholds lie where each action is the cheapest."""
    x, prior = np.linspace(0, 1, 2001)[1:-1], np.average(rows.y_true, weights=rows.weight)
    positive = prior * (1 - x) / (prior * (1 - x) + (1 - prior) * x)
    cheapest = matrix(np.insert([1 - positive], matrix.positive, positive, axis=0).T)
    spans = {str(matrix.actions[a]): x[cheapest == a] for a in dict.fromkeys(cheapest.tolist())}
    return {action: (own[0], own[-1]) for action, own in spans.items()}


def _cost_curve(canvas: Canvas, decision: Decision, rows: HeldOut) -> Figure:
    labels = ("Probability cost (the weight of misses)", "Normalised expected cost")
    sheet = _sheet(decision, "Cost curve", labels)
    (ax,) = sheet.axes
    bands = canvas.curves.of("trained_cost_curve", decision.dataset)
    draw_cost_space(ax)
    for method, band in bands.items():
        ax.plot(band.x, band.mean, **_style(decision, method))
    draw_bands(ax, [bands[decision.winner]], [_WINNER["color"]])
    x, y = (np.nan, 0) if decision.matrix else operating_point(rows)
    ax.plot(x, y, clip_on=False, **_SHIPPED)
    ranges = action_ranges(decision.matrix, rows) if decision.matrix else {}
    for number, (action, (start, stop)) in enumerate(ranges.items()):
        ax.axvspan(start, stop, color=_SHIPPED["color"], alpha=0.04 + 0.08 * (number % 2), lw=0)
        side = "left" if stop < 0.2 else "right" if start > 0.8 else "center"
        place = {"left": start + 0.01, "right": stop - 0.01, "center": (start + stop) / 2}[side]
        ax.text(
            place,
            0.98 - 0.07 * (number % 2),
            tidy(action),
            ha=side,
            va="top",
            transform=ax.get_xaxis_transform(),
        )
    ax.set_ylim(0, 1.25 * max(y, bands[decision.winner].mean.max()) or 0.5)
    return sheet.figure


def by_share_flagged(rows: HeldOut, has_costs: bool) -> np.ndarray:
    """At each of `_SHARES`, the cost per row or else the recall, flagging the likeliest first."""
    priority = rows.score if np.isnan(rows.probability).any() else rows.probability
    change = rows.cost_flagged - rows.cost_passed if has_costs else rows.y_true
    _, (flagged, changed) = flagged_totals(priority, rows.weight, rows.weight * change)
    at_share = np.interp(_SHARES, flagged / flagged[-1], changed)
    if has_costs:
        return (rows.weight @ rows.cost_passed + at_share) / flagged[-1]
    return at_share / changed[-1]


def _share_figure(decision: Decision) -> Figure:
    outcome, costed = decision.outcome, decision.has_costs
    title, label = ("Cost", "Cost per row") if costed else ("Catches", "Positives caught (%)")
    scale, found = (1, outcome.cost_per_row) if costed else (100, outcome.recall)
    sheet = _sheet(decision, f"{title} by the share flagged", ("Rows flagged (%)", label))
    (ax,) = sheet.axes
    budget = decision.limits.get("max_flagged", 0)
    # Where few rows are flagged, the rest of the axis would flatten all that matters.
    shown = max(0.1, 3 * outcome.flagged_share.value, 1.5 * budget) >= _SHARES
    for method in decision.ranked:
        curve = scale * by_share_flagged(decision.rows(method), costed)
        ax.plot(100 * _SHARES[shown], curve[shown], **_style(decision, method))
    ax.plot(100 * outcome.flagged_share.value, scale * found.value, clip_on=False, **_SHIPPED)
    if budget:
        ax.axvline(100 * budget, **GUIDE)
    ax.margins(x=0)
    return sheet.figure


def _calibration(rows: HeldOut) -> Figure:
    labels = ("Predicted probability (%)", "Rows that are positive (%)")
    sheet = Sheet(["Calibration"], labels, aspect=0.7)
    (ax,) = sheet.axes
    # Bands of equal size would put nearly every point at zero when positives are rare.
    ordered = np.sort(rows.probability)
    mass = np.sqrt(ordered).cumsum()
    edges = ordered[
        mass.searchsorted(np.arange(1, _CALIBRATION_BANDS) / _CALIBRATION_BANDS * mass[-1])
    ]
    band, points = edges.searchsorted(rows.probability), []
    for members in (band == number for number in np.unique(band)):
        y, weight = rows.y_true[members], rows.weight[members]
        observed = decision_outcome(y, y, weights=weight, groups=rows.group[members]).flagged_share
        points.append([np.average(rows.probability[members], weights=weight), *observed])
    predicted, seen, lower, upper = 100 * np.transpose(points)
    ax.axline((0, 0), slope=1, **GUIDE)
    ax.errorbar(
        predicted, seen, [seen - lower, upper - seen], marker="o", elinewidth=0.7, **_WINNER
    )
    top = min(100, 1.08 * max(predicted.max(), upper.max()))
    ax.set(xlim=(0, top), ylim=(0, top))
    return sheet.figure


def _actions(counts: pd.DataFrame) -> Figure:
    shares = 100 * counts.div(counts.sum(axis=1), axis=0).loc[:, counts.any()]
    styles = line_styles([tidy(str(action)) for action in shares])
    entries = [(name, {"color": style["color"], "lw": 5}) for name, style in styles.items()]
    names = [tidy(label) for label in shares.index]
    sheet = Sheet(
        ["Actions"], ("Rows of the label (%)", ""), line_legend(*entries), row_names=names
    )
    (ax,) = sheet.axes
    for (_, widths), (_, ends), (_, style) in zip(
        shares.items(), shares.cumsum(axis=1).items(), entries, strict=True
    ):
        ax.barh(range(len(names)), widths, 0.7, ends - widths, color=style["color"])
    ax.set_xlim(0, 100)
    return sheet.figure


def _importance(folds: pd.DataFrame) -> Figure:
    top = 100 * folds[folds.mean().nlargest(_MOST_COLUMNS).index]
    some = f": the top {top.shape[1]} of {folds.shape[1]}" if top.shape != folds.shape else ""
    labels, names = ("Fall in AUC when shuffled (points)", ""), [tidy(name) for name in top]
    sheet = Sheet([f"Columns{some}"], labels, row_names=names)
    (ax,) = sheet.axes
    ax.barh(range(len(names)), top.mean(), 0.7, color=_WINNER["color"], alpha=0.75)
    ax.hlines(range(len(names)), top.min(), top.max(), color="0.15", lw=0.7)
    return sheet.figure
