"""The options that say what a file's task is. Each is also a key of a config's data set."""

import functools
import math
from collections.abc import Callable
from typing import Any

import click

Command = Callable[..., Any]
Settings = dict[str, Any]

_LARGEST_COST = 1e30


def _cost(text: str) -> float | str:
    """A number, or else the name of a column."""
    try:
        cost = float(text)
    except ValueError:
        return text
    if not abs(cost) <= _LARGEST_COST:
        raise click.BadParameter(f"a cost is a number up to {_LARGEST_COST:g} in size, not {text}.")
    return cost


def _share(text: str) -> float:
    try:
        share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        share = math.nan
    if not 0 < share <= 1:
        raise click.BadParameter(f"give a share between 0 and 1, such as 0.05 or 5%, not {text}.")
    return share


_COST = {"metavar": "X|COL", "type": _cost}
_SHARE = {"metavar": "SHARE", "type": _share}
_FILE = {"metavar": "FILE"}
_COLUMN, _COLUMNS = {"metavar": "COL"}, {"metavar": "COL", "multiple": True}
_OPTIONS: dict[str, tuple[dict[str, Any], str]] = {
    "target": (_COLUMN, "The column of labels. ARFF, KEEL and LIBSVM files name their own."),
    "positive": ({"metavar": "LABEL"}, "The class to find. [default: the clearly rarer of two]"),
    "cost_fn": (_COST, "The cost of a missed positive: a number, or a column with one per row."),
    "cost_fp": (_COST, "The cost of a false alarm. Without costs or limits, the goal is G-mean."),
    "cost_tp": (_COST, "The cost of a caught positive; a gain is negative. [default: 0]"),
    "cost_tn": (_COST, "The cost of a negative that is passed. [default: 0]"),
    "costs": (_FILE, "A matrix of costs, with a row per true label and a column per action."),
    "max_flagged": (_SHARE, "Flag at most this share of the rows."),
    "min_recall": (_SHARE, "Catch at least this share of the positives."),
    "min_precision": (_SHARE, "Be right on at least this share of the flagged rows."),
    "prevalence": (_SHARE, "The share of positives where the model will be used."),
    "group": (_COLUMN, "Rows that share this column's value, such as a patient, belong together."),
    "time": (_COLUMN, "Train on the past and test on the future. `row` is the file's order."),
    "weight": (_COLUMN, "How many cases each row stands for, in training and in every figure."),
    "by": (_COLUMN, "Also give the figures for each value of this column, or band of its numbers."),
    "test": (_FILE, "Judge on this file, in place of cross-validation."),
    "drop": (_COLUMNS, "Leave this column out of the features; repeatable."),
    "numeric": (_COLUMNS, "Read this column as numbers; repeatable."),
    "categorical": (_COLUMNS, "Read this column as categories; repeatable."),
    "date": (_COLUMNS, "Read this column as dates; repeatable."),
    "text": (_COLUMNS, "Learn from this column's words; repeatable."),
    "allow": (_COLUMNS, "Keep this column though it gives the label away; repeatable."),
    "increasing": (_COLUMNS, "A larger number here never lowers the score; repeatable."),
    "decreasing": (_COLUMNS, "A larger number here never raises the score; repeatable."),
    "encoding": ({"metavar": "NAME"}, "The encoding of a text file. [default: utf-8]"),
}
EVERY_OPTION = tuple(_OPTIONS)
GOAL_OPTIONS = ("costs", *(n for n, (kind, _) in _OPTIONS.items() if kind in (_COST, _SHARE)))
TRAINING_OPTIONS = tuple(name for name in _OPTIONS if name not in ("test", "by"))


def task_options(*names: str) -> Callable[[Command], Command]:
    """Add these options to a command, which receives those that were given as `settings`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def wrapper(**arguments: Any) -> Any:
            values = {name: arguments.pop(name) for name in names}
            given = {name: value for name, value in values.items() if value not in (None, ())}
            settings = {n: list(v) if isinstance(v, tuple) else v for n, v in given.items()}
            return command(settings=settings, **arguments)

        decorated: Command = wrapper
        for name in reversed(names):
            kind, text = _OPTIONS[name]
            decorated = click.option(flag(name), help=text, **kind)(decorated)
        return decorated

    return decorate


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
