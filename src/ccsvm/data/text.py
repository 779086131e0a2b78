"""When two pieces of text are the same value, and which mean that there is none."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

MISSING = frozenset(
    {"", "?", "na", "n/a", "n.a", "nan", "null", "<na>", "<null>", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\ufeff]")
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2212", "''\"\"---")
_WHOLE_NUMBER = re.compile(r"\+?(-?\d+)(?:[.,]0{1,2})?")
_INERT = re.compile(r"[+-]([\d.,]*|[\d.]+[eE][+-]?\d+)")
_LONGEST_QUOTE = 40


def tidy(text: str) -> str:
    """The text as a person sees it: single spaces, composed accents, no control characters."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def simplified(text: str, cased: bool = False) -> str:
    plain = tidy(unicodedata.normalize("NFKC", text)).translate(_TYPOGRAPHY)
    return (plain if cased else plain.casefold()).removesuffix(".")


def fold(text: str, cased: bool = False) -> str:
    """A key that ignores case, spacing, character width, a final full stop, and 1 against 1.0.

    With `cased`, case counts. Saved models hold these keys, so a change needs a new model format.
    """
    key = simplified(text)
    if cased and key not in MISSING:
        key = simplified(text, cased)
    whole = _WHOLE_NUMBER.fullmatch(key)
    return whole[1] if whole else key


def listing(values: Sequence[object], most: int = 6) -> str:
    """Values quoted on one line of bounded length."""
    texts = [str(value) for value in values[:most]]
    shown = [repr(t if len(t) <= _LONGEST_QUOTE else f"{t[:_LONGEST_QUOTE]}...") for t in texts]
    return ", ".join(shown) + (f" and {len(values) - most:,} more" if len(values) > most else "")


def spreadsheet_text(text: str) -> str:
    """The text with a leading quote, if a spreadsheet would otherwise run it as a formula."""
    runs = text.lstrip().startswith(tuple("=+-@")) and not _INERT.fullmatch(text)
    return f"'{text}" if runs else text


def number_text(value: float) -> str:
    """A fourth decimal tells the number 1.234 from text that may mean a thousand and more."""
    text = str(value).removesuffix(".0")
    return f"{text}0" if text[-4:-3] == "." and text[-3:].isdecimal() else text


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@dataclass(frozen=True)
class Levels:
    """The distinct values of a column, in the order of their keys.

    Attributes:
        codes: each row's value as an index, or -1 where it is missing.
        keys: the folded values.
        spellings: the ways each is written, the commonest first.
    """

    codes: np.ndarray
    keys: list[str]
    spellings: list[list[str]]

    @property
    def labels(self) -> list[str]:
        return [spellings[0] for spellings in self.spellings]

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.keys))


def as_text(column: pa.Array) -> pa.Array:
    if pa.types.is_floating(column.type):  # or a long code would get an exponent
        whole = pc.and_(pc.equal(column, pc.floor(column)), pc.less(pc.abs(column), 2.0**53))
        digits = pc.if_else(whole, column, 0).cast(pa.int64()).cast(pa.string())
        column = pc.if_else(whole, digits, column.cast(pa.string()))
    texts = column if pa.types.is_string(column.type) else column.cast(pa.string())
    return texts.fill_null("") if texts.null_count else texts


def distinct_texts(column: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """A column's distinct cells as text, and each row's index among them."""
    encoded = as_text(column).dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


def read_levels(column: pa.Array, kept: Sequence[str] = (), cased: bool = False) -> Levels:
    """`kept` are markers of a gap that count as values here."""
    distinct, index = distinct_texts(column)
    texts = distinct.to_pylist()
    folded = [fold(text, cased) for text in texts]
    keys = sorted(set(folded) - MISSING.difference(kept))
    code_of = {key: code for code, key in enumerate(keys)}
    codes = np.array([code_of.get(key, -1) for key in folded])
    spellings: list[list[str]] = [[] for _ in keys]
    for position in np.argsort(-np.bincount(index), kind="stable").tolist():
        if codes[position] >= 0:
            spellings[codes[position]].append(tidy(texts[position]))
    return Levels(codes[index], keys, [list(dict.fromkeys(each)) for each in spellings])
