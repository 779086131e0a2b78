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
from typing import Any

from ccsvm.errors import InputError
from ccsvm.importing import import_object

# A pool per process, so that one that dies takes no other job with it.
_idle: list[ProcessPoolExecutor] = []
_stopped = threading.Event()
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # at Python's default, a tenth of a job is the collector


def call_in_worker(function: str, *arguments: Any) -> Any:
    """Call the function at this import path in an idle worker, or else in a new one."""
    worker = _take()
    try:
        return _submit(worker, _call, function, *arguments).result()
    except BrokenProcessPool:
        worker = _new_worker()
        cause = "was interrupted" if _stopped.is_set() else "died, perhaps for lack of memory"
        raise InputError(f"its process {cause}") from None
    finally:
        _idle.append(worker)


def prepare_workers(count: int, module: str) -> None:
    """Have `count` workers; new ones import `module` while this process goes on."""
    for _ in range(count - len(_idle)):
        _idle.append(worker := _new_worker())
        _submit(worker, _import, module)


def stop_workers() -> None:
    """End every call, now and from now on."""
    _stopped.set()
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
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """The worker of a killed run must not write into the run that resumes it."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _import(module: str) -> None:
    importlib.import_module(module)


def _call(function: str, *arguments: Any) -> Any:
    return import_object(function)(*arguments)
