"""The methods that validate themselves, on generated tables whose true probabilities are known."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

import ccsvm
from ccsvm import AutoCostClassifier, progress
from ccsvm.data.dataset import Dataset
from ccsvm.data.encoder import coded
from ccsvm.learners import Blend, KernelEnsemble, TunedBoosting, TunedLogistic
from ccsvm.model.parts.basic import Chain
from ccsvm.svm.solver.threads import limit_threads

SMALL, LARGE = 1200, 6000  # either side of the limit for exact machines
CASES = [(Blend, SMALL), (Blend, LARGE), (TunedBoosting, LARGE), (TunedLogistic, LARGE)]


def table(rows, seed):
    """A number in tiny units far from zero, a telling gap, and a category of 100 values."""
    random = np.random.default_rng(seed)
    x, gap, shop = (
        random.normal(size=rows),
        random.random(rows) < 0.2,
        random.integers(100, size=rows),
    )
    truth = expit(-2.5 + x + 2 * gap + 2.5 * (shop % 5 == 0))
    frame = pd.DataFrame(
        {
            "x": 1e9 + x / 100,
            "income": np.where(gap, np.nan, random.lognormal(size=rows)),
            "shop": pd.Categorical([f"s{value}" for value in shop]),
        }
    )
    return frame, (random.random(rows) < truth).astype(int), truth


def fitted(learner, X, y, weights=None):
    folds = list(StratifiedKFold(3, shuffle=True, random_state=0).split(y, y))
    importance = np.ones(len(y)) if weights is None else weights
    codes, data = coded(Dataset(X, y, weights=weights))
    found = learner().fit_scorer(data, folds, importance)
    pairs = zip(found.fold_scorers, folds, strict=True)
    return SimpleNamespace(
        scorer=Chain([codes, found.scorer]),
        rows=np.concatenate([test for _, test in folds]),
        scores=np.concatenate([scorer(data.features[test]) for scorer, (_, test) in pairs]),
        attributes=found.attributes,
    )


@pytest.mark.parametrize(("learner", "rows"), CASES)
def test_scores_rank_nearly_as_the_truth_does_and_held_out_ones_are_alike(learner, rows):
    (X, y, _), (new, y_new, truth) = table(rows, 0), table(6000, 1)
    result = fitted(learner, X, y)
    scores, slack = result.scorer(new), 0.05 if rows == SMALL else 0.02
    assert roc_auc_score(y_new, scores) > roc_auc_score(y_new, truth) - slack
    assert roc_auc_score(y[result.rows], result.scores) == pytest.approx(
        roc_auc_score(y_new, scores), abs=2 * slack
    )
    shares = [0.5, 0.9]
    np.testing.assert_allclose(
        np.quantile(result.scores, shares), np.quantile(scores, shares), atol=0.4
    )


@pytest.mark.parametrize(("learner", "rows"), CASES)
def test_held_out_scores_find_nothing_in_random_labels(learner, rows):
    X, y, _ = table(rows, 0)
    X["customer"] = pd.Categorical((np.arange(rows) // 3).astype(str))
    y = np.random.default_rng(5).permutation(y)
    result = fitted(learner, X, y)
    assert roc_auc_score(y[result.rows], result.scores) < 0.56


@pytest.mark.parametrize(("learner", "rows"), CASES)
def test_a_score_depends_on_neither_threads_nor_other_rows(learner, rows):
    (X, y, _), new = table(rows, 0), table(300, 1)[0]
    results = []
    for threads in (1, 8):
        with limit_threads(threads), threadpool_limits(min(threads, 2)):
            results.append(fitted(learner, X, y))
    scorer = results[0].scorer
    np.testing.assert_array_equal(results[0].scores, results[1].scores)
    np.testing.assert_array_equal(scorer(new), results[1].scorer(new))
    alone = new.iloc[[17]].astype({"shop": str}).astype({"shop": "category"})
    np.testing.assert_allclose(scorer(alone), scorer(new)[17], atol=1e-9)
    strange = alone.assign(x=1e300, income=-1e300, shop=pd.Categorical(["new"]))
    assert np.isfinite(scorer(strange)).all()


@pytest.mark.parametrize(("learner", "rows"), CASES)
def test_weights_count(learner, rows):
    """Rows of next to no weight have the opposite labels."""
    x = np.random.default_rng(0).normal(size=rows)
    counts = np.arange(rows) % 3 == 0
    X, y = pd.DataFrame({"x": x}), ((x > 0) == counts).astype(int)
    scores = fitted(learner, X, y, np.where(counts, 1, 0.01)).scorer(X)
    assert roc_auc_score(x > 0, scores) > 0.98


@pytest.mark.parametrize(("learner", "rows"), CASES)
def test_columns_that_say_nothing_give_finite_scores_and_rising_progress(learner, rows):
    X = pd.DataFrame({"empty": np.nan, "same": 1.0, "id": pd.Categorical(map(str, range(rows)))})
    shares = []
    with progress.listening(shares.append):
        result = fitted(learner, X, (np.arange(rows) < 5).astype(int))
    assert np.isfinite(result.scores).all()
    assert np.ptp(result.scorer(X)) == 0
    assert np.diff(shares).min() > -1e-9
    assert 0 < shares[-1] <= 1


def test_logistic_is_scikit_learns_at_its_chosen_penalty():
    random = np.random.default_rng(0)
    X = random.normal(size=(500, 3)) * [1, 100, 0.01] + 7
    y = (random.random(500) < expit(X[:, 0] - 8)).astype(int)
    result, Z = fitted(TunedLogistic, pd.DataFrame(X), y), (X - X.mean(axis=0)) / X.std(axis=0)
    oracle = LogisticRegression(C=result.attributes["C_"], tol=1e-8).fit(Z, y)
    np.testing.assert_allclose(
        result.scorer(pd.DataFrame(X)), oracle.decision_function(Z), atol=5e-3
    )


def test_the_ensemble_finds_a_signal_under_a_shared_factor():
    random = np.random.default_rng(0)
    y = (random.random(3000) < 0.2).astype(int)
    X = random.normal(size=(3000, 4)) + 20 * random.normal(size=(3000, 1))
    X[:, 0] += 2 * y
    result = fitted(KernelEnsemble, pd.DataFrame(X[:800]), y[:800])
    best = roc_auc_score(y[800:], X[800:, 0] - X[800:, 1:].mean(axis=1))
    assert roc_auc_score(y[800:], result.scorer(pd.DataFrame(X[800:]))) > best - 0.03
    assert result.attributes["settings_"][0]["weighting"] == "whitened"


@pytest.mark.parametrize(
    ("rule", "family"),
    [
        (lambda X: X.sum(axis=1) > 2, "low_rank_kernel"),
        (lambda X: (X[:, 0] > 0.3) ^ (X[:, 1] > -0.4) ^ (X[:, 2] > 1), "trees"),
    ],
)
def test_the_weights_follow_the_evidence(rule, family):
    X = np.random.default_rng(0).normal(size=(4000, 8))
    weights = AutoCostClassifier().fit(X, rule(X)).weights_
    assert sum(share for name, share in weights.items() if name.endswith(family)) > 0.7


def test_a_ratio_that_trees_cannot_follow_is_found_and_survives_saving(tmp_path):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.lognormal(0, 3, (6000, 1)) * random.lognormal(0, 0.02, (6000, 3)))
    X = X.add_prefix("x").assign(shop=random.choice(list("abcdef"), 6000))
    y = (X.x0 > 1.02 * X.x2) & (X.shop != "c")
    model = AutoCostClassifier().fit(X[:4000], y[:4000])
    probabilities = model.predict_proba(X[4000:])
    assert roc_auc_score(y[4000:], probabilities[:, 1]) > 0.995
    ccsvm.save(model, tmp_path / "model.ccsvm")
    loaded = ccsvm.load(tmp_path / "model.ccsvm")
    np.testing.assert_array_equal(loaded.predict_proba(X[4000:]), probabilities)


def test_probabilities_find_a_pair_of_many_valued_categories():
    random = np.random.default_rng(0)
    a, b = random.integers(25, size=(2, 24_000))
    truth = np.where(random.random((25, 25)) < 0.2, 0.8, 0.05)[a, b]
    X, y = pd.DataFrame({"a": a, "b": b}).map("v{}".format), random.random(24_000) < truth
    model = AutoCostClassifier().fit(X[:20_000], y[:20_000])
    assert np.abs(model.predict_proba(X[20_000:])[:, 1] - truth[20_000:]).mean() < 0.03
