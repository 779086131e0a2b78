"""Hashes of the code and data behind a result. Snakemake does not see edits to imported modules."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata, util
from pathlib import Path

from ccsvm.errors import InputError
from ccsvm.paths import PACKAGE

_NUMERICAL_LIBRARIES = ("imbalanced-learn", "numba", "numpy", "pandas", "scikit-learn", "scipy")
_COVERED_BY_VERSION = ("imblearn", "numpy", "scipy", "sklearn")


@cache
def source_hash(*paths: str) -> str:
    """A hash of these files and folders of the package, and of all in it that they import."""
    pending = [file for path in paths for file in _files(PACKAGE / path)]
    reached = set()
    while pending:
        if (file := pending.pop()) not in reached:
            reached.add(file)
            pending += _imported_files(file)
    return _hash_files(reached)


@cache
def import_path_hash(import_path: str) -> str:
    """A hash of the code behind an estimator's import path, made without importing it."""
    package = import_path.partition(".")[0]
    if package == PACKAGE.name:
        module = _module_file(import_path.rpartition(".")[0])
        return source_hash(str(module.relative_to(PACKAGE))) if module else ""
    if package in _COVERED_BY_VERSION:
        return ""
    spec = util.find_spec(package)
    if spec is None:
        raise InputError(f"cannot import {import_path}: no module named {package!r} is installed")
    places = spec.submodule_search_locations or [spec.origin or ""]
    return _hash_files(
        file for place in places for file in _files(Path(place)) if file.suffix == ".py"
    )


def file_checksum(path: str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def library_versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in _NUMERICAL_LIBRARIES}


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [file for file in path.rglob("[!.]*") if file.is_file() and not _is_cache(file)]


def _is_cache(file: Path) -> bool:
    return "__pycache__" in file.parts


def _hash_files(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in sorted(files):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


@cache
def _imported_files(file: Path) -> list[Path]:
    if file.suffix != ".py":
        return []
    modules = _imported_names(ast.parse(file.read_bytes(), str(file)).body)
    return [found for module in modules if (found := _module_file(module))]


def _imported_names(statements: list[ast.stmt]) -> Iterator[str]:
    for node in statements:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        for block in ("body", "orelse", "handlers", "finalbody"):
            yield from _imported_names(getattr(node, block, []))


@cache
def _module_file(module: str) -> Path | None:
    top, *parts = module.split(".")
    if top != PACKAGE.name:
        return None
    path = PACKAGE.joinpath(*parts)
    return next((f for f in (path / "__init__.py", path.with_suffix(".py")) if f.is_file()), None)
