"""LIBSVM's sparse text. A column is named by its index as written, so files agree on names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import BytesIO
from typing import Any

import numpy as np
import pyarrow as pa

from ccsvm.data.formats.lines import batches, check_width
from ccsvm.data.limits import chunk_rows
from ccsvm.data.table import Table
from ccsvm.errors import InputError

NAME = "LIBSVM"
_TARGET = "label"
_LINE = re.compile(r"[+-]?[\d.]+(\s+(\d+|qid):[^\s,;:]+)+\s*(#.*)?")
_LINES_AT_ONCE = 10_000


def recognises(first_lines: list[str]) -> bool:
    has_pairs = any(_LINE.fullmatch(line) for line in first_lines)
    return has_pairs and first_lines[0][0] in "+-.0123456789"


def read(source: str, text: Iterable[str]) -> Iterator[Table]:
    stripped = (line.partition("#")[0].strip() for line in text)
    numbered = ((position, line) for position, line in enumerate(stripped, 1) if line)
    for batch in batches(numbered, _LINES_AT_ONCE):
        matrix = _parse(source, batch)
        first = 0 if (matrix.indices == 0).any() else 1
        check_width(source, matrix.shape[1] - first)
        step = chunk_rows(matrix.shape[1])
        for start in range(0, len(batch), step):
            positions, lines = zip(*batch[start : start + step], strict=True)
            dense = matrix[start : start + step].toarray(order="F")
            columns = {_TARGET: [line.split(maxsplit=1)[0] for line in lines]}
            columns |= {str(index): dense[:, index] for index in range(first, dense.shape[1])}
            cells = pa.table(columns)
            yield Table(source, NAME, cells, np.array(positions), target=_TARGET)


def join(parts: list[pa.Table]) -> pa.Table:
    """Chunks as one table; each holds only the indices up to its own highest."""
    indices = sorted({name for part in parts for name in part.column_names[1:]}, key=int)
    return pa.concat_tables([_select(part, indices) for part in parts])


def with_zeros(table: Table, indices: list[str]) -> Table:
    """The table with exactly these indices; one that no row mentions is zero."""
    return replace(table, cells=_select(table.cells, indices))


def _select(cells: pa.Table, indices: list[str]) -> pa.Table:
    present, zeros = set(cells.column_names), pa.array(np.zeros(len(cells)))
    names = [_TARGET, *indices]
    return pa.table({name: cells[name] if name in present else zeros for name in names})


def _parse(source: str, batch: list[tuple[int, str]]) -> Any:
    from sklearn.datasets import load_svmlight_file  # deferred: it takes a second to import

    text = "\n".join(line for _, line in batch)
    try:
        return load_svmlight_file(BytesIO(text.encode()), zero_based=True)[0]
    except (ValueError, OverflowError) as error:
        if len(batch) > 1:  # the library names no line, so find it by halving
            _parse(source, batch[: len(batch) // 2])
            _parse(source, batch[len(batch) // 2 :])
        raise InputError(f"{source}: line {batch[0][0]} is not valid LIBSVM: {error}") from error
