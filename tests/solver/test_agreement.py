"""The solver against libsvm, and against the optimality conditions computed by brute force."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel
from sklearn.svm import SVC

from ccsvm import WeightedSVC
from ccsvm.svm.solver.dual import Dual
from ccsvm.svm.solver.gram import Gram
from ccsvm.svm.solver.kernels import Kernel

pytestmark = pytest.mark.filterwarnings("ignore::ccsvm.errors.ConstantModelWarning")


def data(rows=300, features=6, seed=0):
    X, y = make_classification(rows, features, weights=[0.8], flip_y=0.1, random_state=seed)
    return (X - X.mean(axis=0)) / X.std(axis=0), y


def assert_agrees(X, y, weights=None, atol=5e-3, **parameters):
    ours = WeightedSVC(**parameters).fit(X, y, sample_weight=weights)
    libsvm = SVC(tol=1e-6, **parameters).fit(X, y, sample_weight=weights)
    assert ours.converged_
    np.testing.assert_allclose(ours.decision_function(X), libsvm.decision_function(X), atol=atol)


def optimality_gap(model, X, y, bounds):
    """The largest violation of the optimality conditions, from explicit float64 distances."""
    signs, coef = 2.0 * y - 1, np.zeros(len(y))
    coef[model.support_] = model.dual_coef_[0]
    assert np.all(coef * signs >= 0)
    assert np.all(coef * signs <= bounds)
    assert abs(coef.sum()) <= 1e-9 * np.abs(coef).sum()
    squares = np.array([np.square(X - row).sum(axis=1) for row in X[model.support_]])
    residual = signs - model.dual_coef_[0] @ np.exp(-model.gamma_ * squares)
    can_rise, can_fall = coef < np.maximum(signs * bounds, 0), coef > np.minimum(signs * bounds, 0)
    return residual[can_rise].max() - residual[can_fall].min()


@pytest.mark.parametrize("C", [0.01, 1, 100, 2**15])
@pytest.mark.parametrize("gamma", [2**-15, 2**-7, 0.2, 50])
def test_scores_match_libsvm_over_c_and_gamma(C, gamma):
    X, y = data()
    # libsvm rounds its kernel to float32, which at the largest C moves its own scores this much.
    assert_agrees(X, y, atol=5e-3 if C < 1000 else 0.1, C=C, gamma=gamma)
    assert optimality_gap(WeightedSVC(C=C, gamma=gamma).fit(X, y), X, y, C) <= 1e-3


@pytest.mark.parametrize(
    "parameters",
    [
        {"kernel": "linear"},
        {"kernel": "poly", "degree": 2, "coef0": 1.0},
        {"kernel": "poly", "gamma": "auto"},
        {"class_weight": "balanced"},
        {"class_weight": {0: 0.5, 1: 7}},
    ],
    ids=str,
)
@pytest.mark.parametrize("rows", [150, 1200])
def test_kernels_and_weights_match_libsvm(parameters, rows):
    X, y = data(rows)
    assert_agrees(X + 0.3, y, np.random.default_rng(0).uniform(0.1, 2, rows), 0.01, **parameters)


@pytest.mark.parametrize("cache_size", [0.01, 1, 200])
def test_wide_data_with_any_cache_size(cache_size):
    assert_agrees(*data(1300, 100), cache_size=cache_size)


@pytest.mark.parametrize("rows", [500, 1000])
def test_wide_data_whose_block_is_mirrored(rows):
    assert_agrees(*data(rows, 300), cache_size=0.001)


def test_more_free_variables_than_a_block_holds():
    X, y = data(2500, 8)
    model = WeightedSVC(gamma=2, cache_size=1).fit(X, y)
    assert np.count_nonzero(np.abs(model.dual_coef_) < 1) > 1024
    assert optimality_gap(model, X, y, 1) <= 1e-3


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
def test_sparse_matches_libsvm(kernel):
    X = sparse.random_array((900, 3000), density=0.004, format="csr", rng=0)
    assert_agrees(X, (X @ np.linspace(-1, 1, 3000) > 0.8).astype(int), kernel=kernel)


@pytest.mark.parametrize("rows", [200, 900])
def test_precomputed_and_laplacian_match_libsvm(rows):
    X, y = data(rows)
    gram, new = laplacian_kernel(X, gamma=0.2), X[:50] + 0.1
    across = laplacian_kernel(new, X, gamma=0.2)
    expected = SVC(kernel="precomputed", tol=1e-6).fit(gram, y).decision_function(across)
    precomputed = WeightedSVC(kernel="precomputed").fit(gram, y).decision_function(across)
    direct = WeightedSVC(kernel="laplacian", gamma=0.2).fit(X, y).decision_function(new)
    np.testing.assert_allclose([precomputed, direct], [expected, expected], atol=5e-3)


def test_duplicate_rows_even_with_opposite_labels():
    X, y = data(200)
    assert_agrees(np.vstack([X, X, X[:60], X]), np.concatenate([y, y, 1 - y[:60], y]), C=10)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_an_offset_of_ten_thousand_changes_nothing(kernel):
    X, y = data()
    expected = SVC(kernel=kernel, gamma=0.2, tol=1e-6).fit(X, y).decision_function(X)
    model = WeightedSVC(kernel=kernel, gamma=0.2).fit(X + 1e4, y)
    np.testing.assert_allclose(model.decision_function(X + 1e4), expected, atol=5e-3)


def test_one_far_row_disturbs_no_other():
    X, y = data()
    X[0] = 1.2345e11
    assert_agrees(X, y, gamma=0.2)


@pytest.mark.parametrize("kernel", ["rbf", "precomputed"])
def test_a_zero_weight_is_an_absent_row(kernel):
    X, y = data()
    kept = np.arange(len(y)) % 3 > 0
    features = rbf_kernel(X, gamma=0.2) if kernel == "precomputed" else X
    model = WeightedSVC(kernel=kernel, gamma=0.2).fit(features, y, sample_weight=kept * 1.0)
    libsvm = SVC(gamma=0.2, tol=1e-6).fit(X[kept], y[kept])
    scores = model.decision_function(features)
    np.testing.assert_allclose(scores, libsvm.decision_function(X), atol=5e-3)
    assert kept[model.support_].all()
    from_support = rbf_kernel(X, X[model.support_], gamma=0.2) @ model.dual_coef_[0]
    np.testing.assert_allclose(scores, from_support + model.intercept_, atol=1e-9)


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize(("rows", "features"), [(1200, 6), (3000, 6), (3000, 20), (1200, 70)])
def test_warm_starts_score_the_idle_rows_too(rows, features, shared):
    X, y = data(rows, features)
    active, gamma = np.arange(rows) % 3 > 0, 1 / features
    dual = Dual(Gram(Kernel("rbf", gamma), X, 200, shared), 2.0 * y - 1, 1e-3)
    scores = [dual.solve(C * active, confirm=False).scores() for C in (0.5, 2.0)][-1]
    libsvm = SVC(C=2, gamma=gamma, tol=1e-6).fit(X[active], y[active])
    np.testing.assert_allclose(scores, libsvm.decision_function(X), atol=5e-3)


def test_a_class_without_weight_is_named():
    X, y = data()
    labels = np.where(y, "fraud", "fine")
    with pytest.raises(ValueError, match="class fraud"):
        WeightedSVC().fit(X, labels, sample_weight=1.0 - y)
    with pytest.raises(ValueError, match="class fine"):
        WeightedSVC(class_weight={"fine": 0, "fraud": 1}).fit(X, labels)


def test_a_tight_tolerance_is_met():
    X, y = data(900)
    assert optimality_gap(WeightedSVC(C=5, tol=1e-9).fit(X, y), X, y, 5) <= 1e-9


def test_the_step_limit_warns():
    with pytest.warns(ConvergenceWarning):
        model = WeightedSVC(max_iter=10).fit(*data())
    assert (model.converged_, model.n_iter_) == (False, 10)


def test_an_overflowing_kernel_is_an_error():
    X, y = data()
    with pytest.raises(ValueError, match="overflow"):
        WeightedSVC(kernel="poly", gamma=1, degree=9).fit(X * 1e30, y)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    rows=st.integers(2, 800),
    features=st.integers(1, 12),
    log_c=st.floats(-3, 4.5),
    log_gamma=st.floats(-5, 3),
    log_spread=st.floats(0, 2),
    seed=st.integers(0, 100),
)
def test_any_problem_ends_optimal(rows, features, log_c, log_gamma, log_spread, seed):
    random = np.random.default_rng(seed)
    X = np.round(random.standard_t(3, (rows, features)) * 10**log_spread, 1)
    y = np.append([0, 1], random.random(rows - 2) < 0.3).astype(int)
    bounds = 10**log_c * random.uniform(0.01, 1, rows)
    model = WeightedSVC(gamma=10**log_gamma).fit(X, y, sample_weight=bounds)
    assert optimality_gap(model, X, y, bounds) <= 1.01e-3


@pytest.mark.parametrize(("C", "tol"), [(1, 1e-3), (1000, 1e-3), (1, 1e-8)])
def test_wide_rows_are_scored_well_within_the_tolerance(C, tol):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(900, 3)) @ random.normal(size=(3, 300)), random.random(900) < 0.3
    model = WeightedSVC(C=C, tol=tol).fit(X[:600], y[:600])
    kernel = rbf_kernel(X[600:], model.support_vectors_, gamma=model.gamma_)
    exact = kernel @ model.dual_coef_[0] + model.intercept_
    X[600], exact[0] = 1e100 * X[600], model.intercept_[0]
    np.testing.assert_allclose(model.decision_function(X[600:]), exact, rtol=0, atol=tol / 5)
    assert model.decision_function(X[700:701]) == model.decision_function(X[600:])[100]


def test_a_narrow_kernel_on_wide_rows_still_ranks_them():
    random = np.random.default_rng(0)
    X, y = random.random((400, 150)), random.random(400) < 0.3
    model = WeightedSVC(gamma=1).fit(X[:200], y[:200])
    exact = rbf_kernel(X[200:], model.support_vectors_, gamma=1) @ model.dual_coef_[0]
    assert np.corrcoef(model.decision_function(X[200:]), exact)[0, 1] > 0.9999


@pytest.mark.parametrize("seed", range(4))
def test_an_ill_conditioned_problem_ends_closer_than_the_tolerance_asks(seed):
    X, y = data(1200, seed=seed)
    weights = np.random.default_rng(0).uniform(0.1, 2, len(y))
    assert_agrees(X + 0.3, y, weights, atol=2e-3, kernel="poly", gamma="auto")


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize(("rows", "features"), [(700, 40), (1500, 6), (3000, 40), (3000, 150)])
def test_a_draw_that_leaves_most_rows_idle(rows, features, shared):
    X, y = data(rows, features)
    counts = np.random.default_rng(0).poisson(0.6 if rows < 3000 else 1, rows) * 1.0
    dual = Dual(Gram(Kernel("rbf", 1 / features), X, 200, shared), 2.0 * y - 1, 1e-3)
    drawn = counts > 0
    libsvm = SVC(gamma=1 / features, tol=1e-6).fit(X[drawn], y[drawn], counts[drawn])
    scores = dual.solve(counts, confirm=False).scores()
    np.testing.assert_allclose(scores, libsvm.decision_function(X), atol=5e-3)
