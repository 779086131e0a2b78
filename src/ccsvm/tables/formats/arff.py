"""Weka's ARFF, and KEEL's dialect of it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import arff
import numpy as np
import pyarrow as pa

from ccsvm.errors import InputError
from ccsvm.tables.formats.lines import batches, column_names, text_lines
from ccsvm.tables.limits import chunk_rows
from ccsvm.tables.table import Table
from ccsvm.tables.text import listing

_ATTRIBUTE = re.compile(r"""@attribute\s+('.*?'|".*?"|[^\s{]+)\s*(.*)""", re.IGNORECASE)
_ROLE = re.compile(r"@(input|output)s?\s+(.*)", re.IGNORECASE)
_FAULTS = {
    arff.BadDataFormat: "does not have one value for each attribute",
    arff.BadNominalValue: "has a value that its attribute does not declare",
    arff.BadNumericalValue: "has text where its attribute declares a number",
    arff.BadAttributeName: "repeats the name of an attribute",
    arff.BadAttributeType: "declares a type that cannot be read",
}


def recognises(first_lines: list[str]) -> bool:
    return any(line.lower().startswith(("@relation", "@attribute")) for line in first_lines)


def read(path: Path) -> Iterator[Table]:
    source = _Source(path)
    try:
        yield from _tables(source, arff.load(source, return_type=arff.DENSE_GEN))
    except InputError:
        raise
    except (arff.ArffException, ValueError, IndexError) as error:
        fault = _FAULTS.get(type(error), "is not valid ARFF or KEEL")
        raise InputError(
            f"{path}: line {source.position} {fault}: {listing([source.line])}"
        ) from error


class _Source:
    """The file's lines in the form that liac-arff accepts, and KEEL's lists of roles."""

    def __init__(self, path: Path) -> None:
        self.path, self.position, self.line = path, 0, ""
        self.roles: dict[str, list[str]] = {}
        self._lines = text_lines(path)

    def __iter__(self) -> "_Source":
        return self

    def __next__(self) -> str:
        self.line = next(self._lines).strip()
        self.position += 1
        if self.line.startswith("@"):
            return self._declaration(self.line)
        return self.line.replace("<null>", "?")

    def _declaration(self, line: str) -> str:
        if role := _ROLE.match(line):
            self.roles[role[1].lower()] = [name.strip(" '\"") for name in role[2].split(",")]
            return ""
        if attribute := _ATTRIBUTE.match(line):
            name, kind = attribute.groups()
            # Drops KEEL's ranges. Integers are read as reals, since liac-arff truncates them.
            kind = re.sub(r"(?i)^(real|integer|numeric)\b.*", "real", kind)
            kind = re.sub(r"(?i)^(date|string)\b.*", "string", kind)
            return f"@attribute {name} {re.sub(r'(?<=})[^}]*$', '', kind)}"
        return "@relation data" if line.lower().startswith("@relation") else line


def _tables(source: _Source, content: dict[str, Any]) -> Iterator[Table]:
    names = column_names(source.path, [name for name, _ in content["attributes"]])
    kinds = dict(zip(names, (kind for _, kind in content["attributes"]), strict=True))
    target = _target(source, names)
    inputs = source.roles.get("input", names)
    unused = (
        [name for name in names if name not in {*inputs, target}] if {*inputs} <= {*names} else []
    )
    notes = [f"skipped {listing(unused)}, which @inputs does not list"] if unused else []
    numbered = ((source.position, row) for row in content["data"])
    for batch in batches(numbered, chunk_rows(len(names))):
        positions, rows = zip(*batch, strict=True)
        columns = {
            name: pa.array(values, pa.float64() if kinds[name] == "REAL" else pa.string())
            for name, values in zip(names, zip(*rows, strict=True), strict=True)
        }
        yield Table(
            str(source.path),
            "KEEL" if source.roles else "ARFF",
            pa.table(columns).drop_columns(unused),
            np.array(positions),
            target=target,
            nominal=frozenset(name for name in names if isinstance(kinds[name], list)),
            notes=notes,
        )


def _target(source: _Source, names: list[str]) -> str | None:
    """KEEL's output; else the attribute called class; else the last, as in Weka."""
    if outputs := source.roles.get("output"):
        return outputs[0] if len(outputs) == 1 and outputs[0] in names else None
    return next((name for name in names if name.lower() == "class"), names[-1])
