"""CSV and its relatives, which Arrow parses a block of lines at a time."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ccsvm.data.formats.grid import Grid
from ccsvm.data.formats.header import SAMPLE_RECORDS, Record
from ccsvm.data.formats.lines import check_width, split_lines
from ccsvm.data.limits import MAX_LINE_CHARACTERS, chunk_rows
from ccsvm.data.table import Table, spelling
from ccsvm.errors import InputError

# Commas come last, so that they lose a tie: they may be decimal marks.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_QUOTED = r'"[^"]*+(?:""[^"]*+)*+"'
_SURELY_ROWS = 5


@dataclass(frozen=True)
class _Block:
    """The complete records of some text, whose lines are counted from 0.

    Attributes:
        cells, starts: the records that have the expected width, and their first lines.
        ragged: the first line, width and text of each other record.
        long: the first line and the text of each record that spans several lines.
        used, rest: how many lines the records take, and the text of one with an open quote.
    """

    cells: pa.Table
    starts: np.ndarray
    ragged: list[tuple[int, int, str]]
    long: list[tuple[int, str]]
    used: int
    rest: str


def read(source: str, blocks: Iterator[str], wanted: Sequence[str]) -> Iterator[Table]:
    first = next(blocks)
    start = "".join(islice(filter(str.strip, split_lines([first])), SAMPLE_RECORDS))
    separator = _find_separator(start, wanted)
    name = f"text separated by {_SEPARATORS.get(separator, 'spaces')}"
    grid = Grid(source, name, "line", _first_records(source, first, separator), wanted)
    body = first[sum(map(len, islice(split_lines([first]), grid.start - 1))) :]
    for table in grid.data(_tables(source, chain([body], blocks), separator, grid)):
        yield replace(table, separator=separator)


def _first_records(source: str, text: str, separator: str) -> list[Record]:
    for count in (2 * SAMPLE_RECORDS, None):
        block = _parse("".join(islice(split_lines([text]), count)), separator, 1)
        if len(block.ragged) > 2:
            break
    if block.rest and len(block.ragged) + len(block.cells) < 2:
        raise _open_quote(source, 1 + block.used)
    check_width(source, max((width for _, width, _ in block.ragged), default=1))
    singles = zip(block.starts.tolist(), block.cells[0].to_pylist(), strict=True)
    records = [(line, [cell]) for line, cell in singles]
    records += _split(block.ragged[: 2 * SAMPLE_RECORDS], separator)
    return [(1 + line, cells) for line, cells in sorted(records)]


def _tables(source: str, texts: Iterator[str], separator: str, grid: Grid) -> Iterator[Table]:
    line, rest, step = grid.start, "", chunk_rows(grid.width)
    for text in texts:
        block = _parse(rest + text, separator, grid.width)
        if (stray := _stray_quote(block.long, separator, grid.width)) is not None:
            raise _open_quote(source, line + stray)
        if block.long:
            grid.note("quoted cells span several lines", line + block.long[0][0])
        table = grid.table(block.cells, line + block.starts)
        ragged = sorted(_split(block.ragged, separator))
        if len(others := grid.table_of((line + start, cells) for start, cells in ragged)):
            order = np.argsort(positions := np.concatenate([table.positions, others.positions]))
            cells = pa.concat_tables([table.cells, others.cells]).take(order)
            table = grid.table(cells, positions[order])
        for start in range(0, len(table), step):
            rows = slice(start, start + step)
            yield replace(table, cells=table.cells[rows], positions=table.positions[rows])
        line, rest = line + block.used, block.rest
        if len(rest) > MAX_LINE_CHARACTERS:
            break
    if rest:
        raise _open_quote(source, line)


def _parse(text: str, separator: str, width: int) -> _Block:
    text, names = _without_padding(text, separator), list(map(str, range(width)))
    ragged: list[pyarrow.csv.InvalidRow] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged.append(row)
        return "skip"

    # The added empty line is the last record, unless an open quote takes it in.
    content = (text + "\n").encode()
    cells = pyarrow.csv.read_csv(
        pa.BufferReader(content),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), check_utf8=False
        ),
    )
    regular = np.ones(len(cells) + len(ragged), dtype=bool)
    regular[[row.number - 1 for row in ragged]] = False
    spans, texts = np.ones(len(regular), dtype=int), []
    if '"' in text and len(regular) != content.count(b"\n"):
        spans[regular] += sum(pc.count_substring(each, "\n").to_numpy() for each in cells.columns)
        spans[~regular] += np.array([row.text.count("\n") for row in ragged], dtype=int)
        texts = list(split_lines([text]))
    starts = np.cumsum(spans) - spans
    kept, long = starts[:-1][regular[:-1]], np.flatnonzero(spans[:-1] > 1)
    return _Block(
        cells[: len(kept)],
        kept,
        [(starts[r.number - 1], r.actual_columns, r.text) for r in ragged if r.number < len(spans)],
        [(starts[index], "".join(texts[starts[index] : starts[index + 1]])) for index in long],
        int(starts[-1]),
        "".join(texts[starts[-1] :]),
    )


def _split(ragged: list[tuple[int, int, str]], separator: str) -> Iterator[Record]:
    by_width = defaultdict(list)
    for line, width, text in ragged:
        by_width[width].append((line, text))
    for width, records in by_width.items():
        block = _parse("".join(f"{text}\n" for _, text in records), separator, width)
        rows = zip(*(column.to_pylist() for column in block.cells.columns), strict=True)
        yield from ((int(line), list(row)) for (line, _), row in zip(records, rows, strict=True))


def _without_padding(text: str, separator: str) -> str:
    """Drop the spaces that align columns, and those that would hide a field's opening quote."""
    field = rf"(?<![^{separator}\n])"
    if separator == " " and (text.startswith(" ") or re.search("[ \n] | \n", text)):
        return re.sub(rf"{field}({_QUOTED})| +(?=\n)|{field} +", r"\1", text)
    if separator != " " and '"' in text and (f'{separator} "' in text or '  "' in text):
        return re.sub(rf"{field} *({_QUOTED})", r"\1", text)
    return text


def _stray_quote(long: list[tuple[int, str]], separator: str, width: int) -> int | None:
    """The line of a quote that was not meant to open a cell, and has swallowed rows."""
    field = rf'(?:{_QUOTED} *|(?!")[^{separator}\n]*)'
    well_formed = re.compile(rf"{field}(?:[{separator}]{field})*\n")
    suspects = []
    for line, text in long:
        counts = [each.count(separator) for each in text.split("\n") if each.strip()]
        rows = counts.count(width - 1)
        if not well_formed.fullmatch(text) or rows >= max(_SURELY_ROWS, 0.8 * len(counts)):
            return line
        if rows == len(counts) > 1:
            suspects.append(line)
    # Where cells often span lines, a few will look like rows by chance.
    return suspects[0] if 2 * len(suspects) > len(long) else None


def _open_quote(source: str, line: int) -> InputError:
    return InputError(
        f"{source}: line {line} has a quote that is not closed on that line, and would swallow "
        "the rows below; remove it, or quote the whole cell and double the quotes inside"
    )


def _find_separator(text: str, wanted: Sequence[str]) -> str:
    """The one that splits most lines into the same number of fields."""
    if [spelling(text.partition("\n")[0])] == [spelling(name) for name in wanted]:
        return "\t"  # one column, whose commas are no separators
    agreement = {separator: _agreement(text, separator) for separator in _SEPARATORS}
    best = max(agreement, key=agreement.__getitem__)
    if agreement[best]:
        return best
    return " " if _agreement(text, " ") == text.count("\n") else ","


def _agreement(text: str, separator: str) -> int:
    block = _parse(text, separator, 1)
    widths = Counter(width for _, width, _ in block.ragged)
    return max(widths.values()) if widths and 4 * widths.total() >= len(block.cells) else 0
