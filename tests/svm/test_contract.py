"""What every estimator owes scikit-learn and its users."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import ccsvm
from ccsvm.errors import ConstantModelWarning
from ccsvm.metrics import gmean

COST_SENSITIVE = [
    ccsvm.CostSensitiveSVC(),
    ccsvm.FuzzySVC(),
    ccsvm.ConfidenceCostSVC(),
    ccsvm.BoostedCostSVC(n_estimators=5),
    ccsvm.RAMOBoostClassifier(n_estimators=3),
    ccsvm.AutoCostSVC(),
]
FUZZY = [
    ccsvm.FuzzySVC(distance=distance, decay=decay)
    for distance in ("cen", "sph", "hyp")
    for decay in ("lin", "exp")
]
SINGLE = [ccsvm.WeightedSVC(class_weight="balanced"), *COST_SENSITIVE[:3], FUZZY[-1]]
ALL = [ccsvm.WeightedSVC(), *COST_SENSITIVE]


def expected_failures(estimator):
    reason = "as in SVC, a weight scales a bound; gamma='scale' and the class ratio count rows"
    return {
        f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in ("dense", "sparse")
    }


@parametrize_with_checks(
    [
        *ALL,
        FUZZY[1],
        ccsvm.WeightedSVC(kernel="linear"),
        ccsvm.CostMatrixClassifier(),
        ccsvm.AutoCostClassifier(),
    ],
    expected_failed_checks=expected_failures,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def imbalanced(rows=240, features=6, share=0.15, seed=0, **options):
    X, y = make_classification(
        rows,
        features,
        n_informative=3,
        n_redundant=0,
        weights=[1 - share],
        random_state=seed,
        **options,
    )
    return StandardScaler().fit_transform(X), y


@pytest.mark.parametrize("estimator", COST_SENSITIVE, ids=str)
def test_minority_is_found_whichever_label_sorts_first(estimator):
    X, y = imbalanced()
    first = clone(estimator).fit(X, np.where(y, "cancer", "healthy"))
    last = clone(estimator).fit(X, np.where(y, "sick", "healthy"))
    assert (first.minority_class_, last.minority_class_) == ("cancer", "sick")
    assert np.corrcoef(-first.decision_function(X), last.decision_function(X))[0, 1] > 0.95
    assert np.mean((first.predict(X) == "cancer") == (last.predict(X) == "sick")) > 0.95


@pytest.mark.parametrize("estimator", ALL, ids=str)
def test_one_decision_rule_that_survives_pickling(estimator):
    X, y = imbalanced()
    model = clone(estimator).fit(X, y)
    scores = pickle.loads(pickle.dumps(model)).decision_function(X)
    np.testing.assert_array_equal(model.predict(X), scores > 0)


@pytest.mark.parametrize("estimator", COST_SENSITIVE, ids=str)
@pytest.mark.parametrize("positives", [1, 2, 4])
def test_fewer_positives_than_neighbours_or_folds(estimator, positives):
    X = np.random.default_rng(0).normal(size=(60, 3))
    X[:positives] = 4 + X[:positives] / 10
    y = np.arange(60) < positives
    assert gmean(y, clone(estimator).fit(X, y).predict(X)) > 0.9


@pytest.mark.parametrize("estimator", COST_SENSITIVE + FUZZY, ids=str)
@pytest.mark.parametrize(("features", "share"), [(5, 0.03), (20, 0.1), (60, 0.25), (300, 0.35)])
def test_defaults_are_not_constant_where_weighted_svc_is_not(estimator, features, share):
    X, y = imbalanced(700, features, share, class_sep=1.5, n_clusters_per_class=1)
    X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)
    assert gmean(y_test, SVC(class_weight="balanced").fit(X_train, y_train).predict(X_test)) > 0.4
    assert gmean(y_test, clone(estimator).fit(X_train, y_train).predict(X_test)) > 0.4


@pytest.mark.parametrize("estimator", ALL + FUZZY[:1], ids=str)
def test_sparse_rows_give_the_dense_result(estimator):
    X = sparse.random_array((150, 400), density=0.01, format="csr", rng=0)
    y = (X @ np.linspace(-1, 2, 400) > 1.8).astype(int)
    from_sparse, from_dense = (clone(estimator).fit(data, y) for data in (X, X.toarray()))
    expected = from_dense.decision_function(X)
    for data in (X, X.toarray()):
        np.testing.assert_allclose(from_sparse.decision_function(data), expected, atol=0.02)


@pytest.mark.parametrize("estimator", ALL, ids=str)
def test_results_do_not_depend_on_threads(estimator):
    X, y = imbalanced(1500, 90, flip_y=0.1)
    results = []
    for threads in (1, 3):
        with ccsvm.limit_threads(threads):
            results.append(clone(estimator).fit(X, y).decision_function(X))
    np.testing.assert_array_equal(*results)


def test_search_over_a_pipeline_on_a_data_frame():
    X, y = imbalanced()
    frame = pd.DataFrame(X * 100, columns=list("abcdef"))
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), ccsvm.FuzzySVC())
    search = GridSearchCV(pipeline, {"fuzzysvc__gamma": [1e4, 0.1]}, scoring="roc_auc", cv=3)
    search.fit(frame, pd.Series(y).map({0: "no", 1: "yes"}))
    assert search.best_params_ == {"fuzzysvc__gamma": 0.1}
    assert list(search.best_estimator_[-1].feature_names_in_) == list("abcdef")


@pytest.mark.parametrize(
    ("estimator", "name"),
    [
        (ccsvm.WeightedSVC(C=0), "C"),
        (ccsvm.WeightedSVC(C=np.nan), "C"),
        (ccsvm.WeightedSVC(gamma="wide"), "gamma"),
        (ccsvm.WeightedSVC(kernel="sigmoid"), "kernel"),
        (ccsvm.WeightedSVC(kernel="precomputed"), "square"),
        (ccsvm.CostSensitiveSVC(cost_factor=-1), "cost_factor"),
        (ccsvm.FuzzySVC(distance="far"), "distance"),
        (ccsvm.ConfidenceCostSVC(cv=1), "cv"),
        (ccsvm.ConfidenceCostSVC(step=1e-9), "step"),
        (ccsvm.BoostedCostSVC(n_estimators=0), "n_estimators"),
    ],
)
def test_a_wrong_setting_is_named(estimator, name):
    with pytest.raises(ValueError, match=name):
        estimator.fit(*imbalanced())


@pytest.mark.parametrize(
    "estimator",
    [
        *SINGLE,
        ccsvm.WeightedSVC(kernel="linear"),
        ccsvm.WeightedSVC(kernel="poly", degree=2, coef0=1),
        ccsvm.BoostedCostSVC(n_estimators=5),
        ccsvm.BoostedCostSVC(n_estimators=5, kernel="linear", voting="margin"),
        ccsvm.RAMOBoostClassifier(n_estimators=3),
    ],
    ids=str,
)
def test_the_scorer_gives_the_scores_of_dense_and_of_sparse_rows(estimator):
    X, y = imbalanced()
    model, new = clone(estimator).fit(X + 3, np.where(y, "a", "b")), X[:40] + 3.1
    np.testing.assert_array_equal(model.scorer()(new), model.decision_function(new))
    expected = model.decision_function(sparse.csr_array(new))
    np.testing.assert_allclose(model.scorer()(new), expected, atol=1e-9)


def test_there_is_no_scorer_without_features_or_with_foreign_members():
    X, y = imbalanced()
    assert ccsvm.WeightedSVC(kernel="precomputed").fit(X @ X.T, y).scorer() is None
    assert ccsvm.RAMOBoostClassifier(SVC(), n_estimators=2).fit(X, y).scorer() is None


@pytest.mark.parametrize("estimator", SINGLE, ids=str)
@pytest.mark.parametrize("rows", [240, 900])
def test_margins_along_c_are_those_of_separate_fits(estimator, rows):
    X, y = imbalanced(rows)
    Cs, weights, estimator = [10, 0.5, 100, 2], np.arange(rows) % 3, clone(estimator)
    along = estimator.margins_along(Cs, X, y, X[:50] + 0.1, sample_weight=weights)
    assert not hasattr(estimator, "classes_")
    fits = [clone(estimator).set_params(C=C).fit(X, y, weights) for C in Cs]
    np.testing.assert_allclose(along, [f.decision_function(X[:50] + 0.1) for f in fits], atol=0.02)


@pytest.mark.parametrize("estimator", SINGLE, ids=str)
def test_the_third_argument_is_a_weight_and_zero_is_an_absent_row(estimator):
    X, y = imbalanced()
    kept = np.arange(len(y)) % 4 > 0
    X[~kept] *= 50  # which would change gamma="scale"
    weighted, absent = clone(estimator).fit(X, y, kept), clone(estimator).fit(X[kept], y[kept])
    assert weighted.gamma_ == pytest.approx(1 / (X.shape[1] * X[kept].var()))
    np.testing.assert_array_equal(weighted.decision_function(X), absent.decision_function(X))
    with pytest.raises(TypeError, match="positional"):
        clone(estimator).fit(X, y, kept, kept)


@pytest.mark.parametrize(
    "estimator",
    [
        *(clone(estimator).set_params(C=1) for estimator in SINGLE),
        ccsvm.BoostedCostSVC(n_estimators=4),
        ccsvm.RAMOBoostClassifier(n_estimators=4),
        ccsvm.RAMOBoostClassifier(ccsvm.WeightedSVC(), n_estimators=4),
    ],
    ids=str,
)
def test_a_constant_model_says_so_once(estimator):
    X, y = imbalanced()
    with pytest.warns(ConstantModelWarning, match="for every training row") as caught:
        model = clone(estimator).fit(np.ones_like(X), y)
    assert len(caught) == 1
    assert f"class {model.predict(np.ones_like(X))[0]} " in str(caught[0].message)
    with warnings.catch_warnings(action="error"):
        clone(estimator).fit(X, y)
