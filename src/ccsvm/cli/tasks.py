"""Reading a file to train on, and telling the user what was made of it."""

from pathlib import Path

import numpy as np

from ccsvm.cli.console import progress, say
from ccsvm.cli.options import TaskOptions
from ccsvm.errors import InputError
from ccsvm.tables import Task, read_task
from ccsvm.tables.limits import MIN_CLASS_GROUPS, MIN_CLASS_ROWS
from ccsvm.tables.text import counted, listing

_MOST_COLUMN_NOTES = 10


def trainable_task(file: Path, options: TaskOptions) -> Task:
    with progress(f"reading {file}"):
        task = read_task(file, **options.columns)
    if problem := scarcity(task):
        raise InputError(f"{file}: {problem}")
    return task


def scarcity(task: Task) -> str | None:
    """Why a class is too small to train on and to hold rows out of, if one is."""
    for code, side, label in ((1, "positive", task.positive), (0, "negative", task.negative)):
        members, name = task.y == code, f"the {side} class {listing([label])}"
        if (rows := int(members.sum())) < MIN_CLASS_ROWS:
            return f"{name} has {counted(rows, 'row')}, too few; training needs {MIN_CLASS_ROWS}"
        if task.groups is None:
            continue
        if (groups := len(np.unique(task.groups[members]))) < MIN_CLASS_GROUPS:
            return (
                f"{name} has {counted(groups, 'group')}, too few; training needs {MIN_CLASS_GROUPS}"
            )
    return None


def introduce(file: Path, task: Task) -> None:
    rows, features = task.features.shape
    say(
        f"{file}: {counted(rows, 'row')}, {int(task.y.sum()):,} of them positive "
        f"({task.positive}); {counted(features, 'column')} to learn from"
    )
    notes = [f"{column.name}: {note}" for column in task.columns for note in column.notes]
    for note in [*task.notes, *notes[:_MOST_COLUMN_NOTES]]:
        say(f"  {note}")
    if len(notes) > _MOST_COLUMN_NOTES:
        say(f"  and {len(notes) - _MOST_COLUMN_NOTES:,} more notes, which `ccsvm inspect` shows")
