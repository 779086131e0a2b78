"""What the readers share: lines of text, batches of rows, and column names."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import BinaryIO, TypeVar

from ccsvm.data.limits import MAX_COLUMNS, MAX_LINE_CHARACTERS
from ccsvm.data.table import distinct_names
from ccsvm.data.text import tidy
from ccsvm.errors import InputError

Item = TypeVar("Item")

_BLOCK_CHARACTERS = 8_000_000


def text_blocks(source: str, stream: BinaryIO, encoding: str | None) -> Iterator[str]:
    """The text in runs of whole lines, each of which ends with a line feed."""
    try:
        file = io.TextIOWrapper(stream, encoding or "utf-8-sig")
    except LookupError as error:
        raise InputError(f"--encoding {encoding} is unknown; try cp1252 or utf-16") from error
    try:
        while block := file.read(_BLOCK_CHARACTERS):
            if block.count("\n", 0, 10_000) < 2:  # a wide table needs more, to get many rows
                block += file.read(4 * _BLOCK_CHARACTERS)
            end = file.readline(MAX_LINE_CHARACTERS)
            if len(end) == MAX_LINE_CHARACTERS:
                raise InputError(f"{source}: a line passes {MAX_LINE_CHARACTERS:,} characters")
            block = (block + end).removeprefix("\ufeff")
            yield block if block.endswith("\n") else block + "\n"
    except UnicodeError as error:
        raise InputError(
            f"{source}: this is not {encoding or 'UTF-8'} text; "
            "name its encoding, as in --encoding cp1252"
        ) from error


def split_lines(blocks: Iterable[str]) -> Iterator[str]:
    return (line[0] for block in blocks for line in re.finditer(".*\n", block))


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def no_rows(source: str) -> InputError:
    return InputError(f"{source}: there are no rows of data")


def check_width(source: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{source}: {columns:,} columns are past the limit of {MAX_COLUMNS:,}")


def column_names(source: str, header: Sequence[str]) -> list[str]:
    check_width(source, len(header))
    names = [tidy(name) or f"column {number}" for number, name in enumerate(header, 1)]
    return distinct_names(source, names)
