"""Choosing a threshold on one sample, and what it costs on another."""

from collections.abc import Hashable

import numpy as np
from numpy.typing import ArrayLike

from ccsvm.errors import InputError
from ccsvm.metrics._costs import normalized_expected_cost
from ccsvm.metrics._inputs import Floats, error_costs, labelled_scores, split_scores
from ccsvm.metrics._ranking import between, flagged_totals, rank_scores


def best_gmean_threshold(
    y_true: ArrayLike, y_score: ArrayLike, pos_label: Hashable = None
) -> float:
    """The threshold with the highest G-mean; of equals, the highest threshold."""
    ranking = rank_scores(y_true, y_score, pos_label)
    true_negatives = len(ranking.negatives) - ranking.false_positives
    best = np.argmax(ranking.true_positives * true_negatives, keepdims=True)
    return float(ranking.thresholds(best)[0])


def cheapest_threshold(
    y_true: ArrayLike,
    y_score: ArrayLike,
    cost_fn: ArrayLike = 1.0,
    cost_fp: ArrayLike = 1.0,
    pos_label: Hashable = None,
) -> float:
    """The threshold with the least total cost; of equals, the highest threshold.

    Each cost is one number or one number per row. `inf` flags no row and `-inf` every row.
    """
    positive, scores = labelled_scores(y_true, y_score, pos_label)
    miss, alarm = error_costs(cost_fn, cost_fp, len(scores))
    cuts, (extra_cost,) = flagged_totals(scores, np.where(positive, -miss, alarm))
    if (flagged_cuts := extra_cost.argmin()) == 0:
        return float("inf")
    falling = np.append(cuts, -np.inf)
    return float(between(falling[flagged_cuts], falling[flagged_cuts - 1]))


def error_rates(
    y_true: ArrayLike,
    y_score: ArrayLike,
    thresholds: ArrayLike | None = None,
    pos_label: Hashable = None,
) -> tuple[Floats, Floats]:
    """False positive and false negative rates, which are the two ends of each cost line.

    Without `thresholds`: one pair per distinct classifier, from flagging none to flagging all.
    """
    positives, negatives = split_scores(y_true, y_score, pos_label)
    if thresholds is None:
        thresholds = np.append(np.union1d(positives, negatives)[::-1], -np.inf)
    cuts = np.asarray(thresholds, dtype=np.float64)
    if np.isnan(cuts).any():
        raise InputError("thresholds has missing values")
    false_positives = len(negatives) - np.searchsorted(negatives, cuts, side="right")
    false_negatives = np.searchsorted(positives, cuts, side="right")
    return false_positives / len(negatives), false_negatives / len(positives)


def cost_at_thresholds(
    y_true: ArrayLike,
    y_score: ArrayLike,
    thresholds: ArrayLike,
    probability_cost: ArrayLike,
    pos_label: Hashable = None,
) -> Floats:
    """Normalised cost at each probability cost, using the threshold given for it.

    With `training_curve.threshold_at(x)` as thresholds, this is the cost without hindsight.
    """
    fpr, fnr = error_rates(y_true, y_score, thresholds, pos_label)
    return normalized_expected_cost(fpr, fnr, probability_cost)
