"""`ccsvm inspect`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd
from tabulate import tabulate

from ccsvm.cli.console import print_json, progress
from ccsvm.data.formats import read_table
from ccsvm.data.limits import MAX_TRAINING_ROWS
from ccsvm.data.options import TableOptions
from ccsvm.data.table import Table
from ccsvm.data.task import build_task, column_roles, obstacles, read_features, scarcity
from ccsvm.data.text import counted


def inspect_file(file: Path, options: TableOptions, as_json: bool) -> None:
    with progress(f"reading {file}"):
        about = _description(read_table(file, options.wanted, encoding=options.encoding), options)
    if as_json:
        print_json(about)
    else:
        print(_text(file, about))


def _description(table: Table, options: TableOptions) -> dict[str, Any]:
    notes = list(table.notes)
    labels: dict[str, Any] = dict.fromkeys(["positives", "positive", "negative", "leaks"])
    needs_labels = (
        options.positive or options.group or options.time or options.amounts or options.costs
    )
    if not (table.target or options.target or needs_labels):
        found = read_features(table, column_roles(table, options, None))
        features = pd.DataFrame({name: each.values for name, each in found.items() if each.feature})
        columns = [each.column for each in found.values()]
        notes.append("name the column of labels with --target")
    else:
        task = build_task(table, options)
        features, columns = task.data.features, list(task.columns)
        labels.update(positive=task.labels.positive, negative=task.labels.negative)
        labels.update(positives=int(task.data.y.sum()), leaks=list(task.leaks))
        notes += [*scarcity(task), *obstacles(task)]
    if len(table) > MAX_TRAINING_ROWS:
        notes.append(f"training takes at most {MAX_TRAINING_ROWS:,} rows")
    return {
        "format": table.format,
        "rows": len(table),
        **labels,
        "features": sum(column.kind != "target" for column in columns),
        "features_used": features.shape[1],
        "duplicate_rows": _duplicates(features),
        "target": next((column.name for column in columns if column.kind == "target"), None),
        "columns": [asdict(column) for column in columns],
        "notes": notes,
    }


def _duplicates(features: pd.DataFrame) -> int:
    if features.columns.empty:
        return 0
    return int(pd.util.hash_pandas_object(features, index=False).duplicated().sum())


def _text(file: Path, about: dict[str, Any]) -> str:
    size = f"{counted(about['rows'], 'row')} and {counted(about['features'], 'feature')}"
    used = f"{about['features_used']:,} {'is' if about['features_used'] == 1 else 'are'} used"
    lines = [f"{file}: {about['format']}", f"{size}, of which {used}"]
    if (positives := about["positives"]) is not None:
        share = positives / about["rows"]
        lines.append(f"{counted(positives, 'positive')} ({share:.1%}): {about['positive']}")
    if about["duplicate_rows"]:
        lines.append(f"{counted(about['duplicate_rows'], 'row')} with an earlier row's features")
    rows = [
        [c["name"], c["kind"], c["missing"], c["distinct"], "; ".join(c["notes"])]
        for c in about["columns"]
    ]
    table = tabulate(
        rows,
        ["column", "kind", "missing", "distinct", "notes"],
        disable_numparse=True,
        colalign=["left", "left", "right", "right", "left"],
    )
    return "\n".join([*lines, "", table, *(f"\nNote: {note}" for note in about["notes"])])
