import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics as sk

from ccsvm.metrics import (
    best_gmean_threshold,
    brier_curve,
    cheapest_threshold,
    classification_metrics,
    cost_at_thresholds,
    cost_curve,
    cost_sensitive_error,
    error_rates,
    gmean,
)

GRID = np.linspace(0, 1, 201)
seeded = settings(max_examples=100, derandomize=True, deadline=None, database=None)


@st.composite
def samples(draw):
    """Both classes, with scores in [0, 1] that tie rarely or often."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    n, levels = draw(st.integers(0, 80)), draw(st.sampled_from([1, 3, 10, 1000]))
    y = np.append([0, 1], rng.random(n) < rng.random())
    raw = np.clip(rng.random(n + 2) + draw(st.sampled_from([-0.3, 0, 0.3, 1])) * y, 0, 1)
    return y, np.round(raw * levels) / levels


def every_decision(score):
    return [score > cut for cut in [-np.inf, *np.unique(score)]]


def cost_line(y, flagged, x):
    return (~flagged[y == 1]).mean() * x + flagged[y == 0].mean() * (1 - x)


def test_textbook_example():
    curve = cost_curve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], pos_label=1)
    assert_allclose(curve.cost_at(GRID), np.minimum(GRID, 1 - GRID) / 2)
    assert_allclose(curve.thresholds, [0.6, 0.225])
    assert curve.area == 0.125
    assert curve.operating_range == (0, 1)


@seeded
@given(samples())
def test_curve_is_the_lower_envelope_of_all_cost_lines(sample):
    y, score = sample
    curve = cost_curve(y, score)
    x = np.union1d(GRID, curve.probability_cost)
    lowest = np.min([cost_line(y, flagged, x) for flagged in every_decision(score)], axis=0)
    assert_allclose(curve.cost_at(x), lowest, atol=1e-12)
    assert_allclose(cost_at_thresholds(y, score, curve.threshold_at(x), x), lowest, atol=1e-12)
    assert curve.area == pytest.approx(np.trapezoid(lowest, x))
    assert (np.diff(curve.probability_cost) > 0).all()
    assert (np.diff(curve.fnr - curve.fpr) < 0).all()
    start, stop = curve.operating_range
    away = (np.abs(x - start) > 1e-9) & (np.abs(x - stop) > 1e-9)
    useful = lowest < np.minimum(x, 1 - x) - 1e-12
    assert_array_equal(useful[away], ((x > start) & (x < stop))[away])


@seeded
@given(samples())
def test_chosen_thresholds_match_brute_force(sample):
    y, score = sample
    options = every_decision(score)
    best = max(gmean(y, flagged) for flagged in options)
    assert gmean(y, score > best_gmean_threshold(y, score)) == pytest.approx(best)
    amounts = np.random.default_rng(0).exponential(5, len(y))
    for cost_fn, threshold in [
        (5, cost_curve(y, score).best_threshold(5, 1)),
        (5, cheapest_threshold(y, score, 5, 1)),
        (amounts, cheapest_threshold(y, score, amounts, 1)),
    ]:
        least = min(cost_sensitive_error(y, flagged, cost_fn, 1) for flagged in options)
        assert cost_sensitive_error(y, score > threshold, cost_fn, 1) == pytest.approx(least)


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(seeded, max_examples=40)
@given(samples())
def test_measures_agree_with_scikit_learn(sample):
    y, score = sample
    flagged = (score > 0.5).astype(int)
    ours = classification_metrics(y, score, flagged)
    assert ours["auc"] == pytest.approx(sk.roc_auc_score(y, score))
    assert ours["average_precision"] == pytest.approx(sk.average_precision_score(y, score))
    assert ours["f1"] == pytest.approx(sk.f1_score(y, flagged))
    assert ours["mcc"] == pytest.approx(sk.matthews_corrcoef(y, flagged))
    assert ours["sensitivity"] == pytest.approx(sk.recall_score(y, flagged))
    assert ours["specificity"] == pytest.approx(sk.recall_score(y, flagged, pos_label=0))
    assert brier_curve(y, score).area == pytest.approx(sk.brier_score_loss(y, score))


@seeded
@given(samples())
def test_brier_curve_is_the_cost_of_thresholding_at_one_minus_c(sample):
    y, probability = sample
    for c in (0.12345, 0.50005, 0.87654):
        expected = 2 * cost_sensitive_error(y, probability > 1 - c, c, 1 - c)
        assert brier_curve(y, probability).loss_at(c) == pytest.approx(expected)


@seeded
@given(samples())
def test_tied_scores_are_one_step_and_scale_changes_nothing(sample):
    y, score = sample
    assert len(error_rates(y, score)[0]) == len(np.unique(score)) + 1
    curve, tiny = cost_curve(y, score), cost_curve(y[::-1], score[::-1] * 1e-9)
    assert_array_equal(tiny.probability_cost, curve.probability_cost)
    assert_array_equal(tiny.normalized_cost, curve.normalized_cost)


@pytest.mark.parametrize(
    "scores", [(1 + 2**-52, 1 + 2**-51), (1e308, 1.7e308), (-1e308, 1e308), (0, 5e-324)]
)
def test_threshold_separates_neighbouring_and_extreme_scores(scores):
    for threshold in (
        cost_curve([0, 1], scores).best_threshold(1, 1),
        cheapest_threshold([0, 1], scores),
        best_gmean_threshold([0, 1], scores),
    ):
        assert scores[0] <= threshold < scores[1]


def test_a_rarer_positive_class_raises_the_best_threshold():
    curve = cost_curve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    assert curve.best_threshold(2, 1) == pytest.approx(0.225)
    assert curve.best_threshold(2, 1, prior=0.1) == pytest.approx(0.6)
