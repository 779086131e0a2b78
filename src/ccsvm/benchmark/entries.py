"""A config's `datasets`: catalogued tasks, users' files, and their noisy copies."""

import glob
import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ccsvm.benchmark.catalog import CatalogTask, Source, load_catalog
from ccsvm.benchmark.config import unknown
from ccsvm.data.options import TableOptions, table_options
from ccsvm.decision.goal import Goal, check_costs
from ccsvm.errors import InputError

_KEEL_FOLD = re.compile(r"(?P<name>.+)-\d+[a-z]*-(?P<fold>\d+)(?P<part>tra|tst)\.dat", re.I)


@dataclass(frozen=True)
class Entry:
    """`id` is safe in file names, and `base` is the id of the same data without noise.

    A catalogued set has `source` and `task`. A user's has `files` to train on: one, or one for
    each of its `tests`. Entries of one `family` count once in tests across data sets.
    `typed_path` and `typed_costs` lead to the first file and the matrix from where the run began.
    """

    id: str
    base: str
    title: str
    family: str
    options: TableOptions
    goal: Goal
    source: Source | None = None
    task: CatalogTask | None = None
    files: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    typed_path: str = ""
    typed_costs: str | None = None
    notes: tuple[str, ...] = ()
    noise: str = "none"
    noise_rate: float = 0.0

    @property
    def validation(self) -> str:
        if self.tests:
            return "test" if len(self.tests) == 1 else "folds"
        return "folds" if self.options.time is None else "time"

    def split_counts(self, config: Mapping[str, Any]) -> tuple[int, int]:
        """Its repeats and folds. Only shuffled folds can be drawn again."""
        is_shuffled = not self.tests and self.options.time is None
        return config["repeats"] if is_shuffled else 1, len(self.tests) or config["folds"]


def list_entries(config: Mapping[str, Any]) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for clean in _clean_entries(config["datasets"]):
        for entry in [clean, *_noisy_copies(clean, **config["noise"])]:
            if entry.id in entries:
                raise InputError(
                    f"config.datasets: {entry.title!r} appears twice; give each file its own name"
                )
            entries[entry.id] = entry
    return entries


def valid_options(keys: Mapping[str, Any]) -> TableOptions:
    """Refuses costs and limits that do not go together."""
    check_costs((options := table_options(keys)).amounts)
    if (goal := Goal.within(keys)) and options.costs:
        goal.check_with_matrix(bool(options.amounts))
    return options


def _clean_entries(datasets: list[str | dict[str, Any]]) -> Iterator[Entry]:
    is_catalogued = any(isinstance(keys, str) or "path" not in keys for keys in datasets)
    sources = load_catalog().values() if is_catalogued else ()
    by_task = {task: source for source in sources for task in source.tasks}
    for given in datasets:
        keys = {"name": given} if isinstance(given, str) else given
        try:
            yield from _own(keys) if "path" in keys else [_catalogued(keys, by_task)]
        except InputError as error:
            raise InputError(f"config.datasets: {error}") from None


def _catalogued(keys: dict[str, Any], by_task: dict[str, Source]) -> Entry:
    name = keys["name"]
    if name not in by_task:
        raise InputError(
            f"{unknown('data set', name, by_task)}; a file is written as {{path: FILE}}"
        )
    source = by_task[name]
    task = source.tasks[name]
    costs = {"cost_fn": task.cost_fn, "cost_fp": task.cost_fp, "cost_tp": task.cost_tp}
    options = valid_options(keys if "cost_fn" in keys else costs | keys)
    family = keys.get("family", source.family)
    return Entry(name, name, task.title, family, options, Goal.within(keys), source, task)


def _own(keys: dict[str, Any]) -> Iterator[Entry]:
    found = _data_files(Path(keys["path"]).expanduser())
    matrix = (
        str(_existing(Path(keys["costs"]).expanduser()).absolute()) if "costs" in keys else None
    )
    for name, (files, tests) in found.items():
        title = keys.get("name", name)
        if "name" in keys and len(found) > 1:
            title += f" {name}"
        if "test" in keys:
            tests = (str(_existing(Path(keys["test"]).expanduser())),) * len(files)
        safe = _file_safe(title)
        yield Entry(
            id=safe,
            base=safe,
            title=title,
            family=keys.get("family", safe),
            options=valid_options(keys | {"costs": matrix}),
            goal=Goal.within(keys),
            files=tuple(str(Path(file).absolute()) for file in files),
            tests=tuple(str(Path(file).absolute()) for file in tests),
            typed_path=_as_typed(files[0], keys),
            typed_costs=keys.get("typed_costs", matrix and os.path.relpath(matrix)),
            notes=tuple(keys.get("notes", ())),
        )


def _as_typed(file: str, keys: dict[str, Any]) -> str:
    """The way to the file from the folder in which the run was started."""
    start = os.path.relpath(file, keys["path"]) if "typed_path" in keys else None
    path = os.path.normpath(Path(keys["typed_path"], start)) if start else os.path.relpath(file)
    return f"./{path}" if path.startswith("-") else path


def _data_files(path: Path) -> dict[str, tuple[tuple[str, ...], tuple[str, ...]]]:
    """Files to train and to test on, by name, for a file, a folder or a pattern."""
    if path.is_file():
        return {path.stem: ((str(path),), ())}
    matches = [path] if path.is_dir() else map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207
    inside = (
        file for match in matches for file in (match.iterdir() if match.is_dir() else [match])
    )
    files = sorted(file for file in inside if file.is_file() and not file.name.startswith("."))
    ready: dict[str, dict[int, dict[str, str]]] = {}
    plain = []
    for file in files or [_existing(path)]:
        if keel := _KEEL_FOLD.fullmatch(file.name):
            fold = ready.setdefault(keel["name"], {}).setdefault(int(keel["fold"]), {})
            if fold.setdefault(keel["part"].lower(), str(file)) != str(file):
                raise InputError(f"{file} belongs to a second division of {keel['name']}; keep one")
        else:
            plain.append(file)
    # KEEL's folders often hold the whole set beside its folds.
    plain = [file for file in plain if file.stem not in ready]
    titled = zip(distinct_titles(plain), plain, strict=True)
    found: dict[str, Any] = {title: ((str(file),), ()) for title, file in titled}
    for name, folds in ready.items():
        pairs = [folds.get(number, {}) for number in range(1, max(folds) + 1)]
        if any(len(pair) < 2 for pair in pairs):
            raise InputError(f"a fold of {name} in {path} lacks its tra.dat or tst.dat file")
        found[name] = tuple(tuple(pair[part] for pair in pairs) for part in ("tra", "tst"))
    return found


def distinct_titles(files: list[Path]) -> list[str]:
    """The shortest form of the files' names that tells them apart."""
    stems, names = [file.stem for file in files], [file.name for file in files]
    distinct = (titles for titles in (stems, names) if len(set(titles)) == len(files))
    return next(distinct, [str(file) for file in files])


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"there is no file {str(path.absolute())!r}")
    return path


def _file_safe(title: str) -> str:
    """`title` if it is safe as a file name, else its safe part and a hash that keeps it apart."""
    safe = re.sub(r"[^A-Za-z0-9_]+", "-", title)[:40].strip("-_")
    if safe == title:
        return title
    return f"{safe or 'data'}-{hashlib.sha256(title.encode()).hexdigest()[:6]}"


def _noisy_copies(clean: Entry, kinds: list[str], rates: list[float]) -> list[Entry]:
    if "labels" in kinds and clean.options.costs:
        raise InputError(
            f"config.noise: wrong labels are for two classes, not {clean.title}'s matrix"
        )
    return [
        replace(
            clean,
            id=f"{clean.id}--{kind}-{100 * rate:g}".replace(".", "_"),
            title=f"{clean.title}, {kind} {100 * rate:g}%",
            noise=kind,
            noise_rate=rate,
        )
        for kind in kinds
        for rate in rates
    ]
