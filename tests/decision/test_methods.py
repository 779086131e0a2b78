"""A config's method inside the one estimator: its steps, its grid, and what reaches it."""

from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GroupKFold, ShuffleSplit, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from ccsvm import CostMatrixClassifier
from ccsvm.benchmark.config import resolve_config
from ccsvm.benchmark.protocol import make_decider
from ccsvm.costs import Costs
from ccsvm.data.dataset import Dataset
from ccsvm.decision.goal import Goal
from ccsvm.errors import ConstantModelWarning
from ccsvm.learners.methods import Method, build_steps, load_methods
from ccsvm.svm.sampling import AdaptiveSMOTE

PROTOCOL = resolve_config({})["file_protocol"]


class Witness(ClassifierMixin, BaseEstimator):
    """Records what each fit is given, and scores by the first column."""

    fits: ClassVar[list] = []

    def __init__(self, C=1):
        self.C = C

    def fit(self, X, y, *, groups=None, times=None, cost_fn=None, cost_fp=None):
        self.fits.append({"X": X, "y": y, "groups": groups, "times": times, "cost_fn": cost_fn})
        return self

    def decision_function(self, X):
        return X[:, 0]


@pytest.fixture
def witnessed(monkeypatch):
    monkeypatch.setattr("imblearn.Witness", Witness, raising=False)
    monkeypatch.setattr(Witness, "fits", [])

    def fit(data, **keys):
        method = Method("m", "m", "imblearn.Witness", **keys)
        make_decider(method, PROTOCOL, Goal(), seed=0).fit(data)
        return Witness.fits

    return fit


def numbered(rows=60, **fields):
    y = (np.arange(rows) // 3 % 4 == 0).astype(np.int8)
    return Dataset(pd.DataFrame({"x": np.arange(float(rows))}), y, **fields)


def test_a_rival_gets_the_weights_of_merged_copies():
    random = np.random.default_rng(0)
    X = random.normal(size=(200, 2))
    y = (X[:, 0] + random.normal(size=200) > 1).astype(np.int8)
    rows = np.repeat(np.arange(200), np.where(X[:, 1] * y > 0, 5, 1))
    params = {"C": 1e6, "tol": 1e-10}
    method = Method("m", "m", "sklearn.linear_model.LogisticRegression", params, scaling="none")
    decider = make_decider(method, PROTOCOL, Goal(), seed=0)
    decider.fit(Dataset(pd.DataFrame(X[rows], columns=["a", "b"]), y[rows]))
    assert len(decider.held_out_) == 200
    expected = LogisticRegression(**params).fit(X[rows], y[rows]).coef_
    np.testing.assert_allclose(decider.fitted_.attributes["classifier_"].coef_, expected, atol=1e-3)


def test_a_search_scales_inside_every_inner_fold(witnessed):
    fits = witnessed(numbered(), grid={"C": [1, 2]})
    # The search and its refit; then, for each fold, a search and a refit without its test rows.
    assert [len(fit["X"]) for fit in fits] == [40] * 6 + [60] + ([20] * 4 + [40]) * 3
    np.testing.assert_allclose([fit["X"].mean() for fit in fits], 0, atol=1e-12)


def test_a_samplers_rows_serve_every_setting_that_does_not_change_them(witnessed):
    steps = [{"name": "smote", "estimator": "imblearn.over_sampling.SMOTE"}]
    fits = witnessed(numbered(), steps=steps, grid={"C": [1, 2, 3], "smote__k_neighbors": [1, 2]})
    first_fold = [fit["X"] for fit in fits[:6]]
    assert [sum(X is other for other in first_fold) for X in first_fold] == [3] * 6
    assert len({X.tobytes() for X in first_fold}) == 2


@pytest.mark.parametrize(
    "step",
    [
        "sklearn.preprocessing.FunctionTransformer",
        "imblearn.under_sampling.RandomUnderSampler",
        "imblearn.over_sampling.SMOTE",
        "imblearn.combine.SMOTETomek",
    ],
)
def test_groups_and_row_costs_pass_through_steps(step, witnessed):
    costs = Costs(100.0 + np.arange(60), 1.0)
    data = numbered(groups=np.arange(60) // 3, costs=costs)
    for fit in witnessed(data, steps=[{"estimator": step}], scaling="none"):
        rows, x = (fit["cost_fn"] - 100).astype(int), fit["X"][:, 0]
        np.testing.assert_array_equal(fit["groups"], rows // 3)
        np.testing.assert_array_equal(fit["y"], data.y[rows])
        np.testing.assert_array_equal(rows[x % 1 == 0], x[x % 1 == 0])


def test_inner_folds_train_on_the_past(witnessed):
    fits = witnessed(numbered(times=np.arange(60.0)[::-1]), scaling="none")
    assert [fit["X"].min() for fit in fits] == [0, 45, 30, 15]


@pytest.mark.parametrize("positives", [1, 2, 8])
def test_smote_takes_any_minority_and_does_not_truncate_integers(positives):
    X, y = np.arange(30 + positives)[:, None], np.repeat([0, 1], [30, positives])
    sampled, labels = AdaptiveSMOTE(random_state=0).fit_resample(X, y)
    assert np.bincount(labels).tolist() == [30, 30]
    assert positives == 1 or (sampled % 1).any()


def test_every_random_state_is_seeded_unless_the_config_gives_it():
    fixed = Method("m", "m", "ccsvm.BoostedCostSVC", {"random_state": 3})
    assert build_steps(fixed, 7, {})[-1].random_state == 3
    assert build_steps(load_methods()["bcs_svm"], 7, {})[-1].random_state == 7
    [model] = build_steps(load_methods()["tuned_boosting"], 7, {})
    assert (model.random_state, model.estimator.random_state) == (7, 7)


def test_stored_configs_keep_the_import_paths_of_the_first_release():
    definition = {
        "steps": [{"estimator": "ccsvm.experiment.sampling.AdaptiveSMOTE"}],
        "estimator": "sklearn.model_selection.TunedThresholdClassifierCV",
        "params": {
            "estimator": {"estimator": "ccsvm.WeightedSVC"},
            "scoring": {"object": "ccsvm.experiment.scores.gmean_scorer"},
        },
    }
    method = load_methods(resolve_config({"definitions": {"old": definition}})["definitions"])[
        "old"
    ]
    assert isinstance(build_steps(method, 0, {})[0], AdaptiveSMOTE)


def test_a_path_along_C_chooses_as_separate_fits_of_libsvm_do():
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 4))
    data = Dataset(
        pd.DataFrame(X).add_prefix("x"), (np.abs(X[:, :2]).sum(axis=1) < 1).astype(np.int8)
    )
    grid, protocol = {"C": [100, 0.01, 1], "gamma": [0.003, 0.3]}, PROTOCOL | {"own_cut": True}
    ours, oracle = (
        make_decider(Method("m", "m", path, grid=grid), protocol, Goal(), 0).fit(data)
        for path in ("ccsvm.WeightedSVC", "sklearn.svm.SVC")
    )
    assert (
        ours.fitted_.attributes["best_params_"]
        == oracle.fitted_.attributes["best_params_"]
        == {"C": 100, "gamma": 0.3}
    )
    assert ours.decision_.rule.threshold == pytest.approx(oracle.decision_.rule.threshold, abs=0.01)


def shops(rows, seed):
    random = np.random.default_rng(seed)
    shop = random.integers(3, size=rows)
    labels = np.where(random.random(rows) < 0.8, shop, random.integers(3, size=rows))
    return pd.DataFrame({"note": None, "shop": np.array(list("abc"))[shop]}), labels


@pytest.mark.parametrize(
    "cv", [3, ShuffleSplit(3, random_state=0), TimeSeriesSplit(3), GroupKFold(3)]
)
@pytest.mark.parametrize("classifier", [LogisticRegression(), RandomForestClassifier(5)])
def test_the_cost_matrix_takes_any_classifier_splitter_and_named_columns(cv, classifier):
    pipeline = make_pipeline(make_column_transformer((OneHotEncoder(), ["shop"])), classifier)
    groups = np.arange(900) // 9 if isinstance(cv, GroupKFold) else None
    model = CostMatrixClassifier(pipeline, cv=cv).fit(*shops(900, 0), groups=groups)
    new, labels = shops(3000, 1)
    entropy = -(13 / 15 * np.log(13 / 15) + 2 / 15 * np.log(1 / 15))
    assert log_loss(labels, model.predict_proba(new)) < entropy + 0.04


def test_the_cost_matrix_weighs_rows_and_warns_of_a_constant_model():
    pipeline = make_pipeline(
        make_column_transformer((OneHotEncoder(), ["shop"])), LogisticRegression()
    )
    X, y = shops(900, 0)
    with pytest.warns(ConstantModelWarning, match="predicts 2"):
        CostMatrixClassifier(pipeline).fit(X, y, sample_weight=np.where(y == 2, 100, 1))
