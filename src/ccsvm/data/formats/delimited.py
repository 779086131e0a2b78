"""CSV and its relatives."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ccsvm.data.formats.grid import read_grid
from ccsvm.data.formats.header import SAMPLE_RECORDS, Record
from ccsvm.data.formats.lines import text_lines
from ccsvm.data.table import Table
from ccsvm.errors import InputError

# Commas come last, so that they lose a tie: they may be decimal marks.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}


def read(path: Path) -> Iterator[Table]:
    with closing(text_lines(path)) as lines:
        separator = _find_separator(list(islice(filter(str.strip, lines), SAMPLE_RECORDS)))
    name = f"text separated by {_SEPARATORS.get(separator, 'spaces')}"
    for chunk in read_grid(path, _records(path, separator), name, unit="line"):
        yield replace(chunk, separator=separator)


def _split(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":
        lines = (f"{line.strip()}\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _records(path: Path, separator: str) -> Iterator[Record]:
    """Each record with the line that it starts on."""
    start = 1
    consumed: list[str] = []

    def lines() -> Iterator[str]:
        for line in text_lines(path):
            consumed.append(line)
            yield line

    try:
        for cells in _split(lines(), separator):
            if len(consumed) > 1:
                # Lenient parsing allows a space after a quote, but would let a quote that was
                # left open swallow rows.
                next(_split(consumed, separator, strict=True))
            yield start, cells
            start += len(consumed)
            consumed.clear()
    except csv.Error as error:
        raise InputError(
            f"{path}: line {start} has a quote that is not closed, or too long a field ({error})"
        ) from error


def _find_separator(lines: list[str]) -> str:
    """The one that splits most lines into the same number of fields."""
    agreement = {separator: _agreement(lines, separator) for separator in _SEPARATORS}
    best = max(agreement, key=agreement.__getitem__)
    if agreement[best]:
        return best
    return " " if _agreement(lines, " ") == len(lines) else ","


def _agreement(lines: list[str], separator: str) -> int:
    widths: Counter[int] = Counter()
    with suppress(csv.Error):  # a wrong separator can make any quote look unclosed
        widths.update(len(cells) for cells in _split(lines, separator))
    unsplit = widths.pop(1, 0)
    return max(widths.values()) if widths and 4 * widths.total() >= unsplit else 0
