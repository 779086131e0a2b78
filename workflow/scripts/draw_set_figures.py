from contextlib import redirect_stderr
from pathlib import Path
from typing import TYPE_CHECKING

from ccsvm.reporting.figures import draw_set_figures

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with Path(snakemake.log[0]).open("w", encoding="utf-8") as log, redirect_stderr(log):
    draw_set_figures(Path(snakemake.input.manifest).parent)
