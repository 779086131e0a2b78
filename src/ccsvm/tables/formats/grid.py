"""From the records of delimited text or a sheet to named columns."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccsvm.errors import InputError
from ccsvm.tables.formats.header import SAMPLE_RECORDS, Record, find_header
from ccsvm.tables.formats.lines import check_width, column_names, no_rows
from ccsvm.tables.table import Table
from ccsvm.tables.text import counted, fold

_TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt", "合计", "总计", "合計"}


class Grid:
    """The layout of a table, found from its first records, and the rows that it implies.

    Attributes:
        names: a name for each field of the header.
        start: the line or row of the first data.
    """

    def __init__(self, path: Path, format: str, unit: str, records: Iterable[Record]) -> None:
        self._path, self._format, self._unit = path, format, unit
        self._notes: list[str] = []
        sample = list(islice(filter(_has_content, records), SAMPLE_RECORDS))
        self._header, self._sample = self._split_at_header(sample)
        if not self._sample:
            raise no_rows(path)
        self.names, self.start = column_names(path, self._header), self._sample[0][0]
        # Rows may all differ alike from the header, as by a separator at their end. A single
        # longer row is ragged even if its last field is empty: its cells may have shifted.
        widths = {len(cells) for _, cells in self._sample}
        self._width = widths.pop() if len(widths) == 1 else len(self.names)

    def table(self, cells: pa.Table, positions: np.ndarray) -> Table:
        return Table(str(self._path), self._format, cells, positions, self._unit, notes=self._notes)

    def table_of(self, records: Iterable[Record]) -> Table:
        positions, flat = [], []
        for position, cells in filter(_has_content, records):
            positions.append(position)
            flat += self._fitted(position, cells)
        texts, width = pa.array(flat, pa.string()), len(self.names)
        columns = [texts.take(np.arange(index, len(flat), width)) for index in range(width)]
        return self.table(pa.table(columns, names=self.names), np.array(positions, dtype=int))

    def data(self, tables: Iterable[Table]) -> Iterator[Table]:
        """The tables without the rows and columns that hold no data."""
        # A separator at the end of each line, or a sheet's margin, makes no column.
        margins = [name for index, name in enumerate(self.names) if self._is_margin(index)]
        filled = filter(len, map(self._without_filler, tables))
        for table in filter(len, self._without_totals(filled)):
            yield replace(table, cells=table.cells.drop_columns(margins))

    def _split_at_header(self, sample: list[Record]) -> tuple[list[str], list[Record]]:
        if len(sample) < 2:
            return [], []
        check_width(self._path, max(len(cells) for _, cells in sample))
        found = find_header(sample)
        position, header = sample[found.index]
        if found.is_data:
            raise InputError(
                f"{self._path}: {self._unit} {position} looks like data; "
                "put a header above it, with a name for each column"
            )
        if found.index:
            skipped = counted(found.index, self._unit)
            self._notes.append(f"skipped {skipped} above the header on {self._unit} {position}")
        body = sample[found.index + 1 :]
        if found.has_units:
            self._notes.append(f"skipped the units on {self._unit} {body.pop(0)[0]}")
        return header, body

    def _fitted(self, position: int, cells: list[str]) -> list[str]:
        header = self._header
        if len(cells) == len(header):
            return cells
        surplus = "".join(cells[len(header) :] + header[len(cells) :])
        if len(cells) != self._width or surplus.strip():
            raise InputError(
                f"{self._path}: {self._unit} {position} has {counted(len(cells), 'field')}, "
                f"but the header has {len(header)}"
            )
        return (cells + [""] * len(header))[: len(header)]

    def _is_margin(self, index: int) -> bool:
        rows = chain([self._header], (cells for _, cells in self._sample))
        return not any(cells[index].strip() for cells in rows if index < len(cells))

    def _without_filler(self, table: Table) -> Table:
        empty, repeats = _rows_like(table, [""] * len(self.names)), _rows_like(table, self._header)
        note = "skipped repeats of the header"
        if repeats.any() and not any(earlier.startswith(note) for earlier in self._notes):
            self._notes.append(f"{note}, first on {table.place(int(repeats.argmax()))}")
        return _keep(table, ~(empty | repeats))

    def _without_totals(self, tables: Iterator[Table]) -> Iterator[Table]:
        last = next(tables, None)
        if last is None:
            return
        for table in tables:
            yield last
            last = table
        cells = (column[-1].as_py().strip() for column in last.cells.columns)
        index, word = next(((i, cell) for i, cell in enumerate(cells) if cell), (0, ""))
        earlier = (row for position, row in self._sample if position != last.positions[-1])
        if fold(word).rstrip(":") in _TOTALS and all(
            r[index : index + 1] != [word] for r in earlier
        ):
            self._notes.append(f"skipped the totals on {last.place(-1)}")
            last = _keep(last, last.positions != last.positions[-1])
        yield last


def _has_content(record: Record) -> bool:
    return any(map(str.strip, record[1]))


def _rows_like(table: Table, cells: list[str]) -> np.ndarray:
    alike = np.ones(len(table), dtype=bool)
    for column, cell in zip(table.cells.itercolumns(), cells, strict=True):
        alike &= pc.equal(pc.utf8_trim_whitespace(column), cell.strip()).to_numpy()
        if not alike.any():
            break
    return alike


def _keep(table: Table, rows: np.ndarray) -> Table:
    if rows.all():
        return table
    return replace(table, cells=table.cells.filter(rows), positions=table.positions[rows])
