"""CSV and its relatives.

Python's csv module defines what is read, since it alone tells where a fault is. Arrow's parser,
which is ten times faster, takes the batches of lines that the two must read alike.
"""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ccsvm.errors import InputError
from ccsvm.tables.formats.grid import Grid
from ccsvm.tables.formats.header import SAMPLE_RECORDS, Record
from ccsvm.tables.formats.lines import batches, text_lines
from ccsvm.tables.limits import chunk_rows
from ccsvm.tables.table import Table

# Commas come last, so that they lose a tie: they may be decimal marks.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}


def read(path: Path) -> Iterator[Table]:
    with closing(text_lines(path)) as lines:
        separator = _find_separator(list(islice(filter(str.strip, lines), SAMPLE_RECORDS)))
    name = f"text separated by {_SEPARATORS.get(separator, 'spaces')}"
    with closing(text_lines(path)) as lines:
        grid = Grid(path, name, "line", _Parser(path, separator, position=1).records(lines))
    for table in grid.data(_tables(path, separator, grid)):
        yield replace(table, separator=separator)


def _tables(path: Path, separator: str, grid: Grid) -> Iterator[Table]:
    parser = _Parser(path, separator, grid.start)
    lines = islice(text_lines(path), grid.start - 1, None)
    for batch in batches(lines, chunk_rows(len(grid.names))):
        start, stop = parser.position, parser.position + len(batch)
        if (cells := _regular_cells(batch, separator, grid.names)) is None:
            # The batch's last record may run on into the following lines.
            yield grid.table_of(parser.records(chain(batch, lines), stop))
        else:
            parser.position = stop
            yield grid.table(cells, np.arange(start, stop))


def _regular_cells(lines: list[str], separator: str, names: list[str]) -> pa.Table | None:
    """The cells, if each line is one full record and no quoted field follows a space."""
    text = "".join(lines)
    if separator == " " or ' "' in text:
        return None
    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(content := text.encode()),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content)),
            pyarrow.csv.ParseOptions(delimiter=separator),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    is_regular = len(cells) == len(lines) and "\n" not in cells[names[-1]][-1].as_py()
    return cells if is_regular else None


class _Parser:
    """`position` is the line on which the next record starts."""

    def __init__(self, path: Path, separator: str, position: int) -> None:
        self._path, self._separator, self.position = path, separator, position

    def records(self, lines: Iterable[str], stop: float = np.inf) -> Iterator[Record]:
        """The records that start before line `stop`."""
        consumed: list[str] = []

        def remembered() -> Iterator[str]:
            for line in lines:
                consumed.append(line)
                yield line

        try:
            for cells in _split(remembered(), self._separator):
                if len(consumed) > 1:
                    # Lenient parsing allows a space after a quote, but would let a quote that
                    # was left open swallow rows.
                    next(_split(consumed, self._separator, strict=True))
                yield self.position, cells
                self.position += len(consumed)
                consumed.clear()
                if self.position >= stop:
                    return
        except csv.Error as error:
            raise InputError(
                f"{self._path}: line {self.position} has a quote that is not closed, "
                f"or too long a field ({error})"
            ) from error


def _split(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":
        lines = (f"{line.strip()}\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _find_separator(lines: list[str]) -> str:
    """The one that splits most lines into the same number of fields."""
    agreement = {separator: _agreement(lines, separator) for separator in _SEPARATORS}
    best = max(agreement, key=agreement.__getitem__)
    if agreement[best]:
        return best
    return " " if _agreement(lines, " ") == len(lines) else ","


def _agreement(lines: list[str], separator: str) -> int:
    widths: Counter[int] = Counter()
    with suppress(csv.Error):  # a wrong separator can make any quote look unclosed
        widths.update(len(cells) for cells in _split(lines, separator))
    unsplit = widths.pop(1, 0)
    return max(widths.values()) if widths and 4 * widths.total() >= unsplit else 0
