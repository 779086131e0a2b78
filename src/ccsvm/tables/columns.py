"""Deciding what each column is. No decision here looks at the labels."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ccsvm.tables.limits import MAX_CATEGORY_VALUES
from ccsvm.tables.numbers import NumberReader, Numbers, usable_values
from ccsvm.tables.table import Table
from ccsvm.tables.text import Levels, counted, listing, read_levels

NUMBER, CATEGORY = "number", "category"

# Up to this many distinct values are plausible as categories, whatever they look like.
_FEW = 20
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|[+-]\d\d:?(\d\d)?)?"
_DATE = re.compile(
    rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?|\d{{4}}年\d\d?月(\d\d?日)?"
    rf"|(19|20)\d\d-[01]\d|\d\d?\.?[ -]{_MONTH}[ -]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}})"
    rf"(,?[ t]{_TIME})?|{_TIME}"
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|编号|序号|日期")
_ID_WORDS = {"id", "uuid", "guid", "编号", "序号"}
_DATE_WORDS = {"date", "datetime", "timestamp", "dob", "日期"}
_EARLIEST_SERIAL_DATE = 7000  # 1919, in a spreadsheet's count of days
_SERIAL_WORDS = {"no", "nr", "num", "number", "key", "code", "ref", "phone"}


@dataclass(frozen=True)
class Column:
    """What a column was found to be, with the reasons worth telling."""

    name: str
    kind: str
    missing: int
    distinct: int
    notes: tuple[str, ...] = ()

    @property
    def is_feature(self) -> bool:
        return self.kind in (NUMBER, CATEGORY)


def read_features(table: Table, skip: Collection[str]) -> tuple[pd.DataFrame, list[Column]]:
    """The usable columns as float64 or categories, and the decision on every column."""
    reader = NumberReader()
    decided = [_read_column(table, name, reader) for name in table.names if name not in skip]
    features = {column.name: values for column, values in decided if column.is_feature}
    return pd.DataFrame(features), [column for column, _ in decided]


def as_categories(levels: Levels) -> pd.Categorical:
    return pd.Categorical.from_codes(levels.codes, levels.keys)


def describe_levels(name: str, kind: str, levels: Levels, *notes: str) -> Column:
    merged = next((each for each in levels.spellings if len(each) > 1), None)
    if merged and kind in (CATEGORY, "target", "group"):
        notes = (*notes, f"spellings such as {listing(merged)} are one value")
    return Column(name, kind, int((levels.codes < 0).sum()), len(levels.keys), notes)


def _read_column(table: Table, name: str, reader: NumberReader) -> tuple[Column, Any]:
    if name not in table.nominal:
        numbers = reader.read(table, name)
        distinct = np.unique(numbers.values[~np.isnan(numbers.values)])
        if _is_numeric(table, name, numbers, len(distinct)):
            return _number_column(table, name, numbers, distinct)
    levels = read_levels(table.column(name))
    kind, *notes = _text_kind(name, levels)
    return describe_levels(name, kind, levels, *notes), as_categories(levels)


def _is_numeric(table: Table, name: str, numbers: Numbers, distinct: int) -> bool:
    strays, present = int(numbers.stray.sum()), int((~np.isnan(numbers.values)).sum())
    if present <= strays and distinct <= _FEW:
        return False
    if distinct == 1 and present < len(table) and strays == 0:
        return False  # a tick box: what matters is whether it is filled
    if distinct <= _FEW:
        return strays <= max(1, present / 100) and not (distinct > 2 and _named(name, _ID_WORDS))
    return strays <= present / 10 or len(table.column(name).filter(numbers.stray).unique()) <= 5


def _number_column(
    table: Table, name: str, numbers: Numbers, distinct: np.ndarray
) -> tuple[Column, np.ndarray]:
    missing = int(np.isnan(numbers.values).sum())
    kind, *notes = _number_kind(name, distinct, len(table) - missing)
    if kind == NUMBER:
        usable_values(table, name, numbers)
        if numbers.stray.any():
            example = table.quote(name, int(numbers.stray.argmax()))
            notes.append(stray_note(int(numbers.stray.sum()), example))
    return Column(name, kind, missing, len(distinct), tuple(notes)), numbers.values


def stray_note(count: int, example: str) -> str:
    return f"{counted(count, 'cell')} with no number read as missing, such as {example}"


def _number_kind(name: str, distinct: np.ndarray, present: int) -> tuple[str, ...]:
    whole = np.isfinite(distinct).all() and (distinct == np.round(distinct)).all()
    if len(distinct) == 1:
        return "constant", "left out: it has one value"
    if _named(name, _DATE_WORDS) and distinct[0] > _EARLIEST_SERIAL_DATE:
        return _date()
    if not whole or (len(distinct) <= _FEW and len(distinct) < present):
        return (NUMBER,)
    if _named(name, _ID_WORDS):
        return _identifier(len(distinct), present)
    # Measurements repeat long before they fill half of their range.
    dense = len(distinct) >= _FEW and np.ptp(distinct) < 2 * present
    if len(distinct) == present and (dense or _named(name, _SERIAL_WORDS)):
        return _identifier(len(distinct), present)
    if _are_packed_dates(distinct):
        return _date()
    return (NUMBER,)


def _text_kind(name: str, levels: Levels) -> tuple[str, ...]:
    distinct, present = len(levels.keys), int(levels.counts.sum())
    if distinct == 0:
        return "empty", "left out: it has no values"
    if distinct == 1 and present == len(levels.codes):
        return "constant", "left out: it has one value"
    sample = levels.keys[:: max(1, distinct // 200)]
    if np.mean([bool(_DATE.fullmatch(key)) for key in sample]) >= 0.8:
        return _date()
    rarely_repeats = distinct > present / 2 if distinct > _FEW else distinct == present > 4
    words = np.mean([key.count(" ") + 1 for key in sample])
    if (rarely_repeats and words >= 3) or (distinct > MAX_CATEGORY_VALUES and words >= 6):
        return "text", "left out: free text"
    if rarely_repeats or (distinct > _FEW and _named(name, _ID_WORDS)):
        return _identifier(distinct, present)
    if distinct > MAX_CATEGORY_VALUES:
        return CATEGORY, f"values beyond the {MAX_CATEGORY_VALUES} commonest count as one"
    return (CATEGORY,)


def _identifier(distinct: int, present: int) -> tuple[str, ...]:
    advice = "; if rows that share one belong together, pass it as --group"
    return "identifier", "left out: it names rows" + (advice if distinct < present else "")


def _date() -> tuple[str, ...]:
    return "date", "left out: new rows will have other dates"


def _named(name: str, words: set[str]) -> bool:
    """Whether the name starts or ends with one of the words, as in patient_id or PassengerId."""
    parts = [part.lower() for part in _WORD.findall(name)]
    return bool(parts) and (parts[-1] in words or parts[0] in words & _ID_WORDS)


def _are_packed_dates(values: np.ndarray) -> bool:
    """Whether all read as YYYYMMDD."""
    year, month, day = values // 10_000, values // 100 % 100, values % 100
    in_range = (year >= 1900) & (year <= 2100) & (month >= 1) & (month <= 12)
    return bool((in_range & (day >= 1) & (day <= 31)).all())
