"""One style for print, and saving figures with the same bytes on every run."""

import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ccsvm.errors import InputError
from ccsvm.files import atomic_path
from ccsvm.plotting._fonts import fallback_families, installed_family, main_families

# Sizes of text are relative to `font.size`, so that one setting changes them all.
_PRINT: dict[Any, Any] = {
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "axes.titley": 1.0,  # a fixed place spares measuring every tick label
    "figure.dpi": 200,
    "figure.figsize": (7.2, 4.8),
    "figure.labelsize": "medium",
    "font.size": 8.5,
    "legend.fontsize": "small",
    "legend.frameon": False,
    "legend.handlelength": 2.6,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.5,
    "xtick.labelsize": "small",
    "xtick.major.width": 0.6,
    "ytick.labelsize": "small",
    "ytick.major.width": 0.6,
}
_NO_TIMESTAMP = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


@contextmanager
def print_style(
    texts: Iterable[str] = (),
    *,
    style: str | None = None,
    width: float | None = None,
    font: str | None = None,
    font_size: float | None = None,
) -> Iterator[None]:
    """Draw and save figures inside this block; `texts` are the names that need glyphs.

    A matplotlib style, by name or file, overrides ours, and the other options override both.
    Matplotlib's settings are global, so only one thread may be drawing.
    """
    fallbacks = fallback_families("".join(texts))
    chosen = [installed_family(font)] if font else []
    with mpl.rc_context():
        mpl.rcdefaults()
        settings = mpl.rcParams
        settings.update({**_PRINT, "font.family": list(main_families())})
        try:
            mpl.style.use(style or {})
        except OSError as error:
            raise InputError(f"{style!r} is neither a matplotlib style nor a style file") from error
        settings["font.family"] = [*chosen, *settings["font.family"], *fallbacks]
        settings["font.size"] = font_size or settings["font.size"]
        settings["figure.figsize"] = (width or settings["figure.figsize"][0], 4.8)
        # Journals ask for TrueType (42), but most CJK fonts have outlines that it cannot hold.
        settings["pdf.fonttype"] = 3 if fallbacks else 42
        settings["text.parse_math"] = settings["text.usetex"] = False  # names are text
        settings["figure.autolayout"] = settings["figure.constrained_layout.use"] = False
        yield


def save_figure(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Write the figure whole or not at all, with no timestamp, in the format of the suffix."""
    with atomic_path(path) as partial:
        if partial.suffix == ".png":
            _save_png(figure, partial)
        else:
            figure.savefig(partial, metadata=_NO_TIMESTAMP.get(partial.suffix))


def _save_png(figure: Figure, path: Path) -> None:
    """In half the time of `savefig`, which measures all text anew and compresses hard."""
    canvas = (
        figure.canvas if isinstance(figure.canvas, FigureCanvasAgg) else FigureCanvasAgg(figure)
    )
    canvas.draw()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    image.save(path, dpi=(figure.dpi, figure.dpi), compress_type=zlib.Z_RLE)
