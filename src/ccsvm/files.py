"""Writing files so that a reader never sees half of one, and telling their contents apart."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

# Each is called with a finished file and its destination, just before it appears there.
before_placing: list[Callable[[Path, Path], None]] = []


@contextmanager
def atomic_path(destination: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a path with the same suffix that replaces `destination` once the block succeeds."""
    destination = Path(destination)
    destination.parent.mkdir(parents=True, exist_ok=True)
    partial = destination.with_name(f".partial-{uuid4().hex}{destination.suffix}")
    try:
        yield partial
        for notify in before_placing:
            notify(partial, destination)
        partial.replace(destination)
    finally:
        partial.unlink(missing_ok=True)


def file_checksum(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_model(path: Path) -> bool:
    """A zip starts with its first member's name, so a model that was cut short counts."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(100)
    return start.startswith(b"PK") and b"ccsvm-model.json" in start
