"""The shipped results are those of today's code and configs, and anyone can stand beside them."""

import os
import random
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ccsvm._workflow.plan import plan_study
from ccsvm.benchmark.config import PROTOCOL_KEYS, chosen_methods, experiment_file, resolve_config
from ccsvm.errors import InputError
from ccsvm.paths import project_root, read_project_yaml, shipped_results
from ccsvm.report.results import KEY, Results
from ccsvm.report.shipped import Shipped

EXPERIMENTS = list(resolve_config({})["paper"].values())
BUNDLED = resolve_config({})["datasets"]
MINE = {"estimator": "sklearn.naive_bayes.GaussianNB"}


def config_of(experiment):
    return read_project_yaml(experiment_file(experiment))


@pytest.mark.parametrize("experiment", EXPERIMENTS)
def test_they_have_the_settings_of_their_config(experiment):
    config, shipped = resolve_config(config_of(experiment)), Shipped(experiment)
    for key in (*PROTOCOL_KEYS, "datasets", "methods", "leaderboard"):
        assert shipped.config[key] == config[key]
    assert shipped.specs == {name: vars(m) for name, m in chosen_methods(config).items()}
    assert shipped.means("gmean").notna().all(axis=None)


def test_they_fit_in_five_megabytes():
    assert 0 < sum(file.stat().st_size for file in shipped_results("").glob("*/*")) < 5e6


@pytest.mark.parametrize(
    ("experiment", "always"),
    [("suite", "auto"), ("costs", "logistic"), ("claims", "ccs_svm"), ("suite_noise", "ccs_svm")],
)
def test_a_sample_is_trained_again_with_the_same_results(empty, experiment, always):
    shipped, draw = Shipped(experiment), random.Random(experiment)
    installed = [
        m for m, spec in shipped.specs.items() if find_spec(spec["estimator"].split(".")[0])
    ]
    methods = sorted({always, *draw.sample(installed, 3)})
    datasets = draw.sample([name for name in BUNDLED if name != "german-numeric"], 2)
    if experiment == "costs":  # none of its tables is bundled
        if "CCSVM_SHARED_DATA" not in os.environ:
            pytest.skip("CCSVM_SHARED_DATA does not name a folder of real data files")
        datasets, empty.config["mirror"] = ["german"], os.environ["CCSVM_SHARED_DATA"] + "/uci"
    sample = {"name": "default", "datasets": datasets, "methods": methods, "reference": None}
    empty.config = (
        config_of(experiment) | sample | {"mirror": empty.config.get("mirror"), "repeats": 1}
    )
    empty.run()
    ours = Results(empty.results)
    theirs = shipped.fits.loc[ours.metrics.index]
    assert list(ours.fits["split_checksum"]) == list(theirs["split_checksum"])
    assert list(ours.datasets["checksum"]) == list(
        shipped.datasets["checksum"][ours.datasets.index]
    )
    # Another processor rounds differently, which now and then changes a choice among settings.
    gaps = (ours.metrics - theirs)[["auc", "gmean"]].abs()
    assert (gaps.median() < 0.003).all() and gaps["auc"].mean() < 0.01


def test_a_newcomer_trains_one_method_and_gets_the_whole_leaderboard(tmp_path):
    page = (project_root() / "docs/configuration.md").read_text("utf-8")
    [entry] = re.findall(r"^```yaml\n(against.*?)^```", page, re.S | re.M)
    (tmp_path / "entry.yaml").write_text(entry)
    amended = "datasets: [pima, glass, german-numeric]\n"
    amended += "metrics: {kappa: sklearn.metrics.cohen_kappa_score}"
    (tmp_path / "more.yaml").write_text(amended)
    command = [Path(sys.executable).with_name("ccsvm"), "run", "--methods", "mine,auto_svm,cs_svm"]
    command += ["--configfile", "entry.yaml", "--configfile", "more.yaml"]
    said = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout
    assert "CatBoost (stored)" in said and "AutoCostSVC (stored)" not in said
    results, shipped = Results(folder := tmp_path / "results/against-suite"), Shipped("suite")
    assert {path.name for path in folder.glob("work/fits/*/*")} == {"mine", "auto_svm", "cs_svm"}
    assert set(results.methods) == {"mine", "cs_svm", *shipped.methods}
    stored = results.metrics.query("stored")
    np.testing.assert_allclose(stored["gmean"], shipped.metrics["gmean"][stored.index])
    assert stored.index.nlevels == len(KEY) and "auto_svm" not in stored.index.unique("method")
    tests = (
        pd.read_csv(folder / "tables/analysis/across_sets.csv").groupby("metric")["rival"].size()
    )
    assert (tests["gmean"], tests["kappa"]) == (len(shipped.methods) + 1, 2)
    for name in ("critical_difference_gmean", "critical_difference_kappa", "quality_time"):
        assert (folder / f"figures/overview/{name}.png").exists()
    assert "The stored methods were trained by" in (folder / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 1}, "config.seed must stay 0"),
        ({"protocol": {"gaps": False}}, "config.protocol must stay"),
        ({"datasets": ["car"]}, "unknown entry 'car'"),
        ({"datasets": [{"name": "pima", "cost_fn": 2, "cost_fp": 1}]}, "unknown entry"),
        ({"methods": ["forest"], "definitions": {"forest": MINE}}, "another method called forest"),
    ],
)
def test_stored_results_are_refused_under_another_protocol(change, message):
    with pytest.raises(InputError, match=message):
        plan_study({"against": "suite", "methods": ["svm"], **change})


@pytest.mark.parametrize(
    ("file", "column", "what"),
    [("folds", "split_checksum", "folds"), ("datasets", "checksum", "rows")],
)
def test_stored_results_are_refused_for_other_rows(empty, file, column, what):
    empty.use_own_checkout()
    stored = pd.read_parquet(path := empty.root / f"resources/results/suite/{file}.parquet")
    stored.assign(**{column: stored[column] + 1}).to_parquet(path)
    empty.config = {
        "against": "suite",
        "name": "default",
        "datasets": ["glass"],
        "methods": ["svm"],
    }
    assert f"the {what} of glass are not those of the stored results" in empty.run(succeeds=False)


def test_one_command_redraws_the_findings(empty):
    empty.run(target="findings")
    page = (project_root() / "docs/findings.md").read_text("utf-8")
    figures = re.findall(r"images/(\w+\.png)", page)
    assert len(figures) == 4 and all(
        (empty.results / "findings" / name).exists() for name in figures
    )
    assert (empty.results / "findings/readings.md").read_text("utf-8").split("\n\n")[1] in page
    assert not (empty.results / "work").exists()
