"""A table and its three formats. Cells are plain text, escaped here and nowhere else."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

import pandas as pd
from tabulate import tabulate

from ccsvm.tables.text import spreadsheet_text

Row = Sequence[str]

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
class Table:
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

    @property
    def _rows_per_page(self) -> int:
        return 24 if self.widths else 36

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
        return tabulate(rows[1:], rows[0], style, disable_numparse=True, colalign=self._alignments)

    def tex(self) -> str:
        """One float per page of rows. Needs the booktabs and graphicx packages."""
        starts = range(0, len(self.rows), self._rows_per_page)
        return "".join(self._float(start, last=start == starts[-1]) for start in starts)

    def _float(self, start: int, last: bool) -> str:
        caption = f"{self.title}, continued." if start else f"{self.title}. {self.note}"
        columns = "".join(
            rf"p{{{self.widths[i]}\linewidth}}" if i in self.widths else alignment[0]
            for i, alignment in enumerate(self._alignments)
        )
        parts = [[self.header], self.rows[start : start + self._rows_per_page]]
        if last and self.footer:
            parts.append(self.footer)
        body = "\\midrule\n".join("".join(map(_latex_row, part)) for part in parts)
        return (
            f"\\begin{{table}}[htbp]\n\\centering\\small\n\\caption{{{_latex(caption)}}}\n"
            "\\smallskip\n\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
            f"\\begin{{tabular}}{{{columns}}}\n\\toprule\n{body}\\bottomrule\n"
            "\\end{tabular}}\n\\end{table}\n"
        )


def _csv_cell(value: object) -> object:
    return spreadsheet_text(value) if isinstance(value, str) else value


def _markdown(cell: str) -> str:
    text = re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", cell)
    return f"**{text}**" if isinstance(cell, Bold) else text


def _latex(cell: str) -> str:
    text = re.sub(r"(?<![\w-])-(?=\d)", "$-$", cell.translate(_LATEX))
    text = re.sub(r"-(?=-)", "-{}", text)
    return rf"\textbf{{{text}}}" if isinstance(cell, Bold) else text


def _latex_row(row: Row) -> str:
    return " & ".join(map(_latex, row)) + " \\\\\n"
