"""Spreadsheets: xlsx, xls and ods."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from ccsvm.errors import InputError
from ccsvm.tables.formats.grid import Grid
from ccsvm.tables.formats.header import Record
from ccsvm.tables.formats.lines import batches
from ccsvm.tables.limits import MAX_CELLS, MAX_WORKBOOK_BYTES, chunk_rows
from ccsvm.tables.table import Table
from ccsvm.tables.text import listing, number_text

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read(path: Path, wanted: Sequence[str]) -> Iterator[Table]:
    sheets = _visible_sheets(path)
    if len(sheets) > 1:
        sheets = [_choose_sheet(path, sheets, wanted)]
    for sheet in sheets:
        yield from _tables(path, sheet)


def _tables(path: Path, sheet: CalamineSheet) -> Iterator[Table]:
    records = list(_records(sheet))
    grid = Grid(path, f"workbook, sheet {sheet.name!r}", "row", records)
    runs = batches(records[grid.start - 1 :], chunk_rows(len(grid.names)))
    return grid.data(map(grid.table_of, runs))


def _visible_sheets(path: Path) -> list[CalamineSheet]:
    if path.stat().st_size > MAX_WORKBOOK_BYTES:
        raise InputError(
            f"{path}: past the limit of {MAX_WORKBOOK_BYTES // 10**6} MB for a workbook; "
            "save it as CSV or Parquet"
        )
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        merged = path.suffix.lower() != ".ods"  # the library cannot list those of an ods
        sheets = [book.get_sheet_by_name(name, load_merged_cells=merged) for name in names]
    except CalamineError as error:
        raise InputError(
            f"{path}: this is a damaged or protected workbook, or another kind of archive ({error})"
        ) from error
    for sheet in sheets:
        if (sheet.total_height + 1) * (sheet.total_width + 1) > MAX_CELLS:
            raise InputError(f"{path}: sheet {sheet.name!r} spans more than {MAX_CELLS:,} cells")
    return [sheet for sheet in sheets if sheet.height > 1]


def _choose_sheet(path: Path, sheets: list[CalamineSheet], wanted: Sequence[str]) -> CalamineSheet:
    """The one sheet with the wanted columns; failing that the longest, to report on."""
    matching = [sheet for sheet in sheets if wanted and _has_columns(path, sheet, wanted)]
    if len(matching) > 1:
        raise InputError(
            f"{path}: the sheets {listing([sheet.name for sheet in matching])} all have "
            f"{listing(wanted)}; hide or remove all but one"
        )
    return max(matching or sheets, key=lambda sheet: sheet.height)


def _has_columns(path: Path, sheet: CalamineSheet, wanted: Sequence[str]) -> bool:
    with suppress(InputError):  # a sheet of remarks is no table
        for chunk in _tables(path, sheet):
            return all(chunk.find(name) for name in wanted)
    return False


def _records(sheet: CalamineSheet) -> Iterator[Record]:
    rows = sheet.to_python(skip_empty_area=False)
    # A cell that is merged downwards holds for each of its rows.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    for number, row in enumerate(rows, 1):
        yield number, [number_text(cell) if type(cell) is float else str(cell) for cell in row]
