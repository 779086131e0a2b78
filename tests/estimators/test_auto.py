import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import ks_2samp, norm
from sklearn.linear_model import LogisticRegression

from ccsvm import AutoCostSVC
from ccsvm.estimators.calibration import fit_sigmoids
from ccsvm.estimators.views import relevances
from ccsvm.metrics import cost_sensitive_error, gmean


def gaussians(rows, seed):
    """Classes two standard deviations apart in one of four features, and the true probability."""
    random = np.random.default_rng(seed)
    y = (random.random(rows) < 0.15).astype(int)
    X = random.normal(size=(rows, 4))
    X[:, 0] += 2 * y
    return X, y, expit(2 * X[:, 0] - 2 + np.log(0.15 / 0.85))


X, y, _ = gaussians(1200, 0)
X_new, y_new, truth = gaussians(6000, 1)


@pytest.fixture(scope="module")
def model():
    return AutoCostSVC().fit(X, y)


def test_gmean_is_near_the_best_possible(model):
    assert gmean(y_new, model.predict(X_new)) > norm.cdf(1) - 0.02


def test_probabilities_are_near_the_true_ones(model):
    assert np.abs(model.predict_proba(X_new)[:, 1] - truth).mean() < 0.04


def test_predict_is_the_stated_threshold_on_probabilities(model):
    flagged = model.predict_proba(X_new)[:, 1] > model.threshold_
    np.testing.assert_array_equal(model.predict(X_new), flagged)


def test_units_and_offsets_do_not_matter(model):
    scale, shift = np.array([1e-6, 1, 1e3, 1e8]), np.array([0, 1e4, -5e5, 0])
    rescaled = AutoCostSVC().fit(X * scale + shift, y).predict_proba(X_new * scale + shift)
    np.testing.assert_allclose(rescaled, model.predict_proba(X_new), atol=0.005)


def test_a_signal_under_a_shared_factor_is_found():
    random = np.random.default_rng(3)
    train, new = (rows + 20 * random.normal(size=(len(rows), 1)) for rows in (X, X_new))
    fitted = AutoCostSVC().fit(train, y)
    # The other three features estimate the factor, which leaves a variance of 4/3.
    assert gmean(y_new, fitted.predict(new)) > norm.cdf(np.sqrt(3 / 4)) - 0.03


def test_costs_set_the_threshold_and_come_near_the_least_possible():
    costly = AutoCostSVC(cost_fn=20, cost_fp=1).fit(X, y)
    paid, least = (
        cost_sensitive_error(y_new, flagged, cost_fn=20, cost_fp=1)
        for flagged in (costly.predict(X_new), truth > 1 / 21)
    )
    assert costly.threshold_ == pytest.approx(1 / 21)
    assert paid < 1.15 * least


def test_costs_per_row_beat_their_mean():
    amounts, new_amounts = (np.random.default_rng(2).lognormal(1, 1.5, len(v)) for v in (y, y_new))
    fitted = AutoCostSVC(cost_fp=1).fit(X, y, cost_fn=amounts)
    decisions = fitted.predict(X_new, cost_fn=new_amounts), fitted.predict(X_new)
    by_row, by_mean, least = (
        np.where(flagged, 1 - truth, truth * new_amounts).mean()  # the expected cost
        for flagged in (*decisions, truth > 1 / (1 + new_amounts))
    )
    assert by_row < 1.15 * least < by_mean


def test_costs_follow_the_positive_label():
    labels = np.where(y, "bad", "good")
    cautious = AutoCostSVC(cost_fn=50, cost_fp=1, pos_label="good").fit(X, labels)
    assert np.mean(cautious.predict(X_new) == "good") > 0.97


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cost_fn": 3}, "both"),
        ({"cost_fn": 0, "cost_fp": 1}, "cost_fn is zero"),
        ({"cost_fn": 1, "cost_fp": -1}, "cost_fp"),
        ({"pos_label": 7}, "pos_label"),
    ],
)
def test_wrong_costs_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        AutoCostSVC(**settings).fit(X, y)


def test_relevance_is_the_ks_statistic_of_the_part_alone():
    tied, part = X.round(), np.arange(0, len(y), 2)
    expected = ks_2samp(tied[part][y[part] == 1], tied[part][y[part] == 0]).statistic
    np.testing.assert_allclose(relevances(tied, y == 1, [part])[0], expected)


def test_sigmoids_match_logistic_regression():
    weights = np.where(y_new, 3.0, 1.0)
    ours = fit_sigmoids(X_new[None, :, 0] * 5 + 9, y_new == 1, weights)
    oracle = LogisticRegression(C=1e9).fit(X_new[:, :1] * 5 + 9, y_new, weights)
    expected = [oracle.coef_.item(), oracle.intercept_.item()]
    np.testing.assert_allclose([ours.slope.item(), ours.offset.item()], expected, rtol=0.02)
