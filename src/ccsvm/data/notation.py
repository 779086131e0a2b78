"""How a column's numbers are written: learnt from the training file, and replayed on others."""

from dataclasses import dataclass, field, replace

import numpy as np

from ccsvm.data.limits import MAX_MAGNITUDE
from ccsvm.data.numbers import Numbers, is_currency, read_numbers
from ccsvm.data.table import Table
from ccsvm.data.text import listing, read_levels

# Beside these, a bare number may or may not have been scaled alike.
_SCALES = {"%", "k", "m", "b", "bn", "mio", "microsecond"}
_MOST_WORDS = 20
_WHOLE_FILE = ""


@dataclass(frozen=True)
class Notation:
    """Attributes:
    mark: the decimal mark, or "" if the column does not have just one.
    signs: which of point and comma occur, in either role.
    unit: the unit or currency, or "". Models of format 1 did not record it, and have None.
    words: what stands for a gap besides the usual markers, such as "refused".
    """

    mark: str = ""
    signs: str = ""
    unit: str | None = ""
    words: list[str] = field(default_factory=list)


def learn_notation(table: Table, name: str, numbers: Numbers) -> Notation:
    signs, marks = numbers.signs, numbers.marks
    if not signs and (numbers.values != np.round(numbers.values))[~np.isnan(numbers.values)].any():
        signs = marks = frozenset(".")  # the format has real numbers
    elif not marks and numbers.doubt.any() and table.separator is not None:
        marks = _file_marks(table)
        usual = table.separator == "," or (table.separator != ";" and "," not in signs)
        marks = frozenset(".") if len(marks) != 1 and usual else marks
    words = (
        read_levels(table.column(name).filter(numbers.stray)).keys if numbers.stray.any() else []
    )
    return Notation(_only(marks), "".join(sorted(signs)), main_unit(numbers), words[:_MOST_WORDS])


def main_unit(numbers: Numbers) -> str:
    """The unit of most cells. A currency counts even if few have it."""
    if len(numbers.units) == 1:
        return ""
    counts = np.bincount(numbers.unit[~np.isnan(numbers.values)], minlength=len(numbers.units))
    commonest = 1 + int(counts[1:].argmax())
    is_main = counts[commonest] >= counts[0] or is_currency(numbers.units[commonest])
    return numbers.units[commonest] if is_main else ""


def in_main_unit(numbers: Numbers) -> Numbers:
    """The numbers, with those in another unit as strays."""
    main = numbers.units.index(main_unit(numbers))
    other = (numbers.unit > 0) & (numbers.unit != main)
    values = np.where(other, np.nan, numbers.values)
    return replace(numbers, values=values, stray=numbers.stray | other)


def read_values(table: Table, name: str, numbers: Numbers, notation: Notation) -> np.ndarray:
    """The column's values. Other rows can get a cell refused, but cannot change its value."""
    if notation.unit is None:
        notation = learn_notation(table, name, numbers)
    else:
        _check_units(table, name, numbers, notation.unit)
    table.marks[name] = table.marks.get(name, frozenset()) | numbers.marks
    values = numbers.values
    for sign in sorted(numbers.signs):
        rows = numbers.doubt == ord(sign)
        if rows.any() and _decimal_mark(table, name, notation, sign, rows) != sign:
            values = np.where(rows, np.round(values * 1000, 1), values)
    if "%" in numbers.units:
        values = np.where(numbers.unit == numbers.units.index("%"), values / 100, values)
    huge = np.abs(values) > MAX_MAGNITUDE
    return np.where(huge, np.nan, values) if huge.any() else values


def complete_values(
    table: Table, name: str, meaning: str, notation: Notation | None = None
) -> tuple[np.ndarray, Notation]:
    """A column that must hold a number in every row."""
    numbers = read_numbers(table.column(name))
    if (absent := ~(np.abs(numbers.values) <= MAX_MAGNITUDE)).any():
        raise table.error(
            f"column {name!r} needs {meaning} in every row, "
            f"but has {table.quote(name, absent.argmax())}"
        )
    notation = notation or learn_notation(table, name, numbers)
    return read_values(table, name, numbers, notation), notation


def _check_units(table: Table, name: str, numbers: Numbers, unit: str) -> None:
    if len(numbers.units) == 1 and unit not in _SCALES:
        return
    if not unit and is_currency(main_unit(numbers)):
        unit = main_unit(numbers)  # a spreadsheet's currency format changes no amount
    fits = np.array([each == unit or not (each or unit in _SCALES) for each in numbers.units])
    # Zero is zero in any unit that a bare number could have.
    wrong = ~fits[numbers.unit] & ((numbers.unit > 0) | (np.abs(numbers.values) > 0))
    if wrong.any():
        row = int(wrong.argmax())
        ours, theirs = (
            f"the unit {listing([each])}" if each else "no unit"
            for each in (unit, numbers.units[numbers.unit[row]])
        )
        raise table.error(
            f"the numbers of column {name!r} have {ours}, but {table.quote(name, row)} has "
            f"{theirs}; write them all alike"
        )


def _decimal_mark(table: Table, name: str, notation: Notation, sign: str, rows: np.ndarray) -> str:
    """The mark for 1.234 or 1,234: the training file's, if that had this sign; else this file's."""
    shown = table.marks[name] or (_file_marks(table) if table.separator else frozenset())
    if sign in notation.signs:
        mark = notation.mark
    else:
        mark = "." if table.separator == "," and not notation.signs else _only(shown)
    if not mark or (shown and mark not in shown):
        raise table.error(
            f"in column {name!r}, {table.quote(name, int(rows.argmax()))} could have a decimal "
            "mark or a thousands separator; write it without one, or with a fourth decimal"
        )
    return mark


def _file_marks(table: Table) -> frozenset[str]:
    """The decimal marks that the first rows show in their columns of numbers."""
    if _WHOLE_FILE not in table.marks:
        columns = (read_numbers(each.combine_chunks()) for each in table.cells[:1000].columns)
        shown = [numbers.marks for numbers in columns if numbers.stray.mean() <= 0.5]
        table.marks[_WHOLE_FILE] = frozenset().union(*shown)
    return table.marks[_WHOLE_FILE]


def _only(marks: frozenset[str]) -> str:
    return next(iter(marks)) if len(marks) == 1 else ""
