"""Stage: a catalogued set or a user's file as one table of numbers with two classes."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ccsvm._workflow.fingerprint import file_checksum
from ccsvm.errors import InputError
from ccsvm.evaluation.artifacts import Arrays, discard_damaged, write_arrays
from ccsvm.evaluation.rows import Rows
from ccsvm.paper.catalog import CatalogTask, Layout
from ccsvm.tables import read_task

_SEPARATORS = {"comma": ",", "whitespace": r"\s+"}


def load_task(raw: list[str], task: str, settings: dict[str, Any]) -> None:
    checksums = [file_checksum(path) for path in raw]
    if "layout" in settings:
        for path, checksum, known in zip(raw, checksums, settings["checksums"], strict=True):
            if checksum not in known:
                discard_damaged(path)
        layout, definition = Layout(**settings["layout"]), CatalogTask(**settings["task"])
        rows, label = read_catalogued(raw, layout, definition)
    else:
        rows, label = read_file(raw[0], settings["options"])
    names = [Path(path).name for path in raw]
    about = {"positive_label": label, "files": names, "checksums": checksums}
    write_arrays(task, {"rows": _as_arrays(rows), "about": about})


def read_file(path: str, options: dict[str, Any]) -> tuple[Rows, str]:
    """A user's file and its positive label. A cost is a number, or the name of a column."""
    columns = {key: value for key, value in options.items() if isinstance(value, str)}
    task = read_task(path, **columns)
    cost_fn = task.cost_fn if "cost_fn" in columns else options["cost_fn"]
    cost_fp = task.cost_fp if "cost_fp" in columns else options["cost_fp"]
    return Rows(task.features, task.y, task.groups, cost_fn, cost_fp), task.positive


def read_catalogued(paths: list[str], layout: Layout, task: CatalogTask) -> tuple[Rows, str]:
    """The task's rows, in the order of the files, and its positive label."""
    table = pd.concat([_read_raw(path, layout) for path in paths], ignore_index=True)
    labels = table.pop(layout.label_column).str.strip()
    positive = labels.isin(task.positive)
    kept = positive | (labels.isin(task.negative) if task.negative else True)
    y = positive[kept].to_numpy(dtype=np.int8)
    if (y.sum(), len(y) - y.sum()) != (task.positives, task.negatives):
        raise InputError(
            f"{task.title} has {y.sum()} positive and {len(y) - y.sum()} negative rows, but the "
            f"catalogue says {task.positives} and {task.negatives}"
        )
    features = table[kept].drop(columns=layout.drop_columns)
    kinds = {name: "category" if name in layout.categorical_columns else float for name in features}
    rows = Rows(features.astype(kinds), y, cost_fn=task.cost_fn, cost_fp=task.cost_fp)
    return rows, ", ".join(sorted(labels[positive].unique()))


def _read_raw(path: str, layout: Layout) -> pd.DataFrame:
    lines = Path(path).read_text(encoding="utf-8").splitlines()[layout.header_lines :]
    # The ARFF and KEEL copies of a set differ from its raw file only by such header lines.
    data = "\n".join(line for line in lines if not line.startswith(("@", "%")))
    return pd.read_csv(
        io.StringIO(data),
        sep=_SEPARATORS[layout.separator],
        header=None,
        dtype=dict.fromkeys([layout.label_column, *layout.categorical_columns], str),
        na_values=["?"],
        keep_default_na=False,
    )


def _as_arrays(rows: Rows) -> Arrays:
    columns = [column for _, column in rows.features.items()]
    categorical = [isinstance(column.dtype, pd.CategoricalDtype) for column in columns]
    numbers = [
        column.cat.codes.where(column.notna()) if is_category else column
        for column, is_category in zip(columns, categorical, strict=True)
    ]
    features = np.column_stack(numbers).astype(float)
    return {**vars(rows), "features": features, "categorical": categorical}
