"""Time the dry run of 100 data sets with 100 splits each, and count what it would submit.

The sets are files with the sizes of the default ten, ten times over.
They are parsed before the clock starts.
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd

from ccsvm._workflow.plan import load_study
from ccsvm._workflow.resources import job_size
from ccsvm.paths import project_root


def write_config(folder: Path) -> dict:
    datasets, random = [], np.random.default_rng(0)
    for number, shape in enumerate(10 * list(load_study({}).shapes.values())):
        table = pd.DataFrame(random.normal(size=shape).round(2)).add_prefix("x")
        table["y"] = random.random(len(table)) < 0.2
        table.to_parquet(path := folder / f"set{number}.parquet")
        datasets.append({"path": str(path), "target": "y"})
    config = {"datasets": datasets, "folds": 5, "repeats": 20}
    (folder / "config.json").write_text(json.dumps(config))
    return config


def requested_minutes(study) -> int:
    sizes = [
        job_size(study, name, block, method)
        for name in study.datasets
        for block in study.fold_blocks(name)
        for method in (None, *study.methods)  # the split and the fits
    ]
    return study.config["repeats"] * sum(size.threads * size.minutes(1) for size in sizes)


def main() -> None:
    root = project_root()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        study = load_study(write_config(Path(folder)))
        command = [
            *(sys.executable, "-m", "snakemake", "--dry-run", "--quiet=rules"),
            *(f"--snakefile={root / 'Snakefile'}", f"--profile={root / 'profiles/slurm'}"),
            "--configfile=config.json",
        ]
        started = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True)
        seconds = time.perf_counter() - started
    groups = study.config["repeats"] * sum(len(study.fold_blocks(name)) for name in study.datasets)
    print(f"Dry run: {seconds:.0f} s. Submissions for training: {groups}.")
    print(f"Their time limits add up to {requested_minutes(study) / 60:.0f} core-hours.")


if __name__ == "__main__":
    main()
