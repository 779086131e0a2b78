import json
import shutil
import subprocess
import sys

import pytest

from ccsvm.paths import project_root

SMALL = {"datasets": ["glass", "ecoli"], "methods": ["smote", "ccs_svm"], "folds": 3, "repeats": 1}


class Folder:
    """A working directory in which Snakemake runs a small experiment."""

    def __init__(self, path, root=None):
        self.path, self.root = path, root or project_root()
        self.results = path / "results"
        self.config = dict(SMALL)
        path.mkdir(exist_ok=True)

    def command(self, *arguments, cores=2, target="results/metrics.csv"):
        (config := self.path.with_suffix(".json")).write_text(json.dumps(self.config))
        return [
            *(sys.executable, "-m", "snakemake", target, f"--cores={cores}"),
            *(f"--snakefile={self.root / 'Snakefile'}", f"--directory={self.path}"),
            *("--configfile", str(config), *arguments),
        ]

    def run(self, *arguments, succeeds=True, prefix=(), **options):
        """All that the run prints."""
        command = [*prefix, *self.command(*arguments, **options)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600)
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
        return done.stdout + done.stderr

    def metrics(self):
        return (self.results / "metrics.csv").read_bytes()

    def fits(self):
        """When each file of fits was written, by its data set, method and split."""
        folder = self.results / "work" / "fits"
        return {
            path.relative_to(folder).with_suffix("").parts: path.stat().st_mtime_ns
            for path in folder.rglob("[!.]*.parquet")
        }

    def retrained(self, *arguments, **options):
        before = self.fits()
        self.run(*arguments, **options)
        return {fit for fit, written in self.fits().items() if written != before.get(fit)}

    def use_own_checkout(self):
        """Run from a copy of the project that the test may edit."""
        self.root = self.path.with_name("check out")
        for part in (
            "config",
            "envs",
            "profiles",
            "resources/data",
            "resources/results",
            "src",
            "workflow",
        ):
            shutil.copytree(project_root() / part, self.root / part)
        for name in ("Snakefile", "paper.smk"):
            shutil.copy(project_root() / name, self.root)


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    """The small experiment, run once as far as its metrics. Tests only read it."""
    folder = Folder(tmp_path_factory.mktemp("undisturbed") / "run")
    folder.run()
    return folder


@pytest.fixture
def empty(tmp_path):
    return Folder(tmp_path / "my run")


@pytest.fixture
def finished(undisturbed, empty):
    shutil.copytree(undisturbed.path, empty.path, dirs_exist_ok=True)
    return empty
