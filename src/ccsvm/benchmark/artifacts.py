"""Intermediate files. They are written whole or not at all, and checked when they are read."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ccsvm.costs import Costs
from ccsvm.data.dataset import Dataset
from ccsvm.errors import InputError
from ccsvm.files import atomic_path
from ccsvm.model.parts.actions import matrix_json, matrix_of_json

Arrays = dict[str, Any]

_FLOATS, _LABELS = pa.list_(pa.float64()), pa.list_(pa.int8())
TEST_ROW_FIELDS = {
    "row": pa.list_(pa.int64()),
    "y_true": _LABELS,
    "score": _FLOATS,
    "y_pred": _LABELS,
    "probability": _FLOATS,
    "flagged": _LABELS,
    "action": _LABELS,
}
FIT_SCHEMA = pa.schema(
    {
        **dict.fromkeys(["repeat", "fold", "n_train", "split_checksum"], pa.int64()),
        **dict.fromkeys(["converged", "constant", "goal_met"], pa.bool_()),
        **dict.fromkeys(["seconds", "class_ratio", "cost_factor", "threshold"], pa.float64()),
        "hindsight_cost": pa.float64(),
        **dict.fromkeys(["train_probability_cost", "train_thresholds", "importance"], _FLOATS),
        **dict.fromkeys(["search_cost_factor", "search_gmean"], _FLOATS),
        "params": pa.string(),
        "notes": pa.list_(pa.string()),
        **TEST_ROW_FIELDS,
    }
)

_DIGEST = b"digest"

# What zipfile, NumPy's header parser and Arrow raise on bytes that are not theirs.
_DAMAGE = (
    zipfile.BadZipFile,
    pa.ArrowException,
    EOFError,
    KeyError,
    OSError,
    RuntimeError,
    SyntaxError,
    TypeError,
    TokenError,
    ValueError,
)


def discard_damaged(path: str) -> NoReturn:
    """Remove the file, so that the next run makes it again, and stop this job."""
    Path(path).unlink(missing_ok=True)
    raise InputError(f"{path} was damaged and has been removed; run again to rebuild it")


@contextmanager
def _reading(path: str) -> Iterator[None]:
    try:
        yield
    except (PermissionError, MemoryError):
        raise
    except _DAMAGE:
        discard_damaged(path)


def write_arrays(path: str, parts: Mapping[str, Arrays]) -> None:
    """Named groups of arrays as one .npz file, whose members each carry a CRC."""
    members = {
        f"{part}/{name}": values
        for part, arrays in parts.items()
        for name, values in arrays.items()
        if values is not None
    }
    with atomic_path(path) as partial:
        np.savez(partial, **members)


def read_arrays(path: str) -> dict[str, Arrays]:
    parts: dict[str, Arrays] = {}
    with _reading(path), np.load(path) as archive:
        for key, values in archive.items():
            part, name = key.split("/")
            parts.setdefault(part, {})[name] = values if values.ndim else values.item()
    return parts


def write_parquet(path: str, table: pa.Table) -> None:
    with atomic_path(path) as partial:
        pq.write_table(table, partial, write_page_checksum=True)


def write_fits(path: str, records: list[dict[str, Any]]) -> None:
    fits = pa.Table.from_pylist(records, FIT_SCHEMA)
    write_parquet(path, fits.replace_schema_metadata({_DIGEST: _digest(fits)}))


def read_fits(path: str) -> pa.Table:
    with _reading(path), pq.ParquetFile(path, page_checksum_verification=True) as file:
        fits = file.read(use_threads=False).cast(FIT_SCHEMA)
        if file.metadata.metadata[_DIGEST] != _digest(fits):
            raise ValueError("its values have changed")
        return fits.replace_schema_metadata()


def _digest(fits: pa.Table) -> bytes:
    """Parquet's checksums cover a page's bytes, but not the header that says how to read them."""
    digest = 0
    for column in (column.combine_chunks() for column in fits.columns):
        is_list = pa.types.is_list(column.type)
        for part in (column.value_lengths(), column.flatten()) if is_list else (column,):
            values = part.to_numpy(zero_copy_only=False)
            text = repr(values.tolist()).encode() if values.dtype == object else values.tobytes()
            digest = zlib.crc32(text, digest)
    return str(digest).encode()


def checksum(*arrays: np.ndarray) -> int:
    """Of the values alone, and blind to the last bits, in which number parsers differ."""
    return zlib.crc32(b"".join(np.nan_to_num(a).astype("<f4").tobytes() for a in arrays))


def write_dataset(path: str, data: Dataset, about: dict[str, Any]) -> None:
    """The rows with their columns' names and categories, and a description that JSON can hold."""
    frame = data.features
    categories = {n: c.cat.categories.tolist() for n, c in frame.items() if hasattr(c, "cat")}
    features = np.empty(frame.shape[::-1])
    for values, (name, column) in zip(features, frame.items(), strict=True):
        values[:] = column.array.codes if name in categories else column
    segments = None if data.segments is None else data.segments.categories.tolist()
    text = json.dumps(
        {
            "names": list(frame),
            "categories": categories,
            "kinds": data.kinds,
            "signs": data.signs,
            "segments": segments,
            "matrix": matrix_json(data.matrix),
            "about": about,
        }
    )
    rows = {"features": features, "y": data.y, "groups": data.groups, "times": data.times}
    rows |= {
        "weights": data.weights,
        "classes": data.classes,
        "segments": segments and data.segments.codes,
    }
    costs = vars(data.costs) if data.costs else {}
    write_arrays(path, {"rows": rows, "costs": costs, "text": {"json": text.encode()}})


def read_dataset(path: str) -> tuple[Dataset, dict[str, Any]]:
    parts = read_arrays(path)
    with _reading(path):
        text, rows = json.loads(parts["text"]["json"]), parts["rows"]
        frame = pd.DataFrame(rows.pop("features").T, columns=text["names"], copy=False)
        for name, categories in text["categories"].items():
            frame[name] = pd.Categorical.from_codes(frame[name].astype(int), categories)
        if text["segments"]:
            rows["segments"] = pd.Categorical.from_codes(rows["segments"], text["segments"])
        costs = Costs.of(parts.get("costs", {}))
        return Dataset(
            frame,
            **rows,
            costs=costs,
            kinds=text["kinds"],
            signs=text["signs"],
            matrix=matrix_of_json(text["matrix"]),
        ), text["about"]
