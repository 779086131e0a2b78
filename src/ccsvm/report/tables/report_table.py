"""A table and its three formats. Cells are plain text, escaped here and nowhere else."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, product
from math import ceil

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from tabulate import tabulate

from ccsvm.data.text import spreadsheet_text

Row = Sequence[str]

# At more characters than this, fitting a row to the page would make its text too small to read.
_LATEX_LINE = 116

_LATEX = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        **{character: "{" + character + "}" for character in "[]*"},  # options of a row's `\\`
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
    }
)


class Bold(str):
    """A cell to emphasise."""

    __slots__ = ()


@dataclass(frozen=True, eq=False)
class ReportTable:
    """`data` is the CSV, unrounded; `header`, `rows` and `footer` are what people read.

    The first `text_columns` are aligned left. `widths` gives the columns that wrap in LaTeX
    their share of the line.
    """

    title: str
    note: str
    data: pd.DataFrame
    header: Row
    rows: Sequence[Row]
    footer: Sequence[Row] = ()
    text_columns: int = 1
    widths: dict[int, float] = field(default_factory=dict)

    @property
    def _alignments(self) -> list[str]:
        return ["left" if i < self.text_columns else "right" for i in range(len(self.header))]

    def csv(self) -> str:
        safe = self.data.map(_csv_cell).rename(columns=_csv_cell)
        return safe.to_csv(index=False, lineterminator="\n", float_format="%.10g")

    def text(self) -> str:
        return f"{self.title}\n{self._laid_out([self.header, *self.rows, *self.footer], 'simple')}"

    def md(self) -> str:
        rows = [list(map(_markdown, row)) for row in chain([self.header], self.rows, self.footer)]
        caption = f"**{_markdown(self.title)}.** {_markdown(self.note)}"
        return f"{caption}\n\n{self._laid_out(rows, 'pipe')}\n"

    def _laid_out(self, rows: Sequence[Row], style: str) -> str:
        aligned = self._alignments if rows[1:] else None  # tabulate 0.9 cannot align no rows
        return tabulate(rows[1:], rows[0], style, disable_numparse=True, colalign=aligned)

    def tex(self, label: str) -> str:
        """A float for each page of rows and block of columns, all with one number.

        Needs the booktabs and graphicx packages.
        """
        rows_per_page = 24 if self.widths else 36
        count = max(1, ceil(len(self.rows) / rows_per_page))
        pages = np.array_split(np.arange(len(self.rows)), count)
        opening = f"\\caption{{{_latex(f'{self.title}. {self.note}')}}}\\label{{{label}}}"
        continued = f"\\addtocounter{{table}}{{-1}}\\caption{{{_latex(self.title)}, continued.}}"
        floats = [
            self._float(continued if number else opening, columns, page)
            for number, (columns, page) in enumerate(product(self._column_blocks(), pages))
        ]
        # LaTeX gives up when too many floats wait for a page.
        return ("\\clearpage\n" if len(floats) > 2 else "").join([*floats, ""])

    def _column_blocks(self) -> list[list[int]]:
        """The fewest blocks that fit a line, each beginning with the columns of text."""
        columns = zip(self.header, *self.rows, *self.footer, strict=True)
        sizes = np.array([2 + max(map(len, cells)) for cells in columns])
        names, numbers = np.split(np.arange(len(sizes)), [self.text_columns])
        room = max(_LATEX_LINE - sizes[names].sum(), _LATEX_LINE / 2)
        for count in range(1, len(numbers) + 1):
            blocks = np.array_split(numbers, count)
            if max(sizes[block].sum() for block in blocks) <= room:
                return [[*names, *block] for block in blocks]
        return [[*names, *numbers]]

    def _float(self, caption: str, columns: list[int], page: np.ndarray) -> str:
        layout = "".join(
            rf"p{{{self.widths[i]}\linewidth}}" if i in self.widths else self._alignments[i][0]
            for i in columns
        )
        parts: list[Sequence[Row]] = [[self.header], [self.rows[i] for i in page]]
        if self.footer and len(self.rows) - 1 in page:
            parts.append(self.footer)
        body = "\\midrule\n".join(
            "".join(_latex_row([row[i] for i in columns]) for row in part) for part in parts
        )
        return (
            f"\\begin{{table}}[htbp]\n\\centering\\small\n{caption}\n"
            "\\smallskip\n\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
            f"\\begin{{tabular}}{{{layout}}}\n\\toprule\n{body}\\bottomrule\n"
            "\\end{tabular}}\n\\end{table}\n"
        )


def _csv_cell(value: object) -> object:
    return spreadsheet_text(value) if isinstance(value, str) else value


def best_in_bold(cells: Iterable[str], merits: ArrayLike) -> list[str]:
    values = np.asarray(merits, dtype=float)
    best = np.isclose(values, values.max(), rtol=1e-12, atol=0)
    return [Bold(cell) if is_best else cell for cell, is_best in zip(cells, best, strict=True)]


def titled_rows(titles: Mapping[str, str], cells: pd.DataFrame, merits: pd.DataFrame) -> list[Row]:
    """Each row of cells after its title, with the best in bold."""
    return [[titles[name], *best_in_bold(row, merits.loc[name])] for name, row in cells.iterrows()]


def _markdown(cell: str) -> str:
    text = re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", cell)
    return f"**{text}**" if isinstance(cell, Bold) else text


def _latex(cell: str) -> str:
    text = re.sub(r"(?<![\w-])-(?=\d)", "$-$", cell.translate(_LATEX))
    text = re.sub(r"-(?=-)", "-{}", text)
    return rf"\textbf{{{text}}}" if isinstance(cell, Bold) else text


def _latex_row(row: Row) -> str:
    return " & ".join(map(_latex, row)) + " \\\\\n"
