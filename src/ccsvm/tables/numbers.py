"""Numbers as people write them: 1,234.5, 1.234,5, $12, (3), 40%, 70 kg."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccsvm.tables.limits import MAX_MAGNITUDE
from ccsvm.tables.table import Table
from ccsvm.tables.text import MISSING, distinct_texts, fold, listing

_GROUPING = {".": "[, '\u2019]", ",": "[. '\u2019]"}
_USUALLY_MISSING = pa.array(["", "?", "NA"])
_NULL = pa.scalar(None, pa.string())
_EITHER_MARK = r"^[+-]?[1-9]\d{0,2}\.\d{3}$"
_DIGITS = r"[+-]?\d[\d.,]*"
_WITH_UNIT = rf"^(?P<number>{_DIGITS})(?P<unit> [\pL°][\pL/]*[23]?|°[CF]?|\p{{Han}}{{1,2}})$"
_INFINITY = r"(?i)^[+-]?(inf|infinity|∞)$"


@dataclass(frozen=True)
class Numbers:
    """A column read as numbers.

    Attributes:
        values: NaN where a cell is missing or stray.
        stray: the cells that hold something other than a number.
        doubt: why the values cannot be trusted, should the column be used as numbers.
    """

    values: np.ndarray
    stray: np.ndarray
    doubt: str | None = None


@dataclass(frozen=True)
class _Readings:
    """Texts read with a decimal point and with a decimal comma; NaN where that is no number."""

    point: np.ndarray
    comma: np.ndarray
    currencies: list[str]

    @property
    def marks(self) -> set[str]:
        """The decimal marks without which some text would be no number."""
        no_point, no_comma = np.isnan(self.point), np.isnan(self.comma)
        needed = {".": no_comma & ~no_point, ",": no_point & ~no_comma}
        return {mark for mark, texts in needed.items() if texts.any()}

    @property
    def ambiguous(self) -> np.ndarray:
        return (self.point < self.comma) | (self.point > self.comma)

    def values(self, mark: str) -> np.ndarray:
        first, second = (self.point, self.comma) if mark == "." else (self.comma, self.point)
        return np.where(np.isnan(first), second, first)


class NumberReader:
    """Reads the columns of one file, keeping each one's decimal mark from chunk to chunk."""

    def __init__(self) -> None:
        self._marks: dict[str, str] = {}

    def read(self, table: Table, name: str) -> Numbers:
        column = table.column(name)
        if pa.types.is_floating(column.type):
            return Numbers(_array(column), np.zeros(len(column), dtype=bool))
        texts, index = distinct_texts(column)
        readings = _read_both_ways(texts)
        ambiguous = readings.ambiguous
        if len(marks := readings.marks) == 1:
            self._marks[name] = marks.pop()
        elif marks:
            self._marks.pop(name, None)
        elif ambiguous.any() and name not in self._marks:
            self._adopt_file_mark(table, name, texts.filter(ambiguous))
        doubt = None
        if ambiguous.any() and name not in self._marks:
            doubt = (
                f"{table.quote(name, ambiguous[index].argmax())} could have a decimal mark or a "
                "thousands separator; write it without the separator, or with a fourth decimal"
            )
        if len(readings.currencies) > 1:
            doubt = f"the currencies {listing(readings.currencies)} are mixed; convert them to one"
        values = readings.values(self._marks.get(name, "."))
        stray = np.isnan(values)
        stray[stray] = [fold(text) not in MISSING for text in texts.filter(stray).to_pylist()]
        return Numbers(values[index], stray[index], doubt)

    def _adopt_file_mark(self, table: Table, name: str, ambiguous: pa.Array) -> None:
        """Settle 1.234 and 1,234 by the file's other columns, or else by its separator."""
        if table.separator is None:
            return  # the format has real numbers, which say nothing of how text was typed
        marks = self._file_marks(table)
        has_commas = _matches(ambiguous, ",").any()
        if len(marks) == 1:
            self._marks[name] = marks.pop()
        elif table.separator == "," or (table.separator != ";" and not has_commas):
            self._marks[name] = "."

    @staticmethod
    def _file_marks(table: Table) -> set[str]:
        marks: set[str] = set()
        for column in table.cells.slice(0, 1000).columns:
            readings = _read_both_ways(distinct_texts(column.combine_chunks())[0])
            if np.isnan(readings.values(".")).mean() <= 0.5:
                marks |= readings.marks
        return marks


def usable_values(table: Table, name: str, numbers: Numbers) -> np.ndarray:
    """The values of a column that is to be used as numbers."""
    if numbers.doubt:
        raise table.error(f"in column {name!r}, {numbers.doubt}")
    huge = np.abs(numbers.values) > MAX_MAGNITUDE
    if huge.any():
        raise table.error(
            f"in column {name!r}, {table.quote(name, huge.argmax())} is infinite or beyond "
            f"{MAX_MAGNITUDE:g}; give a finite number or leave the cell empty"
        )
    return numbers.values


def complete_values(table: Table, name: str, meaning: str) -> np.ndarray:
    """A column that must hold a number in every row."""
    values = usable_values(table, name, NumberReader().read(table, name))
    if (absent := np.isnan(values)).any():
        raise table.error(
            f"column {name!r} needs {meaning} in every row, "
            f"but has {table.quote(name, absent.argmax())}"
        )
    return values


def lenient_values(texts: list[str]) -> np.ndarray:
    """Each text as a number under either decimal mark, or NaN."""
    return _read_both_ways(pa.array(texts, pa.string())).values(".")


def _read_both_ways(texts: pa.Array) -> _Readings:
    with suppress(pa.ArrowInvalid):
        return _Readings(*_read_plain(texts), [])
    if not _array(pc.match_substring(texts, ".")).any():
        with suppress(pa.ArrowInvalid):
            comma, point = _read_plain(pc.replace_substring(texts, ",", "."))
            return _Readings(point, comma, [])
    return _read_formatted(texts)


def _read_plain(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Bare numbers, the commonest case, with a point as the decimal mark and as a separator."""
    absent = pc.is_in(texts, _USUALLY_MISSING)
    values = _array(pc.if_else(absent, _NULL, texts).cast(pa.float64()))
    has_point = _array(pc.match_substring(texts, "."))
    grouped = np.where(has_point, np.nan, values)
    if not (has_point & (np.abs(values) < 1)).any():  # else the mark is beyond doubt
        either = _matches(texts, _EITHER_MARK)
        grouped[either] = np.round(values[either] * 1000)
    return values, grouped


def _read_formatted(texts: pa.Array) -> _Readings:
    texts = pc.utf8_trim_whitespace(pc.utf8_normalize(texts, "NFKC"))
    texts = _without_unit(texts)
    signs = pc.extract_regex(texts, r"(?P<sign>\p{Sc})").flatten()[0]
    percent = _array(pc.ends_with(texts, "%"))
    for pattern, replacement in (
        (r"\s*\p{Sc}\s*|\s*%$|^['+]|[\x00\x{200b}\x{200e}\x{feff}]", ""),
        ("^[\u2212\u2013]", "-"),
        (r"^\((.+)\)$|^(.+)-$", r"-\1\2"),  # negative amounts in accounts
    ):
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    point, comma = (_read_with_mark(texts, mark, percent) for mark in ".,")
    numeric = ~(np.isnan(point) & np.isnan(comma))
    return _Readings(point, comma, signs.filter(numeric).drop_null().unique().to_pylist())


def _without_unit(texts: pa.Array) -> pa.Array:
    """Drop the "kg" of "12 kg", if every number has that same unit."""
    units = pc.extract_regex(texts, _WITH_UNIT).flatten()[1].drop_null()
    if len(units.unique()) != 1 or len(units) < _matches(texts, rf"^{_DIGITS}").sum():
        return texts
    return pc.replace_substring_regex(texts, _WITH_UNIT, r"\1")


def _read_with_mark(texts: pa.Array, mark: str, percent: np.ndarray) -> np.ndarray:
    group = _GROUPING[mark]
    whole = rf"(\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}})"
    valid = _matches(texts, rf"^-?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?$")
    digits = pc.replace_substring_regex(texts.filter(valid), group, "")
    values = np.where(_matches(texts, _INFINITY), np.inf, np.nan)
    values[valid] = _array(pc.replace_substring(digits, ",", ".").cast(pa.float64()))
    return np.where(percent, values / 100, values)


def _matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return _array(pc.match_substring_regex(texts, pattern))


def _array(values: pa.Array) -> np.ndarray:
    return values.to_numpy(zero_copy_only=False)
