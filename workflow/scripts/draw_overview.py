from contextlib import redirect_stderr
from pathlib import Path

from ccsvm.reporting.figures import draw_overview

with Path(snakemake.log[0]).open("w", encoding="utf-8") as log, redirect_stderr(log):
    draw_overview(Path(snakemake.input.manifest).parent, snakemake.input.boundary or None)
