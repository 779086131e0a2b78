"""Every method meets the same folds and criterion, and says what it chose."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification

from ccsvm._workflow.plan import load_study
from ccsvm.benchmark.protocol import check_method
from ccsvm.benchmark.training import train_fold
from ccsvm.cli.configs import read_config
from ccsvm.costs import Costs
from ccsvm.data.dataset import Dataset
from ccsvm.errors import InputError
from ccsvm.learners.methods import Method

X, Y = make_classification(500, 5, weights=[0.8], flip_y=0.1, random_state=0)
DATA = Dataset(pd.DataFrame(X).add_prefix("x"), Y.astype(np.int8))
FAIR = {"own_cut": False, "selection": "log_loss", "gaps": True}
TREES = {
    "estimator": "sklearn.ensemble.ExtraTreesClassifier",
    "params": {"n_estimators": 5},
    "grid": {"min_samples_leaf": {"integers": [2, 30]}, "max_features": {"uniform": [0.2, 1]}},
    "trials": 4,
}


def fitted(definition, name="mine", data=DATA):
    config = {"methods": [name], "definitions": {name: definition}, "protocol": FAIR}
    settings = load_study(config).train_settings("pima", name, "0")
    return train_fold(0, data.take(np.arange(300)), data.take(np.arange(300, 500)), settings, None)


def test_a_name_changes_nothing_but_a_seed_does():
    first, second, reseeded = fitted(TREES, "a"), fitted(TREES, "b"), fitted(TREES | {"seed": 1})
    for key in first.keys() - {"seconds"}:
        np.testing.assert_equal(first[key], second[key])
    assert not np.array_equal(first["score"], reseeded["score"])


def test_trials_begin_with_the_given_settings_and_stay_in_range():
    grid = {"a": {"loguniform": [1e-4, 1]}, "b": {"integers": [1, 3]}, "c": {"uniform": [2, 3]}}
    first, *others = Method("m", "m", "", grid=grid | {"d": ["x", "y"]}, trials=400).candidates(0)
    drawn = pd.DataFrame(others)
    assert (first, len(drawn), {*drawn.b}, {*drawn.d}) == ({}, 399, {1, 2, 3}, {"x", "y"})
    assert drawn.c.between(2, 3).all() and 0.4 < (drawn.a < 0.01).mean() < 0.6
    assert 2 <= json.loads(fitted(TREES)["params"])["min_samples_leaf"] <= 30


def test_a_drawn_C_is_searched_beside_the_given_one():
    drawn = {
        "grid": {"C": {"loguniform": [0.1, 1]}},
        "trials": 3,
        "params": {"C": 1e7, "gamma": 50},
    }
    assert len(fitted({"estimator": "ccsvm.WeightedSVC", **drawn})["score"]) == 200


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"trials": None}, "needs a number of `trials`"),
        ({"grid": {"C": {"loguniform": [0, 1]}}}, "is no loguniform range"),
    ],
)
def test_a_bad_range_is_named(change, message):
    with pytest.raises(InputError, match=message):
        check_method(Method("m", "m", **TREES | change), load_study({}).config["protocol"])


def test_log_loss_picks_the_setting_that_ranks_best():
    svm = {"estimator": "ccsvm.CostSensitiveSVC", "grid": {"gamma": [1000, 0.5, 3000]}}
    assert json.loads(fitted(svm)["params"]) == {"gamma": 0.5}


def test_a_method_that_tunes_itself_has_its_choices_recorded():
    inner = {"estimator": {"estimator": "sklearn.svm.SVC"}, "param_grid": {"gamma": [1e4, 0.5]}}
    search = {"estimator": "sklearn.model_selection.GridSearchCV", "params": inner}
    assert json.loads(fitted(search)["params"]) == {"gamma": 0.5}
    assert json.loads(fitted({}, "logistic")["params"]).keys() == {"C"}
    assert sum(json.loads(fitted({}, "auto")["params"])["weights"].values()) == pytest.approx(1)


def test_the_cost_with_hindsight_is_the_least_of_any_cut():
    misses = np.random.default_rng(0).lognormal(1, 1, 500)
    fit = fitted({}, "logistic", replace(DATA, costs=Costs(misses, 1.0)))
    urgency, y = fit["probability"] / (1 - fit["probability"]) * misses[300:], Y[300:]
    costs = [np.where(urgency >= cut, 1 - y, y * misses[300:]).mean() for cut in [*urgency, np.inf]]
    assert fit["hindsight_cost"] == pytest.approx(min(costs))
    assert fit["hindsight_cost"] <= np.where(fit["flagged"], 1 - y, y * misses[300:]).mean()


def test_a_second_config_amends_the_first(tmp_path):
    (mine := tmp_path / "mine.yaml").write_text("folds: 4\nprotocol: {gaps: false}")
    config = read_config(["suite", str(mine)])
    assert (config["name"], config["folds"]) == ("suite", 4)
    assert (config["protocol"]["gaps"], config["protocol"]["selection"]) == (False, "log_loss")
