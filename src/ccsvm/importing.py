"""Finding what an import path names."""

import importlib
import pkgutil
from typing import Any


def import_object(path: str) -> Any:
    try:
        return pkgutil.resolve_name(path)
    except AttributeError:
        # `resolve_name` reports a module that fails to import as a missing attribute.
        importlib.import_module(path.rpartition(".")[0])
        raise
