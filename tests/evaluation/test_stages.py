"""Splitting and training, called as the workflow calls them."""

import json
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from ccsvm._workflow.plan import load_study
from ccsvm.decision.methods import Method, build_estimator, load_methods
from ccsvm.errors import InputError
from ccsvm.estimators.sampling import AdaptiveSMOTE
from ccsvm.evaluation.artifacts import read_arrays, read_table, write_arrays
from ccsvm.evaluation.confidence import compute_confidence
from ccsvm.evaluation.fitting import fit_method
from ccsvm.evaluation.folds import inner_folds
from ccsvm.evaluation.loading import load_task
from ccsvm.evaluation.rows import Rows
from ccsvm.evaluation.scores import out_of_fold_scores
from ccsvm.evaluation.splitting import split_task
from ccsvm.evaluation.training import FIT_SCHEMA, train_method
from ccsvm.paths import project_root
from ccsvm.tables import make_encoder

GLASS = project_root() / "resources/data/glass/glass.data"
DEFINITIONS = {
    "svc": {"estimator": "sklearn.svm.SVC", "shared_svm": True},
    "searched": {
        "estimator": "sklearn.svm.SVC",
        "steps": [{"name": "smote", "estimator": "imblearn.over_sampling.SMOTE"}],
        "grid": {"C": [1, 100], "smote__k_neighbors": [2, 5]},
    },
    "stopped": {"estimator": "sklearn.svm.SVC", "params": {"max_iter": 1}},
    "majority": {"estimator": "sklearn.dummy.DummyClassifier"},
}


class Stages:
    """The first fold of one data set, through every stage."""

    def __init__(self, folder, methods=("svc",), raw=GLASS, **config):
        config = {"datasets": ["glass"], "definitions": DEFINITIONS, **config}
        self.study = load_study({"methods": list(methods), **config})
        self.base = self.study.clean_datasets[0]
        names = ("task.npz", "split.npz", "confidence.npz", "fits.parquet")
        self.task, self.splits, self.confidence, self.fits = (str(folder / n) for n in names)
        load_task([str(raw)], self.task, self.study.load_settings(self.base))

    def split(self, suffix="", block="0"):
        split_task(self.task, self.splits, self.study.split_settings(self.base + suffix, 0, block))
        folds = read_arrays(self.splits)
        return folds.get(block, folds)

    def train(self, method):
        confidence = self.confidence if self.study.methods[method].reads_confidence else None
        if confidence:
            compute_confidence(self.splits, confidence, self.study.confidence_settings(self.base))
        settings = self.study.train_settings(self.base, method, 0)
        train_method(self.splits, self.fits, settings, confidence)
        return read_table(self.fits, FIT_SCHEMA).to_pylist()[0]


def test_a_fold_equals_the_same_fit_written_plainly(tmp_path):
    stages = Stages(tmp_path)
    split, fit = stages.split(), stages.train("svc")
    raw = np.loadtxt(GLASS, delimiter=",")
    y = raw[:, 10] >= 5
    X = MinMaxScaler().fit(raw[split["train"], 1:10]).transform(raw[:, 1:10])
    plain = SVC(C=10, gamma=1).fit(X[split["train"]], y[split["train"]])
    np.testing.assert_array_equal(fit["y_true"], y[fit["row"]])
    np.testing.assert_allclose(fit["score"], plain.decision_function(X[fit["row"]]), atol=1e-6)


@pytest.mark.parametrize("method", [*load_study({}).methods, "searched", "auto_svm"])
def test_changing_test_rows_changes_nothing_that_is_fitted(tmp_path, method):
    stages = Stages(tmp_path, [method], protocol={"threshold_folds": 2 * (method == "smote")})
    test, before = stages.split()["test"], stages.train(method)
    task = read_arrays(stages.task)
    task["rows"]["features"][test[5:]] = np.random.default_rng(0).normal(0, 1e3, (len(test) - 5, 9))
    write_arrays(stages.task, task)
    stages.split()
    after = stages.train(method)
    np.testing.assert_allclose(after["score"][:5], before["score"][:5], rtol=1e-6)
    assert after["score"][5:] != before["score"][5:]
    for name in ("threshold", "params", "cost_factor", "search_gmean", "train_thresholds"):
        np.testing.assert_equal(after[name], before[name])


@pytest.mark.parametrize(
    "method", ["balanced_forest", "easy_ensemble", "tuned_boosting", "grid_svc"]
)
def test_other_libraries_methods_learn(tmp_path, method):
    stages = Stages(tmp_path, [method])
    stages.split()
    fit = stages.train(method)
    assert roc_auc_score(fit["y_true"], fit["score"]) > 0.85
    assert json.loads(fit["params"]).keys() == stages.study.methods[method].grid.keys()


def test_training_reads_the_confidence_artifact(tmp_path):
    stages = Stages(tmp_path, ["fsvm"])
    stages.split()
    shared, settings = stages.train("fsvm"), stages.study.train_settings("glass", "fsvm", 0)
    train_method(stages.splits, stages.fits, settings)
    np.testing.assert_allclose(pd.read_parquet(stages.fits).score[0], shared["score"], atol=1e-2)
    stored = read_arrays(stages.confidence)
    stored["0"]["confidence"] /= 100
    write_arrays(stages.confidence, stored)
    train_method(stages.splits, stages.fits, settings, stages.confidence)
    assert not np.allclose(pd.read_parquet(stages.fits).score[0], shared["score"], atol=0.1)


def test_non_convergence_and_constant_predictions_are_recorded(tmp_path):
    stages = Stages(tmp_path, ["svc", "stopped", "majority"])
    stages.split()
    fits = {name: stages.train(name) for name in stages.study.methods}
    assert [name for name, fit in fits.items() if not fit["converged"]] == ["stopped"]
    assert fits["majority"]["constant"] and not fits["svc"]["constant"]


@pytest.mark.parametrize(("kind", "spoiled"), [("labels", "y"), ("outliers", "features")])
def test_noise_spoils_the_stated_share_of_training_rows_only(tmp_path, kind, spoiled):
    stages = Stages(tmp_path, noise={"kinds": [kind]})
    clean, earlier = stages.split(), set()
    sizes = np.bincount(clean["y"][clean["train"]])
    for percent in (10, 20, 30):
        noisy = stages.split(f"--{kind}-{percent}")
        changed = np.flatnonzero((noisy[spoiled] != clean[spoiled]).reshape(214, -1).any(axis=1))
        np.testing.assert_array_equal(noisy["test"], clean["test"])
        assert earlier < set(changed) <= set(clean["train"])
        expected = np.round(percent / 100 * (sizes[[1, 1]] if kind == "labels" else sizes))
        np.testing.assert_array_equal(np.bincount(clean["y"][changed]), expected)
        earlier = set(changed)


@pytest.fixture
def claims(tmp_path):
    generator = np.random.default_rng(0)
    fraud = np.repeat(np.arange(60) % 4 == 0, 3)
    table = {
        "customer": np.repeat([f"c{number}" for number in range(60)], 3),
        "amount": generator.uniform(1, 100, 180).round(2),
        "signal": generator.normal(2 * fraud),
        "kind": generator.choice(["car", "home", ""], 180),
        "fraud": np.where(fraud, "yes", "no"),
    }
    pd.DataFrame(table).to_csv(tmp_path / "claims.csv", index=False)
    return {"path": str(tmp_path / "claims.csv"), "target": "fraud", "group": "customer"}


def test_groups_stay_together_and_every_row_is_tested_once(tmp_path, claims):
    folds = Stages(tmp_path, raw=claims["path"], datasets=[claims]).split(block="all").values()
    for fold in folds:
        assert set(fold["train"] // 3).isdisjoint(fold["test"] // 3)
    assert sorted(row for fold in folds for row in fold["test"]) == list(range(180))


def test_too_few_groups_are_named(tmp_path, claims):
    with pytest.raises(InputError, match=r"positive class \(yes\) has 15 groups, too few for 20"):
        Stages(tmp_path, raw=claims["path"], datasets=[claims], folds=20).split()


@pytest.mark.parametrize("method", ["svc", "auto_svm"])
def test_dear_misses_flag_more_rows(tmp_path, claims, method):
    flagged = []
    for cost_fp in (2, 2000):
        dataset = {**claims, "cost_fn": "amount", "cost_fp": cost_fp}
        stages = Stages(tmp_path, [method], raw=claims["path"], datasets=[dataset])
        stages.split()
        flagged.append(sum(stages.train(method)["y_tuned"]))
    assert flagged[0] > flagged[1]


class Witness(BaseEstimator):
    """A sampler that records the rows that reach it."""

    seen: ClassVar[list] = []

    def fit_resample(self, X, y):
        self.seen.append(X)
        return X, y


def test_a_search_scales_and_samples_inside_every_inner_fold(monkeypatch):
    monkeypatch.setattr("imblearn.Witness", Witness, raising=False)
    steps = [{"estimator": "imblearn.Witness"}]
    method = Method("m", "m", "sklearn.svm.SVC", steps=steps, grid={"C": [1, 2]})
    rows = Rows(pd.DataFrame({"x": np.arange(60.0) ** 2}), np.arange(60) % 3 // 2)
    fit_method(method, rows, seed=0, encoder=make_encoder("standard"))
    assert [len(X) for X in Witness.seen] == [40] * 6 + [60]
    np.testing.assert_allclose([X.mean() for X in Witness.seen], 0, atol=1e-12)


def test_out_of_fold_scores_never_come_from_a_rows_own_group():
    class Memory:
        def __init__(self, rows):
            self.groups = rows.groups

        def decision_function(self, features):
            return np.isin(features, self.groups)

    groups = np.arange(60) // 3
    assert not out_of_fold_scores(Memory, Rows(groups, groups % 2, groups), 3, seed=0).any()


def test_inner_folds_shrink_to_the_positives():
    assert len(inner_folds(Rows(None, np.repeat([0, 1], [20, 2])), 5, seed=0)) == 2
    with pytest.raises(InputError, match="1 positive"):
        inner_folds(Rows(None, np.repeat([0, 1], [20, 1])), 5, seed=0)


@pytest.mark.parametrize("positives", [1, 2, 8])
def test_smote_takes_any_minority_and_does_not_truncate_integers(positives):
    X, y = np.arange(30 + positives)[:, None], np.repeat([0, 1], [30, positives])
    sampled, labels = AdaptiveSMOTE(random_state=0).fit_resample(X, y)
    assert np.bincount(labels).tolist() == [30, 30]
    assert positives == 1 or (sampled % 1).any()


def test_every_random_state_is_seeded_unless_the_config_gives_it():
    fixed = Method("m", "m", "ccsvm.BoostedCostSVC", {"random_state": 3})
    assert build_estimator(fixed, seed=7).random_state == 3
    assert build_estimator(load_methods()["bcs_svm"], seed=7).random_state == 7
    model = build_estimator(load_methods()["tuned_boosting"], seed=7)
    assert (model.random_state, model.estimator.random_state) == (7, 7)


@pytest.mark.parametrize("artifact", ["splits", "fits"])
def test_damage_anywhere_in_an_intermediate_is_noticed_or_harmless(tmp_path, artifact):
    stages = Stages(tmp_path)
    stages.split()
    stages.train("svc")
    path = tmp_path / getattr(stages, artifact)

    def read():
        if artifact == "splits":
            return read_arrays(str(path))
        return read_table(str(path), FIT_SCHEMA).to_pylist()

    intact, expected = path.read_bytes(), read()
    for position in np.random.default_rng(0).integers(len(intact), size=300):
        flipped = bytearray(intact)
        flipped[position] ^= 1 << position % 8
        for content in (flipped, intact[:position]):
            path.write_bytes(content)
            try:
                np.testing.assert_equal(read(), expected)
            except InputError:
                assert not path.exists()
