"""The model file: a zip of a JSON description and the fitted objects in skops's format.

Nothing in it is pickled. skops rebuilds only scikit-learn's types and the ones allowed here, and
the zip's checksums expose damage. Files of every earlier format must stay readable: see
tests/model/saved/.
"""

import json
import os
import pkgutil
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import skops.io
from sklearn.base import BaseEstimator, is_classifier

from ccsvm.decision.encoder import TableEncoder
from ccsvm.errors import InputError
from ccsvm.files import atomic_path
from ccsvm.model.model import Model

FORMAT = 1
_DESCRIPTION, _FITTED = "ccsvm-model.json", "fitted.skops"
_OWN_TYPE = re.compile(r"ccsvm\.(estimators(\.\w+)+|decision\.encoder)\.\w+")
_MAX_BYTES = 4 * 10**9


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    settings = dict(vars(model))
    fitted = {part: settings.pop(part) for part in ("encoder", "classifier")}
    settings["threshold"] = repr(model.threshold)  # JSON has no infinity
    description = {"format": FORMAT, "ccsvm": version("ccsvm"), "model": settings}
    members = {_DESCRIPTION: json.dumps(description, indent=2), _FITTED: skops.io.dumps(fitted)}
    with atomic_path(path) as partial, ZipFile(partial, "w") as archive:
        for name, content in members.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, compresslevel=1)


def load_model(path: str | os.PathLike[str]) -> Model:
    try:
        with ZipFile(path) as archive:
            return _read(archive)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    except Exception as error:  # damage surfaces as any error of zipfile, json or skops
        raise InputError(f"{path}: this is not a ccsvm model, or it is damaged") from error


def check_replaceable(path: Path) -> None:
    """Refuse a path that holds anything but a model, such as the training data."""
    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        return
    if path.is_file():
        with path.open("rb") as file:
            # A zip starts with its first member's name, so a model that was cut short counts.
            if _DESCRIPTION.encode() in file.read(100):
                return
    raise InputError(f"{path} exists and is not a ccsvm model; choose another path for --model")


def _read(archive: ZipFile) -> Model:
    if sum(member.file_size for member in archive.infolist()) > _MAX_BYTES:
        raise InputError(f"it unpacks to more than {_MAX_BYTES // 10**9} GB, the limit for a model")
    description = json.loads(archive.read(_DESCRIPTION))
    if description["format"] > FORMAT:
        raise InputError(
            f"the model has format {description['format']}, and this release reads up to {FORMAT}; "
            "upgrade ccsvm"
        )
    fitted = _load_fitted(archive.read(_FITTED))
    if not (isinstance(fitted["encoder"], TableEncoder) and is_classifier(fitted["classifier"])):
        raise TypeError("the parts have the wrong types")
    settings = description["model"]
    return Model(**fitted, **{**settings, "threshold": float(settings["threshold"])})


def _load_fitted(content: bytes) -> dict[str, Any]:
    extra = skops.io.get_untrusted_types(data=content)
    for name in extra:
        if not _is_own_estimator(name):
            raise InputError(f"the model holds {name!r}, which ccsvm does not load")
    return skops.io.loads(content, trusted=extra)


def _is_own_estimator(name: str) -> bool:
    if not _OWN_TYPE.fullmatch(name):
        return False
    found = pkgutil.resolve_name(name)
    # The module check rules out what one of our modules has merely imported.
    is_estimator = isinstance(found, type) and issubclass(found, BaseEstimator)
    return is_estimator and f"{found.__module__}.{found.__name__}" == name
