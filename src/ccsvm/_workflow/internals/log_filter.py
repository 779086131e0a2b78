"""Snakemake's console, cut down by the fields of its log records."""

import logging
import sys
import time

from ccsvm._workflow.jobs import JobFailedError, logged_failure
from ccsvm.telling import say

_SECONDS_BETWEEN_PROGRESS = 5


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
            say(f"{done} of {total} jobs done ({done / total:.0%}), {now - self._started:.0f} s")

    def _show_failures(self, record: logging.LogRecord) -> bool:
        jobs = getattr(record, "job_error_info", [vars(record)])
        lines = [line for job in jobs for log in job["log"] if (line := logged_failure(log))]
        for line in lines:
            if line not in self._failures:
                self._failures.append(line)
                say(line)
        return bool(lines)
