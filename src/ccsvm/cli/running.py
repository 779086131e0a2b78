"""`ccsvm run`: write a config, and hand over to Snakemake."""

import hashlib
import json
import os
import runpy
import sys
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from ccsvm._workflow.console import exit_interrupted
from ccsvm._workflow.workers import dismiss_workers, prepare_workers
from ccsvm.cli.configs import Config, run_config, shipped
from ccsvm.cli.forwarding import check_forwarded
from ccsvm.cli.options import Settings
from ccsvm.cli.outputs import check_writable
from ccsvm.errors import InputError
from ccsvm.files import atomic_path
from ccsvm.importing import allow_modules_in
from ccsvm.paths import project_root

_CHOOSES_EXECUTOR = {"--profile", "--executor", "-e"}


def run_workflow(
    arguments: Sequence[str],
    task: Settings,
    methods: str | None,
    folder: Path,
    cores: str | None,
    config: Config,
) -> None:
    is_paper = arguments[:1] == ("paper",) and not Path("paper").exists()
    snakefile, arguments = ("paper.smk", arguments[1:]) if is_paper else ("Snakefile", arguments)
    if "-" in arguments:
        raise InputError("run needs a file, since its jobs cannot share standard input")
    files = [Path(name) for name in takewhile(lambda name: not name.startswith("-"), arguments)]
    extra = _snakemake_options(arguments[len(files) :], cores)
    check_writable(folder / "results" / "metrics.csv")
    allow_modules_in(folder)
    allow_modules_in(Path.cwd())
    # Or a stray random.py in the user's folder would replace the standard library's in a worker.
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        if files:
            prepare_workers(1)  # more would compete with the reading of the file
        config = run_config(files, task, methods, config, folder)
        workflow = ["--snakefile", project_root() / snakefile, "--directory", folder.absolute()]
        run_snakemake(["--configfile", _write_config(config, folder), *workflow, *extra])
    finally:
        dismiss_workers()


def run_snakemake(options: Sequence[object]) -> None:
    """In this process, whose first worker is ready. It ends with Snakemake's exit status."""
    sys.argv = ["snakemake", *map(str, options)]
    try:
        runpy.run_module("snakemake", run_name="__main__")
    except KeyboardInterrupt:  # before our rules were read
        exit_interrupted()


def _snakemake_options(given: Sequence[str], cores: str | None) -> list[str]:
    check_forwarded(given)
    extra = list(given)
    flags = [argument.partition("=")[0] for argument in extra if argument.startswith("-")]
    if "--profile" in extra[:-1]:
        position = extra.index("--profile") + 1
        extra[position] = str(shipped(extra[position], "profiles", "") or extra[position])
    if cores is None:
        # On a cluster, the profile's own `cores` sizes the submissions.
        return extra if _CHOOSES_EXECUTOR & set(flags) else ["--cores", "all", *extra]
    if cores != "all" and not (cores.isdecimal() and int(cores) > 0):
        raise InputError(f"--cores is a number above 0, or all, not {cores!r}")
    return ["--cores", cores, *extra]


def _write_config(config: Config, folder: Path) -> Path:
    """Named by its content, so that a second run cannot change what a first one's jobs read."""
    content = json.dumps(config, indent=2, default=str).encode()
    name = hashlib.sha256(content).hexdigest()[:16]
    path = folder.absolute() / ".snakemake" / "ccsvm-configs" / f"{name}.json"
    with atomic_path(path) as partial:
        partial.write_bytes(content)
    return path
