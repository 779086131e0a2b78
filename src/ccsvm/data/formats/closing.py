"""Telling the lines of text that close a file, such as its source, from a row that is cut off."""

import re
from itertools import pairwise

from ccsvm.data.formats.header import Record
from ccsvm.data.text import MISSING, fold

MOST_LINES = 50
_WORD = re.compile(r"[^\W\d_]{2,}")
_RULE = re.compile(r"([-=*_~#`])\1\1+")
_MOST_WORDS_IN_A_NAME = 3


def could_be_text(cells: list[str], width: int) -> bool:
    """Whether a record is words or a rule, and too unlike a row of this width to be one."""
    first, *rest = [cell for cell in cells if cell.strip()]
    is_prose = all(cell.startswith(" ") for cell in rest)  # its commas have spaces after them
    is_short = not rest or (len(cells) != width and (is_prose or 2 * len(cells) <= width))
    return width > 1 and is_short and bool(_words(first) or _RULE.fullmatch(first))


def are_closing(before: Record, first: Record, is_ragged: bool, rows: list[Record]) -> bool:
    """Whether the last records, from `first` on, stand apart from the sample of `rows`."""
    spacing = min((below[0] - above[0] for above, below in pairwise(rows)), default=1)
    if first[0] > before[0] + spacing + "".join(before[1]).count("\n"):
        return True  # an empty line lies between
    index, text = next((index, cell) for index, cell in enumerate(first[1]) if cell.strip())
    if is_ragged and _RULE.fullmatch(text):
        return True
    most = max((_words("".join(cells[index : index + 1])) for _, cells in rows), default=0)
    if is_ragged:
        return most <= _MOST_WORDS_IN_A_NAME and most < _words(text)
    return most == 0 and _words(text) > 1  # a row to predict may have gaps in all other cells


def _words(cell: str) -> int:
    return 0 if fold(cell) in MISSING else len(_WORD.findall(cell))
