"""The learners' pieces, each against a library or a direct computation."""

import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import xgboost
from scipy.optimize import approx_fprime
from scipy.special import expit, logit
from scipy.stats import ks_2samp
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.tree import ExtraTreeRegressor

from ccsvm import progress
from ccsvm.data.dataset import Dataset
from ccsvm.data.effects import category_effect, crossed_effects, pair_effects
from ccsvm.data.encoder import coded, with_effects
from ccsvm.data.screening import fit_ratios
from ccsvm.learners import blend, metric, narrow_kernel, trees
from ccsvm.learners.low_rank import fit_low_rank
from ccsvm.learners.metric import fit_metric
from ccsvm.learners.sigmoids import fit_sigmoids
from ccsvm.learners.trials import side_by_side
from ccsvm.learners.views import relevances
from ccsvm.model.parts.matching import MatchingExpansion, kernel_matrix
from ccsvm.svm.solver.threads import limit_threads


def wavy(rows, seed, level=-1.0):
    """Rounded numbers, so that rows meet thresholds exactly, and their true probabilities."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 4)).round(1).astype(np.float32)
    truth = expit(level + X[:, 0] + 1.5 * np.cos(2 * X[:, 1]))
    return Dataset(X, (random.random(rows) < truth).astype(int), weights=np.ones(rows)), truth


def categories(y, groups=None, **columns):
    frame = pd.DataFrame(columns).astype(str).astype("category")
    return coded(Dataset(frame, np.asarray(y, int), groups))[1]


def test_boosted_trees_score_as_xgboost_does():
    data, _ = wavy(1500, 0)
    X, codes = data.features, np.random.default_rng(1).integers(9, size=1500)
    X[(data.y == 1) & (X[:, 3] > 0.5), 2] = X[(data.y == 0) & (X[:, 3] < -0.5), 0] = np.nan
    X = np.column_stack([100 * codes, codes, X]).astype(np.float32)  # the first has too many values
    data = replace(data, features=X, y=data.y | (codes == 4), categorical=(0, 1))
    run = trees._Boosting({**trees._BOOSTING, **blend._DEEP}, data).grown(60)
    new = np.vstack([X, X[:, [0, 1, 5, 4, 3, 2]]])
    rows = xgboost.DMatrix(new[:, 1:], feature_types=list("cqqqq"), enable_categorical=True)
    ours = run.trees(60)
    np.testing.assert_allclose(ours(new), run.booster.predict(rows, output_margin=True), atol=1e-4)
    assert 4 in ours.ceilings


def test_boosted_trees_are_the_same_on_more_threads(monkeypatch):
    monkeypatch.setattr(trees, "_VALUES_PER_THREAD", 1)
    data, scores = wavy(20_000, 0)[0], []
    for threads in (1, 2):
        with limit_threads(threads):
            run = trees._Boosting({**trees._BOOSTING, **blend._DEEP}, data).grown(10)
        scores.append(run.trees(10)(data.features))
    np.testing.assert_array_equal(*scores)


def test_the_forest_scores_as_scikit_learn_does():
    data, new = wavy(400, 0)[0], wavy(400, 1)[0].features
    tree = ExtraTreeRegressor(
        **trees._FOREST, max_features=1, random_state=np.random.RandomState(7)
    )
    fits = (tree.fit(data.features, data.y) for _ in range(trees._FOREST_TREES))
    expected = logit((np.mean([fit.predict(new) for fit in fits], axis=0) + 0.01) / 1.02)
    np.testing.assert_allclose(trees.fit_forest(data, 7)(new), expected, atol=1e-4)


def test_damaged_trees_are_refused():
    data, _ = wavy(100, 0)
    whole = trees.fit_forest(data, 0).steps[2]
    for change in (
        {"children": whole.children + 1},
        {"roots": np.array([-1])},
        {"columns": whole.columns + 8},
        {"values": whole.values[1:]},
        {"ceilings": whole.thresholds[1:]},
    ):
        with pytest.raises(ValueError, match="trees"):
            replace(whole, **change)(data.features)


@pytest.mark.parametrize("level", [-4.0, 4.0])
def test_the_low_rank_kernel_finds_true_probabilities_from_a_sample_of_the_larger_class(level):
    new, truth = wavy(3000, 1, level)
    data = wavy(20_000, 0, level)[0]
    scores = fit_low_rank(data, fit_metric(data, 0), 0)(new.features)
    assert np.abs(scores - logit(truth)).mean() < 0.35
    assert expit(scores).mean() == pytest.approx(truth.mean(), abs=0.006)


def mixed_rows(count, seed):
    """Two numbers that span 1, and a code."""
    random = np.random.default_rng(seed)
    return np.column_stack([random.random((count, 2)), random.integers(5, size=count)])


def matching_kernel(X, Z, weights):
    return np.exp(-np.minimum(np.abs(X[:, None] - Z), 1) @ weights)


def test_the_matching_kernel_is_its_formula_and_refuses_damage():
    X, Z, weights = mixed_rows(37, 0), mixed_rows(21, 1), np.array([2, 0.1, 0.7])
    expected, coef = matching_kernel(X, Z, weights), np.linspace(-1, 2, 21)
    np.testing.assert_allclose(kernel_matrix(X, Z, weights), expected, atol=1e-6)
    part = MatchingExpansion(weights, Z, coef, 3.0)
    np.testing.assert_allclose(part(X), expected @ coef + 3, atol=1e-5)
    for change in ({"coef": coef[1:]}, {"vectors": Z[:, 1:]}, {"weights": weights[1:]}):
        with pytest.raises(ValueError, match="kernel"):
            replace(part, **change)(X)


def test_the_slope_is_that_of_the_marginal_likelihood():
    Z, logs = mixed_rows(70, 0), np.array([0.5, -1, 0.2, 0.3])
    y = (Z[:, 0] + 0.3 * (Z[:, 2] == 1) > 0.6).astype(int)

    def likelihood(logs):
        covariance = np.exp(logs[-1]) * matching_kernel(Z, Z, np.exp(logs[:-1])) + 1 + np.eye(70)
        fit = (y - y.mean()) @ np.linalg.solve(covariance, y - y.mean())
        return -(70 * np.log(fit) + np.linalg.slogdet(covariance)[1]) / 2

    slope = metric._likelihood_slope(Z.astype(np.float32), y, logs)
    np.testing.assert_allclose(slope, approx_fprime(logs, likelihood), atol=0.01)


def test_the_metric_keeps_the_telling_category_of_a_wide_table_and_weighs_it_most():
    random = np.random.default_rng(0)
    codes = random.integers(6, size=(200, 1500))
    y = random.random(1500) < np.where(codes[170] < 2, 0.7, 0.1)
    data = with_effects(categories(y, **{f"c{i}": c for i, c in enumerate(codes)}), True)[1]
    found = fit_metric(data, 0)
    assert len(data.categorical) == 150
    assert len(found.weights) <= 128
    heaviest = found.points(data.features)[:, found.weights.argmax()]
    np.testing.assert_array_equal(heaviest, codes[170] + 2)


def test_the_narrow_kernel_is_near_the_optimum_of_kernel_logistic_regression():
    data = wavy(500, 0)[0]
    points, part = narrow_kernel.fit_narrow_kernel(data, fit_metric(data, 0), 0).steps
    Z = points(data.features)
    features = np.linalg.cholesky(matching_kernel(Z, Z, part.weights) + 1e-6 * np.eye(500))
    oracle = LogisticRegression(C=narrow_kernel._C).fit(features, data.y)
    assert np.abs(part(Z) - oracle.decision_function(features)).mean() < 0.15


def test_only_the_ratio_that_matters_is_found():
    random = np.random.default_rng(0)
    X = random.lognormal(size=(4000, 1)) ** 3 * random.lognormal(0, 0.2, size=(4000, 5))
    y = (random.random(4000) < np.where(X[:, 1] > 1.2 * X[:, 3], 0.7, 0.1)).astype(int)
    found = fit_ratios(Dataset(X, y))
    assert found.terms[0].tolist() == [1, 3, 1]
    assert not len(fit_ratios(Dataset(X, random.permutation(y))).terms)
    odd = found(np.array([[0.0, 0, 0, 0, 0], [0, 1e300, 0, 0, 0]]))[:, 0]
    np.testing.assert_array_equal(odd, [np.nan, 1e30])


def test_many_valued_categories_are_crossed_without_betraying_labels():
    random = np.random.default_rng(0)
    a, b, few = random.integers([[40], [30], [5]], size=(3, 4000))
    y = random.random(4000) < 0.3
    data = categories(y, a=a, few=few, b=b)
    [(part, training)] = crossed_effects(data)
    assert part.columns == [0, 2]
    assert roc_auc_score(y, part(data.features)) > 0.75
    assert roc_auc_score(y, training) == pytest.approx(0.5, abs=0.04)


def test_an_effect_does_not_betray_the_label_of_a_row_or_of_its_group():
    groups = np.arange(4000) // 4
    y = (np.random.default_rng(0).random(1000) < 0.3)[groups]
    data = categories(y, groups, customer=groups)
    part, training = category_effect(data, 0)
    assert roc_auc_score(y, part(data.features)) == 1
    assert np.abs(training).max() < 1e-9


def test_only_the_pair_that_matters_is_found():
    random = np.random.default_rng(0)
    a, b, c = random.integers(15, size=(3, 6000))
    y = random.random(6000) < expit(2 * ((a + c) % 2) + 0.2 * b - 3)
    data = categories(y, a=a, b=b, c=c)
    [(part, _)] = pair_effects(data)
    assert part.columns == [0, 2]
    assert roc_auc_score((a + c) % 2, part(data.features)) > 0.98
    assert part(np.array([[0.0, 2, 2]])) == 0  # a value that training did not meet


def test_relevance_is_the_ks_statistic_of_the_part_alone():
    data, part = wavy(600, 0)[0], np.arange(0, 600, 2)
    X, y = data.features[part], data.y[part]
    expected = ks_2samp(X[y == 1], X[y == 0]).statistic
    np.testing.assert_allclose(relevances(data.features, data.y == 1, [part])[0], expected, 1e-5)


def test_sigmoids_match_logistic_regression():
    data, _ = wavy(6000, 0)
    scores, weights = data.features[:, :1].astype(float) * 5 + 9, np.where(data.y, 3.0, 1.0)
    ours = fit_sigmoids(scores.T, data.y == 1, weights)
    oracle = LogisticRegression(C=1e9).fit(scores, data.y, weights)
    expected = [oracle.coef_.item(), oracle.intercept_.item()]
    np.testing.assert_allclose([ours.slope.item(), ours.offset.item()], expected, rtol=0.02)


def test_a_failing_job_stops_the_others():
    started = threading.Event()

    def endless():
        started.set()
        while True:
            progress.report(0.5)

    def failing():
        started.wait()
        raise KeyError("broken")

    with limit_threads(2), pytest.raises(KeyError, match="broken"):
        side_by_side([endless, failing])
