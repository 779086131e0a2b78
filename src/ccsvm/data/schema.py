"""What each column meant in training, so that it means the same in any other table."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ccsvm.data.dates import Dates, reread_dates
from ccsvm.data.formats import libsvm
from ccsvm.data.frames import FRAME
from ccsvm.data.notation import Notation, complete_values, in_main_unit, read_values
from ccsvm.data.numbers import read_numbers
from ccsvm.data.table import Table, find_names, suggest
from ccsvm.data.text import MISSING, counted, distinct_texts, fold, listing, read_levels
from ccsvm.errors import InputError

NO_NUMBER, NO_DATE = "no number read as missing", "no date read as missing"
_FEWEST_STRAYS_TO_REFUSE = 3
_GAPS_TO_PANDAS = ("na", "n/a", "none")
_TRUTH_VALUES = {"false": "0", "true": "1"}
_AS_TEXT = "read the file with dtype=str and keep_default_na=False"


@dataclass(frozen=True)
class Categories:
    """The folded values that a column had in training, and whether their case counts."""

    values: list[str]
    cased: bool = False

    @cached_property
    def codes(self) -> dict[str, int]:
        """Also under the spelling that a value gets as a number, unless that is another's."""
        retyped = {key: codes[0] for key, codes in self.as_numbers.items() if len(codes) == 1}
        return retyped | {value: code for code, value in enumerate(self.values)}

    @cached_property
    def as_numbers(self) -> dict[str, list[int]]:
        """The codes behind each number, as those of 0414 and 414 are behind 414."""
        cells = pd.Series(self.values, dtype=object).replace(_TRUTH_VALUES)
        numbers, codes = pd.to_numeric(cells, errors="coerce").dropna(), defaultdict(list)
        for code, number in numbers.items():
            codes[fold(str(number))].append(code)
        return dict(codes)

    @cached_property
    def _dtype(self) -> pd.CategoricalDtype:
        return pd.CategoricalDtype(self.values)

    def coded(self, keys: list[str], index: np.ndarray) -> pd.Categorical:
        """The column `keys[index]`, with the values that are new after the known ones."""
        new = sorted({key for key in keys if key not in self.codes} - MISSING)
        known = {key: code for code, key in enumerate(new, len(self.values))}
        codes = np.array([self.codes.get(key, known.get(key, -1)) for key in keys], dtype=int)
        dtype = pd.CategoricalDtype([*self.values, *new]) if new else self._dtype
        return pd.Categorical.from_codes(codes[index], dtype=dtype, validate=False)


@dataclass(frozen=True)
class Text:
    """A column that is read for its words. The schema keeps none of them."""

    kind: str = "text"


Feature = Notation | Categories | Dates | Text
# A stored column is known by a field that only its kind has.
_STORED = {"values": Categories, "order": Dates, "kind": Text, "unit": Notation}


@dataclass(frozen=True)
class Unusable:
    """Cells that the model cannot use, by column and kind. The counts of chunks add up with +."""

    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    examples: dict[tuple[str, str], str] = field(default_factory=dict)

    def __add__(self, later: "Unusable") -> "Unusable":
        return Unusable(self.counts + later.counts, later.examples | self.examples)

    def count(self, table: Table, name: str, cells: np.ndarray, fault: str) -> None:
        if cells.any():
            self.counts[name, fault] += int(cells.sum())
            self.examples[name, fault] = table.quote(name, int(cells.argmax()))

    def notes(self) -> list[str]:
        return [
            f"column {name!r}: {cells_note(count, fault, self.examples[name, fault])}"
            for (name, fault), count in self.counts.items()
        ]


@dataclass(frozen=True)
class Parsed:
    """`features` has float64 and category columns; `costs` has an array for each cost column."""

    features: pd.DataFrame
    costs: dict[str, np.ndarray]
    unusable: Unusable


@dataclass(frozen=True)
class Schema:
    """Attributes:
    columns: how each feature is written.
    costs: how each column of costs is written.
    gains: the columns of costs that may be negative.
    sparse: whether the training file was LIBSVM, in which a column that is absent is zero.
    from_text: whether training read text, which pandas would have read otherwise.
    """

    columns: dict[str, Feature]
    costs: dict[str, Notation] = field(default_factory=dict)
    gains: list[str] = field(default_factory=list)
    sparse: bool = False
    from_text: bool = True

    @property
    def features(self) -> list[str]:
        return list(self.columns)

    def to_json(self) -> dict[str, Any]:
        """Part of the model format: a key never changes its meaning."""

        def entries(columns: dict[str, Any]) -> list[dict[str, Any]]:
            return [{"name": name, **asdict(column)} for name, column in columns.items()]

        plain = {field.name: getattr(self, field.name) for field in fields(self)}
        return plain | {"columns": entries(self.columns), "costs": entries(self.costs)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        def columns(entries: list[dict[str, Any]]) -> dict[str, Any]:
            return {
                entry.pop("name"): _STORED[(entry.keys() & _STORED).pop()](**entry)
                for entry in map(dict, entries)
            }

        read: dict[str, Any] = {key: columns(stored[key]) for key in ("columns", "costs")}
        return cls(**stored | read)

    @classmethod
    def of_format_1(
        cls,
        numbers: list[str],
        categories: dict[str, list[str]],
        format: str,
        costs: Sequence[str] = (),
    ) -> Self:
        """Such models hold no notation, so each file's own is used, as it was then."""
        columns: dict[str, Feature] = dict.fromkeys(numbers, Notation(unit=None))
        columns |= {name: Categories(list(values)) for name, values in categories.items()}
        return cls(columns, dict.fromkeys(costs, Notation(unit=None)), [], format == libsvm.NAME)

    def parse(self, table: Table, costs: bool = True) -> Parsed:
        """The features of a table's rows and, unless `costs` is False, their costs."""
        if self.sparse and table.format == libsvm.NAME:
            table = libsvm.with_zeros(table, list(dict.fromkeys([*self.columns, *self.costs])))
        source, unusable = self._sources(table.names, costs, table.source), Unusable()
        if table.format == FRAME and self.from_text:
            for name, feature in (self.costs | self.columns).items():
                _check_as_written(table, source.get(name), feature)
        features = {
            name: _read_feature(table, source[name], feature, unusable)
            for name, feature in self.columns.items()
        }
        amounts = {name: self._costs(table, name, source[name]) for name in self.costs if costs}
        return Parsed(pd.DataFrame(features, copy=False), amounts, unusable)

    def _costs(self, table: Table, name: str, source: str) -> np.ndarray:
        return read_costs(table, source, name in self.gains, self.costs[name])[0]

    def _sources(self, names: list[str], costs: bool, owner: str) -> dict[str, str]:
        """The table's name for each column that the model needs."""
        found = find_names([*self.columns, *(self.costs if costs else ())], names)
        if absent := [name for name, source in found.items() if source is None]:
            raise InputError(
                f"{owner}: the model needs {listing(absent)}, which the table lacks; "
                + suggest(absent[0], names, "columns")
            )
        sources = {name: source for name, source in found.items() if source is not None}
        for column, count in Counter(sources.values()).items():
            if count > 1:
                rivals = listing([name for name in sources if sources[name] == column])
                raise InputError(f"{owner}: column {column!r} could be any of the model's {rivals}")
        return sources


def read_costs(
    table: Table, name: str, may_be_gain: bool, notation: Notation | None = None
) -> tuple[np.ndarray, Notation]:
    costs, notation = complete_values(table, name, "a cost", notation)
    return costs if may_be_gain else _not_negative(table, name, costs, "cost"), notation


def read_weights(table: Table, name: str) -> np.ndarray:
    return _not_negative(table, name, complete_values(table, name, "a weight")[0], "weight")


def _not_negative(table: Table, name: str, values: np.ndarray, meaning: str) -> np.ndarray:
    if (values < 0).any():
        negative = table.quote(name, int(values.argmin()))
        raise table.error(f"column {name!r} has the negative {meaning} {negative}")
    return values


def cells_note(count: int, fault: str, example: str) -> str:
    return f"{counted(count, 'cell')} with {fault}, such as {example}"


def read_text(table: Table, name: str) -> pd.Categorical:
    texts, index = distinct_texts(table.column(name))
    return Categories([]).coded([fold(text) for text in texts.to_pylist()], index)


def _read_feature(
    table: Table, name: str, feature: Feature, unusable: Unusable
) -> np.ndarray | pd.Categorical:
    if isinstance(feature, Categories):
        return _read_categories(table, name, feature, unusable)
    if isinstance(feature, Text):
        return read_text(table, name)
    if isinstance(feature, Dates):
        seconds, stray = reread_dates(table, name, feature)
        _check_kind(table, name, "dates", seconds, stray)
        unusable.count(table, name, stray, NO_DATE)
        return seconds
    numbers = read_numbers(cells := table.column(name))
    if feature.unit is None:
        numbers = in_main_unit(numbers)
    if (stray := numbers.stray.copy()).any():
        words, values = read_levels(cells.filter(stray)), numbers.values.copy()
        truths = np.array([float(_TRUTH_VALUES.get(key, "nan")) for key in words.keys])
        values[stray] = truths[words.codes]
        stray[stray] = (np.isnan(truths) & ~np.isin(words.keys, feature.words))[words.codes]
        numbers = replace(numbers, values=values)
        _check_kind(table, name, "numbers", values, stray)
        unusable.count(table, name, stray, NO_NUMBER)
    return read_values(table, name, numbers, feature)


def _check_kind(table: Table, name: str, kind: str, values: np.ndarray, stray: np.ndarray) -> None:
    if stray.sum() >= _FEWEST_STRAYS_TO_REFUSE and np.isnan(values).all():
        raise table.error(
            f"column {name!r} held {kind} in training, but here it holds text, "
            f"such as {table.quote(name, int(stray.argmax()))}"
        )


def _read_categories(
    table: Table, name: str, feature: Categories, unusable: Unusable
) -> pd.Categorical:
    texts, index = distinct_texts(table.column(name))
    keys = [fold(text, feature.cased) for text in texts.to_pylist()]
    for key in keys if name in table.numeric else ():
        if len(codes := feature.as_numbers.get(key, [])) > 1:
            raise table.error(
                f"column {name!r} holds codes, but as a number {key} could be any of "
                f"{listing([feature.values[code] for code in codes])}; {_AS_TEXT}"
            )
    column = feature.coded(keys, index)
    unusable.count(table, name, column.codes >= len(feature.values), "a value new to the model")
    return column


def _check_as_written(table: Table, name: str | None, feature: Feature) -> None:
    """Refuse a frame's column if pandas may have changed what the file said."""
    if name is None:
        return
    cells = table.column(name)
    if isinstance(feature, Categories):
        lost = [word for word in _GAPS_TO_PANDAS if word in feature.codes and cells.null_count]
        if lost and not set(lost) & set(read_levels(cells, lost).keys):
            raise table.error(
                f"column {name!r} has the value {lost[0]!r} in the model, and a NaN here, "
                f"which pandas may have made of it; {_AS_TEXT}, or give a gap as empty text"
            )
    elif (
        isinstance(feature, Notation)
        and name in table.numeric
        and feature.mark == ","
        and "." in feature.signs
    ):
        values = np.abs(read_numbers(cells).values)
        if 1 <= np.nanmax(values, initial=0) < 1000 and np.nansum(values % 1):
            raise table.error(
                f"in training, column {name!r} had points between thousands, which "
                f"pandas may have taken for decimal marks; {_AS_TEXT}"
            )
