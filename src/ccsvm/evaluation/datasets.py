"""The data sets of an experiment: catalogued tasks, users' files, and their noisy copies."""

import hashlib
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ccsvm.errors import InputError
from ccsvm.evaluation.config import unknown
from ccsvm.paper.catalog import CatalogTask, Source, parse_source
from ccsvm.paths import read_project_yaml

# A file is not read before its job runs, so its shape is guessed from its size.
_ASSUMED_FEATURES = 20
_ASSUMED_BYTES_PER_CELL = 4


@dataclass(frozen=True)
class Dataset:
    """`id` is safe in file names, and `base` is the id of the same data without noise.

    A catalogued set has `source` and `task`; a user's file has `path` and `columns`.
    """

    id: str
    base: str
    title: str
    rows: int
    features: int
    cost_fn: float | str | None = None
    cost_fp: float | str | None = None
    source: Source | None = None
    task: CatalogTask | None = None
    path: str | None = None
    columns: dict[str, str] | None = None
    noise: str = "none"
    noise_rate: float = 0.0


def load_catalog() -> dict[str, Source]:
    sources = {}
    for name, entry in read_project_yaml("config/catalog.yaml").items():
        try:
            sources[name] = parse_source(name, entry)
        except (KeyError, TypeError) as error:
            raise InputError(
                f"config/catalog.yaml: bad or missing key in {name}: {error}"
            ) from None
    return sources


def list_datasets(config: dict[str, Any]) -> dict[str, Dataset]:
    by_task = {task: source for source in load_catalog().values() for task in source.tasks}
    datasets: dict[str, Dataset] = {}
    for entry in config["datasets"]:
        keys = {"name": entry} if isinstance(entry, str) else entry
        if (keys.get("cost_fn") is None) != (keys.get("cost_fp") is None):
            raise InputError(f"config.datasets: give both cost_fn and cost_fp in {entry}")
        clean = _file(keys) if "path" in keys else _catalogued(keys, by_task)
        for dataset in [clean, *_noisy_copies(clean, **config["noise"])]:
            if dataset.id in datasets:
                raise InputError(
                    f"config.datasets: {dataset.title!r} appears twice; give each file its own name"
                )
            datasets[dataset.id] = dataset
    return datasets


def _catalogued(keys: dict[str, Any], by_task: dict[str, Source]) -> Dataset:
    name = keys["name"]
    if name not in by_task:
        problem = unknown("data set", name, by_task)
        raise InputError(f"config.datasets: {problem}; a file is written as {{path: FILE}}")
    source = by_task[name]
    task = source.tasks[name]
    return Dataset(
        id=name,
        base=name,
        title=task.title,
        rows=task.positives + task.negatives,
        features=source.layout.features,
        cost_fn=keys.get("cost_fn", task.cost_fn),
        cost_fp=keys.get("cost_fp", task.cost_fp),
        source=source,
        task=task,
    )


def _file(keys: dict[str, Any]) -> Dataset:
    path = Path(keys["path"]).expanduser()
    if not path.is_file():
        raise InputError(f"config.datasets: there is no file {str(path.absolute())!r}")
    title = keys.get("name", path.stem)
    return Dataset(
        id=_file_safe(title),
        base=_file_safe(title),
        title=title,
        rows=path.stat().st_size // (_ASSUMED_FEATURES * _ASSUMED_BYTES_PER_CELL),
        features=_ASSUMED_FEATURES,
        cost_fn=keys.get("cost_fn"),
        cost_fp=keys.get("cost_fp"),
        path=str(path),
        columns={key: str(keys[key]) for key in ("target", "positive", "group") if key in keys},
    )


def _file_safe(title: str) -> str:
    """`title` if it is safe as a file name, else its safe part and a hash that keeps it apart."""
    safe = re.sub(r"[^A-Za-z0-9_]+", "-", title)[:40].strip("-_")
    if safe == title:
        return title
    return f"{safe or 'data'}-{hashlib.sha256(title.encode()).hexdigest()[:6]}"


def _noisy_copies(clean: Dataset, kinds: list[str], rates: list[float]) -> list[Dataset]:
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
