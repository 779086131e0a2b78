"""Deciding what each column is. No decision here looks at the labels."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ccsvm.data.dataset import DATE, TEXT, TIME
from ccsvm.data.dates import Dates, date_span, learn_dates, name_words, reread_dates
from ccsvm.data.notation import in_main_unit, learn_notation, read_values
from ccsvm.data.numbers import Numbers, read_numbers
from ccsvm.data.schema import NO_DATE, NO_NUMBER, Categories, Feature, Text, cells_note, read_text
from ccsvm.data.table import Table
from ccsvm.data.text import MISSING, Levels, as_text, listing, read_levels
from ccsvm.errors import InputError
from ccsvm.model.parts.derived import UNSPACED

NUMBER, CATEGORY = "number", "category"

# Up to this many distinct values are plausible as categories, whatever they look like.
_FEW = 20
_COMMON = 10
_SAMPLE = 1000
_MOST_MIXED_UNITS = 3
_MOST_PLAIN_VALUES = 50  # past these, values that are made of words are read for them too
_UNSPACED = "".join(f"{chr(low)}-{chr(high)}" for low, high in UNSPACED)
# Letters with no digit, @ or _ among them, or two characters of a script without spaces.
_WORD = re.compile(rf"[{_UNSPACED}]{{2}}|(?<![^\s|,;])[^\w\s]*[^\W\d_][^\s\d@_|,;]*(?![^\s|,;])")
_PAIRED_LETTERS = re.compile(r"(([a-z])\W?\2\W?)+")
_ID_WORDS = {"id", "uuid", "guid", "编号", "序号"}
_CODE_WORDS = {"code", "zip", "zipcode", "postcode"}
_SERIAL_WORDS = {"no", "nr", "num", "number", "key", "code", "ref", "phone"}
# What pandas and R call row numbers that were saved without a name.
_INDEX_NAME = re.compile(r"column 1|unnamed: 0(\.\d+)*|index|level_0|\.\.\.1", re.IGNORECASE)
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
    """`kind` is NUMBER, CATEGORY, DATE or TEXT if the user has said so."""
    cells, is_open = table.column(name), kind is None and name not in table.nominal
    if (kind == DATE or is_open) and (found := _as_dates(table, name, asked=kind == DATE)):
        return found
    if kind == NUMBER or (is_open and _has_numbers(cells)):
        numbers = read_numbers(cells)
        distinct = np.unique(numbers.values[~np.isnan(numbers.values)])
        if kind == NUMBER or _is_numeric(name, cells, numbers, distinct):
            return _number_column(table, name, numbers, distinct, asked=kind is not None)
    if kind == TEXT or (is_open and _is_text(name, cells)):
        values = read_text(table, name)
        column = Column(name, TEXT, int(values.isna().sum()), len(values.categories))
        return Finding(column, values, Text())
    if is_open and (unusable := _unusable_text(name, cells)):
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


def date_column(table: Table, name: str, dates: Dates, kind: str = DATE) -> Finding:
    seconds, stray = reread_dates(table, name, dates)
    known = seconds[~np.isnan(seconds)]
    distinct = len(np.unique(known))
    if distinct < 2 and kind == DATE and (not distinct or len(known) == len(table)):
        return Finding(describe(name, table.column(name), *_CONSTANT))
    notes = [f"{'orders the rows' if kind == TIME else 'runs'} {date_span(known)}"]
    if stray.any():
        notes.append(cells_note(int(stray.sum()), NO_DATE, table.quote(name, int(stray.argmax()))))
    column = Column(name, kind, len(table) - len(known), distinct, tuple(notes))
    return Finding(column, seconds, dates)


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


def _as_dates(table: Table, name: str, asked: bool) -> Finding | None:
    try:
        dates = learn_dates(table, name, asked)
    except InputError as error:
        if asked:
            raise
        cause = str(error).partition(f"{name!r}, ")[2]
        return Finding(describe(name, table.column(name), DATE, f"left out: {cause}"))
    if asked and not dates:
        raise table.error(f"column {name!r} holds no dates, so --date cannot apply to it")
    return date_column(table, name, dates) if dates else None


def _is_text(name: str, cells: pa.Array) -> bool:
    """Whether its many values are made of words, as identifiers are not."""
    texts = _filled(cells)
    values = texts.unique()
    is_varied = len(values) > min(_MOST_PLAIN_VALUES, max(4, len(texts) / 2))
    if not is_varied or _named(name, _ID_WORDS):
        return False
    return bool(np.mean([len(_WORD.findall(v[:200])) for v in _spread(values).to_pylist()]) >= 1.4)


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
        notes.append(cells_note(int(lost.sum()), NO_NUMBER, table.quote(name, int(lost.argmax()))))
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
    return None


def _unusable_text(name: str, cells: pa.Array) -> tuple[str, str] | None:
    texts = _filled(cells)
    values, counts = texts.value_counts().flatten()
    distinct, present = len(values), len(texts)
    if distinct == 0:
        return "empty", "left out: it has no values"
    rows_per_value = 5 if _named(name, _ID_WORDS) else 2
    if not (distinct > present / rows_per_value if distinct > _FEW else distinct == present > 4):
        return None
    if counts.to_numpy()[counts.to_numpy() >= _COMMON].sum() > present / 4:
        return None  # a few common values and a long tail, as with job titles
    return _identifier(distinct, present, "--categorical or --text")


def _identifier(distinct: int, present: int, option: str) -> tuple[str, str]:
    note = f"left out: it names rows ({option} keeps it)"
    return "identifier", note + (f"; {_GROUP_ADVICE}" if distinct < present else "")


def _are_whole(values: np.ndarray) -> bool:
    """But for one in a hundred, as where a spreadsheet has damaged some long numbers."""
    return bool(np.isfinite(values).all() and (values != np.round(values)).mean() <= 0.01)


def _named(name: str, words: set[str]) -> bool:
    """Whether the name starts or ends with one of the words."""
    parts = name_words(name)
    return bool(parts) and (parts[-1] in words or parts[0] in words & _ID_WORDS)
