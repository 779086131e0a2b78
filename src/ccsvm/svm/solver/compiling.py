"""numba compilation that is never stale, and safe when many first jobs start at once."""

import ast
import hashlib
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache, wraps
from pathlib import Path
from typing import Any

import numba
import numpy as np

from ccsvm.locking import locked

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_HELPER_OPTIONS: dict[str, Any] = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True}

# For functions that only compiled code calls, and that are cached as part of it.
helper = numba.njit(**_HELPER_OPTIONS)


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` once per dtype of its first argument, and keep the code on disk.

    numba numbers its cache files without a lock, so two processes that compile for different
    dtypes or processors could each end up loading the other's code.
    """
    # numba watches only the function's own file, but it names the cache after the function.
    function.__qualname__ += "_" + _digest(function.__module__)
    try:
        dispatcher = numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the install nor the user's cache folder is writable
        dispatcher = numba.njit(**_OPTIONS)(function)
    ready: set[np.dtype] = set()

    @wraps(function)
    def call(*arguments: Any) -> Any:
        if arguments[0].dtype not in ready:
            with _lock(dispatcher.stats.cache_path):
                dispatcher.compile(tuple(map(numba.typeof, arguments)))
            ready.add(arguments[0].dtype)
        return dispatcher(*arguments)

    return call


def _digest(module: str) -> str:
    """A hash of a module and of all that it imports from this package, directly or not."""
    digest, modules = hashlib.sha256(), [module]
    for name in modules:
        source, imported = _read(name)
        digest.update(source)
        modules += [other for other in imported if other not in modules]
    return digest.hexdigest()[:16]


@cache
def _read(module: str) -> tuple[bytes, list[str]]:
    source, names = Path(str(sys.modules[module].__file__)).read_bytes(), set()
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.ImportFrom):
            names.add(str(statement.module))
            names.update(f"{statement.module}.{alias.name}" for alias in statement.names)
        elif isinstance(statement, ast.Import):
            names.update(alias.name for alias in statement.names)
    return source, sorted(name for name in names & sys.modules.keys() if name.startswith("ccsvm."))


def _lock(folder: str | None) -> AbstractContextManager[Any]:
    return nullcontext() if folder is None else locked(Path(folder) / "compile.lock")
