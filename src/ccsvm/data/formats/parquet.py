"""Parquet."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ccsvm.data.formats.lines import column_names
from ccsvm.data.limits import chunk_rows
from ccsvm.data.table import Table
from ccsvm.errors import InputError

SIGNATURE = b"PAR1"


def read(source: str, stream: pa.NativeFile) -> Iterator[Table]:
    try:
        with pq.ParquetFile(stream, page_checksum_verification=True) as file:
            yield from _tables(source, file)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{source}: this Parquet file is damaged ({error})") from error


def _tables(source: str, file: pq.ParquetFile) -> Iterator[Table]:
    # pandas stores a frame's unnamed row numbers under this prefix.
    fields = [field for field in file.schema_arrow if not field.name.startswith("__index_level_")]
    names = column_names(source, [field.name for field in fields])
    notes = [
        f"column {field.name!r} is read as empty: its cells are of type {field.type}"
        for field in fields
        if not _is_scalar(field.type)
    ]
    # A pandas category of numbers is marked only in the file's metadata.
    stored = (file.schema_arrow.pandas_metadata or {}).get("columns", [])
    marked = {each.get("field_name") for each in stored if each["pandas_type"] == "categorical"}
    nominal = frozenset(
        name
        for name, field in zip(names, fields, strict=True)
        if field.name in marked or pa.types.is_dictionary(field.type)
    )
    start = 1
    for batch in file.iter_batches(chunk_rows(len(names)), columns=[f.name for f in fields]):
        cells = pa.table([_plain(batch[field.name]) for field in fields], names=names)
        positions = np.arange(start, start + len(batch))
        yield Table(source, "Parquet", cells, positions, "row", nominal=nominal, notes=notes)
        start += len(batch)


def _is_scalar(kind: pa.DataType) -> bool:
    binary = pa.types.is_binary, pa.types.is_large_binary, pa.types.is_fixed_size_binary
    opaque = isinstance(kind, pa.BaseExtensionType) or any(test(kind) for test in binary)
    return not (opaque or pa.types.is_nested(kind))


def _plain(column: pa.Array) -> pa.Array:
    """Fractions as floats, and the rest as text, which keeps every digit of a long integer."""
    if not _is_scalar(column.type):
        return pa.nulls(len(column), pa.string())
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pa.types.is_decimal(column.type) and column.type.scale > 0:
        return column.cast(pa.string()).cast(pa.float64())  # a direct cast rounds less well
    return column.cast(pa.float64() if pa.types.is_floating(column.type) else pa.string())
