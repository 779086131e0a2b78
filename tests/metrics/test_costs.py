import numpy as np
import pandas as pd
import pytest

from ccsvm.errors import InputError
from ccsvm.metrics import (
    brier_curve,
    cost_curve,
    cost_sensitive_error,
    gmean,
    normalized_expected_cost,
    probability_cost,
    savings,
)

TRUTH = np.array([1, 1, 0, 0, 0, 0, 0, 0])
FLAGGED = np.array([1, 0, 1, 0, 0, 0, 0, 0])


def test_error_and_savings_with_class_costs():
    assert cost_sensitive_error(TRUTH, FLAGGED, cost_fn=5, cost_fp=1, pos_label=1) == 6 / 8
    assert savings(TRUTH, FLAGGED, cost_fn=2, cost_fp=1) == 1 - 3 / 4
    assert savings(TRUTH, FLAGGED, cost_fn=20, cost_fp=1) == 1 - 21 / 6


def test_error_and_savings_with_a_cost_per_row():
    amount = [100, 3, 50, 50, 50, 50, 50, 50]
    assert cost_sensitive_error(TRUTH, FLAGGED, amount, 2) == 5 / 8
    assert savings(TRUTH, FLAGGED, amount, 2) == pytest.approx(1 - 5 / 12)
    assert np.isnan(savings([0, 0], [0, 1]))


def test_normalized_cost_is_the_error_over_its_greatest_value():
    x = probability_cost(0.25, cost_fn=5, cost_fp=1)
    assert x == 10 / 16
    worst = cost_sensitive_error(TRUTH, 1 - TRUTH, 5, 1)
    assert normalized_expected_cost(1 / 6, 1 / 2, x) == pytest.approx(6 / 8 / worst)


def test_gmean_is_not_a_macro_average():
    assert gmean(TRUTH, FLAGGED) == pytest.approx(np.sqrt(1 / 2 * 5 / 6))
    assert gmean(TRUTH, np.zeros(8)) == 0


@pytest.mark.parametrize("container", [list, np.array, pd.Series, pd.Categorical, pd.DataFrame])
@pytest.mark.parametrize(
    "names", [("healthy", "cancer"), ("clean", "fraud"), (False, True), (2, 1)]
)
def test_any_two_labels(names, container):
    truth, flagged = (container([names[i] for i in y]) for y in (TRUTH, FLAGGED))
    assert gmean(truth, flagged) == gmean(TRUTH, FLAGGED)
    assert cost_sensitive_error(truth, flagged, 5, 1, pos_label=names[1]) == 6 / 8
    assert cost_curve(truth, FLAGGED, pos_label=names[1]).area == cost_curve(TRUTH, FLAGGED).area


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (gmean, ([0, 0], [0, 1]), "only the class 0"),
        (gmean, ([0, 1], ["0", "1"]), "at least three"),
        (gmean, ([0, 1], [0.2, 0.7]), "at least three"),
        (cost_curve, ([1, 1], [0.1, 0.2]), "only the class 1"),
        (cost_curve, ([0, 1, 2], [1, 2, 3]), "at least three"),
        (cost_curve, ([0, 1, np.nan], [1, 2, 3]), "labels are missing"),
        (cost_curve, (["a", None], [1, 2], "a"), "labels are missing"),
        (cost_curve, (pd.array(["a", None], dtype="string"), [1, 2], "a"), "labels are missing"),
        (cost_curve, (["a", "b"], [1, 2]), "name the positive one"),
        (cost_curve, (["a", "b"], [1, 2], "c"), "not one of the labels"),
        (cost_curve, ([0, 1], [1, np.nan]), "missing or infinite"),
        (cost_curve, ([0, 1], ["low", "high"]), "numeric"),
        (cost_curve, ([0, 1], [1, 2, 3]), "3 values"),
        (cost_curve, ([0, 1], [[0.9, 0.1], [0.2, 0.8]]), "one value per row"),
        (cost_curve, ([], []), "one value per row"),
        (cost_sensitive_error, ([0, 1], [0, 1], -1, 1), "cost_fn must not be negative"),
        (cost_sensitive_error, ([0, 1], [0, 1], 0, 0), "both zero"),
        (cost_sensitive_error, ([0, 1], [0, 1], 1, [1, 2, 3]), "cost_fp has 3 values"),
        (probability_cost, (1.5, 1, 1), "between 0 and 1"),
        (probability_cost, (0, 1, 0), "no error has a cost"),
        (brier_curve, ([0, 1], [-1, 2]), "between 0 and 1"),
    ],
)
def test_bad_input_names_its_cause(function, arguments, cause):
    with pytest.raises(InputError, match=cause):
        function(*arguments)
