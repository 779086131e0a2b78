"""From a user's file to features, labels and a numeric matrix."""

from typing import TYPE_CHECKING

from ccsvm.tables.formats import read_chunks, read_table
from ccsvm.tables.table import Table
from ccsvm.tables.task import Task, read_task

if TYPE_CHECKING:
    from ccsvm.decision.encoder import TableEncoder

__all__ = ["Table", "Task", "make_encoder", "read_chunks", "read_table", "read_task"]


def make_encoder(scaling: str) -> "TableEncoder":
    """An unfitted transformer from a task's features to a float matrix."""
    # Deferred, because reading a file needs no scikit-learn.
    from ccsvm.decision.encoder import TableEncoder

    return TableEncoder(scaling)
