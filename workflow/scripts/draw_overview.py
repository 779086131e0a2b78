from contextlib import redirect_stderr
from pathlib import Path
from typing import TYPE_CHECKING

from ccsvm.reporting.figures import draw_overview

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with Path(snakemake.log[0]).open("w", encoding="utf-8") as log, redirect_stderr(log):
    draw_overview(Path(snakemake.input.manifest).parent, snakemake.input.boundary or None)
