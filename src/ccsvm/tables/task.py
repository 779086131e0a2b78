"""A user's file as a classification task."""

import os
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ccsvm.tables.columns import Column, describe_levels, read_features
from ccsvm.tables.formats import read_table
from ccsvm.tables.labels import complete_levels, read_labels
from ccsvm.tables.limits import MAX_TRAINING_ROWS
from ccsvm.tables.numbers import complete_values
from ccsvm.tables.table import Table
from ccsvm.tables.text import listing


@dataclass(frozen=True)
class Task:
    """Rows to learn from.

    Attributes:
        features: float64 and category columns, with NaN for missing cells.
        y: 1 for positive rows and 0 for the rest.
        groups: a code per row; rows that share one must stay in one fold.
        cost_fn, cost_fp: a cost per row, where a column gives it.
        positive, negative: the labels as the file spells them.
        columns: the decision on each column of the file, in its order.
        format: the name of the file's format.
        notes: what the reader skipped.
    """

    features: pd.DataFrame
    y: np.ndarray
    groups: np.ndarray | None = None
    cost_fn: np.ndarray | None = None
    cost_fp: np.ndarray | None = None
    positive: str = "1"
    negative: str = "0"
    columns: tuple[Column, ...] = ()
    format: str = ""
    notes: tuple[str, ...] = ()


def read_task(
    path: str | os.PathLike[str],
    target: str | None = None,
    positive: object = None,
    group: str | None = None,
    cost_fn: str | None = None,
    cost_fp: str | None = None,
) -> Task:
    """Read a file to train on. `target`, `group` and the two costs are names of columns."""
    table = read_table(path, [target] if target else [], MAX_TRAINING_ROWS)
    task = build_task(table, target, positive, group, cost_fn, cost_fp)
    if task.features.columns.empty:
        unused = [f"{column.name} ({column.kind})" for column in task.columns]
        raise table.error(f"no column can serve as a feature: {listing(unused)}")
    return task


def build_task(
    table: Table,
    target: str | None = None,
    positive: object = None,
    group: str | None = None,
    cost_fn: str | None = None,
    cost_fp: str | None = None,
) -> Task:
    labels = read_labels(table, target, positive)
    for name in (group, cost_fn, cost_fp):
        if name is not None and table.find(name) == labels.column.name:
            raise table.error(f"column {name!r} holds the labels, so it cannot have another role")
    decided, groups = {labels.column.name: labels.column}, None
    if group is not None:
        group = table.require(group)
        levels = complete_levels(table, group, "group")
        groups = levels.codes
        decided[group] = describe_levels(group, "group", levels, "keeps rows in one fold")
    features, columns = read_features(table, skip=decided)
    decided |= {column.name: column for column in columns}
    return Task(
        features,
        labels.y,
        groups,
        _training_costs(table, cost_fn, labels.y == 0),
        _training_costs(table, cost_fp, labels.y == 1),
        labels.positive,
        labels.negative,
        tuple(decided[name] for name in table.names),
        table.format,
        tuple(table.notes),
    )


def read_costs(table: Table, name: str) -> np.ndarray:
    """A column with the cost of an error on each row."""
    name = table.require(name, f"the cost {name!r} is neither a number nor a column")
    costs = complete_values(table, name, "a cost")
    if (costs < 0).any():
        negative = table.quote(name, int(costs.argmin()))
        raise table.error(f"column {name!r} has the negative cost {negative}")
    return costs


def _training_costs(table: Table, name: str | None, spared: np.ndarray) -> np.ndarray | None:
    """`spared` are the rows on which this kind of error cannot happen."""
    if name is None:
        return None
    costs = read_costs(table, name)
    if not costs[~spared].any():
        raise table.error(f"the cost in column {name!r} is 0 on every row where it could be paid")
    if not costs[spared].any():
        raise table.error(
            f"the cost in column {name!r} is 0 for one whole class, which gives the label away; "
            "use a cost that is known before the outcome, such as the amount at stake"
        )
    return costs
