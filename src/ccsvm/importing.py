"""Finding what an import path names."""

import importlib
import os
import pkgutil
import sys
from functools import cache
from pathlib import Path
from typing import Any

_FOLDERS = "CCSVM_MODULE_FOLDERS"


def allow_modules_in(folder: Path) -> None:
    """Let methods come from this folder, also in the Snakemake and the jobs that we start.

    It is searched last, so that a stray random.py in it replaces nothing.
    """
    inherited = filter(None, os.environ.get(_FOLDERS, "").split(os.pathsep))
    folders = dict.fromkeys([*inherited, str(folder.absolute())])
    os.environ[_FOLDERS] = os.pathsep.join(folders)
    sys.path += [name for name in folders if name not in sys.path]


@cache
def import_object(path: str) -> Any:
    try:
        return pkgutil.resolve_name(path)
    except AttributeError:
        # `resolve_name` reports a module that fails to import as a missing attribute.
        importlib.import_module(path.rpartition(".")[0])
        raise


def names_a_loss(path: str) -> bool:
    """As in scikit-learn, the name of a metric's function says whether less of it is better."""
    return path.endswith(("_loss", "_error"))
