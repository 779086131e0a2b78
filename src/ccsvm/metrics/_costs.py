"""The cost of a set of decisions, and the two axes of cost space."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ccsvm.costs import Costs, saved_share
from ccsvm.errors import InputError
from ccsvm.metrics._inputs import decision_masks, error_costs, finite_numbers, proportions


def cost_sensitive_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    cost_fn: ArrayLike = 1.0,
    cost_fp: ArrayLike = 1.0,
    pos_label: Hashable = None,
) -> float:
    """Mean cost per row: `cost_fn` for a missed positive, `cost_fp` for a false alarm.

    Each cost is one number or one number per row.
    """
    positive, flagged = decision_masks(y_true, y_pred, pos_label)
    miss, alarm = error_costs(cost_fn, cost_fp, len(positive))
    return float(np.mean(np.where(positive, miss, alarm) * (positive != flagged)))


def savings(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    cost_fn: ArrayLike = 1.0,
    cost_fp: ArrayLike = 1.0,
    pos_label: Hashable = None,
    *,
    cost_tp: ArrayLike = 0.0,
    cost_tn: ArrayLike = 0.0,
) -> float:
    """The share of cost saved over the cheaper of flagging every row and flagging none.

    Below 0 is worse than no model. NaN if that baseline costs nothing.
    """
    positive, flagged = decision_masks(y_true, y_pred, pos_label)
    right = (finite_numbers(cost_tp, "cost_tp"), finite_numbers(cost_tn, "cost_tn"))
    wrong = error_costs(cost_fn, cost_fp, len(positive))
    if_flagged, if_passed = Costs(*wrong, *right).paid(positive)
    baseline = min(if_flagged.mean(), if_passed.mean())
    return float(saved_share(np.where(flagged, if_flagged, if_passed).mean(), baseline))


def probability_cost(prior: ArrayLike, cost_fn: ArrayLike = 1.0, cost_fp: ArrayLike = 1.0) -> Any:
    """The x axis of a cost curve: the positives' share of the greatest possible cost.

    `prior` is the share of positive rows. Arguments broadcast; numbers give a number.
    """
    share = proportions(prior, "prior")
    miss, alarm = error_costs(cost_fn, cost_fp)
    at_stake = share * miss + (1 - share) * alarm
    if not at_stake.all():
        raise InputError("no error has a cost under this prior and these costs")
    return share * miss / at_stake


def normalized_expected_cost(fpr: ArrayLike, fnr: ArrayLike, probability_cost: ArrayLike) -> Any:
    """The y axis of a cost curve: a line from `fpr` at x = 0 to `fnr` at x = 1.

    Arguments broadcast; numbers give a number.
    """
    x = proportions(probability_cost, "probability_cost")
    return proportions(fnr, "fnr") * x + proportions(fpr, "fpr") * (1 - x)
