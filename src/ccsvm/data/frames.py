"""Data frames of any library, and Parquet's columns, as the cells that a file's reader gives."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ccsvm.data.table import Table, distinct_names
from ccsvm.data.text import as_text, number_text, tidy

FRAME = "data frame"
_SOURCE = "the frame"


def is_frame(X: object) -> bool:
    return isinstance(X, pd.DataFrame) or hasattr(X, "__arrow_c_stream__")


def frame_table(frame: Any) -> Table:
    """`frame` is from pandas, or from any library that speaks Arrow."""
    if isinstance(frame, pd.DataFrame):
        names, columns = frame.columns.tolist(), [_arrow(column) for _, column in frame.items()]
    else:
        frame = pa.table(frame)
        names, columns = frame.column_names, [column.combine_chunks() for column in frame.columns]
    names = distinct_names(_SOURCE, [tidy(str(name)) for name in names])
    return typed_table(_SOURCE, FRAME, names, columns, np.arange(len(frame)))


def typed_table(
    source: str, format: str, names: list[str], columns: Sequence[pa.Array], positions: np.ndarray
) -> Table:
    kinds = dict(zip(names, (column.type for column in columns), strict=True))
    return Table(
        source,
        format,
        pa.Table.from_arrays(list(map(_cells, columns)), names),
        positions,
        "row",
        nominal=frozenset(name for name, kind in kinds.items() if pa.types.is_dictionary(kind)),
        numeric=frozenset(name for name, kind in kinds.items() if _is_number(kind)),
        notes=[
            f"column {name!r} is read as empty: its cells are of type {kind}"
            for name, kind in kinds.items()
            if not _is_scalar(kind)
        ],
    )


def _arrow(column: pd.Series) -> pa.Array:
    values = column.values
    if isinstance(values, np.ndarray) and values.dtype.kind in "fiu":
        is_exact = values.dtype.kind == "f" or np.abs(values).max(initial=0) < 2**53
        return pa.array(values.astype(float, copy=False) if is_exact else values, from_pandas=True)
    try:
        array = pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):  # cells of several types
        array = pa.array(map(_text, column.tolist()), pa.string())
        array = array.dictionary_encode() if column.dtype == "category" else array
    if isinstance(getattr(array.type, "value_type", array.type), pa.BaseExtensionType):
        # Periods and intervals, as from `pandas.cut`, are known by how they are written.
        return _arrow(column.map(str, na_action="ignore"))
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _text(cell: object) -> str | None:
    if pd.isna(cell) is True:
        return None
    return number_text(cell) if isinstance(cell, float) else str(cell)


def _is_number(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind)


def _is_scalar(kind: pa.DataType) -> bool:
    opaque = isinstance(kind, pa.BaseExtensionType) or "binary" in str(kind)
    return not (opaque or pa.types.is_nested(kind))


def _cells(column: pa.Array) -> pa.Array:
    """Fractions as floats, and the rest as text, which keeps every digit of a long integer."""
    if pa.types.is_floating(column.type):
        return column if column.type == pa.float64() else column.cast(pa.float64())
    if pa.types.is_dictionary(column.type):
        return as_text(_cells(column.dictionary)).take(column.indices)
    if not _is_scalar(column.type):
        return pa.nulls(len(column), pa.string())
    if pa.types.is_duration(column.type):
        ticks = column.cast(pa.duration("us"), safe=False).cast(pa.int64()).cast(pa.string())
        return pc.binary_join_element_wise(ticks, "microseconds", " ")
    texts = column.cast(pa.string())
    has_fractions = pa.types.is_decimal(column.type) and column.type.scale > 0
    return texts.cast(pa.float64()) if has_fractions else texts  # a direct cast rounds less well
