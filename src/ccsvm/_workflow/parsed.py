"""Parsing a user's file once.

The plan needs a file's shape before any job runs. So the file is parsed then, and its rows wait
in .snakemake until the `load` rule moves them into the results. Only their summary stays behind.
"""

import hashlib
import json
import shutil
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ccsvm._workflow.fingerprint import library_versions, source_hash
from ccsvm._workflow.workers import call_in_worker
from ccsvm.benchmark.entries import Entry
from ccsvm.files import atomic_path, file_checksum


class Summary(NamedTuple):
    """Jobs depend on `checksum`, so a change to a reader that reads the same reruns nothing."""

    rows: int
    columns: int
    checksum: str


@cache
def _content_settings(entry: Entry) -> dict[str, Any]:
    """All that decides the parsed rows. Files count by content, since a copy may keep its date."""
    return {
        "options": asdict(entry.options)
        | {"costs": entry.options.costs and file_checksum(entry.options.costs)},
        "checksums": [list(map(file_checksum, files)) for files in (entry.files, entry.tests)],
        "code": [source_hash("benchmark/own_files.py"), library_versions()],
    }


def waiting_rows(entry: Entry, folder: Path = Path()) -> Path:
    key = hashlib.sha256(json.dumps(_content_settings(entry)).encode()).hexdigest()[:16]
    return (folder / ".snakemake" / "ccsvm-files" / f"{entry.base}.{key}.npz").absolute()


def summary_of(entry: Entry) -> Summary:
    path = waiting_rows(entry)
    if not path.with_suffix(".json").exists():
        call_in_worker(f"{__name__}.parse", entry, path)
    return Summary(*json.loads(path.with_suffix(".json").read_bytes()))


def parse(entry: Entry, path: Path) -> None:
    from ccsvm.benchmark.own_files import read_entry

    keep(path, *read_entry(entry)[:2])


def keep(path: Path, data: Any, about: dict[str, Any]) -> None:
    from ccsvm.benchmark.artifacts import write_dataset

    for earlier in path.parent.glob(f"{path.name.partition('.')[0]}.*"):
        earlier.unlink(missing_ok=True)
    write_dataset(str(path), data, about)
    start, stop = about.get("counted_rows", (0, len(data)))
    summary = Summary(stop - start, data.features.shape[1], file_checksum(path))
    with atomic_path(path.with_suffix(".json")) as partial:
        partial.write_text(json.dumps(summary))


def load_file(entry: Entry, waiting: Path, task: str) -> None:
    """The `load` rule for a user's file."""
    if not waiting.exists():
        parse(entry, waiting)
    with atomic_path(task) as partial:
        shutil.move(waiting, partial)
