"""Spreadsheets: xlsx, xls and ods."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import BytesIO
from typing import BinaryIO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from ccsvm.data.formats.grid import Grid
from ccsvm.data.formats.header import SAMPLE_RECORDS, Record
from ccsvm.data.formats.lines import batches
from ccsvm.data.limits import MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS, chunk_rows
from ccsvm.data.table import Table, spelling
from ccsvm.data.text import listing, number_text
from ccsvm.errors import InputError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read(source: str, stream: BinaryIO, wanted: Sequence[str]) -> Iterator[Table]:
    sheets = _visible_sheets(source, stream.read(MAX_WORKBOOK_BYTES + 1))
    if len(sheets) > 1:
        sheets = [_choose_sheet(source, sheets, wanted)]
    for sheet in sheets:
        yield from _tables(source, sheet, wanted)


def _tables(source: str, sheet: CalamineSheet, wanted: Sequence[str]) -> Iterator[Table]:
    records = list(_records(sheet))
    grid = Grid(source, f"workbook, sheet {sheet.name!r}", "row", records, wanted)
    runs = batches(records[grid.start - 1 :], chunk_rows(len(grid.names)))
    return grid.data(map(grid.table_of, runs))


def _visible_sheets(source: str, content: bytes) -> list[CalamineSheet]:
    if len(content) > MAX_WORKBOOK_BYTES:
        raise InputError(
            f"{source}: past the limit of {MAX_WORKBOOK_BYTES // 10**6} MB for a workbook; "
            "save it as CSV or Parquet"
        )
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        merged = b"opendocument" not in content[:100]  # the library cannot list those of an ods
        sheets = [book.get_sheet_by_name(name, load_merged_cells=merged) for name in names]
    except CalamineError as error:
        raise InputError(
            f"{source}: this is a damaged or protected workbook, or another document ({error})"
        ) from error
    for sheet in sheets:
        if (sheet.total_height + 1) * (sheet.total_width + 1) > MAX_WORKBOOK_CELLS:
            raise InputError(
                f"{source}: sheet {sheet.name!r} spans over {MAX_WORKBOOK_CELLS:,} cells"
            )
    return [sheet for sheet in sheets if sheet.height > 1]


def _choose_sheet(source: str, sheets: list[CalamineSheet], wanted: Sequence[str]) -> CalamineSheet:
    """The one sheet of rows with the wanted columns; failing that the longest, to report on."""
    tables = {s.name: table for s in sheets if (table := _first_rows(source, s, wanted))}
    sheets = [
        sheet
        for sheet in sheets
        if not any(_describes(sheet, table) for name, table in tables.items() if name != sheet.name)
    ] or sheets
    fitting = {name for name, table in tables.items() if wanted and all(map(table.find, wanted))}
    matching = [sheet for sheet in sheets if sheet.name in fitting]
    if len(matching) > 1:
        raise InputError(
            f"{source}: the sheets {listing([sheet.name for sheet in matching])} all have "
            f"{listing(wanted)}; hide or remove all but one"
        )
    return max(matching or sheets, key=lambda sheet: sheet.height)


def _first_rows(source: str, sheet: CalamineSheet, wanted: Sequence[str]) -> Table | None:
    with suppress(InputError):  # a sheet of remarks is no table
        return next(_tables(source, sheet, wanted), None)
    return None


def _describes(sheet: CalamineSheet, table: Table) -> bool:
    """Whether a column of the sheet is mostly a list of the table's columns."""
    names = set(map(spelling, table.names))
    rows = sheet.to_python(nrows=len(names) + SAMPLE_RECORDS)
    for column in zip(*rows, strict=True):
        cells = [spelling(cell) for cell in column if isinstance(cell, str) and cell]
        listed = len(names.intersection(cells))
        if listed > 1 and 2 * listed >= len(cells):
            return True
    return False


def _records(sheet: CalamineSheet) -> Iterator[Record]:
    rows = sheet.to_python(skip_empty_area=False)
    with suppress(MergedCellsNotSupported):
        # A cell that is merged downwards holds for each of its rows.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
    for number, row in enumerate(rows, 1):
        yield number, [number_text(cell) if type(cell) is float else str(cell) for cell in row]
