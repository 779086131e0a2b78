"""A user's file, or their ready training and test files, as one data set with its description."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from ccsvm.benchmark.entries import Entry
from ccsvm.classes import has_both_classes
from ccsvm.data.dataset import Dataset, joined
from ccsvm.data.leaks import is_sorted
from ccsvm.data.task import Task, read_task
from ccsvm.errors import InputError
from ccsvm.files import file_checksum
from ccsvm.model.drift import has_moved


def read_entry(entry: Entry) -> tuple[Dataset, dict[str, Any], Task]:
    """The rows, the description that results need, and how the first file was read."""
    pairs = zip(entry.files, entry.tests or [None], strict=True)
    tasks = [read_task(file, entry.options, test=test) for file, test in pairs]
    first = tasks[0]
    about = {
        "positive_label": first.labels.positive,
        "negative_label": first.labels.negative,
        "files": {Path(file).name: file_checksum(file) for file in entry.files + entry.tests},
        "columns": [asdict(column) for column in first.columns],
        "by": entry.options.by or "",
        "time_is_date": first.dates is not None,
        "notes": [] if entry.tests else _time_advice(first),
    }
    if not entry.tests:
        return first.data, about, first
    tests = [task.test for task in tasks if task.test is not None]
    for task, test, file in zip(tasks, tests, entry.tests, strict=True):
        if not has_both_classes(test.y):
            raise InputError(f"{file}: a file to test on needs rows of both classes")
        if task.labels.positive != first.labels.positive:
            raise InputError(f"{file}: the folds differ in their rarer class; name `positive`")
    # Tested rows come first, so that a row's number in the results is its number in its file.
    parts = [*tests, *(task.data for task in tasks)]
    ends = np.cumsum([0, *map(len, parts)]).tolist()
    spans = [ends[index : index + 2] for index in range(len(parts))]
    about["ready_folds"] = list(zip(spans[len(tests) :], spans[: len(tests)], strict=True))
    about["counted_rows"] = spans[-1] if len(tests) == 1 else [0, ends[len(tests)]]
    return _concatenated(parts), about, first


def _time_advice(task: Task) -> list[str]:
    """What a split by time would be for, if the rows look dated and none was asked for."""
    dates = [column.name for column in task.columns if column.kind == "date"]
    first, _, last = np.array_split(task.data.y, 3)
    if task.data.times is not None:
        return []
    if dates:
        sign, column = f"Column {dates[0]!r} holds dates", repr(dates[0])
    elif not is_sorted(task.data.y) and has_moved(
        first.mean(), len(first), last.mean(), len(last), 0
    ):
        shares = f"{first.mean():.0%} in its first third to {last.mean():.0%} in its last"
        sign, column = f"The file may be in date order, as the positives go from {shares}", "row"
    else:
        return []
    return [
        f"{sign}, but the rows were shuffled for validation. If the model will judge later cases, "
        f"--time {column} trains on the past and tests on the future, which shows what change "
        "over time costs."
    ]


def _concatenated(parts: list[Dataset]) -> Dataset:
    """The parts one after another. Only a column that every part uses alike is kept."""
    columns = {}
    for name, first in parts[0].features.items():
        each = [part.features.get(name) for part in parts]
        is_category = hasattr(first, "cat")
        if all(c is not None and hasattr(c, "cat") == is_category for c in each):
            columns[name] = union_categoricals(each, True) if is_category else np.concatenate(each)
    return replace(
        joined([replace(part, features=None) for part in parts]),
        features=pd.DataFrame(columns),
        signs=parts[0].signs,
        kinds={name: kind for name, kind in parts[0].kinds.items() if name in columns},
        segments=None
        if parts[0].segments is None
        else union_categoricals([p.segments for p in parts]),
        groups=_filled([part.groups for part in parts], parts),
        times=_filled([part.times for part in parts], parts),
    )


def _filled(columns: list[Any], parts: list[Dataset]) -> np.ndarray | None:
    """A test file may lack groups or times; each of its rows then gets a value of its own."""
    if columns[-1] is None:
        return None
    own = (columns[-1].max() + 1 + np.arange(len(part)) for part in parts)
    return np.concatenate(
        [new if old is None else old for old, new in zip(columns, own, strict=True)]
    )
