"""Our rules as a module of another workflow."""

import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pandas as pd
import pytest
import yaml
from filelock import FileLock

from ccsvm.paths import project_root

PARENT = """
module ccsvm:
    snakefile: {snakefile!r}
    config: {config!r}
    prefix: "./benchmark"

use rule * from ccsvm as ccsvm_*
use rule aggregate from ccsvm as ccsvm_aggregate with:
    priority: 1

onstart:
    print("their start")
"""
# What `snakedeploy deploy-workflow` writes, beside a copy of config/.
DEPLOYED = """
configfile: "config/config.yaml"

module ccsvm:
    snakefile: "{url}/workflow/Snakefile"
    config: config

use rule * from ccsvm
"""


def snakemake(folder, *arguments, succeeds=True):
    command = [sys.executable, "-m", "snakemake", *arguments, "--cores=2"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def url(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=project_root())
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_module_checks_locks_guards_and_gives_the_same_results(tmp_path, undisturbed):
    def run(succeeds=True, **changes):
        snakefile, config = project_root() / "workflow/Snakefile", undisturbed.config | changes
        (tmp_path / "Snakefile").write_text(PARENT.format(snakefile=str(snakefile), config=config))
        return snakemake(tmp_path, "ccsvm_aggregate", succeeds=succeeds)

    metrics = tmp_path / "benchmark/results/metrics.csv"
    assert "Error: ecoli" in run(succeeds=False, folds=40)
    with FileLock(tmp_path / ".snakemake/ccsvm.lock"):
        assert "another run is working" in run(succeeds=False)
    assert not metrics.parent.exists()

    metrics.parent.mkdir(parents=True)
    metrics.write_text("mine")
    assert "would replace benchmark/results/metrics.csv" in run(succeeds=False)
    assert metrics.read_text() == "mine"

    metrics.unlink()
    output = run()
    assert "their start" in output and f"Results: {metrics.parent}" in output
    assert metrics.read_bytes() == undisturbed.metrics()


def test_a_deployment_from_a_url_reads_its_own_config(tmp_path, url):
    def amend(name, **entries):
        path = tmp_path / "config" / name
        path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text("utf-8")) | entries))

    shutil.copytree(project_root() / "config", tmp_path / "config")
    (tmp_path / "workflow").mkdir()
    (tmp_path / "workflow/Snakefile").write_text(DEPLOYED.format(url=url))
    amend("methods.yaml", bayes={"label": "Bayes", "estimator": "sklearn.naive_bayes.GaussianNB"})
    amend("config.yaml", datasets=["glass"], methods=["bayes"], folds=3, repeats=1)
    output = snakemake(tmp_path)
    assert "Bayes" in output and f"Report:  {tmp_path}/results/report.html" in output
    assert set(pd.read_csv(tmp_path / "results/metrics.csv").method) == {"bayes"}
