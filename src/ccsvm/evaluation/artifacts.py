"""Intermediate files. They are written whole or not at all, and checked when they are read."""

import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ccsvm.errors import InputError
from ccsvm.evaluation.rows import Rows
from ccsvm.files import atomic_path

Arrays = dict[str, Any]

# What zipfile, NumPy's header parser and Arrow raise on bytes that are not theirs.
_DAMAGE = (
    zipfile.BadZipFile,
    pa.ArrowException,
    EOFError,
    KeyError,
    OSError,
    RuntimeError,
    SyntaxError,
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


def write_table(path: str, table: pa.Table) -> None:
    with atomic_path(path) as partial:
        pq.write_table(table, partial, write_page_checksum=True)


def read_table(path: str, schema: pa.Schema) -> pa.Table:
    with _reading(path), pq.ParquetFile(path, page_checksum_verification=True) as file:
        return file.read(use_threads=False).cast(schema)


def stored_rows(arrays: Arrays) -> Rows:
    """Rows whose features are a matrix with categories as codes; `as_frame` restores them."""
    optional = (arrays.get(name) for name in ("groups", "cost_fn", "cost_fp"))
    return Rows(arrays["features"], arrays["y"], *optional)


def as_frame(features: np.ndarray, categorical: np.ndarray) -> pd.DataFrame:
    columns = {
        f"x{position}": pd.Categorical(column) if categorical[position] else column
        for position, column in enumerate(features.T)
    }
    return pd.DataFrame(columns)
