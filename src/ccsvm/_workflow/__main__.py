"""Snakemake as `ccsvm run` starts it: Ctrl-C gets one line even before our rules are read."""

import runpy

from ccsvm._workflow.console import exit_interrupted

try:
    runpy.run_module("snakemake", run_name="__main__")
except KeyboardInterrupt:
    exit_interrupted()
