"""What a person sees of a run."""

import logging
import sys
import time
from pathlib import Path
from typing import NoReturn

from ccsvm._workflow.jobs import JobFailedError, logged_failure

_SECONDS_BETWEEN_PROGRESS = 5
_INTERRUPTED = 130
_RESUMES = "Finished work is kept, and the same command resumes it."


class BriefConsole(logging.Filter):
    """Filters Snakemake's console down to progress and failures."""

    def __init__(self) -> None:
        super().__init__()
        self._started = self._last_progress = time.monotonic()
        self._failures: list[str] = []

    def apply_to(self, logger: logging.Logger) -> None:
        if not logger.isEnabledFor(logging.DEBUG):
            for handler in logger.handlers:
                if getattr(handler, "stream", None) in (sys.stdout, sys.stderr):
                    handler.addFilter(self)

    def filter(self, record: logging.LogRecord) -> bool:
        event = getattr(record, "event", None)
        if event == "progress":
            self._show_progress(vars(record)["done"], vars(record)["total"])
        if event in ("job_error", "group_error"):
            return not self._show_failures(record)
        return record.levelno > logging.INFO and JobFailedError.__name__ not in str(record.msg)

    def _show_progress(self, done: int, total: int) -> None:
        now = time.monotonic()
        if done == total or now - self._last_progress >= _SECONDS_BETWEEN_PROGRESS:
            self._last_progress = now
            _say(f"{done} of {total} jobs done ({done / total:.0%}), {now - self._started:.0f} s")

    def _show_failures(self, record: logging.LogRecord) -> bool:
        jobs = getattr(record, "job_error_info", [vars(record)])
        lines = [line for job in jobs for log in job["log"] if (line := logged_failure(log))]
        for line in lines:
            if line not in self._failures:
                self._failures.append(line)
                _say(line)
        return bool(lines)


def show_results(results: Path, with_summary: bool) -> None:
    if with_summary and _is_current(summary := results / "summary.txt"):
        print(f"\n{summary.read_text(encoding='utf-8').rstrip()}\n")
    print(f"Results: {results.absolute()}")
    if _is_current(report := results / "report.html"):
        print(f"Report:  {report.absolute()}")


def show_incomplete() -> None:
    _say(f"The run is incomplete. {_RESUMES} Snakemake's own log is in .snakemake/log.")


def exit_interrupted() -> NoReturn:
    _say(f"The run was interrupted. {_RESUMES}")
    sys.exit(_INTERRUPTED)


def _is_current(file: Path) -> bool:
    """A run for some targets can leave behind what was written about earlier results."""
    metrics = file.with_name("metrics.csv")
    return file.exists() and metrics.exists() and file.stat().st_mtime >= metrics.stat().st_mtime


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
