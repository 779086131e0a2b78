"""What a set of decisions caught and cost, with intervals from a Bayesian bootstrap of groups."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike, NDArray

from ccsvm.costs import saved_share, trivial_cost
from ccsvm.errors import InputError
from ccsvm.metrics._inputs import Floats
from ccsvm.stats._estimates import ALPHA, Estimate
from ccsvm.stats._units import Units, independent_units

_DRAWS = 2000
# Each row of a cross-validation is both tested and learnt from, which can double the variance.
_CROSS_VALIDATED = 2**0.5
_UNBOUNDED = ("cost_per_row", "savings")


class Interval(NamedTuple):
    """A value and its 95% interval. All three are NaN where the value is undefined."""

    value: float
    lower: float
    upper: float


@dataclass(frozen=True, eq=False)
class Outcome:
    """The counts are of rows, whatever their weights; everything else is weighted.

    `savings` is `(baseline - cost) / |baseline|`, where `baseline` is the cost of the best rule
    that needs no model: flagging `baseline_share` of the rows at random. Costs are per row, and
    NaN if none were given.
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
    baseline: float
    baseline_share: float
    _draws: dict[str, Floats] = field(repr=False)
    _widening: float = field(repr=False)

    def widened(self) -> "Outcome":
        """With intervals that allow for rows which were also learnt from, in other folds."""
        changed = {}
        for name in self._draws:
            value, *ends = getattr(self, name)
            wider = value + _CROSS_VALIDATED * (np.array(ends) - value)
            changed[name] = _bounded(name, value, *wider)
        return replace(self, **changed)  # type: ignore[arg-type]

    def as_best_of(self, tried: Sequence["Outcome"], measure: str, sign: int) -> "Outcome":
        """Less the luck of having been picked from `tried` for the greatest `sign * measure`."""

        def luck(name: str) -> Floats:
            draws = np.array([outcome._draws[name] for outcome in tried])
            return np.nan_to_num(draws - draws.mean(axis=1, keepdims=True))

        values = np.array([[getattr(outcome, measure).value] for outcome in tried])
        picked, changed = (sign * (values + luck(measure))).argmax(axis=0), {}
        for name in _UNBOUNDED if measure in _UNBOUNDED else (measure,):
            shift = luck(name)[picked, np.arange(_DRAWS)].mean() if len(tried) > 1 else 0.0
            changed[name] = _bounded(name, *(np.array(getattr(self, name)) - shift))
        return replace(self, **changed)  # type: ignore[arg-type]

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
    trivial_shares: tuple[float, float] = (0.0, 1.0),
    random_state: int = 0,
) -> Outcome:
    """Count and price decisions. `y_true` and `flagged` are booleans, or 0 and 1.

    Args:
        cost_flagged, cost_passed: what each row really costs if it is flagged, and if it is not.
        weights: how much each row counts, such as to shift the share of positives.
        groups: rows with one value are not independent, and are resampled together.
        trivial_shares: the least and the greatest share of rows that a goal allows to flag.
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
    jeffreys = np.random.default_rng([random_state, tp, fp]).gamma(0.5, size=(_DRAWS, 2, 1, 2))
    cautious, stakes = resampled.copy(), np.abs(np.nan_to_num(if_passed - if_flagged))
    for label, of_class in enumerate((~positive, positive)):
        if (total := totals[label].sum(axis=0))[0]:
            added = jeffreys[:, label].swapaxes(1, 2) * _case_weight(
                units, weight * of_class, chosen
            )
            resampled[:, label] += added * total / total[0]
            # Nor can it produce a cost beyond the sample's, so the half case is also made dear.
            dearest = np.where(of_class, stakes, -1).argmax()
            tail = _tail_factor(stakes[of_class])
            cautious[:, label] += added * [1, tail * if_flagged[dearest], tail * if_passed[dearest]]

    values, draws, dear = (_measures(s, trivial_shares) for s in (totals, resampled, cautious))
    intervals = {n: _interval(n, values[n], np.array([draws[n], dear[n]]), units) for n in values}
    weight_sum, flag_all, flag_none = totals.sum(axis=(0, 1)).tolist()
    return Outcome(
        tp,
        fp,
        fn,
        tn,
        **intervals,
        cost_flag_all=flag_all / weight_sum,
        cost_flag_none=flag_none / weight_sum,
        baseline=float(trivial_cost(flag_all, flag_none, trivial_shares)) / weight_sum,
        baseline_share=trivial_shares[flag_all < flag_none],
        _draws=draws,
        _widening=units.widening,
    )


def beats_chance(
    y_true: np.ndarray, probability: Floats, weights: Floats, groups: np.ndarray | None
) -> bool:
    """Whether cross-validated probabilities follow the labels, by a one-sided score test at 5%."""
    labels, centred = (v - np.average(v, weights=weights) for v in (y_true, probability))
    terms = weights * labels * centred
    variance = np.average(labels**2, weights=weights) * np.square(weights * centred).sum()
    if groups is not None and terms.any():  # rows of a group may repeat one piece of evidence
        away = terms - terms.mean()
        sums = np.bincount(pd.factorize(groups)[0], away)
        variance *= max(1, sums @ sums / max(away @ away, 1e-300))
    return bool(terms.sum() > scipy.special.ndtri(1 - ALPHA) * _CROSS_VALIDATED * variance**0.5)


def _yes_or_no(values: ArrayLike, name: str, rows: int) -> NDArray[np.bool_]:
    array = np.asarray(values)
    if array.shape != (rows,) or not rows or not ((array == 0) | (array == 1)).all():
        raise InputError(f"{name} must be true or false, or 1 or 0, for each of one or more rows")
    return array.astype(bool)


def _per_row(values: ArrayLike, name: str, rows: int) -> Floats:
    if np.shape(values) not in ((), (rows,)):
        raise InputError(f"{name} must be one number, or one for each of the {rows} rows")
    return np.broadcast_to(np.asarray(values, dtype=np.float64), rows)


def _tail_factor(stakes: Floats) -> float:
    """How much dearer than the dearest case an unseen one may be: 1 if all cost alike.

    The power is the least at which intervals still cover when log-costs have a spread of 2.5.
    """
    return float(np.square(stakes).mean() / stakes.mean() ** 2) ** 0.25 if stakes.any() else 1.0


def _case_weight(units: Units, weight: Floats, flagged: NDArray[np.bool_]) -> float:
    """The weight of one independent case of a class: a row's, or more if groups decide alike."""
    sizes, hits = np.bincount(units.group, weight), np.bincount(units.group, weight * flagged)
    share = hits.sum() / sizes.sum()
    if share in (0, 1):
        return float(sizes @ sizes / sizes.sum())
    return float(np.square(hits - share * sizes).sum() / (sizes.sum() * share * (1 - share)))


def _measures(sums: Floats, shares: tuple[float, float]) -> dict[str, Floats]:
    weight, if_flagged, if_passed = np.moveaxis(sums, (-1, -3, -2), (0, 1, 2))
    (tn, fp), (fn, tp) = weight
    total = tn + fp + fn + tp
    cost = if_flagged[:, 1].sum(axis=0) + if_passed[:, 0].sum(axis=0)
    baseline = trivial_cost(if_flagged.sum(axis=(0, 1)), if_passed.sum(axis=(0, 1)), shares)
    with np.errstate(divide="ignore", invalid="ignore"):
        return {
            "recall": tp / (tp + fn),
            "precision": tp / (tp + fp),
            "flagged_share": (tp + fp) / total,
            "gmean": np.sqrt(tp / (tp + fn) * tn / (tn + fp)),
            "cost_per_row": cost / total,
            "savings": saved_share(cost, baseline),
        }


def _interval(name: str, value: Floats, draws: Floats, units: Units) -> Interval:
    if not np.isfinite(value):
        return Interval(np.nan, np.nan, np.nan)
    limits = np.array([-np.inf, np.inf])
    if units.count > 1:
        lower, upper = np.quantile(draws, [ALPHA / 2, 1 - ALPHA / 2], axis=1)
        limits = value + units.widening * (np.array([lower.min(), upper.max()]) - value)
    return _bounded(name, float(value), *limits)


def _bounded(name: str, value: float, lower: float, upper: float) -> Interval:
    ends = np.array([value, min(lower, value), max(upper, value)])
    return Interval(*(ends if name in _UNBOUNDED else ends.clip(0, 1)).tolist())
