"""Features that dates and text give. A date is seconds since 1970, and text is a category."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import scipy

from ccsvm.model.parts.part import Part

DAY = 86_400
# How terms are hashed is part of the model format. Words fill the lower half of the buckets.
BUCKETS = 1 << 22
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_POWERS = np.cumprod(np.full(64, _MIXER))
_SPELLED, _READ = 500, 20_000  # the characters of a text that give runs of letters, and words
_BLOCK_CHARACTERS = 300_000
# Thai and Lao, Myanmar, Khmer, and the scripts of China and Japan put no spaces between words.
UNSPACED = ((0xE00, 0xEFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3040, 0x9FFF))


@dataclass(frozen=True)
class Derived(Part, tag="derived"):
    """A frame of the `kept` columns, and then of each feature of the columns in `sources`."""

    kept: list[str]
    sources: list[list[str]]
    features: list[Part]

    def __call__(self, X: pd.DataFrame) -> pd.DataFrame:
        pairs = zip(self.features, self.sources, strict=True)
        return self.beside(X, [feature(X[names]) for feature, names in pairs])

    def beside(self, X: pd.DataFrame, derived: Sequence[object]) -> pd.DataFrame:
        return pd.DataFrame(dict(enumerate([*(X[name].array for name in self.kept), *derived])))


@dataclass(frozen=True)
class Elapsed(Part, tag="elapsed"):
    """The days from the first date to the second, or since 1970 for one, within a range."""

    least: float
    most: float

    def __call__(self, X: pd.DataFrame) -> np.ndarray:
        seconds = np.diff(X.to_numpy(), prepend=0)[:, -1]
        return np.clip(seconds / DAY, self.least, self.most)


@dataclass(frozen=True)
class Calendar(Part, tag="calendar"):
    """A date's "hour", "weekday" or "month" as a category, or its "day" of the month."""

    unit: str

    def __call__(self, X: pd.DataFrame) -> np.ndarray | pd.Categorical:
        moments = pd.DatetimeIndex(X.to_numpy()[:, 0].astype("datetime64[s]"))
        values = getattr(moments, self.unit).to_numpy(float)
        if self.unit == "day":
            return values
        codes = np.nan_to_num(values, nan=-1).astype(np.int8)
        return pd.Categorical.from_codes(codes, [str(number) for number in range(24)])


@dataclass(frozen=True)
class Length(Part, tag="length"):
    """The logarithm of one plus a text's characters."""

    def __call__(self, X: pd.DataFrame) -> np.ndarray:
        texts, index = texts_of(X)
        return np.log1p([len(text) for text in texts])[index]


@dataclass(frozen=True)
class WordScore(Part, tag="word_score"):
    """A linear score of a text's TF-IDF, over the terms that hash to the listed buckets."""

    buckets: np.ndarray
    idf: np.ndarray
    weights: np.ndarray

    def __call__(self, X: pd.DataFrame) -> np.ndarray:
        texts, index = texts_of(X)
        scores = [self.tf_idf(counts) @ self.weights for counts in term_counts(texts)]
        return np.concatenate(scores, dtype=np.float64)[index]

    def tf_idf(self, counts: "scipy.sparse.csr_array") -> "scipy.sparse.csr_array":
        columns = self._columns[counts.indices]
        known = columns >= 0
        starts = np.append(0, known.cumsum())[counts.indptr].astype(np.int32)
        rows = np.repeat(np.arange(counts.shape[0]), np.diff(starts))
        values = (1 + np.log(counts.data[known])) * self.idf[columns[known]]
        values /= np.sqrt(np.bincount(rows, values**2))[rows]
        shape = counts.shape[0], len(self.buckets)
        return scipy.sparse.csr_array((values, columns[known], starts), shape, np.float32)

    @cached_property
    def _columns(self) -> np.ndarray:
        columns = np.full(BUCKETS, -1, np.int32)
        columns[self.buckets] = np.arange(len(self.buckets))
        return columns


def texts_of(X: pd.DataFrame) -> tuple[list[str], np.ndarray]:
    """The distinct texts of a frame's one column, a gap being empty, and each row's index."""
    column = X.iloc[:, 0].array
    codes, index = np.unique(column.codes, return_inverse=True)
    return [""] * bool((codes < 0).any()) + column.categories[codes[codes >= 0]].tolist(), index


def term_counts(texts: list[str]) -> Iterator["scipy.sparse.csr_array"]:
    """Block by block, each text's words, pairs of words, and runs of 3 and 4 characters."""
    padded = [f" {text[:_READ]} " for text in texts]
    lengths = np.array([len(text) for text in padded], np.intp)
    breaks = np.flatnonzero(np.diff(lengths.cumsum() // _BLOCK_CHARACTERS)) + 1
    for start, stop in zip([0, *breaks], [*breaks, len(texts)], strict=True):
        characters = np.frombuffer("".join(padded[start:stop]).encode("utf-32-le"), "<u4")
        rows = np.repeat(np.arange(stop - start, dtype=np.int32), lengths[start:stop])
        terms = [*_words(characters, rows), *_runs(characters, rows, lengths[start:stop])]
        owners, buckets = map(np.concatenate, zip(*terms, strict=True))
        ones = np.ones(len(owners), np.float32)
        yield scipy.sparse.csr_array((ones, (owners, buckets)), (stop - start, BUCKETS))


def _words(characters: np.ndarray, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """In a script without spaces each character is a word."""
    seen = np.bincount(characters)
    is_letter, is_alone = np.zeros((2, len(seen)), bool)
    for code in np.flatnonzero(seen).tolist():
        is_letter[code] = unicodedata.category(chr(code))[0] in "LMN"
        is_alone[code] = any(low <= code <= high for low, high in UNSPACED)
    places = np.flatnonzero(is_letter[characters])
    letters = characters[places]
    begins = (
        (np.diff(places, prepend=-2) > 1) | is_alone[letters] | is_alone[characters[places - 1]]
    )
    starts = np.flatnonzero(begins)
    offsets = np.arange(len(places)) - starts[begins.cumsum() - 1]
    words = np.add.reduceat(letters * _POWERS[offsets % len(_POWERS)], starts)
    owners = rows[places[starts]]
    yield owners, _bucket(words)
    together = owners[1:] == owners[:-1]
    yield owners[1:][together], _bucket((words[:-1] * np.uint64(31) + words[1:])[together])


def _runs(
    characters: np.ndarray, rows: np.ndarray, lengths: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    early = np.arange(len(rows)) - (lengths.cumsum() - lengths)[rows] < _SPELLED
    characters, rows = characters[early].astype(np.uint64), rows[early]
    runs = characters[:-1] * _MIXER + characters[1:]
    for last in (2, 3):
        runs = runs[:-1] * _MIXER + characters[last:]
        whole = rows[last:] == rows[:-last]
        yield rows[last:][whole], _bucket(runs[whole]) + BUCKETS // 2


def _bucket(hashes: np.ndarray) -> np.ndarray:
    return ((hashes ^ (hashes >> np.uint64(32))) * _MIXER >> np.uint64(43)).astype(np.int32)
