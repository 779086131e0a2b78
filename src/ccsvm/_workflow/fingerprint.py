"""Hashes of the code and data behind a result. Snakemake does not see edits to imported modules."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import metadata
from pathlib import Path
from sys import stdlib_module_names

from ccsvm._workflow.imports import Uses, module_name, modules_along, source_files, uses
from ccsvm.errors import InputError
from ccsvm.files import file_checksum
from ccsvm.paths import PACKAGE, shipped_results

# Every result depends on their versions, if only through each other.
_NUMERICAL_LIBRARIES = {
    "imblearn": "imbalanced-learn",
    "llvmlite": "llvmlite",
    "numba": "numba",
    "numpy": "numpy",
    "pandas": "pandas",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
}
_DISTRIBUTIONS = {**_NUMERICAL_LIBRARIES, "PIL": "pillow"}
# No result depends on theirs.
_PLUMBING = {"click", "filelock", "joblib", "jsonschema", "threadpoolctl", "yaml"}


class NotInstalledError(InputError):
    """A method needs a package that is not there."""


@cache
def source_hash(*paths: str) -> str:
    """A hash of these files and folders of the package, and of all that they import."""
    files = [file for path in paths for file in _files(PACKAGE / path)]
    used = uses(module_name(file, PACKAGE.parent) for file in files if file.suffix == ".py")
    return _hash(used, [file for file in files if file.suffix != ".py"])


@cache
def import_path_hash(import_path: str) -> str:
    """A hash of the code behind an estimator's import path, made without importing it."""
    package = import_path.partition(".")[0]
    if not (modules_along(package) or package in stdlib_module_names):
        raise NotInstalledError(
            f"cannot import {import_path}: no module named {package!r} is installed "
            "or in the working directory"
        )
    used = uses([import_path])
    # A lab's package is often changed and installed again under the same version.
    installed = sorted(used.imported_by_user - _NUMERICAL_LIBRARIES.keys() - _PLUMBING)
    places = [place for name in installed for place in modules_along(name)[0].places]
    return _hash(used, [file for place in places for file in source_files(place)])


def shipped_hash() -> list[str]:
    return list(map(file_checksum, sorted(shipped_results("").glob("*/manifest.json"))))


def method_packages(import_paths: Iterable[str]) -> dict[str, str]:
    """The versions of the distributions that provide these estimators or that they import."""
    used = uses(import_paths)
    own = {name.partition(".")[0] for name in used.files} - {PACKAGE.name}
    return _versions(own) | _package_versions(used)  # of `own`, editable installs have one


def library_versions() -> dict[str, str]:
    return _versions(_NUMERICAL_LIBRARIES.values())


def _files(path: Path) -> list[Path]:
    files = sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
    return [file for file in files if not file.is_dir() and "__pycache__" not in file.parts]


def _hash(used: Uses, other_files: list[Path]) -> str:
    digest = hashlib.sha256(repr(_package_versions(used)).encode())
    for file in [*(used.files[name] for name in sorted(used.files)), *other_files]:
        digest.update(_content_digest(file))
    return digest.hexdigest()[:16]


@cache
def _content_digest(file: Path) -> bytes:
    return file_checksum(file).encode()


def _package_versions(used: Uses) -> dict[str, str]:
    return _versions(name for top in used.packages - _PLUMBING for name in _distributions(top))


def _distributions(package: str) -> list[str]:
    name = _DISTRIBUTIONS.get(package, package)
    return [name] if _version(name) else _providers().get(package, [])


@cache
def _providers() -> Mapping[str, list[str]]:
    """Slow, since it reads the list of every installed file."""
    return metadata.packages_distributions()


def _versions(distributions: Iterable[str]) -> dict[str, str]:
    return {name: version for name in sorted(distributions) if (version := _version(name))}


@cache
def _version(distribution: str) -> str | None:
    return next((found.version for found in metadata.distributions(name=distribution)), None)
