"""A user's cost matrix: a row for each true label, and a column for each action."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike

import numpy as np
import pandas as pd
import scipy

from ccsvm.data.formats import read_table
from ccsvm.data.limits import MAX_ACTIONS, MAX_CLASSES
from ccsvm.data.notation import complete_values
from ccsvm.data.table import suggest
from ccsvm.data.text import as_text, fold, listing, tidy
from ccsvm.errors import InputError
from ccsvm.model.parts.actions import CostMatrix


def read_matrix(source: str | PathLike[str] | pd.DataFrame) -> CostMatrix:
    """From a frame that is indexed by the labels, or a file that has them in its first column."""
    if isinstance(source, pd.DataFrame):
        labels, actions = list(map(str, source.index)), source.columns.tolist()
        cells = source.apply(pd.to_numeric, errors="coerce").to_numpy(float)
    elif isinstance(source, str | PathLike):
        table = read_table(source)
        labels, actions = as_text(table.column(table.names[0])).to_pylist(), table.names[1:]
        cells = np.array([complete_values(table, name, "a cost")[0] for name in actions]).T
    else:
        raise InputError(
            "costs is a data frame, with the labels as its index and actions as columns"
        )
    if not (2 <= len(labels) <= MAX_CLASSES and 2 <= len(actions) <= MAX_ACTIONS):
        raise InputError(
            f"a cost matrix has 2 to {MAX_CLASSES} labels and 2 to {MAX_ACTIONS} actions, "
            f"but this one has {len(labels):,} and {len(actions):,}"
        )
    for names, kind in ((labels, "label"), (actions, "action")):
        for key, count in Counter(fold(str(name)) for name in names).items():
            if count > 1:
                raise InputError(f"the cost matrix has the {kind} {key!r} twice")
    for row, column in np.argwhere(~np.isfinite(cells)):
        raise InputError(f"the cost of {actions[column]!r} for {labels[row]!r} is no number")
    return CostMatrix(list(map(tidy, labels)), actions, cells)


def aligned(matrix: CostMatrix, labels: Sequence[str]) -> CostMatrix:
    """With a row for each of these labels, in their order and spelling."""
    rows = {fold(label): row for row, label in enumerate(matrix.labels)}
    keys = set(map(fold, labels))
    extra = [label for label in matrix.labels if fold(label) not in keys]
    for label in (label for label in labels if fold(label) not in rows):
        hint = suggest(label, extra or matrix.labels, "rows of the matrix")
        raise InputError(f"the cost matrix has no row for the label {label!r}; {hint}")
    if extra:
        raise InputError(f"the cost matrix has a row for {listing(extra)}, which is no label here")
    order = [rows[fold(label)] for label in labels]
    return replace(matrix, labels=list(labels), cells=matrix.cells[order])


def matrix_notes(matrix: CostMatrix) -> list[str]:
    """On each action that is not the cheapest under any probabilities."""
    cells, notes = matrix.cells / (np.abs(matrix.cells).max() or 1), []
    nothing = np.zeros(len(cells))
    for place, action in enumerate(matrix.actions):
        # The largest lead over all other actions, as a linear programme in the probabilities.
        excess = (cells[:, [place]] - np.delete(cells, place, axis=1)).T
        leads = np.column_stack([excess, np.ones(len(excess))]), np.zeros(len(excess))
        best = scipy.optimize.linprog([*nothing, -1], *leads, [[*nothing + 1, 0]], [1])
        if not best.success or -best.fun < 1e-12:
            notes.append(f"the action {action!r} is never the cheapest, so no row will need it")
    return notes
