"""The options that say what a file's task is, shared by the commands."""

import functools
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields
from typing import Any

import click

from ccsvm.errors import InputError

Command = Callable[..., Any]

_LARGEST_COST = 1e30


@dataclass(frozen=True)
class TaskOptions:
    """A cost is a number, or the name of a column."""

    target: str | None = None
    positive: str | None = None
    group: str | None = None
    cost_fn: float | str | None = None
    cost_fp: float | str | None = None

    def __post_init__(self) -> None:
        if (self.cost_fn is None) != (self.cost_fp is None):
            raise InputError("give both --cost-fn and --cost-fp, or neither")

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    @property
    def columns(self) -> dict[str, str]:
        """The arguments for `read_task`, which has no use for costs that are numbers."""
        return {name: value for name, value in self.given.items() if isinstance(value, str)}

    @property
    def wanted(self) -> list[str]:
        """What marks the right sheet of a workbook."""
        return [self.target] if self.target else []


def _cost(text: str) -> float | str:
    try:
        cost = float(text)
    except ValueError:
        return text
    if not 0 < cost <= _LARGEST_COST:
        raise click.BadParameter(
            f"a cost must be above 0 and at most {_LARGEST_COST:g}, not {text}."
        )
    return cost


_OPTIONS: dict[str, dict[str, Any]] = {
    "--target": {
        "metavar": "COL",
        "help": "The column of labels. ARFF, KEEL and LIBSVM files name their own.",
    },
    "--positive": {"metavar": "LABEL", "help": "The class to find. [default: the rarer of two]"},
    "--cost-fn": {
        "metavar": "X|COL",
        "type": _cost,
        "help": "The cost of a missed positive: a number, or a column with one per row.",
    },
    "--cost-fp": {
        "metavar": "X|COL",
        "type": _cost,
        "help": "The cost of a false alarm, likewise. Without costs, the goal is G-mean.",
    },
    "--group": {
        "metavar": "COL",
        "help": "Keep rows that share this column's value, such as a patient, in one fold.",
    },
}


def task_options(*, grouped: bool = True) -> Callable[[Command], Command]:
    """Add the options to a command, which receives them together as `options`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def wrapper(**arguments: Any) -> Any:
            values = {field.name: arguments.pop(field.name, None) for field in fields(TaskOptions)}
            return command(options=TaskOptions(**values), **arguments)

        decorated: Command = wrapper
        for flag, settings in reversed(_OPTIONS.items()):
            if grouped or flag != "--group":
                decorated = click.option(flag, **settings)(decorated)
        return decorated

    return decorate
