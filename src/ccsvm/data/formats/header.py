"""Finding the header among the titles, export details and units that surround it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ccsvm.data.numbers import CURRENCY, lenient_values
from ccsvm.data.table import spelling
from ccsvm.data.text import MISSING, fold

# The line or row where it starts, and its cells.
Record = tuple[int, list[str]]

SAMPLE_RECORDS = 200
_MOST_TITLE_ROWS = 50
_SAMPLE_COLUMNS = 200
_UNIT = re.compile(
    rf"[(\[].+[)\]]|.*(\w/\w|[%°]).*|(in )?({CURRENCY}|[kcmμn]?[glmswv][23]?|h|hz|k?pa|bpm|mmhg|in"
    r"|(year|yr|month|week|day|hour|hr|minute|min|second|sec|lb|unit|count|point|euro|dollar)s?)"
)


@dataclass(frozen=True)
class Header:
    """`index` counts the sample's records; `is_data` means that the file has no header."""

    index: int
    is_data: bool
    has_units: bool


def find_header(records: list[Record], wanted: Sequence[str]) -> Header:
    """The fullest record above the first one that resembles those further down.

    Records with the `wanted` names go first. Several names are proof, so that the rows to
    predict have no say in where their header is.
    """
    width = min(max(len(cells) for _, cells in records), _SAMPLE_COLUMNS)
    text = np.array(
        [[c.strip() for c in cells[:width]] + [""] * (width - len(cells)) for _, cells in records],
        dtype=object,
    )
    values = lenient_values(text.ravel().tolist()).reshape(text.shape)
    filled, numeric = text != "", ~np.isnan(values)
    body = slice(len(records) // 2, None)
    numeric_columns = 2 * numeric[body].sum(axis=0) > filled[body].sum(axis=0)
    recurring = _recurring(text) & filled & ~numeric & ~numeric_columns
    typical = (numeric & numeric_columns) | recurring
    resembles_data = 2 * typical.sum(axis=1) > typical[body].any(axis=0).sum()

    first_data = int(resembles_data.argmax()) if resembles_data.any() else len(records)
    used = filled[body].any(axis=0)

    def suitability(row: int) -> tuple[int, bool, bool]:
        cells, typical_cells = records[row][1], records[body][0][1]
        names = set(text[row][filled[row] & used])
        return len(names), len(cells) == len(typical_cells), not cells[0].startswith("#")

    names, proven = {spelling(name) for name in wanted}, len(wanted) > 1
    top = records[: _MOST_TITLE_ROWS if proven else min(first_data + 1, _MOST_TITLE_ROWS)]
    named = [row for row, (_, cells) in enumerate(top) if names and _has_names(cells, names)]
    index = max(named or range(min(first_data, _MOST_TITLE_ROWS)), key=suitability, default=0)
    if named and proven:
        index = named[0]
    elif 2 * filled[index].sum() <= used.sum() and first_data < len(records):
        index = first_data  # only titles lie above, so the names are numbers or absent
    is_data = index == first_data and not _could_be_names(values[index], recurring[index])
    below = index + 1
    has_units = (
        below < first_data < len(records)
        and not (typical[below] | numeric[below]).any()
        and _could_be_units(text[below, numeric_columns].tolist(), strict=proven)
    )
    return Header(index, bool(is_data and not (named and proven)), bool(has_units))


def _recurring(text: np.ndarray) -> np.ndarray:
    """The cells whose value is common in their column; a repeated header is not."""
    recurring = np.zeros(text.shape, dtype=bool)
    distinct_rows = {tuple(row) for row in text}
    for column in range(text.shape[1]):
        counts = Counter(row[column] for row in distinct_rows)
        recurring[:, column] = [counts[cell] > 1 for cell in text[:, column]]
    return recurring


def _has_names(cells: list[str], names: set[str]) -> bool:
    return len(cells) >= len(names) and names <= set(map(spelling, cells))


def _could_be_units(cells: list[str], strict: bool) -> bool:
    """Words under numeric columns. Rows to predict have no label to tell them from such a row."""
    words = [key for key in map(fold, cells) if key not in MISSING | {"-"}]
    units = [word for word in words if _UNIT.fullmatch(word)]
    return 2 * len(units) >= len(words) > 0 or (not strict and len(set(words)) > 1)


def _could_be_names(values: np.ndarray, recurring: np.ndarray) -> bool:
    """Numbers name columns when they run in order, as indices, years and wavelengths do."""
    steps = np.diff(values[~np.isnan(values)])
    return not recurring.any() and bool((steps > 0).all() or (steps < 0).all())
