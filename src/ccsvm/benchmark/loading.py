"""Stage: a catalogued set as rows of two classes."""

import gzip
import io
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ccsvm.benchmark.artifacts import discard_damaged, write_dataset
from ccsvm.benchmark.catalog import CatalogTask, Layout
from ccsvm.benchmark.cost_models import COST_MODELS
from ccsvm.costs import Costs
from ccsvm.data.dataset import Dataset
from ccsvm.data.formats import arff
from ccsvm.errors import InputError
from ccsvm.files import file_checksum

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "whitespace": r"\s+"}


def load_catalogued(raw: list[str], task: str, settings: dict[str, Any]) -> None:
    checksums = [file_checksum(path) for path in raw]
    for path, checksum, known in zip(raw, checksums, settings["checksums"], strict=True):
        if checksum not in known:
            discard_damaged(path)
    data, label = read_catalogued(
        raw, Layout(**settings["layout"]), CatalogTask(**settings["task"]), settings["costs"]
    )
    files = {Path(path).name: checksum for path, checksum in zip(raw, checksums, strict=True)}
    about = {"positive_label": label, "files": files}
    write_dataset(task, data, about)


def read_catalogued(
    paths: list[str], layout: Layout, task: CatalogTask, costs: dict[str, Any] | None = None
) -> tuple[Dataset, str]:
    """The task's rows, in the order of the files, and its positive label."""
    table = pd.concat([_read_raw(path, layout) for path in paths], ignore_index=True)
    labels = table.pop(layout.label_column).str.strip()
    if task.negative:
        table = table[labels.isin([*task.positive, *task.negative])]
    positive, amounts = labels.isin(task.positive), pd.DataFrame(index=table.index)
    if task.cost_model:
        amounts = COST_MODELS[task.cost_model](table, positive)
    table, y = table.loc[amounts.index], positive[amounts.index].to_numpy(dtype=np.int8)
    if (y.sum(), len(y) - y.sum()) != (task.positives, task.negatives):
        raise InputError(
            f"{task.title} has {y.sum()} positive and {len(y) - y.sum()} negative rows, but the "
            f"catalogue says {task.positives} and {task.negatives}"
        )
    group = layout.group_column
    groups = None if group is None else pd.factorize(table[group])[0]
    features = table.drop(columns=layout.drop_columns)
    features = features.loc[:, features.columns < (layout.drop_from or np.inf)]
    kinds = {name: "category" if name in layout.categorical_columns else float for name in features}
    features = features.astype(kinds).add_prefix("x").reset_index(drop=True)
    paid = Costs.of(costs or {}, {name: column.to_numpy(float) for name, column in amounts.items()})
    return Dataset(features, y, groups, costs=paid), ", ".join(sorted(labels[positive].unique()))


def _read_raw(path: str, layout: Layout) -> pd.DataFrame:
    content = Path(path).read_bytes()
    text = (gzip.decompress(content) if path.endswith(".gz") else content).decode()
    lines = text.splitlines()[layout.header_lines :]
    if layout.separator == "arff":  # whose rows may be sparse
        table = pd.concat(chunk.cells.to_pandas() for chunk in arff.read(path, lines))
        return table.set_axis(range(table.shape[1]), axis=1)
    # The ARFF and KEEL copies of a set differ from its raw file only by such header lines.
    data = "\n".join(line for line in lines if not line.startswith(("@", "%")))
    return pd.read_csv(
        io.StringIO(data),
        sep=_SEPARATORS[layout.separator],
        header=None,
        dtype=dict.fromkeys([layout.label_column, *layout.categorical_columns], str),
        na_values=["?", "", "NA"],
        skipinitialspace=True,
        keep_default_na=False,
        low_memory=False,
    )
