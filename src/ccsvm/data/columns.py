"""Deciding what each column is. No decision here looks at the labels."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ccsvm.data.dates import are_packed_dates, is_date
from ccsvm.data.notation import in_main_unit, learn_notation, read_values
from ccsvm.data.numbers import Numbers, read_numbers
from ccsvm.data.schema import Categories, Feature, stray_note
from ccsvm.data.table import Table
from ccsvm.data.text import MISSING, Levels, as_text, fold, listing, read_levels
from ccsvm.errors import InputError

NUMBER, CATEGORY = "number", "category"

# Up to this many distinct values are plausible as categories, whatever they look like.
_FEW = 20
_COMMON = 10
_SAMPLE = 1000
_MOST_MIXED_UNITS = 3
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|编号|序号|日期")
_PAIRED_LETTERS = re.compile(r"(([a-z])\W?\2\W?)+")
_ID_WORDS = {"id", "uuid", "guid", "编号", "序号"}
_DATE_WORDS = {"date", "datetime", "timestamp", "日期"}
_CODE_WORDS = {"code", "zip", "zipcode", "postcode"}
_SERIAL_WORDS = {"no", "nr", "num", "number", "key", "code", "ref", "phone"}
# What pandas and R call row numbers that were saved without a name.
_INDEX_NAME = re.compile(r"column 1|unnamed: 0(\.\d+)*|index|level_0|\.\.\.1", re.IGNORECASE)
_DATE = "date", "left out: new rows will have other dates"
_GROUP_ADVICE = "if rows that share a value belong together, pass it as --group"
_CONSTANT = "constant", "left out: it has one value"


@dataclass(frozen=True)
class Column:
    """What a column was found to be, with the reasons worth telling."""

    name: str
    kind: str
    missing: int
    distinct: int
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Finding:
    """A column and, if it is a feature, its values and how to read it in other files."""

    column: Column
    values: Any = None
    feature: Feature | None = None


def read_column(table: Table, name: str, kind: str | None = None) -> Finding:
    """`kind` is NUMBER or CATEGORY if the user has said so."""
    cells = table.column(name)
    if kind == NUMBER or (kind is None and name not in table.nominal and _has_numbers(cells)):
        numbers = read_numbers(cells)
        distinct = np.unique(numbers.values[~np.isnan(numbers.values)])
        if kind == NUMBER or _is_numeric(name, cells, numbers, distinct):
            return _number_column(table, name, numbers, distinct, asked=kind is not None)
    if kind is None and name not in table.nominal and (unusable := _unusable_text(name, cells)):
        return Finding(describe(name, cells, *unusable))
    levels = read_levels(cells, kept := _kept_markers(cells))
    if cased := _is_cased(levels):
        levels = read_levels(cells, kept, cased)
    may_be_group = len(levels.keys) > max(_FEW, len(cells) / 20)
    column = describe_levels(name, CATEGORY, levels, *[_GROUP_ADVICE] * may_be_group)
    if kind is None and len(levels.keys) + bool(column.missing) < 2:
        return Finding(describe(name, cells, *_CONSTANT))
    values = pd.Categorical.from_codes(levels.codes, levels.keys)
    return Finding(column, values, Categories(levels.keys, cased))


def describe(name: str, cells: pa.Array, kind: str, *notes: str) -> Column:
    """A column that is no feature."""
    texts = _filled(cells)
    return Column(name, kind, len(cells) - len(texts), len(texts.unique()), notes)


def describe_levels(name: str, kind: str, levels: Levels, *notes: str) -> Column:
    if merged := next((each for each in levels.spellings if len(each) > 1), None):
        notes = (*notes, f"spellings such as {listing(merged)} are one value")
    if kept := [label for label in levels.labels if label.lower() in MISSING]:
        notes = (*notes, f"{listing(kept)} is a value, since other cells are empty")
    return Column(name, kind, int((levels.codes < 0).sum()), len(levels.keys), notes)


def _filled(cells: pa.Array) -> pa.Array:
    texts = pc.utf8_lower(pc.utf8_trim_whitespace(as_text(cells)))
    return texts.filter(pc.invert(pc.is_in(texts, pa.array(sorted(MISSING)))))


def _spread(cells: pa.Array) -> pa.Array:
    """A sample from all over the column, which follows no period of its rows."""
    if len(cells) <= _SAMPLE:
        return cells
    return cells.take(np.random.default_rng(0).integers(len(cells), size=_SAMPLE))


def _has_numbers(cells: pa.Array) -> bool:
    """False for a long column of varied words, which spares reading each of them as a number."""
    if len(cells) <= _SAMPLE:
        return True
    stray = read_numbers(sample := _spread(cells)).stray
    return stray.mean() < 0.5 or len(sample.filter(stray).unique()) <= _FEW


def _kept_markers(cells: pa.Array) -> tuple[str, ...]:
    """Where gaps are left empty, NA was written to mean something, such as North America."""
    has_blanks = pc.any(pc.equal(pc.utf8_trim_whitespace(as_text(cells)), "")).as_py()
    return ("na", "n/a") if has_blanks else ()


def _is_cased(levels: Levels) -> bool:
    """Whether case is what tells values apart, as among AA, Aa and aa. In a word it never is."""
    pairs = zip(levels.keys, levels.spellings, strict=True)
    return any(len(spellings) > 1 and _PAIRED_LETTERS.fullmatch(key) for key, spellings in pairs)


def _is_numeric(name: str, cells: pa.Array, numbers: Numbers, distinct: np.ndarray) -> bool:
    few = len(distinct) <= _FEW
    if len(numbers.units) > 1 + (0 if few else _MOST_MIXED_UNITS):
        # Many endings make codes, such as seats. Numbers in a few units get refused as mixed.
        before, numbers = numbers, in_main_unit(numbers)
        if few and (numbers.stray != before.stray).any():
            return False
    present, stray = ~np.isnan(numbers.values), numbers.stray
    count, strays = int(present.sum()), int(stray.sum())
    if numbers.padded > 1 or (count <= strays and few):
        return False
    if len(distinct) == 1 and count < len(cells) and not strays:
        return False  # a tick box: what matters is whether it is filled
    if 2 < len(distinct) <= count / 5 and _named(name, _ID_WORDS) and _are_whole(distinct):
        return False  # such as wards or shops
    if strays <= max(1, count / 100):
        return True
    words = cells.filter(stray)
    codes = pc.sum(pc.match_substring_regex(words, r"^\s*\pL+\d")).as_py()  # V45 among 414
    return not few and codes <= count / 100 and (strays <= count / 10 or len(words.unique()) <= 5)


def _number_column(
    table: Table, name: str, numbers: Numbers, distinct: np.ndarray, asked: bool
) -> Finding:
    missing = int(np.isnan(numbers.values).sum())
    if not len(distinct):
        raise table.error(f"column {name!r} holds no numbers, so --numeric cannot apply to it")
    if not asked and (unusable := _unusable_numbers(name, distinct, len(table) - missing)):
        kind, note = unusable
        return Finding(Column(name, kind, missing, len(distinct), (note,)))
    notation = learn_notation(table, name, numbers)
    try:
        values = read_values(table, name, numbers, notation)
    except InputError as error:
        raise InputError(f"{error}, or pass the column to --categorical or --drop") from error
    notes = [f"its unit is {notation.unit!r}"] if notation.unit else []
    if not asked and len(distinct) > _FEW and _named(name, _CODE_WORDS) and _are_whole(distinct):
        notes.append("if these numbers are codes, pass the column to --categorical")
    if (lost := numbers.stray | (np.isnan(values) & ~np.isnan(numbers.values))).any():
        notes.append(stray_note(int(lost.sum()), table.quote(name, int(lost.argmax()))))
    missing = int(np.isnan(values).sum())
    return Finding(Column(name, NUMBER, missing, len(distinct), tuple(notes)), values, notation)


def _unusable_numbers(name: str, distinct: np.ndarray, present: int) -> tuple[str, str] | None:
    if len(distinct) == 1:
        return _CONSTANT
    unique = len(distinct) == present
    if (len(distinct) <= _FEW and not unique) or not _are_whole(distinct):
        return None
    if _INDEX_NAME.fullmatch(name) and distinct[0] >= 0 and len(distinct) > present / 5:
        return "identifier", "left out: it is a saved row index"
    # Measurements repeat long before they fill half of their range.
    dense = len(distinct) >= _FEW and np.ptp(distinct) < 2 * present
    if _named(name, _ID_WORDS) or (unique and (dense or _named(name, _SERIAL_WORDS))):
        return _identifier(len(distinct), present, "--numeric")
    # A spreadsheet's count of days, from 1982 to 2050.
    is_serial = _named(name, _DATE_WORDS) and distinct[0] > 30_000 and distinct[-1] < 55_000
    return _DATE if is_serial or are_packed_dates(distinct) else None


def _unusable_text(name: str, cells: pa.Array) -> tuple[str, str] | None:
    texts = _filled(cells)
    values, counts = texts.value_counts().flatten()
    distinct, present = len(values), len(texts)
    if distinct == 0:
        return "empty", "left out: it has no values"
    sample = [fold(text) for text in _spread(values).to_pylist()]
    if np.mean([is_date(key) for key in sample]) >= 0.8:
        return _DATE
    rows_per_value = 5 if _named(name, _ID_WORDS) else 2
    if not (distinct > present / rows_per_value if distinct > _FEW else distinct == present > 4):
        return None
    if counts.to_numpy()[counts.to_numpy() >= _COMMON].sum() > present / 4:
        return None  # a few common values and a long tail, as with job titles
    if np.mean([key.count(" ") + 1 for key in sample]) >= 3:
        return "text", "left out: free text"
    return _identifier(distinct, present, "--categorical")


def _identifier(distinct: int, present: int, option: str) -> tuple[str, str]:
    note = f"left out: it names rows ({option} keeps it)"
    return "identifier", note + (f"; {_GROUP_ADVICE}" if distinct < present else "")


def _are_whole(values: np.ndarray) -> bool:
    return bool(np.isfinite(values).all() and (values == np.round(values)).all())


def _named(name: str, words: set[str]) -> bool:
    """Whether the name starts or ends with one of the words, as in patient_id or PassengerId."""
    parts = [part.lower() for part in _WORD.findall(name)]
    return bool(parts) and (parts[-1] in words or parts[0] in words & _ID_WORDS)
