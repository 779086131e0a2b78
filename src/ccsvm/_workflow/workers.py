"""Processes that are reused from job to job.

Most jobs take less time than importing scikit-learn, so a new process for each is too slow. In
Snakemake's own threads they would queue for the GIL, and two cores would be no faster than one.
"""

import atexit
import gc
import importlib
import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from ccsvm.errors import InputError
from ccsvm.importing import import_object

# A pool per process, so that one that dies takes no other job with it.
_idle: list[ProcessPoolExecutor] = []
_first_imports: list[Future[None]] = []
_stopped = threading.Event()
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # at Python's default, a tenth of a job is the collector


def call_in_worker(function: str, *arguments: Any) -> Any:
    """Call the function at this import path in an idle worker, or else in a new one."""
    worker = _take()
    try:
        return _submit(worker, _call, Path.cwd(), sys.path, function, *arguments).result()
    except BrokenProcessPool:
        worker = _new_worker()
        cause = "was interrupted" if _stopped.is_set() else "died, perhaps for lack of memory"
        raise InputError(f"its process {cause}") from None
    finally:
        _idle.append(worker)


def prepare_workers(count: int) -> None:
    """Have so many workers; new ones import what training needs while this process goes on."""
    for _ in range(count - len(_idle)):
        _idle.insert(0, worker := _new_worker())  # behind those that are ready
        _first_imports.append(_submit(worker, _import, "ccsvm.benchmark.training"))


def dismiss_workers() -> None:
    """A run that ends before its workers are ready need not wait for their imports."""
    if not all(started.done() for started in _first_imports):
        _kill_workers()


def stop_workers() -> None:
    """End every call, now and from now on."""
    _stopped.set()
    _kill_workers()


def _kill_workers() -> None:
    _idle.clear()
    for process in multiprocessing.active_children():
        process.kill()


def _submit(worker: ProcessPoolExecutor, function: Any, *arguments: Any) -> Future[Any]:
    # A worker inherits the mask, so Ctrl-C gives no traceback from one that is still starting.
    _hold_interrupts(True)
    try:
        return worker.submit(function, *arguments)
    finally:
        _hold_interrupts(False)
        if _stopped.is_set():
            stop_workers()


def _hold_interrupts(hold: bool) -> None:
    if hasattr(signal, "pthread_sigmask"):  # Windows has no signal masks
        signal.pthread_sigmask(signal.SIG_BLOCK if hold else signal.SIG_UNBLOCK, {signal.SIGINT})


def _take() -> ProcessPoolExecutor:
    with suppress(IndexError):
        return _idle.pop()
    return _new_worker()


def _new_worker() -> ProcessPoolExecutor:
    # A worker imports the main script again, unless that is a module named `__main__`. Snakemake's
    # is slow, and loads the system's C++ library, which can be too old for conda's packages.
    sys.modules["__main__"].__spec__ = ModuleSpec("__main__", None)
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start)


def _start() -> None:
    # On Ctrl-C the parent stops us, and so can tell that from a crash.
    signal.signal(signal.SIGINT, lambda *_: None)
    _hold_interrupts(False)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # skips the last collection
    # First, since conda's build cannot be loaded once the system's OpenSSL or C++ library is.
    _import("pyarrow")
    os.environ.pop("PYTHONSAFEPATH", None)  # it was for this start, and not for a method's scripts
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """The worker of a killed run must not write into the run that resumes it."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _import(module: str) -> None:
    importlib.import_module(module)


def _call(folder: Path, import_path: list[str], function: str, *arguments: Any) -> Any:
    # A worker may have started before Snakemake entered its folder.
    os.chdir(folder)
    sys.path[:] = import_path
    return import_object(function)(*arguments)
