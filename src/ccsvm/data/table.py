"""A file's cells as they were read, before any column is given a meaning."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import pyarrow as pa

from ccsvm.data.limits import MAX_COLUMNS
from ccsvm.data.text import fold, listing
from ccsvm.errors import InputError


@dataclass(frozen=True)
class Table:
    """All rows of a file, or a run of them.

    Attributes:
        source: the file's path, for messages.
        format: the name of its format.
        cells: columns of text or, where the format says so, of float64.
        positions: the line or row of the file that each row came from.
        unit: "line" or "row".
        target: the column of labels, if the format names one.
        nominal: columns that the format declares to be categories.
        numeric: columns that it declares to be numbers, and so cannot have leading zeros.
        separator: what divides the fields of delimited text.
        notes: what the reader has skipped so far.
        marks: the decimal marks that each column has shown so far.
    """

    source: str
    format: str
    cells: pa.Table
    positions: np.ndarray
    unit: str = "line"
    target: str | None = None
    nominal: frozenset[str] = frozenset()
    separator: str | None = None
    notes: list[str] = field(default_factory=list)
    marks: dict[str, frozenset[str]] = field(default_factory=dict)
    numeric: frozenset[str] = frozenset()

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def names(self) -> list[str]:
        return list(self.cells.column_names)

    def column(self, name: str) -> pa.Array:
        cells = self.cells[name]
        return cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()

    def find(self, name: str) -> str | None:
        """The column of that name or, failing that, the only one spelled like it."""
        exists = self.cells.schema.get_field_index(name) >= 0
        return name if exists else find_names([name], self.names)[name]

    def require(self, name: str, complaint: str | None = None) -> str:
        found = self.find(name)
        if found is None:
            complaint = complaint or f"there is no column {name!r}"
            raise self.error(f"{complaint}; {suggest(name, self.names, 'columns')}")
        return found

    def place(self, row: int) -> str:
        return f"{self.unit} {self.positions[row]}"

    def quote(self, name: str, row: int) -> str:
        """A cell and where it is, for a message."""
        cell = self.cells[name][int(row)].as_py()
        return f"{listing(['' if cell is None else cell])} on {self.place(row)}"

    def error(self, message: str) -> InputError:
        return InputError(f"{self.source}: {message}")


def find_names(wanted: Iterable[str], names: Sequence[str]) -> dict[str, str | None]:
    """For each wanted name, that very one of `names` or else the only one spelled like it."""
    exact, alike = set(names), defaultdict(list)
    for name in names:
        alike[spelling(name)].append(name)
    only = {key: found[0] for key, found in alike.items() if len(found) == 1}
    return {name: name if name in exact else only.get(spelling(name)) for name in wanted}


def distinct_names(source: str, names: list[str]) -> list[str]:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{source}: several columns are named {listing(repeated)}; rename them")
    return names


def suggest(wanted: str, choices: Sequence[str], plural: str) -> str:
    """The nearest choice as a question or, if none is near, the choices."""
    by_key = {fold(choice): choice for choice in choices}
    nearest = difflib.get_close_matches(fold(wanted), by_key, n=1)
    if nearest:
        return f"did you mean {by_key[nearest[0]]!r}?"
    return f"the {plural} are {listing(choices, most=20)}"


@lru_cache(2 * MAX_COLUMNS)
def spelling(name: str) -> str:
    return re.sub(r"(?<=\w)-(?=\w)|[ _]", "", fold(name))
