"""What each column meant in training, so that it means the same in any other table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ccsvm.data.formats import libsvm
from ccsvm.data.frames import cell_keys, frame_table, is_numeric, series_numbers
from ccsvm.data.limits import MAX_MAGNITUDE
from ccsvm.data.notation import Notation, complete_values, in_main_unit, needs_unit, read_values
from ccsvm.data.numbers import read_numbers
from ccsvm.data.table import Table, find_names, suggest
from ccsvm.data.text import MISSING, counted, distinct_texts, fold, listing, read_levels, tidy
from ccsvm.errors import InputError

_FEWEST_STRAYS_TO_REFUSE = 3
_GAPS_TO_PANDAS = ("na", "n/a", "none")
_AS_TEXT = "read the file with dtype=str and keep_default_na=False"


@dataclass(frozen=True)
class Categories:
    """The folded values that a column had in training."""

    values: list[str]

    @cached_property
    def codes(self) -> dict[str, int]:
        return {value: code for code, value in enumerate(self.values)}

    @cached_property
    def respelled_numbers(self) -> set[float]:
        """The numbers that do not give back their value's spelling, as 414 does not give 0414."""
        numbers = pd.to_numeric(pd.Series(self.values, dtype=object), errors="coerce").dropna()
        keys = cell_keys(numbers.tolist())
        return {
            n for (i, n), key in zip(numbers.items(), keys, strict=True) if key != self.values[i]
        }

    @cached_property
    def _dtype(self) -> pd.CategoricalDtype:
        return pd.CategoricalDtype(self.values)

    def coded(self, keys: list[str], index: np.ndarray) -> pd.Categorical:
        """The column `keys[index]`, with the values that are new after the known ones."""
        if self.values == ["false", "true"]:  # with gaps, these often come back as numbers
            keys = [{"0": "false", "1": "true"}.get(key, key) for key in keys]
        new = sorted({key for key in keys if key not in self.codes} - MISSING)
        known = {key: code for code, key in enumerate(new, len(self.values))}
        codes = np.array([self.codes.get(key, known.get(key, -1)) for key in keys], dtype=int)
        dtype = pd.CategoricalDtype([*self.values, *new]) if new else self._dtype
        return pd.Categorical.from_codes(codes[index], dtype=dtype, validate=False)


Feature = Notation | Categories


@dataclass(frozen=True)
class Unusable:
    """Cells that the model cannot use, by column and kind. The counts of chunks add up with +."""

    counts: Counter[tuple[str, bool]] = field(default_factory=Counter)
    examples: dict[tuple[str, bool], str] = field(default_factory=dict)

    def __add__(self, later: "Unusable") -> "Unusable":
        return Unusable(self.counts + later.counts, later.examples | self.examples)

    def count(self, table: Table, name: str, cells: np.ndarray, is_number: bool) -> None:
        if cells.any():
            self.counts[name, is_number] += int(cells.sum())
            self.examples[name, is_number] = table.quote(name, int(cells.argmax()))

    def notes(self) -> list[str]:
        return [
            f"column {name!r}: "
            + (stray_note if is_number else _new_note)(count, self.examples[name, is_number])
            for (name, is_number), count in self.counts.items()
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
    """

    columns: dict[str, Feature]
    costs: dict[str, Notation] = field(default_factory=dict)
    gains: list[str] = field(default_factory=list)
    sparse: bool = False

    @property
    def features(self) -> list[str]:
        return list(self.columns)

    def to_json(self) -> dict[str, Any]:
        """Part of the model format: a key never changes its meaning."""

        def entries(columns: dict[str, Any]) -> list[dict[str, Any]]:
            return [{"name": name, **asdict(column)} for name, column in columns.items()]

        columns, costs = entries(self.columns), entries(self.costs)
        return {"columns": columns, "costs": costs, "gains": self.gains, "sparse": self.sparse}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        def columns(entries: list[dict[str, Any]]) -> dict[str, Any]:
            fields = {entry["name"]: dict(entry) for entry in entries}
            return {
                each.pop("name"): (Categories if "values" in each else Notation)(**each)
                for each in fields.values()
            }

        features, costs = columns(stored["columns"]), columns(stored["costs"])
        return cls(features, costs, list(stored["gains"]), bool(stored["sparse"]))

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
        """The features of a file's rows and, unless `costs` is False, their costs."""
        if self.sparse and table.format == libsvm.NAME:
            table = libsvm.with_zeros(table, list(dict.fromkeys([*self.columns, *self.costs])))
        source, unusable = self._sources(table.names, costs, table.source), Unusable()
        features = {
            name: _read_feature(table, source[name], feature, unusable)
            for name, feature in self.columns.items()
        }
        amounts = {name: self._costs(table, name, source[name]) for name in self.costs if costs}
        return Parsed(pd.DataFrame(features, copy=False), amounts, unusable)

    def parse_frame(self, frame: pd.DataFrame, costs: bool = True) -> Parsed:
        """As `parse`, for a file that pandas has read."""
        names = [tidy(str(name)) for name in frame.columns.tolist()]
        source, unusable = self._sources(names, costs, "the frame"), Unusable()
        given = dict(zip(names, (column for _, column in frame.items()), strict=True))
        features = {
            name: _frame_feature(given[source[name]], source[name], feature, unusable)
            for name, feature in self.columns.items()
        }
        amounts = {}
        for name in self.costs if costs else ():
            _check_thousands(given[source[name]], source[name], self.costs[name])
            amounts[name] = self._costs(frame_table(given[source[name]], name), name, name)
        return Parsed(pd.DataFrame(features, copy=False), amounts, unusable)

    def _costs(self, table: Table, name: str, source: str) -> np.ndarray:
        return read_costs(table, source, name in self.gains, self.costs[name])[0]

    def _sources(self, names: list[str], costs: bool, owner: str) -> dict[str, str]:
        """The table's name for each column that the model needs."""
        counts = Counter(names)
        found = find_names([*self.columns, *(self.costs if costs else ())], names)
        if absent := [name for name, source in found.items() if source is None]:
            raise InputError(
                f"{owner}: the model needs {listing(absent)}, which the table lacks; "
                + suggest(absent[0], names, "columns")
            )
        sources = {name: source for name, source in found.items() if source is not None}
        for column, count in Counter(sources.values()).items():
            if counts[column] > 1:
                raise InputError(f"{owner}: several columns are named {column!r}; rename them")
            if count > 1:
                rivals = listing([name for name in sources if sources[name] == column])
                raise InputError(f"{owner}: column {column!r} could be any of the model's {rivals}")
        return sources


def read_costs(
    table: Table, name: str, may_be_gain: bool, notation: Notation | None = None
) -> tuple[np.ndarray, Notation]:
    costs, notation = complete_values(table, name, "a cost", notation)
    if not may_be_gain and (costs < 0).any():
        negative = table.quote(name, int(costs.argmin()))
        raise table.error(f"column {name!r} has the negative cost {negative}")
    return costs, notation


def stray_note(count: int, example: str) -> str:
    return f"{counted(count, 'cell')} with no number read as missing, such as {example}"


def _new_note(count: int, example: str) -> str:
    return f"{counted(count, 'cell')} with a value new to the model, such as {example}"


def _read_feature(table: Table, name: str, feature: Feature, unusable: Unusable) -> Any:
    cells = table.column(name)
    if isinstance(feature, Categories):
        texts, index = distinct_texts(cells)
        column = feature.coded([fold(text) for text in texts.to_pylist()], index)
        unusable.count(table, name, column.codes >= len(feature.values), is_number=False)
        return column
    numbers = read_numbers(cells)
    if feature.unit is None:
        numbers = in_main_unit(numbers)
    if (stray := numbers.stray.copy()).any():
        words = read_levels(cells.filter(stray))
        stray[stray] = ~np.isin(words.keys, feature.words)[words.codes]
    if stray.sum() >= _FEWEST_STRAYS_TO_REFUSE and np.isnan(numbers.values).all():
        raise table.error(
            f"column {name!r} held numbers in training, but here it holds text, "
            f"such as {table.quote(name, int(stray.argmax()))}"
        )
    unusable.count(table, name, stray, is_number=True)
    return read_values(table, name, numbers, feature)


def _frame_feature(column: pd.Series, name: str, feature: Feature, unusable: Unusable) -> Any:
    if isinstance(feature, Categories):
        return _frame_categories(column, name, feature, unusable)
    _check_thousands(column, name, feature)
    if is_numeric(column) and not needs_unit(feature):
        values = series_numbers(column)
        if not (np.abs(values) > MAX_MAGNITUDE).any():
            return values
    return _read_feature(frame_table(column, name), name, feature, unusable)


def _frame_categories(
    column: pd.Series, name: str, feature: Categories, unusable: Unusable
) -> pd.Categorical:
    index, distinct = (
        (np.zeros(1, int), column) if len(column) == 1 else column.factorize(False, False)
    )
    cells = distinct.tolist()
    keys = cell_keys(cells)
    lost = [word for word in _GAPS_TO_PANDAS if word in feature.codes]
    if lost and not set(lost) & set(keys) and distinct.isna().any():
        raise InputError(
            f"the frame: column {name!r} has the value {lost[0]!r} in the model, and a NaN here, "
            f"which pandas may have made of it; {_AS_TEXT}, or give a gap as empty text"
        )
    if is_numeric(column) and (changed := feature.respelled_numbers.intersection(cells)):
        raise InputError(
            f"the frame: column {name!r} holds codes, whose zeros were lost when pandas made "
            f"numbers such as {min(changed):g} of them; {_AS_TEXT}"
        )
    values = feature.coded(keys, index)
    if (new := values.codes >= len(feature.values)).any():
        unusable.count(frame_table(column, name), name, new, is_number=False)
    return values


def _check_thousands(column: pd.Series, name: str, notation: Notation) -> None:
    has_points = notation.mark == "," and "." in notation.signs
    if has_points and column.dtype.kind == "f" and 1 <= column.abs().max() < 1000:
        raise InputError(
            f"the frame: in training, column {name!r} had points between thousands, which "
            f"pandas may have taken for decimal marks; {_AS_TEXT}"
        )
