"""Measures of a two-class classifier from its predictions or scores.

Scores rise with the positive class, and a threshold `t` means "positive when score > t".
`pos_label` may be left out when the labels are 0 and 1, -1 and 1, or booleans.
"""

from ccsvm.metrics._brier import BrierCurve, brier_curve
from ccsvm.metrics._classification import classification_metrics, gmean, gmean_at_zero
from ccsvm.metrics._cost_curve import CostCurve, cost_curve, segment_values
from ccsvm.metrics._costs import (
    cost_sensitive_error,
    normalized_expected_cost,
    probability_cost,
    savings,
)
from ccsvm.metrics._inputs import labelled_scores
from ccsvm.metrics._thresholds import (
    best_gmean_threshold,
    cheapest_threshold,
    cost_at_thresholds,
    error_rates,
)

__all__ = [
    "BrierCurve",
    "CostCurve",
    "best_gmean_threshold",
    "brier_curve",
    "cheapest_threshold",
    "classification_metrics",
    "cost_at_thresholds",
    "cost_curve",
    "cost_sensitive_error",
    "error_rates",
    "gmean",
    "gmean_at_zero",
    "labelled_scores",
    "normalized_expected_cost",
    "probability_cost",
    "savings",
    "segment_values",
]
