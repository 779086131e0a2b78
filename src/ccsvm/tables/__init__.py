"""From a user's file to features and labels."""

from ccsvm.tables.formats import read_chunks, read_table
from ccsvm.tables.frames import as_features
from ccsvm.tables.labels import read_groups, read_outcomes
from ccsvm.tables.options import TableOptions
from ccsvm.tables.schema import Parsed, Schema, Unusable
from ccsvm.tables.table import Table
from ccsvm.tables.task import Task, read_task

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
