"""What the readers share: lines of text, batches of rows, and column names."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeVar

from ccsvm.errors import InputError
from ccsvm.tables.limits import MAX_COLUMNS, MAX_LINE_CHARACTERS
from ccsvm.tables.text import listing, tidy

Item = TypeVar("Item")


def text_lines(path: Path) -> Generator[str, None, None]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            while line := file.readline(MAX_LINE_CHARACTERS):
                if len(line) == MAX_LINE_CHARACTERS:
                    raise InputError(
                        f"{path}: a line reaches {MAX_LINE_CHARACTERS:,} characters, the limit"
                    )
                yield line
    except UnicodeDecodeError as error:
        raise InputError(
            f"{path}: this is not UTF-8 text, a workbook or Parquet; "
            "save it as 'CSV UTF-8' or .xlsx, or unpack it if it is compressed"
        ) from error


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def no_rows(path: Path) -> InputError:
    return InputError(f"{path}: there are no rows of data")


def check_width(path: Path, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{path}: {columns:,} columns are past the limit of {MAX_COLUMNS:,}")


def column_names(path: Path, header: Sequence[str]) -> list[str]:
    check_width(path, len(header))
    names = [tidy(name) or f"column {number}" for number, name in enumerate(header, 1)]
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated:
        raise InputError(f"{path}: several columns are named {listing(repeated)}; rename them")
    return names
