"""A reader per format. The content of a file decides which, whatever its name."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ccsvm.data.formats import arff, delimited, libsvm, packing, parquet, statistical, workbook
from ccsvm.data.formats.lines import no_rows, split_lines, text_blocks
from ccsvm.data.limits import MAX_CELLS, MAX_COLUMN_BYTES
from ccsvm.data.table import Table
from ccsvm.errors import InputError


def read_chunks(
    path: str | os.PathLike[str], wanted: Sequence[str] = (), encoding: str | None = None
) -> Iterator[Table]:
    """The file's rows, a bounded number at a time; `-` is standard input.

    The `wanted` columns mark the header, and pick a workbook's sheet.
    """
    source, empty = "standard input" if str(path) == "-" else str(path), True
    marks: dict[str, frozenset[str]] = {}
    notes: list[str] = []
    try:
        with _opened(Path(path)) as file:
            for chunk in _chunks(source, packing.unpacked(source, file, notes), wanted, encoding):
                empty = False
                chunk.notes.extend(note for note in notes if note not in chunk.notes)
                yield replace(chunk, marks=marks)
    except OSError as error:
        raise InputError(f"{source}: cannot be read: {error.strerror or error}") from error
    except packing.ERRORS as error:
        raise InputError(f"{source}: cannot be read, since it is damaged: {error}") from error
    if empty:
        raise no_rows(source)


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
        rows, width = rows + len(chunk), max(width, chunk.cells.num_columns)
        if max_rows is not None and rows > max_rows:
            raise chunk.error(f"more than {max_rows:,} rows, the limit for training; use a sample")
        if rows * width > MAX_CELLS:
            raise chunk.error(f"more than {MAX_CELLS:,} cells, the limit for reading a whole file")
    parts = [chunk.cells for chunk in chunks]
    cells = libsvm.join(parts) if chunks[0].format == libsvm.NAME else pa.concat_tables(parts)
    for name in (name for name in cells.column_names if cells[name].nbytes > MAX_COLUMN_BYTES):
        raise chunks[0].error(f"column {name!r} holds over 2 GB of text, the limit; remove it")
    positions = np.concatenate([chunk.positions for chunk in chunks])
    return replace(chunks[-1], cells=cells, positions=positions)


def _opened(path: Path) -> AbstractContextManager[Any]:
    if str(path) == "-":
        return nullcontext(sys.stdin.buffer)
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; give a file")
    return pa.OSFile(str(path)) if path.is_file() else path.open("rb")  # Arrow cannot open a pipe


def _chunks(
    source: str, stream: io.BufferedReader, wanted: Sequence[str], encoding: str | None
) -> Iterator[Table]:
    head = stream.peek()
    if head.startswith(parquet.SIGNATURE):
        return parquet.read(source, packing.seekable(source, stream))
    if head.startswith(workbook.SIGNATURES):
        return workbook.read(source, stream, wanted)
    if found := statistical.SIGNATURE.match(head):
        file = io.BufferedReader(packing.seekable(source, stream))
        return statistical.read(source, file, found.lastgroup, encoding)
    if _is_binary(head) and encoding is None:
        raise InputError(
            f"{source}: this is not text, a workbook, or a Parquet, SAS or Stata file; "
            "save the table as CSV"
        )
    blocks = text_blocks(source, stream, encoding)
    first = next(blocks, "")
    content = (
        line for line in map(str.strip, split_lines([first])) if line and line[0] not in "%#"
    )
    start, blocks = list(islice(content, 20)), chain([first], blocks)
    if arff.recognises(start):
        return arff.read(source, split_lines(blocks))
    if libsvm.recognises(start):
        return libsvm.read(source, split_lines(blocks))
    return delimited.read(source, blocks, wanted)


def _is_binary(head: bytes) -> bool:
    """Text has next to no control characters, apart from the zeros in UTF-16 and UTF-32."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False
    controls = set(re.findall(rb"[\x01-\x08\x0e-\x1f]", head))
    return len(controls) > 8 or bytes(6) in head.partition(b"\n")[0]
