"""Where the workflow, its configs and the bundled data are."""

from pathlib import Path
from typing import Any

import yaml

from ccsvm.errors import InputError

PACKAGE = Path(__file__).resolve().parent
_DEPLOYABLE = ("config/methods.yaml", "config/catalog.yaml")
_SAFE_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # eight times as fast
_deployed: dict[str, Path] = {}


def project_root() -> Path:
    """The folder with the Snakefile: the copy that a wheel carries, or else the checkout."""
    packaged = PACKAGE / "project"
    return packaged if packaged.is_dir() else PACKAGE.parent.parent


def shipped_results(experiment: str) -> Path:
    return project_root() / "resources" / "results" / experiment


def prefer_deployed_config(folder: Path) -> None:
    """Read the methods and the catalogue from `folder`, if it has a copy of our config/."""
    files = {name: folder / name for name in _DEPLOYABLE}
    # One of these names alone may well be another workflow's.
    if all(file.is_file() for file in files.values()):
        _deployed.update(files)


def read_project_yaml(relative_path: str) -> Any:
    path = _deployed.get(relative_path, project_root() / relative_path)
    try:
        return yaml.load(path.read_bytes(), _SAFE_LOADER)
    except yaml.YAMLError as error:
        raise InputError(f"{path}: this is not valid YAML: {error}") from error
