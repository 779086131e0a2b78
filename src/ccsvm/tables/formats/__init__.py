"""A reader per format. The content of a file decides which, whatever its name."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from ccsvm.errors import InputError
from ccsvm.tables.formats import arff, delimited, libsvm, parquet, workbook
from ccsvm.tables.formats.lines import no_rows, text_lines
from ccsvm.tables.limits import MAX_CELLS
from ccsvm.tables.table import Table


def read_chunks(
    path: str | os.PathLike[str], wanted: Sequence[str] = (), encoding: str | None = None
) -> Iterator[Table]:
    """The file's rows, a bounded number at a time. `wanted` columns pick a workbook's sheet."""
    path, empty = Path(path), True
    try:
        for chunk in _chunks(path, wanted):
            empty = False
            yield chunk
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from error
    if empty:
        raise no_rows(path)


def read_table(
    path: str | os.PathLike[str],
    wanted: Sequence[str] = (),
    max_rows: int | None = None,
    encoding: str | None = None,
) -> Table:
    """The whole file; reading stops as soon as it proves too large."""
    chunks, rows, width = [], 0, 0
    for chunk in read_chunks(path, wanted, encoding):
        chunks.append(chunk)
        rows, width = rows + len(chunk), max(width, len(chunk.names))
        if max_rows is not None and rows > max_rows:
            raise chunk.error(f"more than {max_rows:,} rows, the limit for training; use a sample")
        if rows * width > MAX_CELLS:
            raise chunk.error(f"more than {MAX_CELLS:,} cells, the limit for reading a whole file")
    parts = [chunk.cells for chunk in chunks]
    cells = libsvm.join(parts) if chunks[0].format == libsvm.NAME else pa.concat_tables(parts)
    positions = np.concatenate([chunk.positions for chunk in chunks])
    return replace(chunks[-1], cells=cells, positions=positions)


def _chunks(path: Path, wanted: Sequence[str]) -> Iterator[Table]:
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: this is a folder or a pipe; give a file")
    with path.open("rb") as file:
        signature = file.read(4)
    if signature == parquet.SIGNATURE:
        return parquet.read(path)
    if signature in workbook.SIGNATURES:
        return workbook.read(path, wanted)
    with closing(text_lines(path)) as lines:
        content = (line for line in map(str.strip, lines) if line and line[0] not in "%#")
        start = list(islice(content, 20))
    if arff.recognises(start):
        return arff.read(path)
    return libsvm.read(path) if libsvm.recognises(start) else delimited.read(path)
