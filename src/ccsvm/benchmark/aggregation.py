"""Stage: all fits of an experiment as the result files that tables and figures are made from."""

import hashlib
import json
import platform
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ccsvm.benchmark.against import with_stored
from ccsvm.benchmark.artifacts import (
    TEST_ROW_FIELDS,
    Arrays,
    checksum,
    read_arrays,
    read_dataset,
    read_fits,
    write_parquet,
)
from ccsvm.benchmark.fold_metrics import fold_metrics
from ccsvm.data.copies import copy_groups
from ccsvm.data.dataset import Dataset
from ccsvm.decision.goal import Goal
from ccsvm.errors import InputError
from ccsvm.files import atomic_path
from ccsvm.model.parts.actions import CostMatrix, matrix_json
from ccsvm.report.contents import FORMAT, KEY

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
    fits = pa.concat_tables(map(_named_fits, trained)).combine_chunks()
    described = {about["dataset"]: about for about in settings["datasets"]}
    _require_every_fold(fits, described)
    cases, measured, files, matrices = {}, {}, {}, {}
    for path in tasks:
        name, (data, about) = Path(path).stem, read_dataset(path)
        tested = _first_folds(fits, name)
        cases[name] = _cases(data, tested, described[name]["prevalence"])
        measured[name] = _measured(data, about, tested, cases[name], described[name])
        files[name], matrices[name] = about["files"], data.matrix
    bases = {name: (cases[d["base"]], matrices[d["base"]]) for name, d in described.items()}
    metrics = _metrics(fits, bases, settings)
    datasets = [{**about, **measured[about["base"]]} for about in described.values()]
    slim = fits.drop_columns(list(TEST_ROW_FIELDS))
    if stored := settings["stored"]:
        against = settings["config"]["against"]
        slim, metrics = with_stored(against, stored["methods"], datasets, slim, metrics)
    text = metrics.to_csv(index=False, lineterminator="\n").encode()
    named = ({"dataset": pa.repeat(n, len(c["row"])), **c} for n, c in cases.items())
    write_parquet(outputs["cases"], pa.concat_tables(map(pa.table, named)))
    write_parquet(outputs["predictions"], _predictions(fits))
    write_parquet(outputs["fits"], slim)
    write_parquet(outputs["datasets"], pa.Table.from_pylist(datasets))
    write_parquet(outputs["confidences"], _confidences(first_confidences))
    for name, content in (("metrics", text), ("manifest", _manifest(settings, files, text))):
        with atomic_path(outputs[name]) as partial:
            partial.write_bytes(content)


def _named_fits(path: str) -> pa.Table:
    fits = read_fits(path)
    for name, value in (("method", Path(path).parts[-2]), ("dataset", Path(path).parts[-3])):
        fits = fits.add_column(0, name, pa.repeat(value, len(fits)))
    return fits


def _require_every_fold(fits: pa.Table, described: dict[str, Any]) -> None:
    found = fits.select(KEY).to_pandas().drop_duplicates().groupby(KEY[:2]).size()
    for (dataset, method), count in found.items():
        if count != (wanted := described[dataset]["repeats"] * described[dataset]["folds"]):
            raise InputError(
                f"{method} on {dataset} has {count} of {wanted} folds; "
                f"delete work/fits/{dataset}/{method} in the results and run again"
            )


def _predictions(fits: pa.Table) -> pa.Table:
    table = fits.select(KEY).take(pc.list_parent_indices(fits["row"]))
    for name in TEST_ROW_FIELDS:
        table = table.append_column(name, pc.list_flatten(fits[name]))
    return table


def _metrics(
    fits: pa.Table, bases: dict[str, tuple[Arrays, CostMatrix | None]], settings: dict[str, Any]
) -> pd.DataFrame:
    records, goals = [], {about["dataset"]: Goal.stored(about) for about in settings["datasets"]}
    for fit in fits.select([*KEY, "hindsight_cost", *TEST_ROW_FIELDS]).to_pandas().itertuples():
        cases, matrix = bases[fit.dataset]
        tested = {name: values[fit.row] for name, values in cases.items()}
        if matrix:
            tested["paid"] = matrix.cells[tested["label"], fit.action]
        measured = fold_metrics(fit, tested, settings["config"]["metrics"], goals[fit.dataset])
        records.append({key: getattr(fit, key) for key in KEY} | measured)
    return pd.DataFrame(records)


def _first_folds(fits: pa.Table, dataset: str) -> list[np.ndarray]:
    """The test rows of each fold in the first repeat."""
    first = (pc.field("dataset") == dataset) & (pc.field("repeat") == 0)
    first &= pc.field("method") == fits["method"][0]
    return [rows.values.to_numpy() for rows in fits.filter(first)["row"]]


def _cases(data: Dataset, tested: list[np.ndarray], prevalence: float) -> Arrays:
    """What each row weighs and costs, and which rows are not independent."""
    groups = copy_groups(data.features, data.labels, data.groups, data.dates)
    rows, weights = np.concatenate(tested), data.row_weights().copy()
    counted = replace(data, features=None).take(rows)
    weights[rows] = counted.row_weights(None if np.isnan(prevalence) else prevalence)
    segments = np.full(len(data), -1) if data.segments is None else data.segments.codes
    flagged, passed = data.costs.paid(data.y) if data.costs else np.full((2, len(data)), np.nan)
    if data.matrix:  # both are the cost of the best single action
        paid = data.matrix.cells[data.labels]
        flagged = passed = paid[:, (weights[rows] @ paid[rows]).argmin()]
    return {
        "row": np.arange(len(data)),
        "group": np.arange(len(data)) if groups is None else groups.astype(np.int64),
        "weight": weights,
        "cost_flagged": flagged,
        "cost_passed": passed,
        "label": data.labels.astype(np.int8),
        "segment": segments.astype(np.int8),
    }


def _measured(
    data: Dataset,
    about: dict[str, Any],
    tested: list[np.ndarray],
    cases: Arrays,
    described: dict[str, Any],
) -> dict[str, Any]:
    """What the rows add to a data set's description."""
    rows = np.concatenate(tested)
    counted = data.y[slice(*about.get("counted_rows", [None]))]
    miss, alarm = data.mean_stakes() if data.costs else (np.nan, np.nan)
    folds = np.full(len(data), -1)
    folds[rows] = np.repeat(np.arange(len(tested)), list(map(len, tested)))
    # With several folds, an untested row was sampled away or is a ready fold's training copy.
    compared = rows if len(tested) > 1 else cases["row"]
    reached = pd.Series(folds[compared], compared).groupby(cases["group"][compared])
    is_split = reached.transform("min") != reached.transform("max")
    return {
        "checksum": 0 if described["own"] else _data_checksum(data),
        "rows": len(counted),
        "features": data.features.shape[1],
        "positives": int(counted.sum()),
        "positive_label": about["positive_label"],
        "negative_label": about.get("negative_label", ""),
        "cost_fn": miss,
        "cost_fp": alarm,
        "cost_flag_all": np.average(cases["cost_flagged"][rows], weights=cases["weight"][rows]),
        "cost_flag_none": np.average(cases["cost_passed"][rows], weights=cases["weight"][rows]),
        "duplicated_across_folds": int(is_split[rows].sum()) if data.times is None else 0,
        "columns": json.dumps(about.get("columns", [])),
        "matrix": matrix_json(data.matrix),
        "by": about.get("by", ""),
        "segments": json.dumps([] if data.segments is None else data.segments.categories.tolist()),
        "features_used": list(data.features),
        "notes": [*described["notes"], *about.get("notes", [])],
        "periods": [
            _period(data.times[fold], about["time_is_date"])
            for fold in tested
            if data.times is not None and described["validation"] == "time"
        ],
    }


def _data_checksum(data: Dataset) -> int:
    columns = (c.cat.codes if hasattr(c, "cat") else c for _, c in data.features.items())
    return checksum(data.y, *map(np.asarray, columns))


def _period(times: np.ndarray, is_date: bool) -> str:
    ends = (times.min(), times.max())
    texts = (str(np.datetime64(int(t), "s"))[:10] if is_date else f"{t:,.10g}" for t in ends)
    return " to ".join(dict.fromkeys(texts))


def _confidences(paths: list[str]) -> pa.Table:
    schema = pa.schema({"dataset": pa.string(), "y": pa.int8(), "confidence": pa.float64()})
    tables = [schema.empty_table()]
    for path in paths:
        first = read_arrays(path)["0"]
        tables.append(pa.table({"dataset": [Path(path).parent.name] * len(first["y"]), **first}))
    return pa.concat_tables(tables)


def _manifest(settings: dict[str, Any], files: dict[str, Any], metrics: bytes) -> bytes:
    # Run from a checkout under conda, ccsvm itself is not among the installed distributions.
    versions = {
        name: found.version
        for name in sorted(_RECORDED_VERSIONS)
        if (found := next(iter(metadata.distributions(name=name)), None))
    }
    manifest = {
        "format": FORMAT,
        "seed": settings["config"]["seed"],
        **{key: settings[key] for key in ("name", "config", "methods", "stored", "code")},
        "versions": {"python": platform.python_version(), **versions, **settings["packages"]},
        "data": files,
        "metrics_sha256": hashlib.sha256(metrics).hexdigest(),
    }
    return json.dumps(manifest, indent=2).encode() + b"\n"
