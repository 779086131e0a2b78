"""The catalogue of public data sets: where their files are and which tasks they define."""

from dataclasses import dataclass, field
from typing import Any

from ccsvm.errors import InputError
from ccsvm.paths import read_project_yaml


@dataclass(frozen=True)
class RawFile:
    """One file of a source. `equivalents` are other files, by checksum, with the same rows.

    A `packed` file is served compressed, under that further suffix; True stands for ".Z".
    """

    name: str
    sha256: str
    packed: bool | str = False
    equivalents: dict[str, str] = field(default_factory=dict)

    @property
    def checksums(self) -> dict[str, str]:
        return {self.name: self.sha256, **self.equivalents}

    @property
    def served_name(self) -> str:
        return self.name + (".Z" if self.packed is True else self.packed or "")


@dataclass(frozen=True)
class CatalogTask:
    """Two classes made of a source's labels. Without `negative`, every other row is negative.

    A cost is a number, or the name of an amount that the `cost_model` gives each row.
    """

    title: str
    positive: list[str]
    positives: int
    negatives: int
    negative: list[str] | None = None
    cost_fn: float | str | None = None
    cost_fp: float | str | None = None
    cost_tp: float | str | None = None
    cost_model: str | None = None


@dataclass(frozen=True)
class Layout:
    """How the lines of a source's files are read. Rows that share `group_column` share a fold."""

    separator: str
    features: int
    label_column: int
    header_lines: int = 0
    drop_columns: list[int] = field(default_factory=list)
    drop_from: int | None = None
    categorical_columns: list[int] = field(default_factory=list)
    group_column: int | None = None


@dataclass(frozen=True)
class Source:
    """One entry of config/catalog.yaml. Sources of one `family` hold the same cases."""

    name: str
    family: str
    credit: str
    licence: str
    url: str
    files: list[RawFile]
    layout: Layout
    tasks: dict[str, CatalogTask]
    zip_url: str | None = None
    doi: str = ""
    unfit: str = ""  # why no benchmark of ours uses it


def load_catalog() -> dict[str, Source]:
    sources = {}
    for name, entry in read_project_yaml("config/catalog.yaml").items():
        try:
            sources[name] = _source(name, entry)
        except (KeyError, TypeError) as error:
            raise InputError(
                f"config/catalog.yaml: bad or missing key in {name}: {error}"
            ) from None
    return sources


def _source(name: str, entry: dict[str, Any]) -> Source:
    nested = {
        "files": [RawFile(**file) for file in entry["files"]],
        "layout": Layout(**entry["layout"]),
        "tasks": {task: CatalogTask(**keys) for task, keys in entry["tasks"].items()},
    }
    return Source(**{"name": name, "family": name, **entry, **nested})
