"""The column of labels, and which of them is positive."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ccsvm.data.columns import Column, describe_levels
from ccsvm.data.matrices import aligned
from ccsvm.data.table import Table, suggest
from ccsvm.data.text import Levels, counted, fold, listing, read_levels
from ccsvm.model.parts.actions import CostMatrix

_USUALLY_POSITIVE = {"1", "yes", "y", "true", "t", "positive", "pos"}
_NEAR_EVEN = 0.4  # a class with more than this share of the rows is not clearly the rarer


@dataclass(frozen=True)
class Labels:
    """`y` is 1 for positive rows; `positive` and `negative` are in the file's own spelling.

    `negatives` are the labels that `negative` stands for.
    """

    y: np.ndarray
    positive: str
    negative: str
    negatives: list[str]
    column: Column | None = None
    matrix: CostMatrix | None = None
    classes: np.ndarray | None = None

    @property
    def target(self) -> str | None:
        return self.column.name if self.column else None


def read_labels(
    table: Table, target: str | None, positive: object = None, matrix: CostMatrix | None = None
) -> Labels:
    name = _target_column(table, target)
    levels = complete_levels(table, name, "label")
    if len(levels.keys) == 1:
        raise table.error(
            f"column {name!r} has only one class, {listing(levels.labels)}; two are needed"
        )
    if matrix:
        asked = None if positive is None else _named_positive(table, name, levels, str(positive))
        column = describe_levels(name, "target", levels)
        return replace(matrix_labels(levels.codes, levels.labels, matrix, asked), column=column)
    if positive is None:
        code, reason = _default_positive(table, name, levels)
    else:
        code, reason = _named_positive(table, name, levels, str(positive)), "as asked"
    others = levels.labels
    label = others.pop(code)
    notes = [f"{label!r} is positive, {reason}"]
    if len(others) > 1:
        notes.append(f"{listing(others)} are negative")
    negative = others[0] if len(others) == 1 else _all_but(label)
    y = (levels.codes == code).astype(np.int8)
    return Labels(y, label, negative, others, describe_levels(name, "target", levels, *notes))


def matrix_labels(
    classes: np.ndarray, labels: list[str], matrix: CostMatrix, positive: int | None
) -> Labels:
    """The matrix says what each class costs, so it matters little which one is positive."""
    if positive is None:
        usual = usual_positive(labels, counts := np.bincount(classes))
        positive = usual[0] if usual else int(counts.argmin())
    others = [label for code, label in enumerate(labels) if code != positive]
    negative = others[0] if len(others) == 1 else _all_but(labels[positive])
    y, matrix = (classes == positive).astype(np.int8), aligned(matrix, labels)
    return Labels(
        y, labels[positive], negative, others, None, replace(matrix, positive=positive), classes
    )


def read_classes(table: Table, target: str | None, matrix: CostMatrix | None) -> np.ndarray | None:
    """Each row's place among the labels of a matrix, once `read_outcomes` has checked them."""
    if matrix is None:
        return None
    levels, keys = (
        read_levels(table.column(_target_column(table, target))),
        [*map(fold, matrix.labels)],
    )
    return np.array([keys.index(key) for key in levels.keys])[levels.codes]


def read_outcomes(
    table: Table, target: str | None, positive: str, negatives: Sequence[str]
) -> np.ndarray:
    """1 for the positive rows of new data, and 0 for the rest, by the labels of training."""
    name = _target_column(table, target)
    levels = complete_levels(table, name, "label")
    known = dict.fromkeys(map(fold, negatives), 0) | {fold(positive): 1}
    y = np.array([known.get(key, -1) for key in levels.keys])[levels.codes]
    # Models of formats 1 and 2 know several negative labels only as "not X".
    is_open = negatives == [_all_but(positive)] and fold(negatives[0]) not in levels.keys
    if (y < 0).any() and not is_open:
        raise table.error(
            f"in column {name!r}, {table.quote(name, int(y.argmin()))} is none of the labels "
            f"{listing([positive, *negatives])} that were trained on"
        )
    return (y == 1).astype(np.int8)


def usual_positive(labels: Sequence[str], counts: np.ndarray) -> tuple[int, str] | None:
    """Which of two classes is positive and why, or None if only the user can tell."""
    if counts.min() <= _NEAR_EVEN * counts.sum():
        return int(counts.argmin()), "being the rarer class"
    usual = [code for code, label in enumerate(labels) if fold(label) in _USUALLY_POSITIVE]
    return (usual[0], "by convention, as the classes are near even") if len(usual) == 1 else None


def complete_levels(table: Table, name: str, meaning: str) -> Levels:
    """The values of a column that must have one in every row."""
    levels = read_levels(table.column(name))
    missing = np.flatnonzero(levels.codes < 0)
    if len(missing):
        raise table.error(
            f"the {meaning} in column {name!r} is missing in {counted(len(missing), 'row')}, "
            f"first on {table.place(missing[0])}; fill in or remove such rows"
        )
    return levels


def _all_but(label: str) -> str:
    return f"not {label}"


def _target_column(table: Table, target: str | None) -> str:
    if target is not None:
        return table.require(target)
    if table.target is not None:
        return table.target
    binary = [name for name in table.names if len(read_levels(table.column(name)).keys) == 2]
    hint = f"two values occur in {listing(binary)}" if binary else "no column has just two values"
    raise table.error(f"name the column of labels with --target; {hint}")


def _default_positive(table: Table, name: str, levels: Levels) -> tuple[int, str]:
    counts = levels.counts
    if len(counts) > 2:
        rarest = int(counts.argmin())
        raise table.error(
            f"column {name!r} has {len(counts):,} classes ({listing(levels.labels)}), the rarest "
            f"being {table.quote(name, int((levels.codes == rarest).argmax()))}; "
            "name the positive one with --positive, or give a matrix with --costs"
        )
    if (usual := usual_positive(levels.labels, counts)) is None:
        raise table.error(
            f"the classes {listing(levels.labels)} of column {name!r} are about equally frequent; "
            "name the positive one with --positive"
        )
    return usual


def _named_positive(table: Table, name: str, levels: Levels, positive: str) -> int:
    if fold(positive) not in levels.keys:
        advice = suggest(positive, levels.labels, "labels")
        raise table.error(f"column {name!r} has no label {positive!r}; {advice}")
    return levels.keys.index(fold(positive))
