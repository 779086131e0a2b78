import json
import subprocess
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline

from ccsvm import WeightedSVC
from ccsvm.decision.methods import load_methods
from ccsvm.errors import InputError
from ccsvm.evaluation.folds import inner_folds
from ccsvm.evaluation.rows import Rows
from ccsvm.model import Scorer, load_model, save_model, saveable_method, train_model
from ccsvm.tables import make_encoder, read_table, read_task

SAVED = Path(__file__).parent / "saved"
OWN_METHODS = [name for name, m in load_methods().items() if m.estimator.startswith("ccsvm.")]


@pytest.fixture
def task(claims, save):
    return read_task(save(claims), "fraud")


@pytest.fixture
def model(task):
    return train_model(task, saveable_method("svm"), 5, 1)


@pytest.fixture
def stored(model, tmp_path):
    save_model(model, path := tmp_path / "fraud.ccsvm")
    return path


@pytest.mark.parametrize("method", OWN_METHODS)
def test_a_saved_model_decides_as_it_did(method, task, claims, save, tmp_path):
    model, table = train_model(task, saveable_method(method)), read_table(save(claims))
    save_model(model, tmp_path / "m")
    scores, flagged = Scorer(load_model(tmp_path / "m")).decide(table)
    np.testing.assert_array_equal((scores, flagged), Scorer(model).decide(table))
    assert (flagged == task.y).mean() > 0.8


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.ccsvm")), ids=lambda path: path.stem)
def test_models_saved_by_earlier_releases_still_decide_alike(path):
    expected = pd.read_csv(path.with_suffix(".csv"))
    scores, flagged = Scorer(model := load_model(path)).decide(read_table(SAVED / "rows.csv"))
    np.testing.assert_allclose(scores, expected.score, atol=1e-4)
    assert flagged.tolist() == (expected.prediction == model.positive).tolist()


def test_the_threshold_is_the_cheapest_on_held_out_scores(model, task):
    pipeline = make_pipeline(make_encoder("standard"), WeightedSVC())
    folds = inner_folds(Rows(task.features, task.y), 3, seed=0)
    held = cross_val_predict(pipeline, task.features, task.y, cv=folds, method="decision_function")

    def cost(threshold):
        return 5 * (held[task.y == 1] <= threshold).sum() + (held[task.y == 0] > threshold).sum()

    assert cost(model.threshold) == min(map(cost, held))


def test_row_costs_decide_as_the_classifier_does(claims, save):
    task = read_task(path := save(claims), "fraud", cost_fn="amount")
    model = train_model(task, saveable_method("auto_svm"), "amount", 900)
    X = model.encoder.transform(task.features)
    expected = model.classifier.predict(X, cost_fn=task.cost_fn, cost_fp=np.full(150, 900))
    assert Scorer(model).decide(read_table(path))[1].tolist() == expected.tolist()


def test_an_infinite_threshold_survives(model, stored):
    save_model(replace(model, threshold=-np.inf), stored)
    assert load_model(stored).threshold == -np.inf


def test_damage_anywhere_is_refused_or_harmless(model, stored, claims, save):
    intact, table, refused = stored.read_bytes(), read_table(save(claims)), 0
    for position in range(0, len(intact), len(intact) // 60):
        flipped = intact[:position] + bytes([intact[position] ^ 0x10]) + intact[position + 1 :]
        for damaged in (flipped, intact[:position]):
            stored.write_bytes(damaged)
            try:
                loaded = load_model(stored)
            except InputError as error:
                refused += "damaged" in str(error)
            else:
                assert (Scorer(loaded).decide(table)[0] == Scorer(model).decide(table)[0]).all()
    assert refused > 100


def test_a_later_format_asks_for_an_upgrade(stored):
    with ZipFile(stored, "w") as archive:
        archive.writestr("ccsvm-model.json", json.dumps({"format": 99}))
    with pytest.raises(InputError, match=r"format 99.*upgrade"):
        load_model(stored)


@pytest.mark.parametrize("foreign", [subprocess.run, read_task, Rows(None, None)])
def test_only_estimators_are_loaded(foreign, model, stored):
    model.classifier.extra_ = foreign
    save_model(model, stored)
    with pytest.raises(InputError, match="which ccsvm does not load"):
        load_model(stored)


def test_a_failed_save_keeps_the_earlier_model(model, stored, monkeypatch):
    before = stored.read_bytes()

    def full_disk(*arguments, **options):
        raise OSError("No space left on device")

    monkeypatch.setattr("ccsvm.model.storage.ZipInfo", full_disk)
    with pytest.raises(OSError, match="No space"):
        save_model(model, stored)
    assert stored.read_bytes() == before
    assert not list(stored.parent.glob(".partial*"))
