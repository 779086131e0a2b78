import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ccsvm.learners.methods import MAX_ROWS
from ccsvm.paths import project_root
from ccsvm.report.contents import SET_FIGURES


@pytest.fixture
def launched(ccsvm, snakemake_options, tmp_path):
    """The config and the options that `ccsvm run` would hand to Snakemake."""

    def run(*arguments):
        command = snakemake_options
        run.said = ccsvm("run", *arguments, "--dir", tmp_path).err
        config = json.loads(Path(command[command.index("--configfile") + 1]).read_text())
        return config, command[command.index("--directory") + 2 :]

    return run


def test_without_a_file_it_is_the_default_experiment(launched):
    assert launched() == ({}, ["--cores", "all"])


def test_a_file_gets_ccs_svm_and_the_methods_that_tune_themselves(launched, claims, save):
    config, _ = launched(save(claims), "--target", "fraud", "--cost-fn", "amount", "--cost-fp", 2)
    assert config["methods"] == ["auto", "logistic", "boosting", "auto_svm", "ccs_svm"]
    assert (config["folds"], config["repeats"]) == (5, 1)
    [dataset] = config["datasets"]
    assert (dataset["name"], dataset["cost_fn"], dataset["cost_fp"]) == ("my table", "amount", 2)


def test_a_large_file_gets_the_quick_methods_and_a_note(launched, save):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"x": random.normal(size=60_000), "y": np.arange(60_000) % 9 // 8})
    config, _ = launched(save(rows), "--target", "y")
    assert (config["methods"], config["folds"]) == (["auto", "logistic", "boosting"], 3)
    assert "Left out as slow on 60,000 rows: auto_svm, ccs_svm" in launched.said


def test_a_method_past_its_limit_of_rows_is_refused(
    refusal, claims, save, tmp_path, monkeypatch, snakemake_options
):
    monkeypatch.setitem(MAX_ROWS, "square", 100)
    task = (save(claims), "--target", "fraud")
    assert "svm trains on at most 100" in refusal("run", *task, "--dir", tmp_path)
    assert "at most 100" in refusal("fit", *task, "--method", "svm", "--model", tmp_path / "m")


def test_a_date_column_brings_the_advice_to_split_by_time(
    ccsvm, claims, save, tmp_path, snakemake_options
):
    path = save(claims.assign(filed=pd.date_range("2024-01-01", periods=150)))
    command = ("run", path, "--target", "fraud", "--dir", tmp_path)
    assert "--time 'filed' trains on the past" in ccsvm(*command).err
    assert "trains on the past" not in ccsvm(*command, "--time", "filed").err


def test_a_share_of_positives_that_drifts_brings_it_too(ccsvm, save, tmp_path, snakemake_options):
    random = np.random.default_rng(0)
    drifting = random.random(2000) < np.linspace(0.03, 0.3, 2000)
    for y, advised in (
        (drifting, True),
        (random.permutation(drifting), False),
        (np.sort(drifting), False),
    ):
        path = save(pd.DataFrame({"x": random.normal(size=2000), "y": y}))
        said = ccsvm("run", path, "--target", "y", "--dir", tmp_path).err
        assert ("--time row trains on the past" in said) == advised


def test_few_groups_get_fewer_folds(launched, claims, save):
    path = save(claims.assign(site=np.arange(150) % 4))
    config, _ = launched(path, "--target", "fraud", "--group", "site", "--methods", "svm")
    assert config["folds"] == 4


def test_other_options_reach_snakemake_and_shipped_files_are_found(launched, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    config, extra = launched("--configfile", "tiny", "--profile", "slurm", "-n", "--jobs", 3)
    assert config["name"] == "tiny"
    assert extra == ["--profile", str(project_root() / "profiles" / "slurm"), "-n", "--jobs", "3"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--target", "frod"], "did you mean 'fraud'"),
        (["--target", "fraud", "--methods", "svm,smot"], "did you mean 'smote'"),
        (["--target", "fraud", "--cost_fn", "5"], "did you mean --cost-fn"),
        (["--target", "fraud", "--cores", "0"], "--cores"),
        (["--configfile", "tinny"], "did you mean 'tiny'"),
    ],
)
def test_bad_input_leaves_no_trace(
    arguments, message, refusal, claims, save, tmp_path, snakemake_options
):
    assert message in refusal("run", save(claims), *arguments, "--dir", tmp_path / "work")
    assert not (tmp_path / "work").exists() and not snakemake_options


def test_from_a_file_with_an_awkward_name_to_the_report(claims, save, tmp_path):
    name = "理赔 {a} $(touch ran) <b>.csv"
    save(claims.assign(who=np.arange(150) // 3).replace("yes", "<i>yes"), name)
    command = [sys.executable, "-c", "import sys, ccsvm.cli; sys.exit(ccsvm.cli.main())", "run"]
    command += [name, "--target", "fraud", "--group", "who", "--cost-fn", "amount"]
    command += ["--cost-fp", "500", "--methods", "svm,auto_svm"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert "flagging" in done.stdout
    report = tmp_path / "results" / "report.html"
    assert str(report) in done.stdout
    page = report.read_text(encoding="utf-8")
    assert "理赔 {a} $(touch ran) &lt;b&gt;" in page
    assert "<i>yes" not in page
    assert not (tmp_path / "ran").exists()
    predictions = pd.read_parquet(tmp_path / "results" / "predictions.parquet")
    assert len(predictions) == 2 * 150
    assert predictions.groupby(predictions.row // 3).fold.nunique().max() == 1


def command_in(folder, *arguments):
    command = [Path(sys.executable).with_name("ccsvm"), "run", "claims.csv", "--target", "fraud"]
    return subprocess.run(
        [*command, *arguments], cwd=folder, capture_output=True, text=True, timeout=600
    )


def test_a_file_gets_the_reports_figures_and_the_rest_on_request(claims, save, tmp_path):
    def figures(*arguments):
        done = command_in(tmp_path, "--methods", "svm", *arguments)
        assert done.returncode == 0, done.stderr
        drawn = (tmp_path / "results/figures").rglob("*.png")
        return {path.relative_to(tmp_path).parts[2] for path in drawn}

    save(claims, "claims.csv")
    (tmp_path / "random.py").write_text("raise SystemExit('not the standard library')")
    assert figures() == {"decision"}
    assert (tmp_path / "results/report.html").read_text("utf-8").count("<img") == 4
    assert figures("--", "figures") == {"decision", "overview", *SET_FIGURES}
    assert len(figures()) == 5
    # Those of the earlier results must not stay beside the new report.
    assert figures("--seed", "1") == {"decision"}


def test_a_bad_file_gets_one_line_although_workers_were_starting(claims, save, tmp_path):
    save(claims.drop(columns="fraud"), "claims.csv")
    done = command_in(tmp_path)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1 and "there is no column 'fraud'" in line
