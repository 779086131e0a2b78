"""paper.smk, on small experiments in a copy of the project."""

import subprocess
import sys

import pandas as pd
import pytest
import yaml

from ccsvm.paths import project_root

SMALL = {"datasets": ["glass"], "methods": ["svm", "ccs_svm"], "folds": 3, "repeats": 1}
EXPERIMENTS = {
    "ablation": {
        "methods": ["svm", "ccs_svm", "cs_svm"],
        "definitions": {"svm": {"params": {"C": 2}}},
    },
    "noise": {"datasets": ["ecoli"], "methods": ["svm"], "force_download": True},
}


def test_one_run_shares_fits_and_names_what_it_cannot_fetch(empty, tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "snakemake", f"--snakefile={empty.root / 'paper.smk'}"]
        command += ["--cores=2", *arguments]
        done = subprocess.run(command, cwd=empty.path, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    empty.use_own_checkout()
    configs = empty.root / "config"
    defaults = yaml.safe_load((configs / "config.yaml").read_text()) | SMALL
    defaults["paper"] = {"main": "default", "ablation": "ablation", "noise": "noise"}
    for name, config in {"config": defaults, **EXPERIMENTS}.items():
        (configs / f"{name}.yaml").write_text(yaml.safe_dump(config))

    output = run("--config", f"mirror={tmp_path / 'bare'}")
    assert "Left out noise, whose data cannot be reached: ecoli." in output
    assert not (empty.results / "noise").exists()
    trained = {path.name for path in (empty.results / "ablation/work/fits/glass").iterdir()}
    assert trained == {"svm", "cs_svm"}  # its svm is not the default study's
    default, ablation = (
        pd.read_csv(empty.results / name / "metrics.csv").query("method == 'ccs_svm'").gmean
        for name in (".", "ablation")
    )
    assert list(default) == list(ablation)
    assert (empty.results / "report.html").exists()
    assert (empty.results / "ablation/report.html").exists()
    assert "Nothing to be done" in run("--config", f"mirror={tmp_path / 'bare'}")
    run("ship", "--config", f"mirror={tmp_path / 'bare'}")
    assert {path.name for path in empty.path.glob("resources/results/*")} == {"default", "ablation"}
    shipped = pd.read_parquet(empty.path / "resources/results/ablation/folds.parquet")
    assert list(shipped.query("method == 'ccs_svm'").gmean) == pytest.approx(list(ablation))

    mirrors = [str(tmp_path / "bare"), str(project_root() / "resources/data")]
    plan = run("--dry-run", "--config", f"mirror={mirrors}")
    assert "Left out" not in plan and "rule noise_train:" in plan
    assert "rule default_train:" not in plan
    assert "rule default_tables:" in plan  # its claims wait for the new evidence
