"""Numbers as people write them: 1,234.5, 1.234,5, $12, (3), 40%, 70 kg, > 89, 9:40.

What a cell says is read here from that cell alone. `notation` settles what it leaves open.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccsvm.data.text import MISSING, as_text, simplified

CURRENCY = (
    r"(?:[a-z]{0,2}[$¢-¥฿\u20a0-\u20c0]|usd|eur|gbp|jpy|cny|rmb|chf|cad|aud|nzd|inr|brl|mxn|krw"
    r"|sek|nok|dkk|pln|czk|huf|rub|zar|sgd|hkd|aed|kr\.?|rs\.?)"
)
_CLOCK = "h:mm"
_SAME_UNIT = {"€": "eur", "£": "gbp", "us$": "usd", "₹": "inr"}
_CELL = re.compile(
    rf"'?(?P<bound>[<>]=?|[≤≥~≈])? ?(?P<signs>[-+(]? ?(?P<before>{CURRENCY})? ?[-+(]?) ?"
    r"(?P<digits>[0-9.,:' ]*[0-9]|(?<=.)-)(?:[.,]-)?\+? ?"
    rf"(?P<after>{CURRENCY}|%|(?:°|[^\W\d_])(?:[^\W\d_]|/)*[23]?)? ?(?P<end>[-)]?)"
)
_WRITTEN_WITH = {
    mark: re.compile(
        rf"(\d*|9\d?\d?({group}\d{{3}})+|9\d?({group}\d\d)+{group}\d{{3}})([{mark}](?P<part>\d+))?"
    )
    for mark, group in ((".", "[, ']"), (",", "[. ']"))
}
_BARE = r"^[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?$|^[+-]?(?i:inf|infinity)$"
_USUALLY_MISSING = pa.array(["", "?", "NA"])
_ZERO, _NINE = b"09"


@dataclass(frozen=True)
class Numbers:
    """A column's cells as numbers.

    Attributes:
        values: NaN where a cell is missing or stray. 1.234 and 1,234 have their smaller meaning.
        stray: the cells that hold something other than a number.
        doubt: the code of the point or comma in cells such as 1.234 and 1,234; elsewhere 0.
        unit: each cell's index in `units`, whose first entry is for a bare number.
        marks: the decimal marks without which some cell would be no number.
        signs: which of point and comma occur.
        padded: how many cells are digits with a leading zero.
    """

    values: np.ndarray
    stray: np.ndarray
    doubt: np.ndarray
    unit: np.ndarray
    units: list[str] = field(default_factory=lambda: [""])
    marks: frozenset[str] = frozenset()
    signs: frozenset[str] = frozenset()
    padded: int = 0


def read_numbers(column: pa.Array) -> Numbers:
    if pa.types.is_floating(column.type):
        return _plain(_array(column))
    texts = as_text(column)
    with suppress(pa.ArrowInvalid):
        texts[:50].cast(pa.float64())  # a cast that fails is slow, so try a few cells first
        return _read_bare(texts, texts)
    trimmed = pc.ascii_trim_whitespace(texts)
    filled = ~_array(pc.is_in(trimmed, _USUALLY_MISSING))
    with suppress(pa.ArrowInvalid):
        _with_points(trimmed[:50].filter(filled[:50])).cast(pa.float64())
        return _joined(texts, trimmed, filled, np.zeros_like(filled))
    bare = _array(pc.match_substring_regex(trimmed, _BARE))
    return _joined(texts, trimmed, bare, filled & ~bare)


def lenient_values(texts: list[str]) -> np.ndarray:
    """Each text as a number under either decimal mark, or NaN. A word after it makes it none."""
    numbers = read_numbers(pa.array(texts, pa.string()))
    worded = np.array([unit.isalpha() and not is_currency(unit) for unit in numbers.units])
    return np.where(worded[numbers.unit], np.nan, numbers.values)


def is_currency(unit: str) -> bool:
    return bool(re.fullmatch(CURRENCY, unit))


def _plain(values: np.ndarray) -> Numbers:
    rows = len(values)
    return Numbers(values, np.zeros(rows, bool), np.zeros(rows, np.uint8), np.zeros(rows, np.int32))


def _joined(texts: pa.Array, trimmed: pa.Array, bare: np.ndarray, rest: np.ndarray) -> Numbers:
    """The `bare` cells and the `rest`, each read in its way; all others are missing."""
    chosen = trimmed.filter(bare)
    parts = [(bare, _read_bare(chosen, _with_points(chosen)))]
    if rest.any():
        parts.append((rest, _read_formatted(texts.filter(rest))))
    whole = _plain(np.full(len(texts), np.nan))
    arrays = {name: getattr(whole, name) for name in ("values", "stray", "doubt", "unit")}
    for rows, part in parts:
        for name, array in arrays.items():
            array[rows] = getattr(part, name)
    first, last = parts[0][1], parts[-1][1]
    marks, signs = first.marks | last.marks, first.signs | last.signs
    return Numbers(**arrays, units=last.units, marks=marks, signs=signs, padded=first.padded)


def _read_bare(texts: pa.Array, with_points: pa.Array) -> Numbers:
    """Digits with at most one point or comma. This is the commonest case, so it works on bytes."""
    numbers = _plain(_array(with_points.cast(pa.float64())))
    if not len(texts):
        return numbers
    data, offsets = _bytes(texts)
    starts, ends, size = offsets[:-1], offsets[1:], np.abs(numbers.values)
    fourth_last = data.take(ends - 4, mode="clip")
    rows = np.flatnonzero((fourth_last | 2 == ord(".")) & (ends - starts > 4))  # also the comma
    rows = rows[(size[rows] >= 1) & (size[rows] < 1000)]
    rows = rows[_are_digits(data[ends[rows] - 2]) & _are_digits(data[ends[rows] - 3])]
    numbers.doubt[rows] = fourth_last[rows]
    counts = {sign: np.count_nonzero(data == ord(sign)) for sign in ".,"}
    marks = {s for s, count in counts.items() if count > np.count_nonzero(numbers.doubt == ord(s))}
    rows = np.flatnonzero((data[starts] == _ZERO) & (ends - starts > 1))
    padded = _are_digits(data[starts[rows] + 1]) & (size[rows] % 1 == 0)
    return replace(
        numbers,
        marks=frozenset(marks),
        signs=frozenset(sign for sign, count in counts.items() if count),
        padded=int(padded.sum()),
    )


class _Shape(NamedTuple):
    """How to get a cell's value from its digits, as (digits + nudge) / divisor."""

    divisor: float = np.nan
    nudge: float = 0.0
    stray: bool = False
    doubt: int = 0
    colons: int = 0
    unit: str = ""
    mark: str = ""
    signs: str = ""


def _read_formatted(texts: pa.Array) -> Numbers:
    """Many cells share a shape, such as $9,999.99, so only the shapes are read one by one."""
    texts = pc.binary_join_element_wise(pc.utf8_normalize(texts, "NFKC"), " ", "")
    data, offsets = _bytes(texts)
    before = np.roll(data, 1)
    digit = _are_digits(data) & (before != ord("m"))  # the 2 of m2 belongs to the unit
    outline = np.where(digit & ((data != _ZERO) | _are_digits(before)), np.uint8(_NINE), data)
    encoded = _texts(outline, offsets).dictionary_encode()
    shapes = [_read_shape(shape) for shape in encoded.dictionary.to_pylist()]
    index = encoded.indices.to_numpy()

    def each(name: str) -> np.ndarray:
        return np.array([getattr(shape, name) for shape in shapes])[index]

    places = np.concatenate([[0], np.cumsum(digit)])[offsets]
    digits = _array(pc.ascii_lpad(_texts(data[digit], places), 1, "0").cast(pa.float64()))
    values = (digits + each("nudge")) / each("divisor")
    if (colons := each("colons")).any():
        clock = digits[colons > 0] * np.where(colons[colons > 0] == 1, 100, 1)
        values[colons > 0] *= 0
        values[colons > 0] += clock // 10_000 + clock // 100 % 100 / 60 + clock % 100 / 3600
    units = {unit: code for code, unit in enumerate(dict.fromkeys(["", *(s.unit for s in shapes)]))}
    return Numbers(
        values + 0.0,  # no negative zero
        each("stray"),
        each("doubt"),
        np.array([units[shape.unit] for shape in shapes])[index],
        list(units),
        frozenset(shape.mark for shape in shapes if shape.mark),
        frozenset("".join(shape.signs for shape in shapes)),
    )


def _read_shape(shape: str) -> _Shape:
    text = simplified(shape)
    if text in MISSING or text == "-":
        # An accounting format pads the dash that it shows for zero; a typed dash is a gap.
        return _Shape(1.0 if shape.startswith(" -  ") else np.nan)
    cell = _CELL.fullmatch(text)
    if not cell or ("(" in cell["signs"]) != (cell["end"] == ")"):
        return _Shape(stray=True)
    digits, unit = cell["digits"], cell["before"] or cell["after"] or ""
    if digits == "-":
        return _Shape(1.0, unit=_unit(unit)) if is_currency(unit) else _Shape(stray=True)
    if re.fullmatch(r"\d+(:\d\d){1,2}", text):
        return _Shape(1.0, colons=digits.count(":"), unit=_CLOCK)
    places = {
        mark: len(written["part"] or "")
        for mark, pattern in _WRITTEN_WITH.items()
        if (written := pattern.fullmatch(digits))
    }
    if not places or (cell["before"] and cell["after"]):
        return _Shape(stray=True)
    mark = max(places, key=places.__getitem__)
    sign = -1 if cell["end"] or "-" in cell["signs"] else 1
    return _Shape(
        divisor=sign * 10.0 ** min(places[mark], 300),
        # A strict bound lies half a step beyond its number, so that > 89 differs from 89.
        nudge=sign * {">": 0.5, "<": -0.5}.get(cell["bound"], 0.0),
        doubt=ord(mark) if len(set(places.values())) > 1 else 0,
        unit=_unit(unit),
        mark=mark if len(places) == 1 else "",
        signs="".join(set(digits) & set(".,")),
    )


def _unit(written: str) -> str:
    """One name for a unit's spellings. Saved models hold these names."""
    return _SAME_UNIT.get(written, re.sub(r"(?<=[a-z]{2})s$|\.$", "", written))


def _with_points(texts: pa.Array) -> pa.Array:
    return pc.replace_substring(texts, ",", ".") if ord(",") in _bytes(texts)[0] else texts


def _bytes(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """All cells' bytes, and where each cell starts."""
    _, offsets, data = texts.buffers()
    starts = np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset)
    return np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]], starts - starts[0]


def _texts(data: np.ndarray, offsets: np.ndarray) -> pa.Array:
    buffers = pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(data)
    return pa.StringArray.from_buffers(len(offsets) - 1, *buffers)


def _are_digits(data: np.ndarray) -> np.ndarray:
    return (data >= _ZERO) & (data <= _NINE)


def _array(values: pa.Array) -> np.ndarray:
    return values.to_numpy(zero_copy_only=False)
