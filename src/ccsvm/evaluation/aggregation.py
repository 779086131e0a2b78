"""Stage: all fits of an experiment as the result files that tables and figures are made from."""

import hashlib
import json
import platform
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ccsvm.errors import InputError
from ccsvm.evaluation.artifacts import Arrays, read_arrays, read_table, stored_rows, write_table
from ccsvm.evaluation.rows import Rows
from ccsvm.evaluation.training import FIT_SCHEMA, TEST_ROW_FIELDS
from ccsvm.files import atomic_path
from ccsvm.metrics import classification_metrics, cost_sensitive_error, savings

MANIFEST_FORMAT = 1
KEYS = ["dataset", "method", "repeat", "fold"]
_COST_METRICS = ("cost_error", "tuned_cost_error", "savings")
_RECORDED_VERSIONS = {
    *("ccsvm", "imbalanced-learn", "matplotlib", "numba", "numpy", "pandas"),
    *("pyarrow", "scikit-learn", "scipy", "snakemake"),
}


def aggregate_results(
    tasks: list[str],
    trained: list[str],
    first_confidences: list[str],
    outputs: dict[str, str],
    settings: dict[str, Any],
) -> None:
    """Work files are named <dataset>.npz and <dataset>/<method>/<split>.parquet."""
    stored = {Path(path).stem: read_arrays(path) for path in tasks}
    by_dataset = {about["dataset"]: stored[about["base"]] for about in settings["datasets"]}
    fits = pa.concat_tables(map(_read_fits, trained)).combine_chunks()
    _require_every_fold(fits, settings)
    predictions = _predictions(fits)
    rows = {dataset: stored_rows(task["rows"]) for dataset, task in by_dataset.items()}
    metrics = _metrics(fits, rows).to_csv(index=False, lineterminator="\n").encode()
    datasets = [
        {**about, **_facts(by_dataset[about["dataset"]], _first_folds(fits, about["dataset"]))}
        for about in settings["datasets"]
    ]
    write_table(outputs["predictions"], predictions)
    write_table(outputs["fits"], fits.drop_columns(list(TEST_ROW_FIELDS)))
    write_table(outputs["datasets"], pa.Table.from_pylist(datasets))
    write_table(outputs["confidences"], _confidences(first_confidences))
    for name, content in (("metrics", metrics), ("manifest", _manifest(settings, stored, metrics))):
        with atomic_path(outputs[name]) as partial:
            partial.write_bytes(content)


def _read_fits(path: str) -> pa.Table:
    fits = read_table(path, FIT_SCHEMA)
    for name, value in (("method", Path(path).parts[-2]), ("dataset", Path(path).parts[-3])):
        fits = fits.add_column(0, name, pa.repeat(value, len(fits)))
    return fits


def _require_every_fold(fits: pa.Table, settings: dict[str, Any]) -> None:
    config = settings["config"]
    found = fits.select(KEYS).to_pandas().drop_duplicates().groupby(KEYS[:2]).size()
    for (dataset, method), count in found.items():
        if count != config["repeats"] * config["folds"]:
            raise InputError(
                f"{method} on {dataset} has {count} of {config['repeats'] * config['folds']} "
                f"folds; delete work/fits/{dataset}/{method} in the results and run again"
            )


def _predictions(fits: pa.Table) -> pa.Table:
    table = fits.select(KEYS).take(pc.list_parent_indices(fits["row"]))
    for name in ("row", "y_true", "score", "y_pred"):
        table = table.append_column(name, pc.list_flatten(fits[name]))
    return table


def _metrics(fits: pa.Table, rows: dict[str, Rows]) -> pd.DataFrame:
    records = []
    for fit in fits.select([*KEYS, *TEST_ROW_FIELDS]).to_pandas().itertuples(index=False):
        records.append(
            {
                **{key: getattr(fit, key) for key in KEYS},
                **classification_metrics(fit.y_true, fit.score, fit.y_pred),
                **_cost_metrics(rows[fit.dataset].take(fit.row), fit.y_pred, fit.y_tuned),
            }
        )
    return pd.DataFrame(records)


def _cost_metrics(test: Rows, predicted: np.ndarray, tuned: np.ndarray) -> dict[str, float]:
    if not test.has_costs:
        return dict.fromkeys(_COST_METRICS, np.nan)
    costs = (test.cost_fn, test.cost_fp)
    values = (
        cost_sensitive_error(test.y, predicted, *costs),
        cost_sensitive_error(test.y, tuned, *costs),
        savings(test.y, tuned, *costs),
    )
    return dict(zip(_COST_METRICS, values, strict=True))


def _first_folds(fits: pa.Table, dataset: str) -> np.ndarray:
    """The fold of each row in the first repeat."""
    first = (pc.field("dataset") == dataset) & (pc.field("repeat") == 0)
    first &= pc.field("method") == fits["method"][0]
    folds = _predictions(fits.filter(first)).sort_by("row")
    return folds["fold"].to_numpy()


def _facts(task: dict[str, Arrays], folds: np.ndarray) -> dict[str, Any]:
    rows = stored_rows(task["rows"])
    identity = pd.util.hash_pandas_object(pd.DataFrame(rows.features), index=False)
    folds_reached = pd.Series(folds).groupby(identity).transform("nunique")
    costs = dict.fromkeys(("cost_fn", "cost_fp", "cost_flag_all", "cost_flag_none"), np.nan)
    if rows.has_costs:
        costs["cost_fn"] = np.broadcast_to(rows.cost_fn, len(rows.y))[rows.y == 1].mean()
        costs["cost_fp"] = np.broadcast_to(rows.cost_fp, len(rows.y))[rows.y == 0].mean()
        for name, flag in (("cost_flag_all", 1), ("cost_flag_none", 0)):
            flagged = np.full_like(rows.y, flag)
            costs[name] = cost_sensitive_error(rows.y, flagged, rows.cost_fn, rows.cost_fp)
    return {
        "rows": len(rows.y),
        "features": rows.features.shape[1],
        "positives": int(rows.y.sum()),
        "positive_label": task["about"]["positive_label"],
        **costs,
        "duplicated_across_folds": int((folds_reached > 1).sum()),
    }


def _confidences(paths: list[str]) -> pa.Table:
    schema = pa.schema({"dataset": pa.string(), "y": pa.int8(), "confidence": pa.float64()})
    tables = [schema.empty_table()]
    for path in paths:
        first = read_arrays(path)["0"]
        tables.append(pa.table({"dataset": [Path(path).parent.name] * len(first["y"]), **first}))
    return pa.concat_tables(tables)


def _manifest(settings: dict[str, Any], tasks: dict[str, Any], metrics: bytes) -> bytes:
    # Run from a checkout under conda, ccsvm itself is not among the installed distributions.
    versions = {
        name: found.version
        for name in sorted(_RECORDED_VERSIONS)
        if (found := next(iter(metadata.distributions(name=name)), None))
    }
    manifest = {
        "format": MANIFEST_FORMAT,
        "seed": settings["config"]["seed"],
        **{key: settings[key] for key in ("name", "config", "methods", "code")},
        "versions": {"python": platform.python_version(), **versions},
        "data": {
            name: dict(zip(task["about"]["files"], task["about"]["checksums"], strict=True))
            for name, task in tasks.items()
        },
        "metrics_sha256": hashlib.sha256(metrics).hexdigest(),
    }
    return json.dumps(manifest, indent=2).encode() + b"\n"
