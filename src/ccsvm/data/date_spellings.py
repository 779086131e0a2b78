"""The moments that a cell could mean, from that cell alone. `dates` chooses among them."""

import calendar
import math
import re
from collections.abc import Sequence
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

ORDERS = ("dmy", "mdy", "ymd")
LONG_YEARS = ("yyyymmdd", "ddmmyyyy", "mmddyyyy", "yyyymm", "mmyyyy", "mm.yyyy", "yyyy.mm")
SHORT_YEARS = ("ddmmyy", "mmddyy", "yymmdd")
SERIAL = "serial"  # a spreadsheet's count of days

NUMBER = re.compile(r"(\d{1,8})(?:[.,](\d+))?")
_CLOCK = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))? ?(?:(?P<half>[ap])m ?)?"
    r"(?:z|utc|gmt)?(?:(?P<sign>[+-])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?"
)
_MOMENT = rf"(?s)^(?P<day>.*?)(?:[ t:]{_CLOCK})?$"
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_QUARTER = re.compile(r"q([1-4])(?!\d)|(?<!\d)([1-4])q")
_FIELD = re.compile(r"\d+|[^\s\d,./'年月日-]+")
# With points, a short year needs two digits in each field, since 4.2.11 is a version.
_BARE_FIELDS = re.compile(
    r"(\d\d?[-/]\d\d?[-/]\d\d|\d\d\.\d\d\.\d\d|\d{4}[-/]\d\d|\d\d?[-/]\d{4}"
    r"|\d{4}([-/.] ?\d\d?){2}|(\d\d?[-/.] ?){2}\d{4}|\d{4} ?年.*)\.?,?"
)
_MONTHS = {
    name[:length].lower(): number
    for number, name in enumerate(calendar.month_name)
    for length in range(3, len(name) + 1)
}
_FILLERS = {"st", "nd", "rd", "th", "of", "at"} | {
    name[:length].lower() for name in calendar.day_name for length in range(3, len(name) + 1)
}
_LONGEST = 50
_EPOCH, _SERIAL_EPOCH = date(1970, 1, 1).toordinal(), 25_569


def split_moments(texts: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """Each text's day, and the seconds from that day's midnight in UTC; NaN for no real time."""
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        texts = pc.utf8_normalize(texts, "NFKC")
    parts = pc.extract_regex(pc.ascii_lower(pc.ascii_trim_whitespace(texts)), _MOMENT)

    def number(name: str) -> np.ndarray:
        digits = pc.ascii_lpad(pc.replace_substring(parts.field(name), ",", "."), 1, "0")
        return digits.cast(pa.float64()).to_numpy()

    def has(name: str, mark: str) -> np.ndarray:
        return pc.starts_with(parts.field(name), mark).to_numpy(zero_copy_only=False)

    hour, minute, second = number("hour"), number("minute"), number("second")
    is_real = (hour <= 24) & (minute < 60) & (second < 61)
    hour = np.where(has("half", "p"), hour % 12 + 12, np.where(has("half", "a"), hour % 12, hour))
    zone = np.where(has("sign", "-"), -1, 1) * (60 * number("hours") + number("minutes"))
    return parts.field("day"), np.where(is_real, 60 * (60 * hour + minute - zone) + second, np.nan)


def read_day(text: str, orders: Sequence[str]) -> list[float]:
    """Days since 1970 under each order, or NaN.

    Text that cannot have that order, as 2024-03-31 cannot be "dmy", is read if it needs none.
    """
    if number := NUMBER.fullmatch(text):
        return [_number_day(number[1], (number[2] or "").rstrip("0"), order) for order in orders]
    readings = _readings(text) if len(text) <= _LONGEST else {}
    days = set(readings.values())
    only = days.pop() if len(days) == 1 else math.nan
    return [readings.get(order, only) for order in orders]


def _readings(text: str) -> dict[str, float]:
    """The day under each order that the text's fields could have."""
    if _ISO.fullmatch(text):
        return {"ymd": _day(*map(int, text.split("-")))}
    text, quarters = _QUARTER.subn(
        lambda q: f" {calendar.month_abbr[3 * int(q[1] or q[2]) - 2]} ", text
    )
    fields = [field for field in _FIELD.findall(text.lower()) if field not in _FILLERS]
    words = [field for field in fields if not field.isdecimal()]
    if len(words) > 1 or not (words[0] in _MONTHS if words else _are_bare_fields(text)):
        return {}
    readings = {}
    for order in {2: ("my", "ym"), 3: () if quarters else ORDERS}.get(len(fields), ()):
        field = dict(zip(order, fields, strict=True))
        year, month, day = field["y"], field["m"], field.get("d", "1")
        # Beside a month alone, two digits could be a day, and Q1.12 numbers a question.
        lengths = (2, 4) if "d" in order or (quarters and "." not in text) else (4,)
        if words in ([], [month]) and len(year) in lengths and len(day) <= 2:
            readings[order] = _day(
                _year(year, 1800, 2999), _MONTHS.get(month) or int(month), int(day)
            )
    return readings


def _are_bare_fields(text: str) -> bool:
    return bool(_BARE_FIELDS.fullmatch(re.sub(r"^[a-z]+,? ", "", text)))


def _number_day(whole: str, fraction: str, layout: str) -> float:
    if layout == SERIAL:
        days = float(f"{whole}.{fraction}")
        return days - _SERIAL_EPOCH if 10_000 <= days < 73_000 else math.nan  # 1927 to 2099
    # A number loses the zeros at its ends.
    before, point, after = layout.partition(".")
    digits = whole.zfill(len(before)) + point + fraction.ljust(len(after), "0")
    if (
        layout not in LONG_YEARS + SHORT_YEARS
        or len(digits) != len(layout)
        or (fraction and not point)
    ):
        return math.nan
    year, month, day = (digits[layout.find(f) : layout.rfind(f) + 1] for f in "ymd")
    return _day(_year(year, 1900, 2099), int(month), int(day or 1))


def _year(digits: str, first: int, last: int) -> int:
    """0 if it is implausible. 9999 stands for an open end."""
    year = int(digits)
    if len(digits) == 2:
        return year + (1900 if year >= 69 else 2000)  # as in POSIX
    return year if first <= year <= last or year == 9999 else 0


def _day(year: int, month: int, day: int) -> float:
    try:
        return date(year, month, day).toordinal() - _EPOCH
    except (ValueError, OverflowError):
        return math.nan
