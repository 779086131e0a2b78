import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time

import pytest
from filelock import FileLock

KILLS = int(os.environ.get("CCSVM_KILLS", "1"))
FAILS_ON_GLASS = """
from sklearn.naive_bayes import GaussianNB

class Model(GaussianNB):
    def fit(self, X, y):
        if X.shape[1] == 9:
            raise ArithmeticError("nine features")
        return super().fit(X, y)
"""
WAITS = """
import pathlib, time
from sklearn.naive_bayes import GaussianNB

class Model(GaussianNB):
    def fit(self, X, y):
        pathlib.Path("fitting").touch()
        while pathlib.Path("wait").exists():
            time.sleep(0.1)
        return super().fit(X, y)
"""


def with_own_mounts(script, *arguments):
    """A command prefix that runs a shell script in a private mount namespace."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"]).returncode:
        pytest.skip("needs Linux mount namespaces")
    return [*unshare, "sh", "-ec", script, "sh", *map(str, arguments)]


def test_a_wrong_key_stops_the_run_with_one_line(empty):
    empty.config["fold"] = 3
    output = empty.run(succeeds=False)
    assert "unknown key 'fold' (did you mean 'folds'?)" in output and "Traceback" not in output


def test_unfillable_folds_stop_the_run_before_any_training(finished):
    before = finished.fits(), finished.metrics()
    finished.config["folds"] = 40
    assert "ecoli: the positive class (imU) has 35 rows" in finished.run(succeeds=False)
    assert (finished.fits(), finished.metrics()) == before


def test_a_failing_method_is_named_and_other_work_is_kept(empty):
    (empty.path / "own.py").write_text(FAILS_ON_GLASS)
    empty.config |= {"methods": ["own", "svm"], "definitions": {"own": {"estimator": "own.Model"}}}
    output = empty.run(succeeds=False, target="all")
    log = "results/logs/train/glass/own/repeat0-fold-all.log"
    [line] = [line for line in output.splitlines() if "nine features" in line]
    assert "dataset=glass method=own" in line and log in line
    assert "Traceback" in (empty.path / log).read_text()
    assert {fit[:2] for fit in empty.fits()} == {
        ("glass", "svm"),
        ("ecoli", "svm"),
        ("ecoli", "own"),
    }
    assert not (empty.results / "metrics.csv").exists()


def test_a_method_that_crashes_its_process_costs_only_its_own_job(empty):
    crash = FAILS_ON_GLASS.replace('raise ArithmeticError("nine features")', "os._exit(9)")
    (empty.path / "own.py").write_text(f"import os\n{crash}")
    empty.config |= {"methods": ["own", "svm"], "definitions": {"own": {"estimator": "own.Model"}}}
    output = empty.run(succeeds=False)
    assert re.search("dataset=glass method=own .* its process died", output)
    assert len(empty.fits()) == 3


def test_a_damaged_intermediate_is_rebuilt(finished, undisturbed):
    path = finished.results / "work/fits/glass/smote/repeat0-fold-all.parquet"
    path.write_bytes(path.read_bytes()[:-100])
    assert "run again" in finished.run(succeeds=False)
    assert finished.retrained() == {("glass", "smote", "repeat0-fold-all")}
    assert finished.metrics() == undisturbed.metrics()


def test_a_second_run_in_one_folder_is_refused(finished, undisturbed):
    finished.config["seed"] = 1
    with FileLock(finished.path / ".snakemake/ccsvm.lock"):
        assert "another run is working" in finished.run(succeeds=False)
    assert finished.metrics() == undisturbed.metrics()


def test_ctrl_c_is_named_and_the_run_resumes(empty):
    (empty.path / "own.py").write_text(WAITS)
    (empty.path / "wait").touch()
    empty.config |= {"methods": ["own"], "definitions": {"own": {"estimator": "own.Model"}}}
    (empty.path / "mine.yaml").write_text(json.dumps(empty.config))
    command = [sys.executable, "-Pc", "import sys, ccsvm.cli; sys.exit(ccsvm.cli.main())", "run"]
    command += ["--configfile", "mine.yaml", "--", "results/metrics.csv"]

    def as_in_a_terminal():
        os.setsid()
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        command, cwd=empty.path, stderr=subprocess.PIPE, text=True, preexec_fn=as_in_a_terminal
    ) as process:
        while process.poll() is None and not (empty.path / "fitting").exists():
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        output = process.communicate(timeout=60)[1]
    assert process.returncode == 130, output
    assert "was interrupted" in output.splitlines()[-1]
    assert not re.search("memory|Traceback|Failed|Error", output)
    (empty.path / "wait").unlink()
    empty.run()
    assert len(empty.fits()) == 2


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_killed_run_resumes_to_the_same_bytes(empty, undisturbed, seed):
    # Counting files places the kill inside the run on a machine of any speed.
    def files(folder):
        return sum(len(names) for _, _, names in os.walk(folder.path))

    empty.config["job_per_fold_from_rows"] = 0
    moment = random.Random(seed).randrange(1, 3 * files(undisturbed) // 2)
    with subprocess.Popen(empty.command(), stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and files(empty) < moment:
            time.sleep(0.001)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    empty.run()
    for name in ("metrics.csv", "predictions.parquet", "manifest.json"):
        assert (empty.results / name).read_bytes() == (undisturbed.results / name).read_bytes()
    assert not list(empty.path.rglob(".partial-*"))


def test_a_full_disk_is_named_and_the_run_resumes_with_room(empty, undisturbed):
    script = """
        folder=$1; shift
        mount -t tmpfs -o size=280k tmpfs "$folder"
        if "$@"; then exit 1; fi
        test ! -e "$folder/results/metrics.csv"
        mount -o remount,size=50m "$folder"
        "$@"
        cat "$folder/results/metrics.csv"
    """
    output = empty.run(prefix=with_own_mounts(script, empty.path))
    assert "No space left on device" in output
    assert undisturbed.metrics().decode() in output


def test_processes_compile_at_once_from_a_read_only_install(empty, undisturbed, monkeypatch):
    empty.use_own_checkout()
    for compiled in list(empty.root.rglob("*.nb[ic]")):
        compiled.unlink()
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache := empty.path.with_name("cache")))
    empty.config["datasets"] = ["glass"]
    empty.config["methods"] = ["smote", "svm", "cs_svm"]
    read_only = with_own_mounts('mount --bind -o ro "$1" "$1"; shift; exec "$@"', empty.root)
    empty.run("--workflow-profile=none", cores=3, prefix=read_only)
    assert list(cache.rglob("*.nbi")) and not list(empty.root.rglob("*.nbi"))
    assert empty.metrics().splitlines()[:4] == undisturbed.metrics().splitlines()[:4]
