"""A grid of axes with a legend beneath it.

Margins are inches that follow the size of the text, because a layout engine would draw every
figure twice.
"""

from collections.abc import Sequence
from functools import cache
from math import ceil
from typing import Any, Literal, Self

from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path

Legend = list[tuple[str, Artist]]
FontSize = Literal["axes.titlesize", "figure.labelsize", "legend.fontsize", "ytick.labelsize"]

_POINTS_PER_INCH = 72
# In inches, for axis labels of this many points:
_POINTS = 8.5
_MARGINS = (0.66, 0.14, 0.28, 0.46)  # left, right, top, and below the axes
_GAPS = (0.48, 0.5)  # between columns, and between rows
_NARROWEST_PANEL, _SINGLE_PANEL = 1.6, 3.3
_LEGEND_ROW, _NAMED_ROW = 0.165, 0.17
_LEGEND_ENTRY = 0.46  # a handle and the gaps beside it


def line_legend(*entries: tuple[str, dict[str, Any]]) -> Legend:
    """A line for each name, drawn with its keywords for `Axes.plot`."""
    return [(name, Line2D([], [], **style)) for name, style in entries]


def _points(setting: FontSize) -> float:
    return FontProperties(size=rcParams[setting]).get_size_in_points()


def text_scale() -> float:
    return max(_points("figure.labelsize"), _points("ytick.labelsize")) / _POINTS


def full_width() -> float:
    return rcParams["figure.figsize"][0]


def most_columns() -> int:
    return max(1, int(full_width() / (_NARROWEST_PANEL * text_scale())))


def _inches(text: str, size: FontSize) -> float:
    """The width of a text in the font size that the setting `size` gives."""
    return _inches_per_point(text, *rcParams["font.family"]) * _points(size)


@cache
def _inches_per_point(text: str, *families: str) -> float:
    font = FontProperties(family=list(families), size=1)
    return text_to_path.get_text_width_height_descent(text, font, False)[0] / _POINTS_PER_INCH


def shortened(text: str, inches: float, size: FontSize = "axes.titlesize") -> str:
    """The text, without its middle if it would be wider than this."""
    width = _inches(text, size)
    if width <= inches:
        return text
    half = max(1, int(len(text) * inches / width / 2) - 1)
    return f"{text[:half]}…{text[-half:]}"


class Sheet:
    """Axes with the given titles, which share their axis labels.

    With `row_names`, the rows 0, 1, ... from the top of each axes have those names.
    """

    def __init__(
        self,
        titles: Sequence[str],
        labels: tuple[str, str],
        legend: Sequence[tuple[str, Artist]] = (),
        aspect: float = 0.85,
        row_names: Sequence[str] = (),
        wide: bool = False,
    ) -> None:
        scale, width = text_scale(), full_width()
        left, right, top, below, column_gap, row_gap = (scale * n for n in (*_MARGINS, *_GAPS))
        rows = ceil(len(titles) / most_columns())
        columns = ceil(len(titles) / rows)
        if len(titles) == 1 and not wide:
            width = max(width / 2, min(width, _SINGLE_PANEL * scale))
        if row_names:
            row_names = [shortened(name, 0.38 * width, "ytick.labelsize") for name in row_names]
            left = 0.15 + max(_inches(name, "ytick.labelsize") for name in row_names)
        cell = (width - left - right - column_gap * (columns - 1)) / columns
        tall = scale * _NAMED_ROW * (len(row_names) + 1) if row_names else cell * aspect
        names = [shortened(name, 0.8 * width, "legend.fontsize") for name, _ in legend]
        legend_columns = _legend_columns(names, width, scale)
        legend_height = scale * _LEGEND_ROW * ceil(len(names) / legend_columns) + 0.04 * bool(names)
        bottom = legend_height + below
        height = top + rows * tall + (rows - 1) * row_gap + bottom

        self.figure, self.axes, self._title_room = Figure((width, height)), [], cell + 0.25
        for index in range(len(titles)):
            row, column = divmod(index, columns)
            x, y = left + column * (cell + column_gap), height - top - tall - row * (tall + row_gap)
            ax = self.figure.add_axes((x / width, y / height, cell / width, tall / height))
            ax.locator_params(nbins=6 if cell > 2 * scale else 4, steps=[1, 2, 5, 10])
            # Placed labels spare matplotlib from measuring every tick.
            ax.xaxis.set_label_coords(0.5, -0.24 * scale / tall)
            ax.yaxis.set_label_coords(-0.3 * scale / cell, 0.5)
            self.axes.append(ax)
        middle_x, middle_y = (left + width - right) / 2, (bottom + height - top) / 2
        self._labels = (
            self.figure.supxlabel("", x=middle_x / width, y=(legend_height + 0.08) / height),
            self.figure.supylabel("", x=0.05 / width, y=middle_y / height),
        )
        self.cleared(titles, labels)
        for index, ax in enumerate(self.axes if row_names else ()):
            ax.set_yticks(range(len(row_names)), [] if index % columns else row_names)
            ax.set_ylim(len(row_names) - 0.3, -0.7)
            ax.tick_params(axis="y", length=0)
            ax.spines["left"].set_visible(False)
        if names:
            self.figure.legend(
                [handle for _, handle in legend],
                names,
                loc="lower center",
                ncols=legend_columns,
                borderaxespad=0.1,
                columnspacing=1.2,
                handletextpad=0.5,
            )

    def cleared(self, titles: Sequence[str], labels: tuple[str, str]) -> Self:
        """The same axes, ticks and legend, with new names and nothing plotted."""
        for ax, title in zip(self.axes, titles, strict=True):
            ax.set_title(shortened(title, self._title_room))
            for artist in [*ax.lines, *ax.collections, *ax.patches]:
                artist.remove()
            ax.relim()
            ax.autoscale()
        for text, label in zip(self._labels, labels, strict=True):
            text.set_text(label)
        return self


def _legend_columns(names: Sequence[str], width: float, scale: float) -> int:
    """The columns of the legend with the fewest rows that fits."""
    widths = sorted((_inches(name, "legend.fontsize") for name in names), reverse=True)
    for rows in range(1, len(names)):
        columns = ceil(len(names) / rows)
        if sum(widths[:columns]) + scale * _LEGEND_ENTRY * columns <= width:
            return columns
    return 1
