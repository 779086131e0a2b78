"""From a command's options to a config, so that `run` and `fit` mean the same by them."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from ccsvm.benchmark.config import merge, resolve_config, unknown
from ccsvm.benchmark.entries import distinct_titles, valid_options
from ccsvm.cli.console import introduce, progress
from ccsvm.cli.options import Settings, flag
from ccsvm.data.options import TableOptions
from ccsvm.errors import InputError
from ccsvm.paths import project_root
from ccsvm.telling import say

Config = dict[str, Any]

# The methods that a file is compared on unless it has more rows than this. The bounds keep a run
# to a few minutes on two cores.
_MOST_ROWS = {
    **dict.fromkeys(["auto", "logistic", "boosting"], 5_000_000),
    **dict.fromkeys(["auto_svm", "ccs_svm"], 8_000),
}
_MOST_ROWS_FOR_ALL_FOLDS = 50_000  # beyond, three folds are steady enough
_FEWEST_FOLDS = 3


def read_config(
    names: Sequence[str], seed: int | None = None, changes: Sequence[str] = ()
) -> Config:
    """Config files or shipped experiments, merged in turn, with each KEY=VALUE of `changes`."""
    config: Config = reduce(merge, map(_read_yaml, names), {})
    for change in changes:
        key, equals, value = change.partition("=")
        if not equals:
            raise InputError(f"--config takes KEY=VALUE, not {change!r}")
        config = merge(config, _mapping(f"{key}: {value}", f"--config {key}"))
    return config if seed is None else config | {"seed": seed}


def file_settings(file: Path, settings: Settings, config: Config) -> Settings:
    """What the config says of this file, if it lists it, and over that the command's options."""
    listed = (entry for entry in resolve_config(config)["datasets"] if "path" in _keys(entry))
    same = (e for e in listed if Path(e["path"]).expanduser().resolve() == file.resolve())
    return next(same, {}) | settings


def checked_options(settings: Settings) -> TableOptions:
    with spelled_as_options():
        return valid_options(settings)


@contextmanager
def spelled_as_options() -> Iterator[None]:
    """Name any fault in a goal as the command line spells it."""
    try:
        yield
    except InputError as error:
        spelled = re.sub(
            r"\b(cost_\w+|prevalence|max_flagged|min_\w+)\b", lambda key: flag(key[0]), str(error)
        )
        raise InputError(spelled) from None


def run_config(
    files: list[Path], settings: Settings, methods: str | None, config: Config, folder: Path
) -> Config:
    if methods is not None:
        config["methods"] = list(dict.fromkeys(name.strip() for name in methods.split(",")))
    if files:
        return _files_config(files, settings, config, folder)
    for name in settings:
        raise InputError(f"{flag(name)} needs a FILE, which goes before any option for Snakemake")
    return config


def shipped(name: str, folder: str, suffix: str) -> Path | None:
    """What ships under this name, with or without its folder, unless the user has their own."""
    if Path(name).exists():
        return None
    path = project_root() / folder / (name.removeprefix(f"{folder}/").removesuffix(suffix) + suffix)
    return path if path.exists() else None


def _files_config(files: list[Path], settings: Settings, base: Config, folder: Path) -> Config:
    """The experiment for these files, each of which is read first to refuse a bad one early."""
    from ccsvm._workflow import parsed
    from ccsvm._workflow.plan import plan_study
    from ccsvm.benchmark.own_files import read_entry

    entries: list[Settings] = []
    for file, title in zip(files, distinct_titles(files), strict=True):
        entry = {"name": title} if file.is_file() else {}
        entry |= file_settings(file, settings, base) | {"path": str(file)}
        checked_options(entry)
        if "costs" in entry:
            entry["typed_costs"] = os.path.relpath(entry["costs"])
        entry["typed_path"] = os.path.relpath(file)
        entries.append(
            entry
            | {k: str(Path(entry[k]).absolute()) for k in ("path", "test", "costs") if k in entry}
        )
    config = base | {"datasets": entries}
    study, read = plan_study(config), {}
    for name in study.clean_datasets:
        with progress(f"reading {study.datasets[name].title}"):
            read[name] = read_entry(study.datasets[name])
    rows = max(len(task.data) for _, _, task in read.values())
    left_out = [] if "methods" in base else [m for m, most in _MOST_ROWS.items() if rows > most]
    config = _sized(rows, left_out) | config
    for method in plan_study(config).methods.values():
        method.check_rows(rows, "the largest file")
    config["folds"] = _feasible_folds(config, read, is_fixed="folds" in base)
    for name, (data, about, task) in read.items():
        introduce(study.datasets[name].title, task, about["notes"])
        waiting = parsed.waiting_rows(study.datasets[name], folder)
        if not waiting.with_suffix(".json").exists():
            parsed.keep(waiting, data, about)
    if left_out:
        say(f"Left out as slow on {rows:,} rows: {', '.join(left_out)}. --methods can add them.")
    return config


def _sized(rows: int, left_out: list[str]) -> Config:
    return {
        "methods": [method for method in _MOST_ROWS if method not in left_out],
        # On 300 or 1,000 rows, a second repeat takes only a twentieth off the error of a cost.
        "repeats": 1,
        "folds": resolve_config({})["folds"] if rows <= _MOST_ROWS_FOR_ALL_FOLDS else _FEWEST_FOLDS,
    }


def _feasible_folds(config: Config, read: dict[str, Any], is_fixed: bool) -> int:
    """As many folds as groups, copies and times can fill with both classes."""
    from ccsvm._workflow.checks import check_folds
    from ccsvm._workflow.plan import plan_study

    study = plan_study(config)
    try:
        for name, (data, about, _) in read.items():
            check_folds(study, name, data, about)
    except InputError:
        if is_fixed or config["folds"] <= _FEWEST_FOLDS:
            raise
        return _feasible_folds(config | {"folds": config["folds"] - 1}, read, is_fixed)
    return config["folds"]


def _keys(entry: Any) -> Any:
    return entry if isinstance(entry, dict) else {}


def _read_yaml(name: str) -> Config:
    path = shipped(name, "config", ".yaml") or Path(name)
    if not path.is_file():
        known = {file.stem for file in (project_root() / "config").glob("*.yaml")}
        raise InputError(unknown("config file", name, sorted(known - {"catalog", "methods"})))
    return _mapping(path.read_bytes(), str(path))


def _mapping(text: str | bytes, origin: str) -> Config:
    try:
        config = yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise InputError(f"{origin}: this is not valid YAML: {error}") from error
    if not isinstance(config, dict):
        raise InputError(f"{origin}: a config holds lines such as 'folds: 5'")
    return config
