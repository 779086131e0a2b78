"""What a set of decisions caught and cost, with intervals from a Bayesian bootstrap of groups."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from ccsvm.errors import InputError
from ccsvm.stats._bands import Floats
from ccsvm.stats._estimates import ALPHA, Estimate
from ccsvm.stats._units import Units, independent_units

_DRAWS = 2000


class Interval(NamedTuple):
    """A value and its 95% interval. All three are NaN where the value is undefined."""

    value: float
    lower: float
    upper: float


@dataclass(frozen=True, eq=False)
class Outcome:
    """The counts are of rows, whatever their weights; everything else is weighted.

    `savings` is `(baseline - cost) / |baseline|`, where the baseline is the cheaper of
    `cost_flag_all` and `cost_flag_none`. Costs are per row, and NaN if none were given.
    """

    tp: int
    fp: int
    fn: int
    tn: int
    recall: Interval
    precision: Interval
    flagged_share: Interval
    gmean: Interval
    cost_per_row: Interval
    savings: Interval
    cost_flag_all: float
    cost_flag_none: float
    _draws: dict[str, Floats] = field(repr=False)
    _widening: float = field(repr=False)

    def minus(self, other: "Outcome", measure: str) -> Estimate:
        """The paired difference from an outcome on the same rows, groups and `random_state`."""
        gap = getattr(self, measure).value - getattr(other, measure).value
        error = float((self._draws[measure] - other._draws[measure]).std())
        if error == 0:
            return Estimate(gap, gap, gap, 1.0)
        error *= self._widening
        reach = float(scipy.special.ndtri(1 - ALPHA / 2)) * error
        p_value = float(2 * scipy.special.ndtr(-abs(gap) / error))
        return Estimate(gap, gap - reach, gap + reach, p_value)


def decision_outcome(
    y_true: ArrayLike,
    flagged: ArrayLike,
    *,
    cost_flagged: ArrayLike | None = None,
    cost_passed: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    random_state: int = 0,
) -> Outcome:
    """Count and price decisions. `y_true` and `flagged` are booleans, or 0 and 1.

    Args:
        cost_flagged, cost_passed: what each row really costs if it is flagged, and if it is not.
        weights: how much each row counts, such as to shift the share of positives.
        groups: rows with one value are not independent, and are resampled together.
    """
    rows = np.size(y_true)
    positive, chosen = _yes_or_no(y_true, "y_true", rows), _yes_or_no(flagged, "flagged", rows)
    weight = _per_row(1.0 if weights is None else weights, "weights", rows)
    if not (weight.min() >= 0 and 0 < weight.sum() < np.inf):
        raise InputError("weights must be finite, not negative, and not all zero")
    if (cost_flagged is None) != (cost_passed is None):
        raise InputError("give both cost_flagged and cost_passed, or neither")
    if_flagged = _per_row(np.nan if cost_flagged is None else cost_flagged, "cost_flagged", rows)
    if_passed = _per_row(np.nan if cost_passed is None else cost_passed, "cost_passed", rows)

    rng = np.random.default_rng(random_state)
    units = independent_units(groups, rows, rng)
    cell = 2 * positive + chosen
    # The weight, the cost if flagged and the cost if passed, by unit, class and decision.
    place = 4 * units.unit + cell
    amounts = (weight, weight * if_flagged, weight * if_passed)
    sums = np.column_stack([np.bincount(place, amount, 4 * units.count) for amount in amounts])
    sums = sums.reshape(units.count, 2, 2, 3)
    totals = sums.sum(axis=0)
    resampled = np.tensordot(rng.standard_exponential((_DRAWS, units.count)), sums, 1)

    tn, fp, fn, tp = np.bincount(cell, minlength=4).tolist()
    # Resampling cannot produce an error that the sample lacks, so each cell gets Jeffreys' half
    # of a case. Its seed follows the decisions, so that it does not cancel out of a difference.
    halves = np.random.default_rng([random_state, tp, fp]).gamma(0.5, size=(_DRAWS, 2, 1, 2))
    for label, of_class in enumerate((~positive, positive)):
        if (total := totals[label].sum(axis=0))[0]:
            size = _case_weight(units, weight * of_class, chosen)
            resampled[:, label] += halves[:, label].swapaxes(1, 2) * size * total / total[0]

    values, draws = _measures(totals), _measures(resampled)
    intervals = {name: _interval(name, values[name], draws[name], units) for name in values}
    weight_sum, flag_all, flag_none = totals.sum(axis=(0, 1)).tolist()
    return Outcome(
        tp,
        fp,
        fn,
        tn,
        **intervals,
        cost_flag_all=flag_all / weight_sum,
        cost_flag_none=flag_none / weight_sum,
        _draws=draws,
        _widening=units.widening,
    )


def _yes_or_no(values: ArrayLike, name: str, rows: int) -> NDArray[np.bool_]:
    array = np.asarray(values)
    if array.shape != (rows,) or not rows or not ((array == 0) | (array == 1)).all():
        raise InputError(f"{name} must be true or false, or 1 or 0, for each of one or more rows")
    return array.astype(bool)


def _per_row(values: ArrayLike, name: str, rows: int) -> Floats:
    if np.shape(values) not in ((), (rows,)):
        raise InputError(f"{name} must be one number, or one for each of the {rows} rows")
    return np.broadcast_to(np.asarray(values, dtype=np.float64), rows)


def _case_weight(units: Units, weight: Floats, flagged: NDArray[np.bool_]) -> float:
    """The weight of one independent case of a class: a row's, or more if groups decide alike."""
    sizes, hits = np.bincount(units.group, weight), np.bincount(units.group, weight * flagged)
    share = hits.sum() / sizes.sum()
    if share in (0, 1):
        return float(sizes @ sizes / sizes.sum())
    return float(np.square(hits - share * sizes).sum() / (sizes.sum() * share * (1 - share)))


def _measures(sums: Floats) -> dict[str, Floats]:
    weight, if_flagged, if_passed = np.moveaxis(sums, (-1, -3, -2), (0, 1, 2))
    (tn, fp), (fn, tp) = weight
    total = tn + fp + fn + tp
    cost = if_flagged[:, 1].sum(axis=0) + if_passed[:, 0].sum(axis=0)
    baseline = np.minimum(if_flagged.sum(axis=(0, 1)), if_passed.sum(axis=(0, 1)))
    with np.errstate(divide="ignore", invalid="ignore"):
        return {
            "recall": tp / (tp + fn),
            "precision": tp / (tp + fp),
            "flagged_share": (tp + fp) / total,
            "gmean": np.sqrt(tp / (tp + fn) * tn / (tn + fp)),
            "cost_per_row": cost / total,
            "savings": (baseline - cost) / np.abs(baseline),
        }


def _interval(name: str, value: Floats, draws: Floats, units: Units) -> Interval:
    if not np.isfinite(value):
        return Interval(np.nan, np.nan, np.nan)
    limits = np.array([-np.inf, np.inf])
    if units.count > 1:
        limits = value + units.widening * (np.quantile(draws, [ALPHA / 2, 1 - ALPHA / 2]) - value)
    lower, upper = limits if name in ("cost_per_row", "savings") else limits.clip(0, 1)
    return Interval(float(value), float(min(lower, value)), float(max(upper, value)))
