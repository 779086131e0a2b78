import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import ParameterGrid

from ccsvm._workflow.plan import load_study
from ccsvm.benchmark.artifacts import read_arrays, write_dataset
from ccsvm.benchmark.catalog import load_catalog
from ccsvm.benchmark.protocol import check_method
from ccsvm.benchmark.splitting import split_task
from ccsvm.data.dataset import Dataset
from ccsvm.paths import read_project_yaml


@pytest.fixture(scope="module")
def studies():
    return [load_study(read_project_yaml(f"config/{n}.yaml")) for n in ("suite", "suite_noise")]


def test_every_source_counts_once(studies):
    for study in studies:
        families = [study.datasets[name].family for name in study.clean_datasets]
        assert sorted(families) == sorted({source.family for source in load_catalog().values()})


def test_every_method_builds_and_every_search_has_one_budget(studies):
    methods = [method for study in studies for method in study.methods.values()]
    for method in methods:
        check_method(method, studies[0].config["protocol"])
    assert {(len(ParameterGrid(m.grid)), m.grid_folds) for m in methods if m.grid} == {(6, 2)}


def test_the_leaderboard_names_what_the_suite_runs(studies):
    suite, board = studies[0], studies[0].config["leaderboard"]
    assert sorted(m for family in board["families"].values() for m in family) == sorted(
        suite.methods
    )
    assert set(board["developed_on"]) < set(suite.datasets)


def test_large_parts_are_sampled_in_proportion_and_stay_apart(tmp_path):
    y = (np.arange(3000) % 10 == 0).astype(np.int8)
    task, split = str(tmp_path / "task.npz"), str(tmp_path / "split.npz")
    write_dataset(task, Dataset(pd.DataFrame({"x": np.arange(3000.0)}), y), {"positive_label": "1"})
    study = load_study({"max_training_rows": 400, "max_test_rows": 200})
    split_task(task, split, study.split_settings("pima", "0", "all"))
    for fold in read_arrays(split).values():
        assert list(np.bincount(y[fold["train"]])) == [360, 40]
        assert list(np.bincount(y[fold["test"]])) == [180, 20]
        assert not {*fold["train"]} & {*fold["test"]}
