"""Reading a file for a model, and telling what was unusual in it."""

from collections.abc import Iterator
from pathlib import Path

from ccsvm.cli.console import progress
from ccsvm.data.formats import read_chunks
from ccsvm.data.table import Table
from ccsvm.model.application import Application
from ccsvm.telling import say


def chunks_for(applied: Application, file: Path, encoding: str | None) -> Iterator[Table]:
    skipped: list[str] = []
    with progress(f"reading {file}") as announce:
        for chunk in read_chunks(file, applied.model.schema.features, encoding):
            yield chunk
            skipped = chunk.notes
            announce(f"{applied.watch.rows:,} rows scored")
    for note in [*skipped, *applied.watch.notes()]:
        say(f"Note: {note}")
    for move in applied.watch.drift(most=8):
        say(f"Warning: {move}")
