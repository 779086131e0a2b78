"""The learners' pieces, each against a library or a direct computation."""

import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import xgboost
from scipy.special import expit, logit
from scipy.stats import ks_2samp
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.tree import ExtraTreeRegressor

from ccsvm import progress
from ccsvm.data.dataset import Dataset
from ccsvm.data.effects import category_effect, pair_effects
from ccsvm.data.encoder import coded
from ccsvm.learners import trees
from ccsvm.learners.low_rank import fit_low_rank
from ccsvm.learners.sigmoids import fit_sigmoids
from ccsvm.learners.trials import side_by_side
from ccsvm.learners.views import relevances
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
    X = data.features
    X[(data.y == 1) & (X[:, 3] > 0.5), 2] = X[(data.y == 0) & (X[:, 3] < -0.5), 0] = np.nan
    run = trees._Boosting({"objective": "binary:logistic", "max_depth": 5}, data).grown(30)
    new = np.vstack([X, X[:, ::-1]])
    expected = run.booster.predict(xgboost.DMatrix(new), output_margin=True)
    np.testing.assert_allclose(trees._trees(run.booster, run.start, 5)(new), expected, atol=1e-4)


def test_boosted_trees_are_the_same_on_more_threads(monkeypatch):
    monkeypatch.setattr(trees, "_VALUES_PER_THREAD", 1)
    data, scores = wavy(20_000, 0)[0], []
    for threads in (1, 2):
        with limit_threads(threads):
            run = trees._Boosting({**trees._BOOSTING, "max_depth": 6}, data).grown(10)
        scores.append(trees._trees(run.booster, run.start, 6)(data.features))
    np.testing.assert_array_equal(*scores)


def test_the_forest_scores_as_scikit_learn_does():
    data, new = wavy(400, 0)[0], wavy(400, 1)[0].features
    tree = ExtraTreeRegressor(**trees._FOREST, random_state=np.random.RandomState(7))
    mean = np.mean([tree.fit(data.features, data.y).predict(new) for _ in range(64)], axis=0)
    expected = logit((mean + 0.01) / 1.02)
    np.testing.assert_allclose(trees.fit_forest(data, 7)(new), expected, atol=1e-4)


def test_damaged_trees_are_refused():
    data, _ = wavy(100, 0)
    whole = trees.fit_forest(data, 0).steps[1]
    for change in (
        {"children": whole.children + 1},
        {"roots": np.array([-1])},
        {"columns": whole.columns + 8},
        {"values": whole.values[1:]},
    ):
        with pytest.raises(ValueError, match="trees"):
            replace(whole, **change)(data.features)


@pytest.mark.parametrize("level", [-4.0, 4.0])
def test_the_low_rank_kernel_finds_true_probabilities_from_a_sample_of_the_larger_class(level):
    new, truth = wavy(3000, 1, level)
    scores = fit_low_rank(wavy(20_000, 0, level)[0], 0)(new.features)
    assert np.abs(scores - logit(truth)).mean() < 0.35
    assert expit(scores).mean() == pytest.approx(truth.mean(), abs=0.006)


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
