"""From a user's file to features and labels."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ccsvm.data.formats import read_chunks, read_table
    from ccsvm.data.frames import as_features
    from ccsvm.data.labels import read_groups, read_outcomes
    from ccsvm.data.options import TableOptions
    from ccsvm.data.schema import Parsed, Schema, Unusable
    from ccsvm.data.table import Table
    from ccsvm.data.task import Task, read_task

__all__ = [
    "Parsed",
    "Schema",
    "Table",
    "TableOptions",
    "Task",
    "Unusable",
    "as_features",
    "read_chunks",
    "read_groups",
    "read_outcomes",
    "read_table",
    "read_task",
]


def __getattr__(name: str) -> Any:
    # Deferred, because planning a workflow needs the options, but neither pandas nor Arrow.
    if name in __all__:
        for home in ("options", "table", "formats", "frames", "labels", "schema", "task"):
            if hasattr(module := import_module(f"{__name__}.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
