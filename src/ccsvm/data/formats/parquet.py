"""Parquet."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ccsvm.data.formats.lines import column_names
from ccsvm.data.frames import typed_table
from ccsvm.data.limits import chunk_rows
from ccsvm.data.table import Table
from ccsvm.errors import InputError

NAME, SIGNATURE = "Parquet", b"PAR1"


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
    # A pandas category of numbers is marked only in the file's metadata.
    stored = (file.schema_arrow.pandas_metadata or {}).get("columns", [])
    marked = {each.get("field_name") for each in stored if each["pandas_type"] == "categorical"}
    nominal = {name for name, field in zip(names, fields, strict=True) if field.name in marked}
    start = 1
    for batch in file.iter_batches(chunk_rows(len(names)), columns=[f.name for f in fields]):
        columns = [batch[field.name] for field in fields]
        table = typed_table(source, NAME, names, columns, np.arange(start, start + len(batch)))
        yield replace(table, nominal=table.nominal | nominal)
        start += len(batch)
