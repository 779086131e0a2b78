"""The model file: a zip of one JSON description and the arrays that it names.

Parts are stored under stable tags, so the code is free to move, and loading runs none of the
file's choosing. The zip's checksums expose damage. See tests/decision/saved/ for every format.
"""

import importlib
import json
import math
import os
import pkgutil
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np

from ccsvm.data.schema import Schema
from ccsvm.errors import InputError
from ccsvm.files import atomic_path, is_model
from ccsvm.model import format1, format2, parts
from ccsvm.model.model import Model, as_model
from ccsvm.model.parts.part import PARTS, Part

FORMAT = 3
_DESCRIPTION = "ccsvm-model.json"
_MAX_BYTES = 4 * 10**9


def save(model: object, path: str | os.PathLike[str]) -> None:
    """Write a fitted `AutoCostClassifier` or `AutoCostSVC`, or a loaded model, as `fit` does."""
    model = as_model(model)
    if Path(path).is_file() and Path(path).stat().st_size and not is_model(Path(path)):
        raise InputError(f"{path} exists and is not a ccsvm model; choose another path")
    arrays: list[np.ndarray] = []
    plain = {field.name: getattr(model, field.name) for field in fields(model)}
    content = _packed(plain | {"schema": model.schema.to_json()}, arrays)
    description = {"format": FORMAT, "ccsvm": version("ccsvm"), "model": content}
    with atomic_path(path) as partial, ZipFile(partial, "w") as archive:
        text = json.dumps(description, allow_nan=False)
        archive.writestr(ZipInfo(_DESCRIPTION), text, ZIP_DEFLATED)
        for number, array in enumerate(arrays):
            with archive.open(ZipInfo(f"{number}.npy"), "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def load(path: str | os.PathLike[str]) -> Model:
    """The model that `ccsvm fit` or `save` wrote, which predicts for data frames."""
    try:
        with ZipFile(path) as archive:
            return _read(archive)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    except Exception as error:  # damage surfaces as any error of zipfile, json or NumPy
        raise InputError(f"{path}: this is not a ccsvm model, or it is damaged") from error


def _read(archive: ZipFile) -> Model:
    check_size(archive)
    description = json.loads(archive.read(_DESCRIPTION))
    if description["format"] > FORMAT:
        raise _newer(f"format {description['format']}, and this release reads up to {FORMAT}")
    if description["format"] == 1:
        return format1.convert(description["model"], archive.read("fitted.skops"), check_size)
    for module in pkgutil.iter_modules(parts.__path__):
        importlib.import_module(f"{parts.__name__}.{module.name}")
    try:
        content = _unpacked(description["model"], archive)
        return Model(**content | {"schema": Schema.from_json(content["schema"])})
    except (KeyError, TypeError) as error:
        # The checksums held, so what is unknown here was written by another release.
        if description["ccsvm"] != version("ccsvm") or isinstance(error, _UnknownPartError):
            raise _newer(
                f"parts from ccsvm {description['ccsvm']} that this release lacks"
            ) from error
        raise


def check_size(archive: ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > _MAX_BYTES:
        raise InputError(f"it unpacks to more than {_MAX_BYTES // 10**9} GB, the limit for a model")


class _UnknownPartError(KeyError):
    pass


def _newer(what: str) -> InputError:
    return InputError(f"the model is from a newer release: it has {what}; upgrade ccsvm")


def _packed(value: Any, arrays: list[np.ndarray]) -> Any:
    """JSON in which every object has one key, which says what it is."""
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if isinstance(value, Part):
        content = {field.name: getattr(value, field.name) for field in fields(value)}  # type: ignore[arg-type]
        return {f"part:{value.tag}": _packed(content, arrays)["map"]}
    if isinstance(value, dict):
        return {"map": {key: _packed(item, arrays) for key, item in value.items()}}
    if isinstance(value, list | tuple):
        return [_packed(item, arrays) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    return {"float": str(value)} if isinstance(value, float) and not math.isfinite(value) else value


def _unpacked(value: Any, archive: ZipFile) -> Any:
    if isinstance(value, list):
        return [_unpacked(item, archive) for item in value]
    if not isinstance(value, dict):
        return value
    [(kind, content)] = value.items()
    if kind == "array":
        return format1.read_array(archive, f"{content}.npy")
    if kind == "float":
        return float(content)
    items = {key: _unpacked(item, archive) for key, item in content.items()}
    if kind == "map":
        return items
    if kind == "part:encoding":
        return format2.encoding(**items)
    part = PARTS.get(kind.removeprefix("part:"))
    if part is None or items.keys() - {field.name for field in fields(part)}:  # type: ignore[arg-type]
        raise _UnknownPartError(kind)
    return part(**items)
