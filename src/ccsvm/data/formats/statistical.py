"""The data files of SAS and Stata, which pandas reads."""

import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.io.sas.sas_constants import magic, sas_date_formats, sas_datetime_formats

from ccsvm.data.formats.lines import column_names
from ccsvm.data.limits import chunk_rows
from ccsvm.data.table import Table
from ccsvm.data.text import tidy
from ccsvm.errors import InputError

# Stata's older files start with their version, byte order and type.
SIGNATURE = re.compile(
    rb"(?P<stata><stata_dta>|[\x66-\x73][\0-\2]\x01)|(?P<xport>HEADER RECORD\*{7}LIB)"
    rb"|(?P<sas7bdat>" + re.escape(magic) + rb")"
)
_SAS_UNITS = dict.fromkeys(sas_date_formats, 86_400) | dict.fromkeys(sas_datetime_formats, 1)
_SAS_EPOCH = np.datetime64("1960-01-01")
# pandas has no error of its own for a damaged file.
_ERRORS = (
    ValueError,
    LookupError,
    TypeError,
    ArithmeticError,
    AttributeError,
    struct.error,
    Warning,
)


def read(source: str, stream: BinaryIO, kind: str | None, encoding: str | None) -> Iterator[Table]:
    format, start = "Stata" if kind == "stata" else "SAS", 1
    try:
        for frame in _stata(stream) if kind == "stata" else _sas(stream, kind, encoding):
            names = column_names(source, list(frame.columns))
            frame.columns = names
            cells = pa.table([_plain(frame[name]) for name in names], names=names)
            nominal = frozenset(frame.select_dtypes("category"))
            positions = np.arange(start, start + len(frame))
            yield Table(source, format, cells, positions, "row", nominal=nominal)
            start += len(frame)
    except InputError:
        raise
    except UnicodeError as error:
        raise InputError(
            f"{source}: its text is not {encoding or 'UTF-8'}; "
            "name its encoding, as in --encoding cp1252"
        ) from error
    except _ERRORS as error:
        reason = tidy(str(error)).partition(". ")[0]
        raise InputError(
            f"{source}: this {format} file is damaged or unusual ({reason})"
        ) from error


def _stata(stream: BinaryIO) -> Iterator[pd.DataFrame]:
    with pd.read_stata(stream, iterator=True) as reader:
        yield from _frames(reader, len(reader.variable_labels()))


def _sas(stream: BinaryIO, kind: str | None, encoding: str | None) -> Iterator[pd.DataFrame]:
    encoding = encoding or ("utf-8" if kind == "xport" else "infer")
    # pandas only warns of a transport file that is cut short.
    with warnings.catch_warnings(action="error", category=UserWarning):
        reader = pd.read_sas(stream, format=kind, encoding=encoding, iterator=True)
    for frame in _frames(reader, len(reader.columns)):
        yield _mended(frame, reader.fields) if kind == "xport" else frame


def _frames(reader: Any, width: int) -> Iterator[pd.DataFrame]:
    with suppress(StopIteration):
        while True:
            # It warns that chunks differ in their categories, which become text here.
            with warnings.catch_warnings(action="ignore"):
                frame = reader.read(chunk_rows(width))
            if frame.empty:
                return
            yield frame


def _mended(frame: pd.DataFrame, fields: list[dict[str, Any]]) -> pd.DataFrame:
    """From a transport file, pandas gives 5e-79 for zero, and dates as numbers."""
    for name, field in zip(frame.columns, fields, strict=True):
        if field["ntype"] == "numeric":
            frame[name] = frame[name].mask(frame[name].abs() < 1e-78, 0)
            if unit := _SAS_UNITS.get(field["nform"].decode()):
                frame[name] = _SAS_EPOCH + (frame[name].to_numpy() * unit).astype("timedelta64[s]")
    return frame


def _plain(column: pd.Series) -> pa.Array:
    """Numbers as floats, and the rest as text."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.map(str, na_action="ignore").astype(object)  # a value may have no label
    cells = pa.array(column, from_pandas=True)
    if pa.types.is_float32(cells.type):
        cells = cells.cast(pa.string())  # or 0.1 would become 0.10000000149
    return cells.cast(pa.float64() if column.dtype.kind in "iuf" else pa.string())
