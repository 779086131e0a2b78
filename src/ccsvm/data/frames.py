"""The frames and arrays that Python users bring."""

from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ccsvm.data.limits import MAX_MAGNITUDE
from ccsvm.data.table import Table
from ccsvm.data.text import fold, listing, number_text
from ccsvm.errors import InputError

_NUMBERS = {"floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"}
_MOMENTS = {"datetime64", "datetime", "date"}
_DURATIONS = {"timedelta64", "timedelta"}


def as_features(X: Any, like: pd.DataFrame | None = None) -> pd.DataFrame:
    """A frame of float64 and category columns, by the types that the columns come with.

    Text and categoricals become categories; dates and durations become days. `like` is an
    earlier result, or its `iloc[:0]`, whose columns and kinds this one gets: by name from a
    frame, and by position from an array.
    """
    frame = _frame(X, None if like is None else like.columns.tolist())
    features = {}
    for name in frame.columns if like is None else like.columns:
        column = frame[name]
        if like is None:
            numeric = pd.api.types.infer_dtype(column) in _NUMBERS | _MOMENTS | _DURATIONS
        else:
            numeric = like[name].dtype != "category"
        features[name] = _numbers(column, name) if numeric else _categories(column)
    return pd.DataFrame(features, copy=False)


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "fiub"


def series_numbers(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, np.dtype) and column.dtype != object:
        return np.asarray(column.values, dtype=np.float64)
    return column.to_numpy(dtype=np.float64, na_value=np.nan)


def cell_keys(cells: list[Any]) -> list[str]:
    """The key that each cell would have had in a file."""
    return [fold(_text(cell)) for cell in cells]


def frame_table(column: pd.Series, name: str) -> Table:
    """One column of a frame, as a file's reader would give it."""
    if is_numeric(column):
        cells = pa.array(series_numbers(column))
    else:
        texts = [number_text(c) if type(c) is float else _text(c) for c in column.tolist()]
        cells = pa.array(texts, pa.string())
    return Table("the frame", "frame", pa.table({name: cells}), np.arange(len(column)), "row")


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if pd.isna(cell) is True:
        return ""
    is_whole = isinstance(cell, Real | Decimal) and not isinstance(cell, bool) and cell % 1 == 0
    return str(int(cell) if is_whole else cell)  # type: ignore[call-overload]


def _frame(X: Any, names: list[str] | None) -> pd.DataFrame:
    if not isinstance(X, pd.DataFrame):
        if np.ndim(X) != 2:
            raise InputError("X must be a frame or a dense 2D array, with a row for each case")
        X = pd.DataFrame(X)
        if names is not None and X.shape[1] != len(names):
            raise InputError(f"X has {X.shape[1]} features, but {len(names)} were fitted")
        X.columns = X.columns if names is None else names
    frame = X.set_axis([str(name) for name in X.columns], axis=1)
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()].tolist()
        raise InputError(f"several columns of X are named {listing(repeated)}; rename them")
    if absent := [name for name in names or () if name not in frame.columns]:
        raise InputError(f"X lacks the fitted columns {listing(absent)}")
    return frame


def _numbers(column: pd.Series, name: str) -> np.ndarray:
    kind = "" if is_numeric(column) else pd.api.types.infer_dtype(column)
    if kind in _MOMENTS:
        column, kind = pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC"), "timedelta"
    if kind in _DURATIONS:
        column = pd.to_timedelta(column) / pd.Timedelta(days=1)
    try:
        values = series_numbers(column)
    except (TypeError, ValueError) as error:
        raise InputError(f"column {name!r} held numbers when it was fitted ({error})") from error
    if (np.abs(values) > MAX_MAGNITUDE).any():
        raise InputError(f"column {name!r} holds infinity, or a number beyond {MAX_MAGNITUDE:g}")
    return values


def _categories(column: pd.Series) -> pd.Categorical:
    index, distinct = column.factorize()
    keys = pd.Categorical([key or None for key in cell_keys([*distinct.tolist(), None])])
    return keys[index]
