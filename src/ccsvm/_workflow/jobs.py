"""Running a stage as a job, with a log that names the cause of a failure."""

import sys
import traceback
import warnings
from collections.abc import Mapping
from contextlib import redirect_stderr, redirect_stdout
from functools import lru_cache
from pathlib import Path
from typing import Any

from ccsvm._workflow.ledger import logging_writes
from ccsvm._workflow.workers import call_in_worker
from ccsvm.errors import InputError
from ccsvm.importing import import_object

FAILURE_PREFIX = "Failed: "


class JobFailedError(Exception):
    """The job's log has the traceback, and ends with this message."""


def run_job(
    stage: str, log: Any, wildcards: Mapping[str, str], threads: int, /, **arguments: Any
) -> None:
    """Call the function at import path `stage`, with all that it prints going to `log`."""
    log, arguments = Path(str(log)), {name: _plain(value) for name, value in arguments.items()}
    try:
        cause = call_in_worker(f"{__name__}.run_stage", stage, log, threads, arguments)
    except InputError as error:
        cause = str(error)
    if cause is not None:
        job = [stage.rpartition(".")[2], *map("=".join, wildcards.items())]
        line = " ".join(f"{FAILURE_PREFIX}{' '.join(job)}: {cause} (log: {log})".split())
        with log.open("a", encoding="utf-8") as file:
            print(f"\n{line}", file=file)
        raise JobFailedError(line)


def run_stage(stage: str, log: Path, threads: int, arguments: dict[str, Any]) -> str | None:
    """In a worker: the cause of the failure, or None."""
    from ccsvm.svm.solver.threads import limit_threads  # joblib is slow to import

    with log.open("w", encoding="utf-8") as file, redirect_stdout(file), redirect_stderr(file):
        try:
            function = import_object(stage)
            # BLAS sums in another order on more threads; our own threads do not change results.
            # Entering `catch_warnings` shows again what an earlier job has already warned of.
            one_thread = _thread_pools(len(sys.modules)).limit(limits=1)
            with one_thread, limit_threads(threads), warnings.catch_warnings(), logging_writes():
                function(**arguments)
        except Exception as error:
            traceback.print_exc()
            return str(error) if isinstance(error, InputError) else repr(error)
        print("Done.")
    return None


@lru_cache(maxsize=1)
def _thread_pools(module_count: int) -> Any:
    """Finding them takes longer than many a job, and only an import can add one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def logged_failure(log: str) -> str | None:
    """The line that a failed job left at the end of its log."""
    lines = Path(log).read_text("utf-8", "replace").splitlines() if Path(log).is_file() else []
    return lines[-1] if lines and lines[-1].startswith(FAILURE_PREFIX) else None


def _plain(value: Any) -> Any:
    """Snakemake's own lists would make a worker import Snakemake."""
    return list(value) if isinstance(value, list) else value
