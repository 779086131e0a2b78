"""From the records of delimited text or a sheet to named columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, repeat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccsvm.data.formats.closing import MOST_LINES, are_closing, could_be_text
from ccsvm.data.formats.header import SAMPLE_RECORDS, Record, find_header
from ccsvm.data.formats.lines import check_width, column_names, no_rows
from ccsvm.data.numbers import lenient_values
from ccsvm.data.table import Table
from ccsvm.data.text import counted, fold
from ccsvm.errors import InputError

_TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt", "合计", "总计", "合計"}
_FEWEST_ROWS_WITHOUT_GAP = 10
_MOST_PLACES = 20


class Grid:
    """The layout of a table, found from its first records, and the rows that it implies.

    Attributes:
        names: a name for each field of the header.
        start: the line or row of the first data.
        width: how many fields a row has.
    """

    def __init__(
        self, source: str, format: str, unit: str, records: Iterable[Record], wanted: Sequence[str]
    ) -> None:
        self._source, self._format, self._unit = source, format, unit
        self._notes: list[str] = []
        # The complaint about each ragged line that may yet prove to be closing text.
        self._ragged: dict[int, InputError] = {}
        sample = list(islice(filter(_has_content, records), SAMPLE_RECORDS))
        self._header, self._sample = self._split_at_header(sample, wanted)
        if not self._sample:
            raise no_rows(source)
        self.names, self.start = column_names(source, self._header), self._sample[0][0]
        while len(self._sample) > 1 and could_be_text(self._sample[-1][1], len(self.names)):
            self._sample.pop()
        # Rows may all differ alike from the header, as by a separator at their end. A single
        # longer row is ragged even if its last field is empty: its cells may have shifted.
        widths = {len(cells) for _, cells in self._sample}
        self.width = widths.pop() if len(widths) == 1 else len(self.names)

    def table(self, cells: pa.Table, positions: np.ndarray) -> Table:
        """The table of rows with `width` fields, or with the header's."""
        count = len(self.names)
        if cells.num_columns != count:
            filled = ~_rows_like(cells.select(range(count, cells.num_columns)), repeat(""))
            for row in np.flatnonzero(filled)[:1].tolist() or [0][: len(cells)]:
                self._fitted(positions[row], [column[row].as_py() for column in cells.columns])
            blanks = [pa.repeat("", len(cells))] * count
            cells = pa.table([*cells.columns, *blanks][:count], names=self.names)
        cells = cells.rename_columns(self.names)
        return Table(self._source, self._format, cells, positions, self._unit, notes=self._notes)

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
        filled = self._without_closing(filter(len, map(self._without_filler, tables)))
        for table in filter(len, self._without_totals(self._unshifted(filled, margins))):
            for name in margins:
                for position in _filled_positions(table, name)[:1]:
                    self.note("skipped cells outside the table", position)
            yield replace(table, cells=table.cells.drop_columns(margins))

    def _split_at_header(
        self, sample: list[Record], wanted: Sequence[str]
    ) -> tuple[list[str], list[Record]]:
        if len(sample) < 2:
            return [], []
        check_width(self._source, max(len(cells) for _, cells in sample))
        found = find_header(sample, wanted)
        position, header = sample[found.index]
        if found.is_data:
            raise InputError(
                f"{self._source}: {self._unit} {position} looks like data; "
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
        if len(cells) != self.width or surplus.strip():
            self._ragged[position] = InputError(
                f"{self._source}: {self._unit} {position} has {counted(len(cells), 'field')}, "
                f"but the header has {len(header)}"
            )
            may_close = len(cells) != self.width and len(self._ragged) <= MOST_LINES
            if not (may_close and could_be_text(cells, len(header))):
                raise self._ragged[min(self._ragged)]
            cells = [next(filter(str.strip, cells))]
        return (cells + [""] * len(header))[: len(header)]

    def note(self, note: str, position: int) -> None:
        """Say something once, with the first place that it applies to."""
        if not any(earlier.startswith(note) for earlier in self._notes):
            self._notes.append(f"{note}, first on {self._unit} {position}")

    def _is_margin(self, index: int) -> bool:
        if self._header[index].strip():
            return False
        filled = [any(map(str.strip, cells[index : index + 1])) for _, cells in self._sample]
        return sum(filled) <= len(filled) / 10

    def _unshifted(self, tables: Iterator[Table], margins: list[str]) -> Iterator[Table]:
        """A separator too many pushes a row's last cell into the margin at its right."""
        last = max(index for index, name in enumerate(self.names) if name not in margins)
        beyond = self.names[last + 1 : last + 2]
        for table in tables:
            if beyond and _filled_positions(table, *beyond):
                found = (_filled_positions(each, *beyond) for each in chain([table], tables))
                places = [str(place) for place in islice(chain.from_iterable(found), _MOST_PLACES)]
                raise table.error(
                    f"cells may have shifted, since a value lies beyond the last column on "
                    f"{self._unit} {', '.join(places)}; mend or remove it, or name that column"
                )
            yield table

    def _without_filler(self, table: Table) -> Table:
        empty, repeats = _rows_like(table.cells, repeat("")), _rows_like(table.cells, self._header)
        if repeats.any():
            self.note("skipped repeats of the header", table.positions[repeats][0])
        if empty.any() and not empty[empty.argmax() :].all():
            self.note("skipped empty rows", table.positions[empty][0])
        return _keep(table, ~(empty | repeats))

    def _without_closing(self, tables: Iterator[Table]) -> Iterator[Table]:
        """Rows that could be text are held back, until a row follows them or the file ends."""
        held, before = self.table_of([]), self._sample[0]
        for table in tables:
            if len(held):
                cells = pa.concat_tables([held.cells, table.cells])
                table = self.table(cells, np.concatenate([held.positions, table.positions]))
            end = len(table)
            while end > max(0, len(table) - MOST_LINES) and could_be_text(
                _record(table, end - 1)[1], len(self.names)
            ):
                end -= 1
            held = _keep(table, np.arange(len(table)) >= end)
            if end:
                before = _record(table, end - 1)
                yield self._unragged(_keep(table, np.arange(len(table)) < end))
        for row in range(len(held)):
            position, _ = record = _record(held, row)
            if are_closing(before, record, position in self._ragged, self._sample):
                lines = counted(len(held) - row, f"closing {self._unit}")
                self._notes.append(f"skipped {lines} of text, from {self._unit} {position}")
                break
            before = record
            yield self._unragged(_keep(held, held.positions == position))

    def _unragged(self, table: Table) -> Table:
        if self._ragged and min(self._ragged) <= table.positions[-1]:
            raise self._ragged[min(self._ragged)]
        return table

    def _without_totals(self, tables: Iterator[Table]) -> Iterator[Table]:
        last = next(tables, None)
        if last is None:
            return
        for table in tables:
            yield last
            last = table
        cells = [column[-1].as_py().strip() for column in last.cells.columns]
        earlier = [row for position, row in self._sample if position != last.positions[-1]]
        if _are_totals(cells, earlier):
            self._notes.append(f"skipped the totals on {last.place(-1)}")
            last = _keep(last, last.positions != last.positions[-1])
        yield last


def _are_totals(cells: list[str], earlier: list[list[str]]) -> bool:
    """The word alone is not enough, since it can be a value, as in a total loss."""
    index, word = next(((index, cell) for index, cell in enumerate(cells) if cell), (0, ""))
    if fold(word).rstrip(":") not in _TOTALS or len(earlier) < 2:
        return False
    columns = [list(map(str.strip, column)) for column in zip(*earlier, strict=False)]
    return word not in columns[index] and any(
        lenient_values([cell])[0] >= np.nansum(lenient_values(column)) - 1 > 0
        if cell
        else all(column) and len(column) >= _FEWEST_ROWS_WITHOUT_GAP
        for cell, column in zip(cells, columns, strict=False)
    )


def _record(table: Table, row: int) -> Record:
    return table.positions[row], [column[row].as_py() for column in table.cells.columns]


def _has_content(record: Record) -> bool:
    return any(map(str.strip, record[1]))


def _filled_positions(table: Table, name: str) -> list[int]:
    return list(table.positions[~_rows_like(table.cells.select([name]), [""])])


def _rows_like(table: pa.Table, cells: Iterable[str]) -> np.ndarray:
    alike = np.ones(len(table), dtype=bool)
    for column, cell in zip(table.itercolumns(), cells, strict=False):
        alike &= pc.equal(pc.utf8_trim_whitespace(column), cell.strip()).to_numpy()
        if not alike.any():
            break
    return alike


def _keep(table: Table, rows: np.ndarray) -> Table:
    if rows.all():
        return table
    return replace(table, cells=table.cells.filter(rows), positions=table.positions[rows])
