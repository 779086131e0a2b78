"""What a user says about a file, on the command line or in a config."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

COSTS = ("cost_fn", "cost_fp", "cost_tp", "cost_tn")
COLUMN_LISTS = (
    "drop",
    "numeric",
    "categorical",
    "date",
    "text",
    "allow",
    "increasing",
    "decreasing",
)


@dataclass(frozen=True)
class TableOptions:
    """Text names a column, except for `positive`, `encoding` and the file `costs`."""

    target: str | None = None
    positive: str | None = None
    group: str | None = None
    time: str | None = None
    weight: str | None = None
    by: str | None = None
    cost_fn: float | str | None = None
    cost_fp: float | str | None = None
    cost_tp: float | str | None = None
    cost_tn: float | str | None = None
    costs: str | None = None
    drop: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    date: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    increasing: tuple[str, ...] = ()
    decreasing: tuple[str, ...] = ()
    encoding: str | None = None

    @property
    def amounts(self) -> dict[str, float | str]:
        return {name: cost for name in COSTS if (cost := getattr(self, name)) is not None}

    @property
    def is_constrained(self) -> bool:
        return bool(self.increasing or self.decreasing)

    @property
    def wanted(self) -> list[str]:
        """The columns that mark the header, and the right sheet of a workbook."""
        return [self.target] if self.target else []


def table_options(keys: Mapping[str, Any]) -> TableOptions:
    """The options among these keys, where a list of columns may be a single name."""
    given: dict[str, Any] = {field.name: keys.get(field.name) for field in fields(TableOptions)}
    for name in COLUMN_LISTS:
        columns = () if given[name] is None else given[name]
        given[name] = tuple(map(str, [columns] if isinstance(columns, str | int) else columns))
    given["positive"] = None if given["positive"] is None else str(given["positive"])
    return TableOptions(**given)


def option_words(settings: Mapping[str, Any]) -> list[str]:
    """The settings as they are typed after a command."""
    words = []
    for name, given in settings.items():
        for value in given if isinstance(given, tuple) else () if given is None else (given,):
            text = f"{value:.15g}" if type(value) is float else str(value)
            words += [f"--{name.replace('_', '-')}", text]
    return words
