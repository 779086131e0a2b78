import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

OWN_MODULE = "from sklearn.naive_bayes import GaussianNB as Model\n"
WITH_HELPER = """
from sklearn.linear_model import LogisticRegression
import helper

class Model(LogisticRegression):
    def decision_function(self, X):
        return helper.SCALE * super().decision_function(X)
"""


def edit(path):
    path.write_text(path.read_text() + "\n# edited\n")


def test_additions_compute_only_what_is_new_and_change_no_other_number(finished):
    old_fits, old_lines = set(finished.fits()), set(finished.metrics().splitlines())
    finished.config |= {
        "datasets": ["pima", "glass", "ecoli"],
        "methods": ["svm", "smote", "ccs_svm"],
        "repeats": 2,
    }
    assert finished.retrained() == set(finished.fits()) - old_fits
    lines = finished.metrics().splitlines()
    assert len(lines) == 1 + 3 * 3 * 2 * 3
    assert old_lines < set(lines)


def test_a_changed_setting_reruns_what_depends_on_it(finished):
    finished.config["definitions"] = {"smote": {"params": {"C": 2}}, "ccs_svm": {"label": "New"}}
    assert {method for _, method, _ in finished.retrained()} == {"smote"}
    finished.config["protocol"] = {"svm": {"C": 5}}
    assert {method for _, method, _ in finished.retrained()} == {"ccs_svm"}


def test_results_whose_records_are_lost_are_not_trusted(finished):
    shutil.rmtree(finished.path / ".snakemake")
    finished.config["seed"] = 1
    plan = finished.run("--dry-run", target="all")
    assert plan.count("rule train:") == len(finished.fits())


def test_an_edit_to_code_reruns_what_imports_it(finished):
    finished.use_own_checkout()
    (finished.path / "own.py").write_text(OWN_MODULE)
    finished.config |= {"methods": ["ccs_svm", "own"], "datasets": ["glass"]}
    finished.config["definitions"] = {"own": {"estimator": "own.Model"}}
    library = finished.root / "src" / "ccsvm"

    for plot in (library / "plotting").glob("*.py"):
        edit(plot)
    assert {method for _, method, _ in finished.retrained()} == {"own"}
    edit(finished.path / "own.py")
    assert {method for _, method, _ in finished.retrained()} == {"own"}
    edit(library / "svm" / "solver" / "smo.py")
    plan = finished.run("--dry-run")
    assert "method=ccs_svm" in plan and "method=own" not in plan


def test_a_users_file_is_followed_by_content(empty):
    def write(shift):
        y = np.arange(60) % 3 == 0
        x = np.random.default_rng(0).normal(shift * y)
        pd.DataFrame({"x": x, "label": np.where(y, "sick", "well")}).to_csv(path, index=False)
        os.utime(path, (0, 0))

    path = empty.path / "我的 {data} $(file).csv"
    dataset = {"path": str(path), "target": "label", "cost_fn": 5, "cost_fp": 1, "allow": "x"}
    empty.config |= {"datasets": [dataset], "methods": ["cs_svm"]}
    write(shift=0)
    empty.run()
    write(shift=100)
    empty.run()
    metrics = pd.read_csv(empty.results / "metrics.csv")
    assert (metrics[["gmean", "savings"]] == 1).all(axis=None)
    [about] = pd.read_parquet(empty.results / "datasets.parquet").itertuples()
    assert (about.title, about.positive_label) == (path.stem, "sick")
    assert (about.cost_flag_all, about.cost_flag_none) == (40 / 60, 100 / 60)


@pytest.mark.parametrize("folder", [".", "elsewhere"])
def test_a_method_beside_a_users_file_follows_its_helper(claims, tmp_path, folder):
    def mean_auc(scale):
        (tmp_path / "helper.py").write_text(f"SCALE = {scale}\n")
        command = [sys.executable, "-Pc", "import sys, ccsvm.cli; sys.exit(ccsvm.cli.main())"]
        command += ["run", "claims.csv", "--target", "fraud", "--configfile", "mine.yaml"]
        command += ["--dir", folder, "--", "results/metrics.csv"]
        subprocess.run(command, cwd=tmp_path, check=True)
        return pd.read_csv(tmp_path / folder / "results/metrics.csv").auc.mean()

    claims.to_csv(tmp_path / "claims.csv", index=False)
    (tmp_path / "own.py").write_text(WITH_HELPER)
    (tmp_path / "mine.yaml").write_text(
        "{methods: [own], repeats: 1, definitions: {own: {estimator: own.Model}}}"
    )
    assert mean_auc(1) > 0.9
    if folder == ".":
        assert mean_auc(0.0) == 0.5
