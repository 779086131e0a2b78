"""Each method against its definition, written out on `SVC` or with explicit features."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_classification
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import PredefinedSplit
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import ccsvm
from benchmarks import plain_methods as plain
from ccsvm.errors import ConstantModelWarning
from ccsvm.svm.neighbours import Neighbours

X, y = make_classification(300, 5, weights=[0.8], flip_y=0.05, random_state=1)
SETTINGS = {"C": 10, "gamma": 0.1}
RATIO = plain.class_ratio(y)


def assert_scores(model, score):
    np.testing.assert_allclose(model.decision_function(X), score(X), atol=0.01)


def falling(distances):
    return 1 - distances / (np.where(y, distances[y == 1].max(), distances[y == 0].max()) + 1e-6)


def to_class_mean(features):
    means = np.array([features[y == label].mean(axis=0) for label in (0, 1)])
    return np.linalg.norm(features - means[y], axis=1)


def rbf_features():
    values, vectors = np.linalg.eigh(rbf_kernel(X, gamma=0.1))
    return vectors * np.sqrt(np.maximum(values, 0))


@pytest.mark.parametrize(
    ("data", "settings", "features"),
    [
        (X, {"gamma": 0.1}, rbf_features()),
        (X + 1e4, {"gamma": 0.1}, rbf_features()),
        (rbf_kernel(X, gamma=0.1), {"kernel": "precomputed"}, rbf_features()),
        (X, {"kernel": "linear"}, X),
        (X, {"kernel": "poly", "degree": 2, "gamma": 1}, np.array([np.kron(x, x) for x in X])),
    ],
)
def test_confidence_follows_explicit_feature_space_distances(data, settings, features):
    expected = falling(to_class_mean(features))
    np.testing.assert_allclose(ccsvm.kernel_confidence(data, y, **settings), expected, atol=1e-8)


@pytest.mark.parametrize("members", [X[:1], X[:2], np.tile(X[:1] * 100, (7, 1))])
def test_a_class_without_spread_has_full_confidence(members):
    labels = np.arange(len(members) + 50) < len(members)
    assert (ccsvm.kernel_confidence(np.vstack([members, X[-50:]]), labels)[labels] == 1).all()


@pytest.mark.parametrize(
    ("estimator", "method"),
    [
        (ccsvm.CostSensitiveSVC, plain.cs_svm),
        (ccsvm.FuzzySVC, plain.fsvm),
        (ccsvm.ConfidenceCostSVC, plain.ccs_svm),
    ],
)
def test_scores_match_the_plain_version(estimator, method):
    assert_scores(estimator(**SETTINGS).fit(X, y), method(X, y, **SETTINGS, seed=0))


@pytest.mark.parametrize("decay", ["lin", "exp"])
@pytest.mark.parametrize("distance", ["cen", "sph", "hyp"])
def test_fsvm_cil_variants(distance, decay):
    distances = {
        "cen": to_class_mean(X),
        "sph": np.linalg.norm(X - X.mean(axis=0), axis=1),
        "hyp": np.abs(SVC(tol=1e-7, **SETTINGS).fit(X, y).decision_function(X)),
    }[distance]
    membership = falling(distances) if decay == "lin" else 2 / (1 + np.exp(0.3 * distances))
    model = ccsvm.FuzzySVC(distance=distance, decay=decay, beta=0.3, tol=1e-7, **SETTINGS).fit(X, y)
    assert_scores(model, plain.weighted(X, y, membership / np.where(y, 1, RATIO), **SETTINGS))


def test_the_search_matches_cold_fits_on_each_inner_part():
    results = ccsvm.ConfidenceCostSVC(**SETTINGS).fit(X, y).cv_results_
    factors, gmeans = plain.cost_search(X, y, **SETTINGS, seed=0)
    np.testing.assert_allclose(results["cost_factor"], factors)
    np.testing.assert_allclose(results["gmean"], gmeans, atol=0.003)


def test_ready_confidences_serve_the_refit_only():
    given = np.random.default_rng(0).uniform(0.1, 1, len(y))
    own = ccsvm.ConfidenceCostSVC(**SETTINGS).fit(X, y)
    model = ccsvm.ConfidenceCostSVC(**SETTINGS).fit(X, y, confidence=given)
    np.testing.assert_array_equal(model.cv_results_["gmean"], own.cv_results_["gmean"])
    assert_scores(model, plain.weighted(X, y, given * np.where(y, own.cost_factor_, 1), **SETTINGS))


def test_one_validation_subset_and_a_step():
    held = np.arange(len(y)) % 3 == 0
    model = ccsvm.ConfidenceCostSVC(cv=PredefinedSplit(held - 1), step=2, **SETTINGS).fit(X, y)
    weights = plain.confidence(X[~held], y[~held], 0.1) * np.where(y[~held], 3, 1)
    flagged = plain.weighted(X[~held], y[~held], weights, **SETTINGS)(X[held]) > 0
    assert list(model.cv_results_["cost_factor"]) == list(np.arange(1, 2 * RATIO, 2))
    assert model.cv_results_["gmean"][1] == pytest.approx(plain.gmean(y[held], flagged))


def test_ties_go_to_the_factor_nearest_the_class_ratio():
    model = ccsvm.ConfidenceCostSVC(cost_factors=[1, 3.5, 9])
    assert model.fit(*make_blobs([80, 20], centers=[[0], [50]], random_state=0)).cost_factor_ == 3.5


@pytest.mark.parametrize("weighting", ["uniform", "none"])
def test_ablations(weighting):
    confidence = plain.confidence(X, y, 0.1)
    means = np.where(y, confidence[y == 1].mean(), confidence[y == 0].mean())
    weights = np.where(y, RATIO, 1) * (means if weighting == "uniform" else 1)
    model = ccsvm.ConfidenceCostSVC(cost_factors="ratio", weighting=weighting, **SETTINGS)
    assert_scores(model.fit(X, y), plain.weighted(X, y, weights, **SETTINGS))


@pytest.mark.parametrize("jitter", [0, 1e-6], ids=["copies", "groups"])
def test_the_search_validates_on_no_copy_of_a_training_row(jitter):
    random, case = np.random.default_rng(0), np.arange(400) % 100
    rows = random.normal(size=(100, 8))[case] + jitter * random.normal(size=(400, 8))
    model = ccsvm.ConfidenceCostSVC(C=100, gamma=0.3)
    model.fit(rows, case < 30, groups=case if jitter else None)  # labels that cannot be learnt
    assert model.cv_results_["gmean"].max() < 0.65


def test_boosting_matches_the_plain_version_on_the_same_draws():
    model = ccsvm.BoostedCostSVC(n_estimators=6, tol=1e-5, **SETTINGS).fit(X, y)
    seed = np.random.RandomState(0).randint(2**31)
    votes = plain.bcs_svm(X, y, **SETTINGS, seed=seed, rounds=6)(X)
    assert len(model.estimator_weights_) > 1
    np.testing.assert_allclose(model.decision_function(X) * model.estimator_weights_.sum(), votes)


def test_boosting_does_not_divide_c_by_the_rows():
    model = ccsvm.BoostedCostSVC(n_estimators=1, cost_factor=1, **SETTINGS).fit(X, y)
    assert np.abs(model.dual_coef_).max() in 10 * np.arange(1, 8)


def test_ramoboost_ranks_rows_as_the_plain_version_does():
    model = ccsvm.RAMOBoostClassifier(**SETTINGS).fit(X, y)
    ours = model.decision_function(X)
    np.testing.assert_allclose(model.training_scores_, ours, atol=1e-3)
    assert np.corrcoef(ours, plain.ramoboost(X, y, **SETTINGS, seed=0)(X))[0, 1] > 0.97


def test_on_repeated_rows_ramoboost_ranks_well_but_its_cut_drifts_as_in_the_plain_version():
    random = np.random.default_rng(0)
    rows = random.integers(2, size=(900, 4)).astype(float)
    risk = 1 / (1 + np.exp(5 - rows @ [1.5, -1, 1.2, 0.6]))
    labels = (random.random(900) < risk).astype(int)
    with pytest.warns(ConstantModelWarning):
        ours = ccsvm.RAMOBoostClassifier(gamma=1).fit(rows, labels).decision_function(rows)
    theirs = plain.ramoboost(rows, labels, C=1, gamma=1, seed=0)(rows)
    assert theirs.max() < 0
    assert roc_auc_score(labels, ours) == pytest.approx(roc_auc_score(labels, theirs), abs=0.03)
    assert roc_auc_score(labels, ours) > roc_auc_score(labels, risk) - 0.03


def test_ramoboost_balances_each_round_without_truncating_integers():
    class Recorder(DecisionTreeClassifier):
        def fit(self, X, y):
            self.seen_ = X, y
            return super().fit(X, y)

    integers = (X * 3).astype(int)
    model = ccsvm.RAMOBoostClassifier(Recorder(max_depth=3), n_estimators=4).fit(integers, y)
    rows, labels = model.estimators_[0].seen_
    assert labels.mean() == 0.5
    assert (rows[labels == 1] % 1).any()
    assert not (rows[labels == 0] % 1).any()
    assert roc_auc_score(y, model.decision_function(integers)) > 0.9


def test_ramoboost_scores_as_its_members_do_one_by_one():
    model = ccsvm.RAMOBoostClassifier(n_estimators=45, **SETTINGS).fit(X, y)
    leanings = [
        np.tanh(
            rbf_kernel(X + 0.1, svm.support_vectors_, gamma=0.1) @ svm.dual_coef_[0]
            + svm.intercept_
        )
        for svm in model.estimators_
    ]
    expected = np.average(leanings, axis=0, weights=model.estimator_weights_)
    assert len(leanings) > 20  # more than one team
    np.testing.assert_allclose(model.decision_function(X + 0.1), expected, atol=1e-4)


def test_neighbours_match_brute_force():
    rows = np.arange(0, len(X), 7)
    expected = np.argsort(cdist(X[rows], X), axis=1)[:, 1:6]
    neighbours = Neighbours(X + 1e4)
    np.testing.assert_array_equal(neighbours.nearest(np.arange(len(X)), rows, 5), expected)
    among_few = np.argsort(cdist(X[rows[3:]], X[rows]), axis=1)[:, 1:6]
    np.testing.assert_array_equal(neighbours.nearest(rows, np.arange(3, len(rows)), 5), among_few)


def test_a_cost_matrix_moves_decisions_toward_the_costly_class():
    features, labels = make_blobs(600, centers=[[0, 0], [2, 0], [0, 2]], random_state=0)
    costs = np.array([[0, 1, 1], [1, 0, 1], [20, 20, 0]])
    aware = ccsvm.CostMatrixClassifier(cost_matrix=costs).fit(features[:300], labels[:300])
    blind = ccsvm.CostMatrixClassifier().fit(features[:300], labels[:300])
    paid = [costs[labels[300:], model.predict(features[300:])].mean() for model in (aware, blind)]
    assert paid[0] < 0.6 * paid[1]
