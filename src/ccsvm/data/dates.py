"""Recognising dates, and reading the column that orders rows in time."""

import re

import numpy as np
import pandas as pd

from ccsvm.data.notation import complete_values
from ccsvm.data.numbers import read_numbers
from ccsvm.data.table import Table
from ccsvm.data.text import distinct_texts

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY, _YEAR = r"([0-2]?\d|3[01])", r"(1[89]|2\d)\d\d"
_TIME = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|[+-]\d\d:?(\d\d)?)?"
# With points, a short year needs two digits in each field, since 4.2.11 is a version.
_DATE = re.compile(
    rf"((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?({_YEAR}[-/.]{_DAY}[-/.]{_DAY}|{_YEAR}-[01]\d"
    rf"|{_DAY}[-/.]{_DAY}[-/.]{_YEAR}|{_DAY}[-/]{_DAY}[-/]\d\d|[0-3]\d\.[01]\d\.\d\d"
    rf"|{_YEAR}年\d\d?月(\d\d?日)?|{_DAY}(\.|st|nd|rd|th)?[ -]{_MONTH}[ -]\d{{2,4}}"
    rf"|{_MONTH} ({_DAY}(st|nd|rd|th)?,? )?{_YEAR})(,?[ t]{_TIME})?"
)
_YEAR_LAST = r"^(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)\b"
_YEAR_FIRST = r"^(\d{4})[年/.](\d\d?)[月/.](\d\d?)日?"


def is_date(key: str) -> bool:
    return bool(_DATE.fullmatch(key))


def are_packed_dates(values: np.ndarray) -> bool:
    """Whether all of these sorted numbers read as YYYYMMDD."""
    if values[0] < 1900_00_00 or values[-1] > 2100_00_00:
        return False
    month, day = values // 100 % 100, values % 100
    return bool(((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all())


def holds_dates(table: Table, name: str) -> bool:
    return bool(read_numbers(table.column(name)[:1000]).stray.mean() >= 0.5)


def read_times(table: Table, name: str) -> np.ndarray:
    """A number per row that rises with time: the column's own, or seconds since 1970."""
    if not holds_dates(table, name):
        return complete_values(table, name, "a date or a number")[0]
    distinct, index = distinct_texts(table.column(name))
    texts = distinct.to_pandas().str.normalize("NFKC").str.strip().str.lower()
    dated = texts.str.fullmatch(_DATE.pattern).to_numpy()
    texts = _year_first(table, name, texts.where(dated, ""), index).str.upper()
    moments = pd.to_datetime(texts, format="mixed", errors="coerce", utc=True)
    if (absent := moments.isna().to_numpy()[index]).any():
        raise table.error(
            f"column {name!r} needs a date, such as 2024-03-31, or a number in every row, "
            f"but has {table.quote(name, absent.argmax())}"
        )
    return (moments - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy()[index]


def _year_first(table: Table, name: str, texts: pd.Series, index: np.ndarray) -> pd.Series:
    texts = texts.str.replace(_YEAR_FIRST, r"\1-\2-\3", regex=True)
    texts = texts.str.replace(r"^(\d{4})年(\d\d?)月$", r"\1-\2-1", regex=True)
    fields = texts.str.extract(_YEAR_LAST)
    first, second = fields[0].astype(float), fields[2].astype(float)
    if first.isna().all():
        return texts
    month_first = (second > 12).any()
    # Dates with points start with the day in every country that writes them.
    day_first = (first > 12).any() or (not month_first and (fields[1].dropna() == ".").all())
    unclear = ((first - second).abs() > 0).to_numpy()[index]
    if day_first == month_first and unclear.any():
        raise table.error(
            f"in column {name!r}, {table.quote(name, unclear.argmax())} could start with the day "
            "or with the month; write the dates as 2024-03-31"
        )
    texts = texts.str.replace(_YEAR_LAST, r"\4-\3-\1" if day_first else r"\4-\1-\3", regex=True)
    # Short years run from 1969 to 2068, as in POSIX.
    texts = texts.str.replace(r"^((69|[7-9]\d)-\d)", r"19\1", regex=True)
    return texts.str.replace(r"^(\d\d-\d)", r"20\1", regex=True)
