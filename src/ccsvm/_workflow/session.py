"""The start and the end of a run, and what a person sees in between."""

import logging
import sys
import time
from pathlib import Path

from filelock import FileLock, Timeout

from ccsvm._workflow.jobs import JobFailedError, logged_failure
from ccsvm._workflow.plan import Study
from ccsvm._workflow.workers import call_in_worker, prepare_workers
from ccsvm.errors import InputError

_SECONDS_BETWEEN_PROGRESS = 5
_FIRST_WORKERS = 2


class Session(logging.Filter):
    """Holds the folder's lock, and filters Snakemake's console down to progress and failures."""

    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study = study
        # Unlike Snakemake's lock files, the system releases this one when its process is killed.
        self._lock = FileLock(Path(".snakemake/ccsvm.lock").absolute(), blocking=False)
        self._started = self._last_progress = time.monotonic()
        self._failures: list[str] = []

    def start(self, logger: logging.Logger) -> None:
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError(
                f"another run is working in {Path.cwd()}; wait for it, or use another folder"
            ) from None
        prepare_workers(_FIRST_WORKERS, "ccsvm.evaluation.training")
        call_in_worker("ccsvm._workflow.checks.check_study", self._study)
        for folder in (self._study.results, "resources/downloads"):
            for left_by_kill in Path(folder).rglob(".partial-*"):
                left_by_kill.unlink(missing_ok=True)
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

    def succeed(self) -> None:
        results = Path(self._study.results).absolute()
        if _is_current(summary := results / "summary.txt"):
            print(f"\n{summary.read_text(encoding='utf-8').rstrip()}\n")
        print(f"Results: {results}")
        if _is_current(report := results / "report.html"):
            print(f"Report:  {report}")

    def fail(self) -> None:
        _say(
            "The run is incomplete. Finished work is kept, and the same command resumes it. "
            "Snakemake's own log is in .snakemake/log."
        )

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


def _is_current(file: Path) -> bool:
    """A run for some targets can leave behind what was written about earlier results."""
    metrics = file.with_name("metrics.csv")
    return file.exists() and metrics.exists() and file.stat().st_mtime >= metrics.stat().st_mtime


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
