"""A user's file as a classification task."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ccsvm.costs import Costs
from ccsvm.data.columns import (
    CATEGORY,
    NUMBER,
    Column,
    Finding,
    date_column,
    describe,
    describe_levels,
    read_column,
)
from ccsvm.data.dataset import DATE, TEXT, TIME, Dataset
from ccsvm.data.dates import Dates, read_times, time_dates
from ccsvm.data.formats import libsvm, parquet, read_table
from ccsvm.data.frames import FRAME
from ccsvm.data.labels import Labels, complete_levels, read_classes, read_labels, read_outcomes
from ccsvm.data.leaks import CUT, dating_leaks, find_class_leaks, find_leaks
from ccsvm.data.limits import MAX_TRAINING_ROWS, MIN_CLASS_GROUPS, MIN_CLASS_ROWS
from ccsvm.data.matrices import matrix_notes, read_matrix
from ccsvm.data.options import TableOptions
from ccsvm.data.schema import Schema, read_costs, read_weights
from ccsvm.data.segments import read_segments
from ccsvm.data.table import Table
from ccsvm.data.text import counted, listing

# The class on which each error can happen.
_ERRORS = {"cost_fn": 1, "cost_fp": 0}
_KINDS = {"--numeric": NUMBER, "--categorical": CATEGORY, "--date": DATE, "--text": TEXT}
_DATED = {"--time", "--date"}
_CUT_NOTE = "one threshold on it gives the label; if it is not known before the outcome, --drop it"


@dataclass(frozen=True)
class Task:
    """Rows to learn from.

    Attributes:
        data: the rows.
        schema: how to read the same columns in other files.
        labels: the two classes, and their column.
        columns: the decision on each column of the file, in its order.
        notes: what the reader skipped.
        leaks: the columns that give the label away and are not allowed to, with the clue.
        costs: each cost that was given, as a number or the schema's name for its column.
        dates: how the rows' times are written, if they are dates, as seconds since 1970.
        test: the rows of the test file, if there is one.
    """

    data: Dataset
    schema: Schema
    labels: Labels
    columns: tuple[Column, ...] = ()
    notes: tuple[str, ...] = ()
    leaks: dict[str, str] = field(default_factory=dict)
    costs: dict[str, float | str] = field(default_factory=dict)
    dates: Dates | None = None
    test: Dataset | None = None

    def column_notes(self, most: int = 10) -> list[str]:
        notes = [f"{column.name}: {note}" for column in self.columns for note in column.notes]
        notes.sort(key=lambda note: "the label" not in note)  # a possible leak is never cut off
        if len(notes) > most:
            notes[most:] = [f"and {len(notes) - most:,} more notes, which `ccsvm inspect` shows"]
        return notes


def read_task(
    path: str | os.PathLike[str], options: TableOptions, test: str | os.PathLike[str] | None = None
) -> Task:
    """Read a file to train on, and refuse it if nothing can honestly be learnt from it."""
    table = read_table(path, options.wanted, MAX_TRAINING_ROWS, options.encoding)
    task = build_task(table, options)
    for problem in [*scarcity(task), *obstacles(task)]:
        raise table.error(problem)
    if test is None:
        return task
    held_out = read_table(test, options.wanted, MAX_TRAINING_ROWS, options.encoding)
    return _with_test(task, table, held_out, options)


def build_task(
    table: Table,
    options: TableOptions,
    labels: Labels | None = None,
    groups: np.ndarray | None = None,
) -> Task:
    """`labels` and `groups` are for a table that has them beside it, as a data frame has."""
    matrix = read_matrix(options.costs) if options.costs else None
    labels = labels or read_labels(table, options.target, options.positive, matrix)
    target = labels.target
    roles, times, dates = column_roles(table, options, target), None, None
    found = read_features(table, roles)
    decided = {labels.column.name: labels.column} if labels.column else {}
    if options.group is not None:
        name = table.require(options.group)
        levels = complete_levels(table, name, "group")
        groups = levels.codes
        decided[name] = describe_levels(name, "group", levels, "keeps rows in one fold")
    if options.weight is not None:
        name = table.require(options.weight)
        decided[name] = describe(name, table.column(name), "weight", "weighs the rows")
    if options.time == "row" and table.find("row") is None:
        times = np.arange(len(table), dtype=np.float64)
    elif options.time is not None:
        name = table.require(options.time)
        times = read_times(table, name, dates := time_dates(table, name))
        ordering = Finding(describe(name, table.column(name), TIME, "orders the rows"))
        found[name] = date_column(table, name, dates, TIME) if dates else ordering
    # One list can serve a folder of files, and a slip in it still leaves the leak named.
    allowed = {table.find(name) for name in options.allow}
    found |= _without_late_columns(found, labels.y, groups, allowed)
    decided |= {name: finding.column for name, finding in found.items()}
    used = {name: finding for name, finding in found.items() if finding.feature}
    features = {name: finding.values for name, finding in used.items()}
    written: dict[str, Any] = {name: finding.feature for name, finding in used.items()}
    kinds = {n: decided[n].kind for n in used if decided[n].kind in (DATE, TIME, TEXT)}

    cost_columns = {
        cost: table.require(name, f"the cost {name!r} is neither a number nor a column")
        for cost, name in options.amounts.items()
        if isinstance(name, str)
    }
    if target in cost_columns.values():
        raise table.error(f"column {target!r} holds the labels, so it cannot have another role")
    errors = {name for cost, name in cost_columns.items() if cost in _ERRORS}
    read = {name: read_costs(table, name, name not in errors) for name in cost_columns.values()}
    amounts = {name: values for name, (values, _) in read.items()}
    for cost, name in cost_columns.items():
        if cost in _ERRORS:
            _check_cost(table, name, amounts[name], labels.y == _ERRORS[cost], name in allowed)

    # A cost decides on its row, so it can leak even when it is no feature.
    plain = {name: values for name, values in features.items() if name not in kinds} | amounts
    leaks = find_class_leaks(plain, labels.y if labels.classes is None else labels.classes, groups)
    for name in leaks:
        note = _CUT_NOTE if leaks[name] == CUT else f"its {leaks[name]} give the label away"
        decided[name] = replace(decided[name], notes=(*decided[name].notes, note))
    costs = options.amounts | cost_columns
    notations = {name: notation for name, (_, notation) in read.items()}
    is_sparse, from_text = table.format == libsvm.NAME, table.format not in (FRAME, parquet.NAME)
    frame = pd.DataFrame(features, copy=False)
    data = Dataset(frame, labels.y, groups, times, Costs.of(costs, amounts), kinds=kinds)
    data = replace(data, matrix=labels.matrix, classes=labels.classes)
    data = replace(data, signs=_signs(table, options, decided, labels))
    return Task(
        _weighed_and_segmented(data, table, options),
        Schema(written, notations, sorted(set(read) - errors), is_sparse, from_text),
        labels,
        tuple(decided[name] for name in table.names),
        (*table.notes, *(matrix_notes(labels.matrix) if labels.matrix else ())),
        {name: clue for name, clue in leaks.items() if name not in allowed and clue != CUT},
        costs,
        dates,
    )


def column_roles(table: Table, options: TableOptions, target: str | None) -> dict[str, str]:
    """The option that names each column, for those that one names."""
    time = None if options.time == "row" and table.find("row") is None else options.time
    named = [("--target", target), ("--group", options.group), ("--time", time)]
    named.append(("--weight", options.weight))
    for option in ("drop", "numeric", "categorical", "date", "text"):
        named += [(f"--{option}", name) for name in getattr(options, option)]
    roles: dict[str, str] = {}
    for option, name in ((option, table.require(name)) for option, name in named if name):
        first = roles.setdefault(name, option)
        if first == "--target" != option:
            raise table.error(f"column {name!r} holds the labels, so it cannot have another role")
        if first != option and {first, option} & set(_KINDS) and {first, option} != _DATED:
            raise table.error(f"column {name!r} is given to both {first} and {option}; choose one")
    return roles


def read_features(table: Table, roles: dict[str, str]) -> dict[str, Finding]:
    """The decision on each column that could be a feature."""
    found = {}
    for name in table.names:
        if (role := roles.get(name)) == "--drop":
            column = describe(name, table.column(name), "dropped", "left out, as asked")
            found[name] = Finding(column)
        elif role is None or role in _KINDS:
            found[name] = read_column(table, name, _KINDS.get(role or ""))
    return found


def _without_late_columns(
    found: dict[str, Finding], y: np.ndarray, groups: np.ndarray | None, allowed: set[str | None]
) -> dict[str, Finding]:
    """The dates and text that give the label away, as columns that are left out."""
    dates, texts = (
        {n: f.values for n, f in found.items() if f.feature and f.column.kind in kinds}
        for kinds in ((TIME, DATE), (TEXT,))
    )
    note = "left out: its {} give the label away (--allow keeps it)"
    return {
        name: Finding(
            replace(column := found[name].column, notes=(*column.notes, note.format(clue)))
        )
        for name, clue in (dating_leaks(dates, y, groups) | find_leaks(texts, y, groups)).items()
        if name not in allowed
    }


def obstacles(task: Task) -> list[str]:
    """Each reason, among its columns, not to train on the task."""
    problems = []
    if not task.schema.columns:
        unused = [f"{column.name} ({column.kind})" for column in task.columns]
        problems.append(f"no column can serve as a feature: {listing(unused)}")
    if task.leaks:
        named = ", ".join(f"the {clue} of {name!r}" for name, clue in task.leaks.items())
        costs = set(task.leaks) & set(task.costs.values())
        many = any(
            task.leaks.get(each.name) == "values" and each.kind == CATEGORY and each.distinct > 20
            for each in task.columns
        )
        problems.append(
            f"{named} give the label away; leave out a column that is filled in after the outcome "
            "with --drop COL, or keep one that is known before it with --allow COL"
            + ("; a cost must be known before it too" if costs else "")
            + ("; if its values name people or cases, pass it as --group" if many else "")
        )
    return problems


def scarcity(task: Task) -> Iterator[str]:
    """Why a class is too small to train on and to hold rows out of, if one is."""
    labels, groups = task.labels, task.data.groups
    names = [
        f"negative class {listing([labels.negative])}",
        f"positive class {listing([labels.positive])}",
    ]
    if labels.matrix:
        names = [f"class {listing([label])}" for label in labels.matrix.labels]
    for code, name in enumerate(f"the {name}" for name in names):
        members = task.data.labels == code
        if (count := int(members.sum())) < MIN_CLASS_ROWS:
            yield f"{name} has {counted(count, 'row')}, too few; training needs {MIN_CLASS_ROWS}"
        elif groups is not None and (count := len(np.unique(groups[members]))) < MIN_CLASS_GROUPS:
            needed = f"training needs {MIN_CLASS_GROUPS}"
            yield f"{name} has {counted(count, 'group')}, too few; {needed}"


def _signs(
    table: Table, options: TableOptions, columns: dict[str, Column], labels: Labels
) -> dict[str, int]:
    signs: dict[str, int] = {}
    for option, sign in (("increasing", 1), ("decreasing", -1)):
        for name in map(table.require, getattr(options, option)):
            if (kind := columns[name].kind) != NUMBER:
                raise table.error(
                    f"--{option} needs a number to learn from, but {name!r} is {kind}"
                )
            if signs.setdefault(name, sign) != sign:
                raise table.error(f"column {name!r} is given to both --increasing and --decreasing")
            if labels.matrix and len(labels.matrix.labels) > 2:
                raise table.error(
                    f"--{option} is for the score of one class, but there are several"
                )
    return signs


def _weighed_and_segmented(data: Dataset, table: Table, options: TableOptions) -> Dataset:
    if options.by is not None:
        data = replace(data, segments=read_segments(table, table.require(options.by)))
    if options.weight is None:
        return data
    weights = read_weights(table, name := table.require(options.weight))
    if not all(weights[data.y == label].any() for label in set(data.y.tolist())):
        raise table.error(f"the weight in column {name!r} is 0 for one whole class")
    return replace(data, weights=weights)


def _check_cost(
    table: Table, name: str, costs: np.ndarray, paid: np.ndarray, allowed: bool
) -> None:
    """`paid` are the rows on which this kind of error can happen."""
    if not costs[paid].any():
        raise table.error(f"the cost in column {name!r} is 0 on every row where it could be paid")
    if not costs[~paid].any() and not allowed:
        raise table.error(
            f"the cost in column {name!r} is 0 for one whole class, which gives the label away; "
            "use a cost that is known before the outcome, such as the amount at stake"
        )


def _with_test(task: Task, training: Table, table: Table, options: TableOptions) -> Task:
    y = read_outcomes(table, options.target, task.labels.positive, task.labels.negatives)
    parsed, groups, times = task.schema.parse(table), None, None
    notes = [*table.notes, *parsed.unusable.notes()]
    if options.group is not None and (name := table.find(options.group)):
        known = complete_levels(training, training.require(options.group), "group").keys
        levels = complete_levels(table, name, "group")
        code_of = {key: code for code, key in enumerate(dict.fromkeys([*known, *levels.keys]))}
        groups = np.array([code_of[key] for key in levels.keys])[levels.codes]
    if options.time is not None and (name := table.find(options.time)):
        times = read_times(table, name, task.dates)
    costs = Costs.of(task.costs, parsed.costs)
    test = Dataset(parsed.features, y, groups, times, costs, kinds=task.data.kinds)
    matrix = task.data.matrix
    test = replace(test, matrix=matrix, classes=read_classes(table, options.target, matrix))
    return replace(
        task,
        test=_weighed_and_segmented(test, table, options),
        notes=(*task.notes, *(f"in the test file, {note}" for note in notes)),
    )
