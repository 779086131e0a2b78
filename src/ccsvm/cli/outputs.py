"""Checking what a path holds before the work that reads or fills it."""

import os
from pathlib import Path

from ccsvm.errors import InputError


def check_writable(path: Path, *inputs: Path) -> None:
    if path.exists() and not path.is_file():
        raise InputError(f"cannot write {path}: it is a folder or a device")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is an input of this command; write to another path")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"cannot write {path}: {folder} is not a writable folder")
