"""Running a stage as a job: in a thread of Snakemake's process, or alone on a cluster node."""

import pkgutil
import threading
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from ccsvm.errors import InputError
from ccsvm.experiment.thread_warnings import collected_warnings

FAILURE_PREFIX = "Failed: "
# Threads that enter a package through different modules can each get half of the other's.
_IMPORT_LOCK = threading.Lock()


class JobFailedError(Exception):
    """The job's log has the traceback, and ends with this message."""


def run_job(
    stage: str, log: Any, wildcards: Mapping[str, str], threads: int, /, **arguments: Any
) -> None:
    """Call the function at import path `stage`, with its warnings and failure going to `log`."""
    log = Path(str(log))
    log.write_text("")
    with collected_warnings() as warnings:
        try:
            _call(stage, threads, arguments)
        except Exception as error:
            job = [stage.rpartition(".")[2], *map("=".join, wildcards.items())]
            cause = str(error) if isinstance(error, InputError) else repr(error)
            line = f"{FAILURE_PREFIX}{' '.join(job)}: {cause} (log: {log})"
            line = " ".join(line.split())
            log.write_text(f"{traceback.format_exc()}{line}\n", encoding="utf-8")
            raise JobFailedError(line) from None
    notes = "".join(f"{kind.__name__}: {text}\n" for kind, text in warnings.items())
    log.write_text(f"{notes}Done.\n", encoding="utf-8")


def logged_failure(log: str) -> str | None:
    """The line that a failed job left at the end of its log."""
    lines = Path(log).read_text("utf-8", "replace").splitlines() if Path(log).is_file() else []
    return lines[-1] if lines and lines[-1].startswith(FAILURE_PREFIX) else None


def _call(stage: str, threads: int, arguments: dict[str, Any]) -> None:
    with _IMPORT_LOCK:
        from ccsvm import limit_threads

        function = pkgutil.resolve_name(stage)
        # BLAS sums in another order on more threads; our own threads do not change results.
        threadpool_limits(1)
    with limit_threads(threads):
        function(**arguments)
