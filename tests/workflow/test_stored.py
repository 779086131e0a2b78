"""Targets that draw or tabulate read stored results, and change none of them."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from ccsvm.paths import project_root

SAVED = sorted((Path(__file__).parents[1] / "report/saved").iterdir())
RUN = [sys.executable, "-Pc", "import sys, ccsvm.cli; sys.exit(ccsvm.cli.main())", "run"]
MODULE = """
module ccsvm:
    snakefile: {snakefile!r}
    config: {{}}
    prefix: "benchmark"

use rule * from ccsvm as ccsvm_*

rule my_figures:
    input: rules.ccsvm_aggregate.output.metrics
    output: touch("mine.png")
"""


def state(files):
    return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in files}


def run(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("saved", SAVED, ids=lambda path: path.name)
def test_the_command_draws_each_released_format(saved, tmp_path):
    results = shutil.copytree(saved, tmp_path / "results")
    (results / "manifest.json").touch()  # a copy need not keep the order of the dates
    before = state(results.iterdir())
    (tmp_path / "mine.yaml").write_text("{datasets: [{path: gone.csv}], methods: [gone]}")
    run([*RUN, "--configfile", "mine.yaml", "--", "figures", "tables", "html_report"], tmp_path)
    assert state(before) == before
    assert not (results / "work/fits").exists()
    assert (results / "figures/roc/glass.pdf").exists() and (results / "report.html").exists()
    pd.testing.assert_frame_equal(
        pd.read_csv(results / "tables/gmean.csv"), pd.read_csv(saved / "expected-gmean.csv")
    )


def test_only_a_run_with_no_target_updates_results(finished):
    before = state(finished.results.glob("*.parquet")) | state([finished.results / "metrics.csv"])
    shutil.rmtree(finished.path / ".snakemake")
    finished.config["seed"] = 1
    options = ["--forceall", "--prioritize", "aggregate"]
    assert not finished.retrained(*options, target="results/tables/gmean.csv")
    assert state(before) == before
    assert finished.run("--dry-run", target="all").count("rule train:") == len(finished.fits())


def test_curves_of_earlier_results_are_not_drawn(finished):
    finished.run(target="tables")
    finished.config["methods"] = ["smote"]
    finished.run()
    finished.run(target="tables")
    assert set(pd.read_parquet(finished.results / "curves.parquet").method) == {"smote"}


def test_with_no_results_yet_drawing_trains_first(empty):
    empty.config |= {"datasets": ["glass"], "methods": ["svm"]}
    assert len(empty.retrained(target="figures")) == 1
    assert (empty.results / "figures/roc/glass.png").exists()


@pytest.mark.parametrize(
    ("snakefile", "folder", "rule"),
    [
        ("Snakefile", "benchmark/results", "ccsvm_tables"),
        ("Snakefile", "benchmark/results", "my_figures"),
        (project_root() / "paper.smk", "results", "default_tables"),
    ],
    ids=["module", "parent", "paper"],
)
def test_a_modules_rules_read_stored_results_too(snakefile, folder, rule, tmp_path):
    shutil.copytree(SAVED[0], tmp_path / folder)
    ours = str(project_root() / "workflow/Snakefile")
    (tmp_path / "Snakefile").write_text(MODULE.format(snakefile=ours))
    command = [sys.executable, "-m", "snakemake", rule, "--snakefile", snakefile, "--dry-run"]
    plan = run([*command, "--config", "mirror=nowhere"], tmp_path)
    assert re.findall(r"^\s*(?:local)?rule (\w+):", plan, re.MULTILINE) == [rule], plan


def test_the_graph_of_a_drawing_has_no_training(empty):
    shutil.copytree(SAVED[0], empty.results)
    graph = empty.run("--rulegraph", target="figures")
    assert "draw_overview" in graph and "aggregate" not in graph


def test_a_clusters_job_reads_stored_results_too(empty):
    shutil.copytree(SAVED[0], empty.results)
    (empty.results / "curves.parquet").unlink()
    before = state(empty.results.iterdir())
    jobs = ["--target-jobs", "average_curves:", "tables:"]
    jobs += ["--allowed-rules", "average_curves", "tables", "--mode", "remote", "--force"]
    empty.run(*jobs, target="--nolock")
    assert state(before) == before
    assert (empty.results / "tables/gmean.csv").exists()
