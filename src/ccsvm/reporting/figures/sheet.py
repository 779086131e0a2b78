"""A grid of axes with a legend beneath it.

Margins are fixed in inches, because a layout engine would draw every figure twice.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from math import ceil
from typing import Any

from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

FULL_WIDTH, COLUMN_WIDTH = 7.2, 3.6
_LEFT, _RIGHT, _TOP, _BELOW_AXES, _LEGEND_ROW = 0.64, 0.14, 0.28, 0.46, 0.165
_COLUMN_GAP, _ROW_GAP = 0.48, 0.5
_POINTS_PER_INCH = 72
_LEGEND_ENTRY = 0.46  # a handle and the gaps beside it


def _inches(text: str, size: Any) -> float:
    """The width of a text in the font size that the setting `size` gives."""
    return _inches_per_point(text) * FontProperties(size=rcParams[size]).get_size_in_points()


@cache
def _inches_per_point(text: str) -> float:
    width = text_to_path.get_text_width_height_descent(text, FontProperties(size=1), False)[0]
    return width / _POINTS_PER_INCH


def shortened(text: str, inches: float, size: Any = "axes.titlesize") -> str:
    """The text, without its middle if it would be wider than this."""
    width = _inches(text, size)
    if width <= inches:
        return text
    half = max(1, int(len(text) * inches / width / 2) - 1)
    return f"{text[:half]}…{text[-half:]}"


class Sheet:
    """Axes with the given titles, at most four to a row, that share their axis labels."""

    def __init__(
        self,
        titles: Sequence[str],
        labels: tuple[str, str],
        legend: Sequence[tuple[str, Artist]] = (),
        aspect: float = 0.85,
        wide_margin: float | None = None,
    ) -> None:
        columns = ceil(len(titles) / ceil(len(titles) / 4))
        rows = ceil(len(titles) / columns)
        left = wide_margin or _LEFT
        width = FULL_WIDTH if columns > 1 or wide_margin else COLUMN_WIDTH
        cell = (width - left - _RIGHT - _COLUMN_GAP * (columns - 1)) / columns
        names = [shortened(name, 2.9, "legend.fontsize") for name, _ in legend]
        legend_columns = _legend_columns(names, width)
        legend_height = _LEGEND_ROW * ceil(len(names) / legend_columns) + 0.04 * bool(names)
        bottom = legend_height + _BELOW_AXES
        height = _TOP + rows * cell * aspect + (rows - 1) * _ROW_GAP + bottom

        self.figure = Figure((width, height))
        frame: Mapping[str, float] = {
            "left": left / width,
            "right": 1 - _RIGHT / width,
            "bottom": bottom / height,
            "top": 1 - _TOP / height,
        }
        grid = self.figure.add_gridspec(
            rows, columns, wspace=_COLUMN_GAP / cell, hspace=_ROW_GAP / (cell * aspect), **frame
        )
        self.axes = [self.figure.add_subplot(grid[index]) for index in range(len(titles))]
        for ax, title in zip(self.axes, titles, strict=True):
            ax.set_title(shortened(title, cell + 0.25))
            ax.locator_params(nbins=6 if columns < 3 else 4, steps=[1, 2, 5, 10])
            # Placed labels spare matplotlib from measuring every tick.
            ax.xaxis.set_label_coords(0.5, -0.3 / (cell * aspect))
            ax.yaxis.set_label_coords(-0.42 / cell, 0.5)
        middle_x, middle_y = (
            (frame["left"] + frame["right"]) / 2,
            (frame["bottom"] + frame["top"]) / 2,
        )
        self.figure.supxlabel(labels[0], x=middle_x, y=(legend_height + 0.08) / height)
        self.figure.supylabel(labels[1], x=0.05 / width, y=middle_y)
        if names:
            handles = [handle for _, handle in legend]
            self.figure.legend(
                handles,
                names,
                loc="lower center",
                ncols=legend_columns,
                borderaxespad=0.1,
                columnspacing=1.2,
                handletextpad=0.5,
            )


def _legend_columns(names: Sequence[str], width: float) -> int:
    """The columns of the legend with the fewest rows that fits."""
    widths = sorted((_inches(name, "legend.fontsize") for name in names), reverse=True)
    for rows in range(1, len(names)):
        columns = ceil(len(names) / rows)
        if sum(widths[:columns]) + _LEGEND_ENTRY * columns <= width:
            return columns
    return 1
