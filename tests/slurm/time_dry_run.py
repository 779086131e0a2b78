"""Time the dry run of 100 data sets with 100 splits each, and count what it would submit.

The sets are files with the sizes of the default ten, ten times over. A dry run does not parse them.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ccsvm._workflow.plan import load_study
from ccsvm._workflow.resources import job_size
from ccsvm.paths import project_root

ROW = b"0.5," * 19 + b"yes\n"


def write_config(folder: Path) -> dict:
    datasets = []
    for number, like in enumerate(10 * list(load_study({}).datasets.values())):
        (path := folder / f"set{number}.csv").write_bytes(ROW * like.rows)
        datasets.append({"path": str(path)})
    config = {"datasets": datasets, "folds": 5, "repeats": 20}
    (folder / "config.json").write_text(json.dumps(config))
    return config


def requested_minutes(study) -> int:
    sizes = [
        job_size(study, name, block, method)
        for name in study.datasets
        for block in study.fold_blocks(name)
        for method in (None, None, *study.methods)  # the split, the confidences, and the fits
    ]
    return study.config["repeats"] * sum(size.threads * size.minutes(1) for size in sizes)


def main() -> None:
    root = project_root()
    with tempfile.TemporaryDirectory() as folder:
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
