from contextlib import redirect_stderr
from pathlib import Path

from ccsvm.reporting.figures import draw_set_figures

with Path(snakemake.log[0]).open("w", encoding="utf-8") as log, redirect_stderr(log):
    draw_set_figures(Path(snakemake.input.manifest).parent)
