"""What a person sees of a run."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from ccsvm.errors import InputError
from ccsvm.telling import INTERRUPTED, say

_RESUMES = "Finished work is kept, and the same command resumes it."


@contextmanager
def errors_as_one_line() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        sys.exit(f"Error: {' '.join(str(error).split())}")


def show_stored(results: Path) -> None:
    say(f"Using {results} as stored, with its own settings. A run with no target updates it.")


def show_results(results: Path, with_summary: bool) -> None:
    if with_summary and _is_current(summary := results / "summary.txt"):
        print(f"\n{summary.read_text(encoding='utf-8').rstrip()}\n")
    print(f"Results: {results.absolute()}")
    if _is_current(report := results / "report.html"):
        print(f"Report:  {report.absolute()}")


def show_incomplete() -> None:
    say(f"The run is incomplete. {_RESUMES} Snakemake's own log is in .snakemake/log.")


def exit_interrupted() -> NoReturn:
    say(f"The run was interrupted. {_RESUMES}")
    sys.exit(INTERRUPTED)


def _is_current(file: Path) -> bool:
    """A run for some targets can leave behind what was written about earlier results."""
    metrics = file.with_name("metrics.csv")
    return file.exists() and metrics.exists() and file.stat().st_mtime >= metrics.stat().st_mtime
