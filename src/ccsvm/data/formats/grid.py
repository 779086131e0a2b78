"""From the records of delimited text or a sheet to named columns."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from ccsvm.data.formats.header import SAMPLE_RECORDS, Record, find_header
from ccsvm.data.formats.lines import batches, check_width, column_names
from ccsvm.data.limits import chunk_rows
from ccsvm.data.table import Table
from ccsvm.data.text import counted, fold
from ccsvm.errors import InputError

_TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt", "合计", "总计", "合計"}


def read_grid(path: Path, records: Iterable[Record], format: str, unit: str) -> Iterator[Table]:
    return _Grid(path, format, unit).tables(records)


def _row_width(header: list[str], sample: list[Record]) -> int:
    """The header's width, unless every row differs alike, as by a separator at its end.

    One longer row is ragged even if its last field is empty: its cells may have shifted.
    """
    widths = {len(cells) for _, cells in sample}
    return widths.pop() if len(widths) == 1 else len(header)


class _Grid:
    def __init__(self, path: Path, format: str, unit: str) -> None:
        self.path, self.format, self.unit = path, format, unit
        self.notes: list[str] = []

    def tables(self, records: Iterable[Record]) -> Iterator[Table]:
        filled = (r for r in records if r[1] and (r[1][0].strip() or "".join(r[1]).strip()))
        sample = list(islice(filled, SAMPLE_RECORDS))
        if len(sample) < 2:
            return
        header, body = self._split_at_header(sample)
        names = column_names(self.path, header)
        # A separator at the end of each line, or a sheet's margin, makes no column.
        blank = [
            index
            for index, name in enumerate(header)
            if not name.strip() and not any("".join(c[index : index + 1]).strip() for _, c in body)
        ]
        rows = self._data_rows(chain(body, filled), header, _row_width(header, body))
        rows = self._without_totals(rows, body)
        for batch in batches(rows, chunk_rows(len(names))):
            yield self._table(batch, names, blank)

    def _split_at_header(self, sample: list[Record]) -> tuple[list[str], list[Record]]:
        check_width(self.path, max(len(cells) for _, cells in sample))
        found = find_header(sample)
        position, header = sample[found.index]
        if found.is_data:
            raise InputError(
                f"{self.path}: {self.unit} {position} looks like data; "
                "put a header above it, with a name for each column"
            )
        if found.index:
            skipped = counted(found.index, self.unit)
            self.notes.append(f"skipped {skipped} above the header on {self.unit} {position}")
        body = sample[found.index + 1 :]
        if found.has_units:
            self.notes.append(f"skipped the units on {self.unit} {body.pop(0)[0]}")
        return header, body

    def _data_rows(
        self, records: Iterable[Record], header: list[str], width: int
    ) -> Iterator[Record]:
        repeated = False
        for record in records:
            position, cells = record
            if cells == header:
                if not repeated:
                    self.notes.append(f"skipped repeats of the header from {self.unit} {position}")
                repeated = True
            elif len(cells) == width == len(header):
                yield record
            elif len(cells) == width and not "".join(cells[len(header) :] + header[width:]).strip():
                yield position, (cells + [""] * len(header))[: len(header)]
            else:
                raise InputError(
                    f"{self.path}: {self.unit} {position} has {counted(len(cells), 'field')}, "
                    f"but the header has {len(header)}"
                )

    def _without_totals(self, rows: Iterator[Record], sample: list[Record]) -> Iterator[Record]:
        last = next(rows, None)
        if last is None:
            return
        for row in rows:
            yield last
            last = row
        column, word = next((i, cell) for i, cell in enumerate(last[1]) if cell.strip())
        is_value = any(at != last[0] and cells[column] == word for at, cells in sample)
        if fold(word).rstrip(":") in _TOTALS and not is_value:
            self.notes.append(f"skipped the totals on {self.unit} {last[0]}")
        else:
            yield last

    def _table(self, batch: list[Record], names: list[str], blank: list[int]) -> Table:
        positions = np.array([position for position, _ in batch])
        flat = pa.array(list(chain.from_iterable(cells for _, cells in batch)), pa.string())
        starts = np.arange(0, len(flat), len(names))
        columns = {name: flat.take(starts + i) for i, name in enumerate(names) if i not in blank}
        return Table(
            str(self.path), self.format, pa.table(columns), positions, self.unit, notes=self.notes
        )
