"""One style for print, and saving figures with the same bytes on every run."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from ccsvm.files import atomic_path
from ccsvm.plotting._fonts import fallback_families, main_families

_PRINT: dict[Any, Any] = {
    "axes.labelsize": 8,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 9,
    "axes.titley": 1.0,  # a fixed place spares measuring every tick label
    "figure.labelsize": 8,
    "font.size": 8,
    "legend.fontsize": 7.5,
    "legend.frameon": False,
    "legend.handlelength": 2.6,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.5,
    "savefig.dpi": 200,
    "text.parse_math": False,  # a name with dollar signs is text
    "xtick.labelsize": 7,
    "xtick.major.width": 0.6,
    "ytick.labelsize": 7,
    "ytick.major.width": 0.6,
}
_NO_TIMESTAMP = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


@contextmanager
def print_style(texts: Iterable[str] = ()) -> Iterator[None]:
    """Draw and save figures inside this block; `texts` are the names that need glyphs.

    Matplotlib's settings are global, so only one thread may be drawing.
    """
    fallbacks = fallback_families("".join(texts))
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(_PRINT)
        mpl.rcParams["font.family"] = [*main_families(), *fallbacks]
        # Journals ask for TrueType (42), but most CJK fonts have outlines that it cannot hold.
        mpl.rcParams["pdf.fonttype"] = 3 if fallbacks else 42
        yield


def save_figure(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Write the figure whole or not at all, with no timestamp, in the format of the suffix."""
    with atomic_path(path) as partial:
        figure.savefig(partial, metadata=_NO_TIMESTAMP.get(Path(path).suffix))
