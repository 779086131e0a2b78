"""Where the workflow, its configs and the bundled data are."""

from pathlib import Path
from typing import Any

import yaml

PACKAGE = Path(__file__).resolve().parent


def project_root() -> Path:
    """The folder with the Snakefile: the copy that a wheel carries, or else the checkout."""
    packaged = PACKAGE / "project"
    return packaged if packaged.is_dir() else PACKAGE.parent.parent


def read_project_yaml(relative_path: str) -> Any:
    return yaml.safe_load((project_root() / relative_path).read_bytes())
