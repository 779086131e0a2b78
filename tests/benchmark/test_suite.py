from importlib.util import find_spec
from itertools import chain

import numpy as np
import pandas as pd
import pytest

from ccsvm._workflow.plan import load_study
from ccsvm.benchmark.artifacts import read_arrays, write_dataset
from ccsvm.benchmark.catalog import load_catalog
from ccsvm.benchmark.config import chosen_methods, resolve_config
from ccsvm.benchmark.entries import list_entries
from ccsvm.benchmark.protocol import check_method
from ccsvm.benchmark.splitting import split_task
from ccsvm.data.dataset import Dataset
from ccsvm.paths import read_project_yaml
from ccsvm.report.comparisons import typical_seconds
from ccsvm.report.shipped import Shipped


def config(name):
    return resolve_config(read_project_yaml(f"config/{name}.yaml"))


def test_every_fit_source_is_screened_once():
    families = [entry.family for entry in list_entries(config("screening")).values()]
    unfit = {source.family for source in load_catalog().values() if source.unfit}
    costed = {"kaggle_credit", "pakdd_credit"}
    assert sorted(families) == sorted({s.family for s in load_catalog().values()} - unfit - costed)


def test_the_suite_leaves_out_the_saturated_sources_alone():
    auc = Shipped("screening").means("auc").mean(axis=1)
    kept = {*auc.index[auc < 0.99], *resolve_config({})["datasets"]}
    assert set(list_entries(config("suite"))) == kept


@pytest.mark.parametrize("name", ["suite", "costs", "claims", "suite_noise"])
def test_every_method_builds(name):
    for method in chosen_methods(settings := config(name)).values():
        if find_spec(method.estimator.partition(".")[0]):
            check_method(method, settings["protocol"])


def test_every_rival_has_30_settings_or_the_time_of_auto():
    seconds = typical_seconds(Shipped("suite"))
    ours = {"auto", "auto_svm", "boosting", "logistic"}
    for name, method in chosen_methods(config("suite")).items():
        if method.estimator.endswith("SVC") and name not in ours:
            assert len(method.candidates(0)) >= 30
        elif name not in ours:
            assert seconds[name] >= seconds["auto"]
        assert method.grid_folds == config("suite")["protocol"]["threshold_folds"] == 3


def test_the_leaderboard_names_what_the_suite_runs():
    suite, board = config("suite"), config("suite")["leaderboard"]
    assert sorted(chain(*board["families"].values())) == sorted(suite["methods"])
    assert set(board["developed_on"]) < set(list_entries(suite))


@pytest.mark.parametrize(
    ("every", "trained", "tested"), [(10, [360, 40], [180, 20]), (100, [990, 10], [594, 6])]
)
def test_large_parts_are_sampled_in_proportion_and_stay_apart(tmp_path, every, trained, tested):
    y = (np.arange(3000) % every == 0).astype(np.int8)
    task, split = str(tmp_path / "task.npz"), str(tmp_path / "split.npz")
    write_dataset(task, Dataset(pd.DataFrame({"x": np.arange(3000.0)}), y), {"positive_label": "1"})
    study = load_study({"max_training_rows": 400, "max_test_rows": 200})
    split_task(task, split, study.split_settings("pima", "0", "all"))
    for fold in read_arrays(split).values():
        assert list(np.bincount(y[fold["train"]])) == trained
        assert list(np.bincount(y[fold["test"]])) == tested
        assert not {*fold["train"]} & {*fold["test"]}
