import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy.special import expit
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_score

from ccsvm import AutoCostClassifier, AutoCostSVC
from ccsvm.errors import ConstantModelWarning, UnmetGoalWarning
from ccsvm.metrics import cost_sensitive_error, gmean, savings
from ccsvm.scoring import savings_scorer


def gaussians(rows, seed):
    """Classes two standard deviations apart in one of four features, and the true probability."""
    random = np.random.default_rng(seed)
    y = (random.random(rows) < 0.15).astype(int)
    X = random.normal(size=(rows, 4))
    X[:, 0] += 2 * y
    return X, y, expit(2 * X[:, 0] - 2 + np.log(0.15 / 0.85))


X, y, _ = gaussians(1200, 0)
X_new, y_new, truth = gaussians(6000, 1)


@pytest.fixture(scope="module", params=[AutoCostSVC, AutoCostClassifier])
def Auto(request):
    return request.param


@pytest.fixture(scope="module")
def model(Auto):
    return Auto().fit(X, y)


def test_gmean_is_near_the_best_possible(model):
    assert gmean(y_new, model.predict(X_new)) > norm.cdf(1) - 0.02


def test_probabilities_are_near_the_true_ones(model):
    assert np.abs(model.predict_proba(X_new)[:, 1] - truth).mean() < 0.04


def test_predict_is_the_stated_threshold_on_probabilities(model):
    flagged = model.predict_proba(X_new)[:, 1] > model.threshold_
    np.testing.assert_array_equal(model.predict(X_new), flagged)


def test_units_and_offsets_do_not_matter():
    model = AutoCostSVC().fit(X, y)
    scale, shift = np.array([1e-6, 1, 1e3, 1e8]), np.array([0, 1e4, -5e5, 0])
    rescaled = AutoCostSVC().fit(X * scale + shift, y).predict_proba(X_new * scale + shift)
    np.testing.assert_allclose(rescaled, model.predict_proba(X_new), atol=0.005)


def test_a_signal_under_a_shared_factor_is_found():
    random = np.random.default_rng(3)
    train, new = (rows + 20 * random.normal(size=(len(rows), 1)) for rows in (X, X_new))
    fitted = AutoCostSVC().fit(train, y)
    # The other three features estimate the factor, which leaves a variance of 4/3.
    assert gmean(y_new, fitted.predict(new)) > norm.cdf(np.sqrt(3 / 4)) - 0.03


def test_costs_set_the_threshold_and_come_near_the_least_possible(Auto):
    costly = Auto(cost_fn=20, cost_fp=1).fit(X, y)
    paid, least = (
        cost_sensitive_error(y_new, flagged, cost_fn=20, cost_fp=1)
        for flagged in (costly.predict(X_new), truth > 1 / 21)
    )
    assert costly.threshold_ == pytest.approx(1 / 21)
    assert paid < 1.15 * least


def test_costs_per_row_beat_their_mean(Auto):
    amounts, new_amounts = (np.random.default_rng(2).lognormal(1, 1.5, len(v)) for v in (y, y_new))
    fitted = Auto(cost_fp=1).fit(X, y, cost_fn=amounts)
    decisions = fitted.predict(X_new, cost_fn=new_amounts), fitted.predict(X_new)
    by_row, by_mean, least = (
        np.where(flagged, 1 - truth, truth * new_amounts).mean()  # the expected cost
        for flagged in (*decisions, truth > 1 / (1 + new_amounts))
    )
    assert by_row < 1.15 * least < by_mean


def test_costs_follow_the_positive_label(Auto):
    labels = np.where(y, "bad", "good")
    cautious = Auto(cost_fn=50, cost_fp=1, pos_label="good").fit(X, labels)
    assert np.mean(cautious.predict(X_new) == "good") > 0.97


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cost_fn": 3}, "both"),
        ({"cost_fn": 0, "cost_fp": 1}, "cost_fn must be above 0"),
        ({"cost_fn": 1, "cost_fp": -1}, "cost_fp"),
        ({"pos_label": 7}, "pos_label"),
        ({"cost_fn": 3, "cost_fp": 1, "cost_tp": 4}, "cost_fn must be above cost_tp"),
        ({"cost_fn": "amount", "cost_fp": 1}, "names no column"),
        ({"max_flagged": 5}, "max_flagged is a share"),
    ],
)
def test_wrong_costs_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        AutoCostSVC(**settings).fit(X, y)


def test_a_model_that_flags_nothing_or_everything_says_so(Auto):
    noise = np.random.default_rng(0).normal(size=(300, 2))
    for cost_fn, which in ((0.1, "no row"), (1000, "every row")):
        with pytest.warns(ConstantModelWarning, match=which):
            Auto(cost_fn=cost_fn, cost_fp=1).fit(noise, y[:300])


def test_a_goal_that_cannot_be_met_says_so_and_keeps_the_budget():
    with pytest.warns(UnmetGoalWarning, match="recall of at least 90%; the nearest is"):
        model = AutoCostClassifier(max_flagged=0.05, min_recall=0.9).fit(X, y)
    assert model.predict(X_new).mean() == pytest.approx(0.05, abs=0.02)


def test_a_row_of_weight_zero_is_absent(Auto):
    weights = np.arange(400) % 4 > 0
    spoiled = np.where(weights[:, None], X[:400], 1e3)
    with_zeros = Auto().fit(spoiled, y[:400], sample_weight=weights.astype(float))
    without = Auto().fit(X[:400][weights], y[:400][weights])
    np.testing.assert_allclose(
        with_zeros.predict_proba(X_new[:50]), without.predict_proba(X_new[:50]), atol=0.01
    )


def test_weights_move_the_probabilities_as_repeated_rows_would(Auto):
    model = Auto().fit(X, y, sample_weight=np.where(y, 4.0, 1.0))
    weighted = LogisticRegression().fit(X, y, np.where(y, 4.0, 1.0)).predict_proba(X_new)[:, 1]
    assert weighted.mean() > truth.mean() + 0.08
    assert model.predict_proba(X_new)[:, 1].mean() == pytest.approx(weighted.mean(), abs=0.02)


def test_a_frame_with_text_gaps_and_a_column_that_only_carries_a_cost():
    random = np.random.default_rng(0)
    shop = random.choice(["a", "b", "c", None], 3000)
    age = np.where(random.random(3000) < 0.2, np.nan, random.normal(40, 9, 3000))
    chance = np.where(pd.isna(shop), 0.8, np.where(np.isnan(age), 0.5, 0.05))
    labels = np.where(random.random(3000) < chance, "bad", "good")
    frame = pd.DataFrame({"shop": shop, "age": age, "amount": random.lognormal(1, 1, 3000)})
    model = AutoCostClassifier("amount", 3, "bad", drop=["amount"]).fit(frame[:2000], labels[:2000])
    new = frame[2000:]
    probability = model.predict_proba(new)[:, 0]
    assert np.abs(probability - chance[2000:]).mean() < 0.04
    np.testing.assert_array_equal(model.predict_proba(new.assign(amount=0))[:, 0], probability)
    flagged = model.predict(new) == "bad"
    np.testing.assert_array_equal(flagged, probability * new.amount > (1 - probability) * 3)
    np.testing.assert_array_equal(flagged, model.decision_function(new) < 0)


def test_row_costs_reach_predict_under_a_scorer():
    amounts, folds = np.random.default_rng(2).lognormal(1, 1.5, 500), KFold(2)
    expected = []
    for train, test in folds.split(X[:500]):
        model = AutoCostSVC(cost_fp=1).fit(X[train], y[train], cost_fn=amounts[train])
        flagged = model.predict(X[test], cost_fn=amounts[test])
        expected.append(savings(y[test], flagged, amounts[test], 1))
    with sklearn.config_context(enable_metadata_routing=True):
        model = AutoCostSVC(cost_fp=1).set_fit_request(cost_fn=True)
        options = {"cv": folds, "scoring": savings_scorer, "params": {"cost_fn": amounts}}
        np.testing.assert_allclose(cross_val_score(model, X[:500], y[:500], **options), expected)


def test_extra_arguments_of_fit_go_by_name(Auto):
    with pytest.raises(TypeError, match="positional"):
        Auto().fit(X, y, None, np.arange(len(y)))
