"""Weka's ARFF, and KEEL's dialect of it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from ccsvm.data.formats.lines import batches, column_names
from ccsvm.data.limits import chunk_rows
from ccsvm.data.table import Table
from ccsvm.data.text import listing
from ccsvm.errors import InputError

# As in Weka, commas and white space both separate values, and % starts a comment.
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|%.*|[{}]|[^\s,{}%]+""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_GAPS = ("?", "<null>")
_NUMBER = re.compile(r"(real|integer|numeric)\b", re.IGNORECASE)


class _Fault(Exception):
    """What is wrong with a line."""


@dataclass(frozen=True)
class _Attribute:
    name: str
    is_number: bool = False
    values: dict[str, None] | None = None

    def read(self, token: str) -> Any:
        if token in _GAPS:
            return None
        text = _unquoted(token)
        if self.values is not None and text not in self.values:
            raise _Fault("has a value that its attribute does not declare")
        try:
            return float(text) if self.is_number else text
        except ValueError:
            raise _Fault("has text where its attribute declares a number") from None

    @property
    def zero(self) -> Any:
        """The value that a sparse row leaves out."""
        return 0.0 if self.is_number else next(iter(self.values or ()), None)


@dataclass
class _Header:
    attributes: list[_Attribute] = field(default_factory=list)
    roles: dict[str, list[str]] = field(default_factory=dict)
    is_complete: bool = False

    def declare(self, keyword: str, *words: str) -> None:
        match keyword.lower(), words:
            case "@data", ():
                self.is_complete = True
            case "@input" | "@inputs" | "@output" | "@outputs" as role, _:
                self.roles[role[1:].removesuffix("s")] = list(map(_unquoted, words))
            case "@attribute", (name, "{", *values) if "}" in values:
                declared = dict.fromkeys(map(_unquoted, values[: values.index("}")]))
                self.attributes.append(_Attribute(_unquoted(name), values=declared))
            case "@attribute", (name, kind, *_):
                if not (_NUMBER.match(kind) or kind.lower() in ("string", "date")):
                    raise _Fault("declares a type that cannot be read")
                self.attributes.append(_Attribute(_unquoted(name), bool(_NUMBER.match(kind))))
            case other, _ if other != "@relation":
                raise _Fault("is not valid ARFF or KEEL")

    def row(self, tokens: list[str]) -> list[Any]:
        if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
            if _Attribute("weight", is_number=True).read(tokens[-2]) != 1:
                raise _Fault("has an instance weight, which ccsvm cannot use; remove the weights")
            tokens = tokens[:-3]
        if tokens[0] == "{":
            return self._sparse_row(tokens)
        if len(tokens) != len(self.attributes):
            raise _Fault("does not have one value for each attribute")
        return list(map(_Attribute.read, self.attributes, tokens))

    def _sparse_row(self, tokens: list[str]) -> list[Any]:
        row = [attribute.zero for attribute in self.attributes]
        indices = [int(index) if index.isdecimal() else len(row) for index in tokens[1:-1:2]]
        is_valid = max(indices, default=0) < len(row) and len(set(indices)) == len(indices)
        if tokens[-1] != "}" or len(tokens) % 2 or not is_valid:
            raise _Fault("is not a valid sparse row")
        for index, token in zip(indices, tokens[2:-1:2], strict=True):
            row[index] = self.attributes[index].read(token)
        return row


def recognises(first_lines: list[str]) -> bool:
    return any(line.lower().startswith(("@relation", "@attribute")) for line in first_lines)


def read(source: str, text: Iterable[str]) -> Iterator[Table]:
    header = _Header()
    rows = _rows(source, text, header)
    if (first := next(rows, None)) is None:
        return
    names = column_names(source, [attribute.name for attribute in header.attributes])
    attributes = dict(zip(names, header.attributes, strict=True))
    target, inputs = _target(header, names), {*header.roles.get("input", names)}
    unused = [name for name in names if name not in inputs and name != target]
    unused = unused if inputs <= {*names} else []
    notes = [f"skipped {listing(unused)}, which @inputs does not list"] if unused else []
    for batch in batches(chain([first], rows), chunk_rows(len(names))):
        positions, cells = zip(*batch, strict=True)
        columns = {
            name: pa.array(values, pa.float64() if attributes[name].is_number else pa.string())
            for name, values in zip(names, zip(*cells, strict=True), strict=True)
        }
        yield Table(
            source,
            "KEEL" if header.roles else "ARFF",
            pa.table(columns).drop_columns(unused),
            np.array(positions),
            target=target,
            nominal=frozenset(name for name in names if attributes[name].values is not None),
            notes=notes,
        )


def _rows(source: str, text: Iterable[str], header: _Header) -> Iterator[tuple[int, list[Any]]]:
    """Fills in the header, then gives each row with its line."""
    for position, line in enumerate(text, 1):
        tokens = _TOKEN.findall(line)
        if tokens and tokens[-1][0] == "%":
            tokens.pop()
        try:
            if tokens and header.is_complete:
                yield position, header.row(tokens)
            elif tokens:
                header.declare(*tokens)
        except _Fault as fault:
            quoted = listing([line.strip()])
            raise InputError(f"{source}: line {position} {fault}: {quoted}") from None


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    if len(token) < 2 or token[-1] != token[0]:
        raise _Fault("has a quote that is not closed")
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _target(header: _Header, names: list[str]) -> str | None:
    """KEEL's output; else the attribute called class; else the last, as in Weka."""
    if outputs := header.roles.get("output"):
        return outputs[0] if len(outputs) == 1 and outputs[0] in names else None
    return next((name for name in names if name.lower() == "class"), names[-1])
