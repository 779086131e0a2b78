"""Spreadsheets: xlsx, xls and ods."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from ccsvm.data.formats.grid import read_grid
from ccsvm.data.formats.header import Record
from ccsvm.data.limits import MAX_WORKBOOK_BYTES
from ccsvm.data.table import Table
from ccsvm.data.text import listing
from ccsvm.errors import InputError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read(path: Path, wanted: Sequence[str]) -> Iterator[Table]:
    sheets = _visible_sheets(path)
    if len(sheets) > 1:
        sheets = [_choose_sheet(path, sheets, wanted)]
    for sheet in sheets:
        for chunk in read_grid(path, _records(sheet), "", unit="row"):
            yield replace(chunk, format=f"workbook, sheet {sheet.name!r}")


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
        return [sheet for sheet in map(book.get_sheet_by_name, names) if sheet.height > 1]
    except CalamineError as error:
        raise InputError(
            f"{path}: this is a damaged or protected workbook, or another kind of archive ({error})"
        ) from error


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
        for chunk in read_grid(path, _records(sheet), "", unit="row"):
            return all(chunk.find(name) for name in wanted)
    return False


def _records(sheet: CalamineSheet) -> Iterator[Record]:
    for number, row in enumerate(sheet.iter_rows(), 1):
        yield number, [str(c).removesuffix(".0") if type(c) is float else str(c) for c in row]
