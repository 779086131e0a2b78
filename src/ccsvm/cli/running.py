"""`ccsvm run`: write a config, and hand over to Snakemake."""

import hashlib
import json
import os
import sys
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import yaml

from ccsvm._workflow.plan import load_study
from ccsvm.cli.forwarding import check_forwarded
from ccsvm.cli.options import TaskOptions
from ccsvm.cli.outputs import check_writable
from ccsvm.errors import InputError
from ccsvm.evaluation.config import resolve_config, unknown
from ccsvm.files import atomic_path
from ccsvm.importing import allow_modules_in
from ccsvm.paths import project_root

Config = dict[str, Any]

# Past this size one cross-validation is steady enough, and a second doubles a long wait.
_MOST_ROWS_TO_REPEAT = 2_000
_FEWEST_FOLDS = 3
_CHOOSES_EXECUTOR = {"--profile", "--executor", "-e"}


def run_workflow(
    arguments: Sequence[str],
    options: TaskOptions,
    methods: str | None,
    folder: Path,
    cores: str | None,
    configfile: str | None,
) -> None:
    files = [Path(name) for name in takewhile(lambda name: not name.startswith("-"), arguments)]
    extra = _snakemake_options(arguments[len(files) :], cores)
    check_writable(folder / "results" / "metrics.csv")
    allow_modules_in(folder)
    allow_modules_in(Path.cwd())
    config = _read_config(configfile) if configfile else {}
    if methods is not None:
        config["methods"] = list(dict.fromkeys(name.strip() for name in methods.split(",")))
    if files:
        config = files_config(files, options, config)
    elif options.given:
        flag = next(iter(options.given)).replace("_", "-")
        raise InputError(f"--{flag} needs a FILE, which goes before any option for Snakemake")
    workflow = ["--snakefile", project_root() / "Snakefile", "--directory", folder.absolute()]
    settings = ["--configfile", _write_config(config, folder)]
    # Snakemake takes this process over, so that signals and the exit status are its own.
    # -P keeps a stray random.py in the user's folder from replacing the standard library's.
    command = [sys.executable, "-P", "-m", "ccsvm._workflow", *settings, *workflow, *extra]
    os.execv(sys.executable, list(map(str, command)))


def files_config(files: list[Path], options: TaskOptions, base: Config) -> Config:
    """The experiment for these files, each of which is read first to refuse a bad one early."""
    from ccsvm.cli.tasks import introduce, trainable_task

    tasks = [trainable_task(file, options) for file in files]
    defaults = resolve_config({})
    is_small = max(len(task.y) for task in tasks) <= _MOST_ROWS_TO_REPEAT
    config = {
        "methods": [*defaults["methods"], "auto_svm"],
        "repeats": defaults["repeats"] if is_small else 1,
        **base,
        "datasets": [
            {"path": str(file.absolute()), "name": title, **options.given}
            for file, title in zip(files, _titles(files), strict=True)
        ],
    }
    load_study(config)
    if options.group is not None and "folds" not in config:
        config["folds"] = _feasible_folds(config, defaults["folds"])
    for file, task in zip(files, tasks, strict=True):
        introduce(file, task)
    return config


def _titles(files: list[Path]) -> list[str]:
    """The shortest form of the files' names that tells them apart."""
    stems, names = [file.stem for file in files], [file.name for file in files]
    distinct = (titles for titles in (stems, names) if len(set(titles)) == len(files))
    return next(distinct, [str(file) for file in files])


def _feasible_folds(config: Config, folds: int) -> int:
    """As many folds as the groups can fill with both classes."""
    from ccsvm._workflow.checks import check_study

    try:
        check_study(load_study({**config, "folds": folds}))
    except InputError:
        if folds <= _FEWEST_FOLDS:
            raise
        return _feasible_folds(config, folds - 1)
    return folds


def _snakemake_options(given: Sequence[str], cores: str | None) -> list[str]:
    check_forwarded(given)
    extra = list(given)
    flags = [argument.partition("=")[0] for argument in extra if argument.startswith("-")]
    if "--profile" in extra[:-1]:
        position = extra.index("--profile") + 1
        extra[position] = str(_shipped(extra[position], "profiles", "") or extra[position])
    if cores is None:
        # On a cluster, the profile's own `cores` sizes the submissions.
        return extra if _CHOOSES_EXECUTOR & set(flags) else ["--cores", "all", *extra]
    if cores != "all" and not (cores.isdecimal() and int(cores) > 0):
        raise InputError(f"--cores is a number above 0, or all, not {cores!r}")
    return ["--cores", cores, *extra]


def _shipped(name: str, folder: str, suffix: str) -> Path | None:
    """What ships under this name, with or without its folder, unless the user has their own."""
    if Path(name).exists():
        return None
    path = project_root() / folder / (name.removeprefix(f"{folder}/").removesuffix(suffix) + suffix)
    return path if path.exists() else None


def _read_config(name: str) -> Config:
    path = _shipped(name, "config", ".yaml") or Path(name)
    if not path.is_file():
        shipped = {file.stem for file in (project_root() / "config").glob("*.yaml")}
        raise InputError(unknown("config file", name, sorted(shipped - {"catalog", "methods"})))
    try:
        config = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{path}: this is not valid YAML: {error}") from error
    if not isinstance(config, dict):
        raise InputError(f"{path}: a config holds lines such as 'folds: 5'")
    return config


def _write_config(config: Config, folder: Path) -> Path:
    """Named by its content, so that a second run cannot change what a first one's jobs read."""
    content = json.dumps(config, indent=2, default=str).encode()
    name = hashlib.sha256(content).hexdigest()[:16]
    path = folder.absolute() / ".snakemake" / "ccsvm-configs" / f"{name}.json"
    with atomic_path(path) as partial:
        partial.write_bytes(content)
    return path
