"""Calibration and the choice of a rule, on scores whose true probabilities are known."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score

from ccsvm import AutoCostClassifier
from ccsvm.costs import Costs
from ccsvm.data.dataset import Dataset
from ccsvm.decision.calibration import calibrate
from ccsvm.decision.goal import Goal
from ccsvm.decision.rules import choose
from ccsvm.metrics import best_gmean_threshold, gmean


def scored(rows, seed, share=0.1):
    random = np.random.default_rng(seed)
    y = (random.random(rows) < share).astype(np.int8)
    scores = random.normal(2 * y)
    return scores, Dataset(None, y), expit(2 * scores - 2 + np.log(share / (1 - share)))


def test_a_straight_calibration_is_logistic_regression():
    scores, data, _ = scored(20_000, 0)
    weights, grid = np.where(data.y, 3.0, 1.0), np.linspace(-3, 5, 9)
    oracle = LogisticRegression(C=1e9).fit(scores[:, None], data.y, weights)
    ours = calibrate(5 * scores + 9, data.y, weights)(5 * grid + 9)
    np.testing.assert_allclose(ours, oracle.predict_proba(grid[:, None])[:, 1], atol=0.005)


@pytest.mark.parametrize("bend", [np.exp, np.tanh, lambda scores: 1e-9 * scores])
def test_scores_on_any_rising_scale_give_the_true_probabilities(bend):
    scores, data, truth = scored(20_000, 0)
    probability = calibrate(bend(scores), data.y, np.ones(len(scores)))(bend(scores))
    assert np.abs(probability - truth).mean() < 0.015
    assert (np.diff(probability[np.argsort(scores)]) >= 0).all()


@pytest.mark.parametrize("scores", [np.zeros(100), -np.arange(100.0)])
def test_constant_or_reversed_scores_give_the_share_of_positives(scores):
    probability = calibrate(scores, (np.arange(100) >= 80).astype(int), np.ones(100))(scores)
    np.testing.assert_allclose(probability, 0.2, atol=0.02)


def test_without_costs_the_gmean_is_near_the_best_even_where_the_prior_is_no_good():
    random = np.random.default_rng(0)
    y = (random.random(20_000) < 0.1).astype(np.int8)
    # Three in ten positives are plain to see, and the rest hardly differ.
    scores = random.normal(0.05 * y + 8 * y * (random.random(len(y)) < 0.3))
    flagged = choose(scores, Dataset(None, y), Goal()).flagged
    best = gmean(y, scores > best_gmean_threshold(y, scores))
    assert gmean(y, flagged) > best - 0.015


def test_four_cells_and_row_costs_give_the_least_expected_cost():
    scores, data, _ = scored(500, 0)
    amount = np.random.default_rng(1).lognormal(2, 1, 500)
    costs = {"cost_fn": amount, "cost_fp": 3.0, "cost_tp": 3 - 0.2 * amount, "cost_tn": -1.0}
    choice = choose(scores, replace(data, costs=Costs(**costs)), Goal())
    p = choice.calibration(scores)
    if_flagged, if_passed = p * costs["cost_tp"] + (1 - p) * 3, p * amount - (1 - p)
    np.testing.assert_array_equal(choice.flagged, if_flagged < if_passed)


def test_a_budget_goes_to_the_rows_where_most_is_at_stake():
    scores, data, _ = scored(1000, 0)
    amount = np.random.default_rng(1).lognormal(3, 1.5, 1000)
    data = replace(data, costs=Costs(amount, 1.0))
    choice = choose(scores, data, Goal(max_flagged=0.03))
    p = choice.calibration(scores)
    assert set(np.flatnonzero(choice.flagged)) == set(np.argsort(p * amount + p)[-30:])


def test_a_limit_that_the_cheapest_rule_meets_changes_nothing():
    scores, data, _ = scored(2000, 0)
    goal = Goal(max_flagged=0.5, min_recall=0.3, min_precision=0.2)
    assert choose(scores, replace(data, costs=Costs(4, 1)), goal).rule.threshold == 0.2


def test_another_prevalence_moves_probabilities_and_limits():
    scores, data, _ = scored(30_000, 0, share=0.4)
    choice = choose(scores, data, Goal(min_precision=0.5, prevalence=0.02))
    new_scores, new, truth = scored(400_000, 1, share=0.02)
    probability = choice.calibration(new_scores)
    assert np.abs(probability - truth).mean() < 0.002
    assert precision_score(new.y, choice.rule(probability)) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("costs", [{}, {"cost_fn": 3, "cost_fp": 1}], ids=["alone", "with costs"])
@pytest.mark.parametrize(
    ("limit", "share", "measure"),
    [
        ("max_flagged", 0.06, lambda y, flagged: flagged.mean()),
        ("min_recall", 0.85, recall_score),
        ("min_precision", 0.75, precision_score),
    ],
)
def test_limits_hold_on_new_rows_within_sampling_error(limit, share, measure, costs):
    def table(rows, seed):
        scores, data, _ = scored(rows, seed)
        return np.column_stack([scores, np.random.default_rng(seed).normal(size=(rows, 2))]), data.y

    X_new, y_new = table(20_000, 99)
    models = (AutoCostClassifier(**costs, **{limit: share}).fit(*table(1500, s)) for s in range(4))
    reached = np.mean([measure(y_new, model.predict(X_new)) for model in models])
    # The held-out rows behind each limit: all, the 150 positives, or some 80 flagged ones.
    rows = 4 * {"max_flagged": 1500, "min_recall": 150, "min_precision": 80}[limit]
    error = 3 * np.sqrt(share * (1 - share) / rows)
    # The observed and the expected precision must both meet a floor, which errs on the safe side.
    assert share - error < reached < share + error * (1.5 if limit == "min_precision" else 1)
