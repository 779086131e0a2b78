"""Splitting and training, called as the workflow calls them."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from ccsvm._workflow.parsed import load_file
from ccsvm._workflow.plan import plan_study
from ccsvm.benchmark.artifacts import read_arrays, read_fits, write_arrays
from ccsvm.benchmark.confidence import compute_confidence
from ccsvm.benchmark.importance import permutation_importance
from ccsvm.benchmark.loading import load_catalogued
from ccsvm.benchmark.splitting import fold_rows, split_task
from ccsvm.benchmark.training import train_method
from ccsvm.data.dataset import Dataset
from ccsvm.errors import InputError
from ccsvm.metrics import cost_at_thresholds, segment_values
from ccsvm.paths import project_root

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
        self.study = plan_study({"methods": list(methods), **config})
        self.base = self.study.clean_datasets[0]
        names = ("task.npz", "split.npz", "confidence.npz", "fits.parquet")
        self.task, self.splits, self.confidence, self.fits = (str(folder / n) for n in names)
        if (entry := self.study.datasets[self.base]).files:
            load_file(entry, folder / "waiting.npz", self.task)
        else:
            load_catalogued([str(raw)], self.task, self.study.load_settings(self.base))

    def split(self, block="0"):
        split_task(self.task, self.splits, self.study.split_settings(self.base, 0, block))
        folds = read_arrays(self.splits)
        return folds.get(block, folds)

    def train(self, method):
        confidence = self.confidence if self.study.reads_confidence(self.base, method) else None
        if confidence:
            settings = self.study.confidence_settings(self.base, 0)
            compute_confidence(self.task, self.splits, confidence, settings)
        settings = self.study.train_settings(self.base, method, 0)
        train_method(self.task, self.splits, self.fits, settings, confidence)
        return read_fits(self.fits).to_pylist()[0]


def test_a_fold_equals_the_same_fit_written_plainly(tmp_path):
    stages = Stages(tmp_path)
    split, fit = stages.split(), stages.train("svc")
    raw = np.loadtxt(GLASS, delimiter=",")
    y = raw[:, 10] >= 5
    X = MinMaxScaler().fit(raw[split["train"], 1:10]).transform(raw[:, 1:10])
    plain = SVC(C=10, gamma=1).fit(X[split["train"]], y[split["train"]])
    np.testing.assert_array_equal(fit["y_true"], y[fit["row"]])
    np.testing.assert_allclose(fit["score"], plain.decision_function(X[fit["row"]]), atol=1e-6)


@pytest.mark.parametrize("method", [*plan_study({}).methods, "searched", "auto", "auto_svm"])
def test_changing_test_rows_changes_nothing_that_is_fitted(tmp_path, method):
    stages = Stages(tmp_path, [method])
    test, before = stages.split()["test"], stages.train(method)
    task = read_arrays(stages.task)
    task["rows"]["features"].T[test[5:]] = np.random.default_rng(0).normal(
        0, 1e3, (len(test) - 5, 9)
    )
    write_arrays(stages.task, task)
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
    train_method(stages.task, stages.splits, stages.fits, settings)
    np.testing.assert_allclose(pd.read_parquet(stages.fits).score[0], shared["score"], atol=1e-2)
    stored = read_arrays(stages.confidence)
    stored["0"]["confidence"] /= 100
    write_arrays(stages.confidence, stored)
    train_method(stages.task, stages.splits, stages.fits, settings, stages.confidence)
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
    stages.split()

    def parts(name):
        settings = stages.study.train_settings(name, "svc", 0)
        return next(fold_rows(stages.task, stages.splits, settings))[1:3]

    (clean, clean_test), earlier = parts("glass"), set()
    sizes = np.bincount(clean.y)
    for percent in (10, 20, 30):
        noisy, test = parts(f"glass--{kind}-{percent}")
        before, after = (np.asarray(getattr(part, spoiled)) for part in (clean, noisy))
        changed = np.flatnonzero((before != after).reshape(len(clean), -1).any(axis=1))
        assert test.features.equals(clean_test.features) and (test.y == clean_test.y).all()
        assert earlier < set(changed)
        expected = np.round(percent / 100 * (sizes[[1, 1]] if kind == "labels" else sizes))
        np.testing.assert_array_equal(np.bincount(clean.y[changed]), expected)
        earlier = set(changed)


def test_an_overfitted_method_costs_nothing_where_flagging_all_costs_nothing(tmp_path):
    raw = project_root() / "resources/data/german-numeric/german.data-numeric"
    stages = Stages(tmp_path, ["svm"], raw, datasets=["german-numeric"])
    stages.split()
    fit, x = stages.train("svm"), np.linspace(0, 1, 101)
    thresholds = segment_values(fit["train_probability_cost"], fit["train_thresholds"], x)
    costs = cost_at_thresholds(fit["y_true"], fit["score"], thresholds, x)
    assert (costs <= np.minimum(x, 1 - x) + 0.04).all()


def test_a_cap_samples_training_rows_by_class_and_leaves_the_test_rows(tmp_path):
    whole, capped = (Stages(tmp_path, max_training_rows=cap).split() for cap in (None, 100))
    y = np.loadtxt(GLASS, delimiter=",")[:, 10] >= 5
    assert set(capped["train"]) < set(whole["train"]) and len(capped["train"]) == 100
    assert y[capped["train"]].mean() == pytest.approx(y.mean(), abs=0.01)
    np.testing.assert_array_equal(capped["test"], whole["test"])


def test_importance_is_the_auc_that_a_shuffled_column_loses():
    random = np.random.default_rng(0)
    y = np.arange(4000) % 5 == 0
    frame = pd.DataFrame({"used": random.normal(2 * y), "unused": random.normal(2 * y)})
    found = permutation_importance(lambda rows: rows.used.to_numpy(), Dataset(frame, y), 0)
    np.testing.assert_allclose(found, [roc_auc_score(y, frame.used) - 0.5, 0], atol=0.05)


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
    folds = Stages(tmp_path, datasets=[claims]).split(block="all").values()
    for fold in folds:
        assert set(fold["train"] // 3).isdisjoint(fold["test"] // 3)
    assert sorted(row for fold in folds for row in fold["test"]) == list(range(180))


def test_too_few_groups_are_named(tmp_path, claims):
    with pytest.raises(InputError, match=r"positive class \(yes\) has 15 groups, too few for 20"):
        Stages(tmp_path, datasets=[claims], folds=20).split()


@pytest.mark.parametrize("method", ["svc", "auto_svm"])
def test_dear_misses_flag_more_rows(tmp_path, claims, method):
    flagged = []
    for cost_fp in (2, 2000):
        dataset = {**claims, "cost_fn": "amount", "cost_fp": cost_fp}
        stages = Stages(tmp_path, [method], datasets=[dataset])
        stages.split()
        flagged.append(sum(stages.train(method)["flagged"]))
    assert flagged[0] > flagged[1]


@pytest.mark.parametrize("artifact", ["splits", "fits"])
def test_damage_anywhere_in_an_intermediate_is_noticed_or_harmless(tmp_path, artifact):
    stages = Stages(tmp_path)
    stages.split()
    stages.train("svc")
    path = tmp_path / getattr(stages, artifact)

    def read():
        if artifact == "splits":
            return read_arrays(str(path))
        return read_fits(str(path)).to_pylist()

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
