"""How a column's dates are written: learnt from the training file, and replayed on others."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccsvm.data.date_spellings import (
    LONG_YEARS,
    NUMBER,
    ORDERS,
    SERIAL,
    SHORT_YEARS,
    read_day,
    split_moments,
)
from ccsvm.data.notation import complete_values
from ccsvm.data.table import Table
from ccsvm.data.text import MISSING, as_text, distinct_texts

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|编号|序号|日期")
_DATE_WORDS = {"date", "datetime", "timestamp", "dt", "dob", "datum", "fecha", "日期"}
_PERIOD_WORDS = {"day", "month", "period"}
_GAPS = pa.array(sorted({*MISSING, *map(str.upper, MISSING), "NaN", "NaT"}))
# From all over a column, following no period of its rows.
_SAMPLE = np.random.default_rng(0).random(50)
# With points or a month's name, the day comes first unless the column shows otherwise.
_DAY_FIRST = re.compile(r"\d\. ?\d|\d\W*[a-z]{3}")
_DAY_SECONDS = 86_400
_OPEN_END = 2e11  # seconds; 9999-12-31 means that there is no date yet


@dataclass(frozen=True)
class Dates:
    """Attributes:
    order: "dmy", "mdy" or "ymd" for text, or "" if no cell needs one; a layout of digits, such
        as "ddmmyyyy" or "mm.yyyy"; or "serial" for a spreadsheet's count of days.
    """

    order: str = ""


def learn_dates(table: Table, name: str, asked: bool = False) -> Dates | None:
    """How the column's dates are written, or None. `asked` means that the user expects dates."""
    column = table.column(name)
    rows = np.flatnonzero(_is_filled(column))
    if not len(rows):
        return None
    kinds = _kinds(name, asked)
    sample = _split(column.take(rows[(_SAMPLE * len(rows)).astype(int)]))[0]
    kinds = [orders for orders in kinds if _readable(sample, orders).any(axis=0).mean() >= 1 / 3]
    if not kinds:
        return None
    texts, index, _ = _split(column.take(rows))
    counts = np.bincount(index)
    for orders in kinds:
        days = _days(texts, orders)
        if _are_dates(texts, counts, ~np.isnan(days).all(axis=0), orders, asked):
            best = _best_orders(texts, counts, days, orders)
            if not (unclear := _disputed(days[best])).any():
                return Dates("" if len(best) == len(ORDERS) else orders[best[0]])
            first, second = (orders[each][0] for each in best[:2])
            field = {"d": "day", "m": "month", "y": "year"}
            raise table.error(
                f"in column {name!r}, {table.quote(name, rows[unclear[index].argmax()])} could "
                f"start with the {field[first]} or with the {field[second]}; "
                "write the dates as 2024-03-31"
            )
    return None


def read_dates(table: Table, name: str, dates: Dates) -> np.ndarray:
    """Seconds since 1970, or NaN. No cell's value depends on another cell."""
    texts, index, seconds = _split(table.column(name))
    return np.round(_days(texts, [dates.order])[0] * _DAY_SECONDS)[index] + seconds


def reread_dates(table: Table, name: str, dates: Dates) -> tuple[np.ndarray, np.ndarray]:
    """As a feature: the seconds, with open ends as gaps, and the cells that hold no date.

    Cells that training's spelling cannot read may show that this table has another.
    """
    seconds, filled = read_dates(table, name, dates), _is_filled(table.column(name))
    if np.isnan(seconds[filled]).any() and (other := learn_dates(table, name, asked=True)):
        readings = seconds, read_dates(table, name, other)
        seconds = min(readings, key=lambda reading: np.isnan(reading).sum())
    return np.where(seconds > _OPEN_END, np.nan, seconds), filled & np.isnan(seconds)


def time_dates(table: Table, name: str) -> Dates | None:
    """Any count could pass for a spreadsheet's days, and orders the rows as it is."""
    dates = learn_dates(table, name, asked=True)
    return learn_dates(table, name) if dates == Dates(SERIAL) else dates


def read_times(table: Table, name: str, dates: Dates | None) -> np.ndarray:
    """A number per row that rises with time: the column's own, or seconds since 1970."""
    if dates is None:
        return complete_values(table, name, "a date or a number")[0]
    times = reread_dates(table, name, dates)[0]
    if (absent := np.isnan(times)).any():
        raise table.error(
            f"column {name!r} needs a date, such as 2024-03-31, or a number in every row, "
            f"but has {table.quote(name, int(absent.argmax()))}"
        )
    return times


def date_span(seconds: np.ndarray) -> str:
    first, last = (np.datetime64(int(end(seconds)), "s") for end in (np.nanmin, np.nanmax))
    return f"from {first.astype('M8[D]')} to {last.astype('M8[D]')}"


def name_words(name: str) -> list[str]:
    """As in patient_id or PassengerId."""
    return [word.lower() for word in _WORD.findall(name)]


def _is_filled(column: pa.Array) -> np.ndarray:
    is_float = pa.types.is_floating(column.type)
    gaps = pc.is_null(column, nan_is_null=True) if is_float else pc.is_in(as_text(column), _GAPS)
    return ~gaps.to_numpy(zero_copy_only=False)


def _kinds(name: str, asked: bool) -> list[Sequence[str]]:
    """The sets of rival orders to try, those that fit by chance least often first."""
    words = set(name_words(name))
    if asked or (words & _DATE_WORDS and not words & {"to", "id"}):  # not "paid to date"
        return [ORDERS, LONG_YEARS, SHORT_YEARS, [SERIAL]]
    if "id" in words:
        return [ORDERS]
    return [ORDERS, LONG_YEARS, SHORT_YEARS] if words & _PERIOD_WORDS else [ORDERS, ["yyyymmdd"]]


def _split(column: pa.Array) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The distinct days as text, each row's index among them, and its time of day in seconds."""
    moments, rows = distinct_texts(column)
    days, seconds = split_moments(moments)
    distinct, index = distinct_texts(days)
    return distinct.to_pylist(), index[rows], seconds[rows]


def _days(texts: list[str], orders: Sequence[str]) -> np.ndarray:
    """A row for each order."""
    return np.array([read_day(text, orders) for text in texts], float).reshape(-1, len(orders)).T


def _readable(texts: list[str], orders: Sequence[str]) -> np.ndarray:
    return ~np.isnan(_days(texts, orders))


def _are_dates(
    texts: list[str], counts: np.ndarray, read: np.ndarray, orders: Sequence[str], asked: bool
) -> bool:
    # One word or number, such as "never" or 0, may fill many rows.
    share = max(read.mean(), counts[read].sum() / counts.sum())
    if orders == ORDERS:
        return share >= (0.5 if asked else 0.8)
    numbers = [text for text, fits in zip(texts, read, strict=True) if fits and NUMBER.match(text)]
    if share < 0.95 or max(map(len, numbers), default=0) < 5:
        return False
    # A counter's last two digits pass for years, but run through them all on a few days.
    heads, tails = {text[:-2] for text in numbers}, {text[-2:] for text in numbers}
    return orders != SHORT_YEARS or len(tails) <= max(31, 2 * len(heads))


def _best_orders(
    texts: list[str], counts: np.ndarray, days: np.ndarray, orders: Sequence[str]
) -> list[int]:
    """The orders that the column gives no reason to rule out."""
    read = ~np.isnan(days)
    alone = (read * counts) @ ~read.T  # rows that one order reads and another does not
    best = np.flatnonzero(~(10 * alone < alone.T).any(axis=1)).tolist()
    # Days run through the whole month, whereas short years that are taken for days do not.
    if (read[best] == read[best[0]]).all():
        best = [each for each in best if _span_a_month(days[each, read[each]])] or best
    unclear = np.flatnonzero(_disputed(days[best]))
    is_usual = orders[best[0]] == "dmy" and read[best[0], unclear].all()
    if len(unclear) and is_usual and all(_DAY_FIRST.search(texts[each]) for each in unclear):
        return best[:1]
    return best


def _disputed(days: np.ndarray) -> np.ndarray:
    return (days != days[0]).any(axis=0) & ~np.isnan(days).all(axis=0)


def _span_a_month(days: np.ndarray) -> bool:
    moments = days.astype(np.int64).astype("datetime64[D]")
    return bool(np.ptp((moments - moments.astype("datetime64[M]")).astype(int)) >= 27)
