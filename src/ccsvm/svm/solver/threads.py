"""How many cores a fit may use, and spreading work over them."""

import math
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import pairwise

import joblib
from threadpoolctl import ThreadpoolController

_MIN_WORK_PER_THREAD = 1.2e7  # multiply-adds; less is done before another thread has woken
_WORK_BETWEEN_SIGNALS = 2e10  # a fraction of a second, after which Ctrl-C is noticed
_limit: ContextVar[int | None] = ContextVar("ccsvm_threads", default=None)


@contextmanager
def limit_threads(count: int) -> Iterator[None]:
    """Let fits and predictions made by this thread use `count` cores. Results do not change."""
    if count < 1:
        raise ValueError(f"The number of threads must be at least 1, not {count}.")
    token = _limit.set(count)
    try:
        yield
    finally:
        _limit.reset(token)


def allowed_threads() -> int:
    """The limit in force, else 1 in a worker thread, else what BLAS has been allowed.

    joblib, Snakemake, `OMP_NUM_THREADS` and threadpoolctl all express their limits through BLAS.
    """
    if (count := _limit.get()) is not None:
        return count
    if threading.current_thread() is not threading.main_thread():
        return 1
    return min([_cores(), *(library.num_threads for library in _pools().lib_controllers)])


def one_blas_thread() -> AbstractContextManager[object]:
    """For linear algebra that reaches a result, since BLAS sums in another order on more."""
    return _pools().limit(limits=1, user_api="blas")


def spread(task: Callable[[int, int], None], count: int, work: float) -> None:
    """Call `task(start, stop)` on parts of `range(count)`, in parallel if `work` repays it."""
    if work < 2 * _MIN_WORK_PER_THREAD:
        task(0, count)
        return
    threads = min(int(work / _MIN_WORK_PER_THREAD), allowed_threads())
    total = min(count, threads * math.ceil(work / threads / _WORK_BETWEEN_SIGNALS))
    parts = list(pairwise(count * part // total for part in range(total + 1)))
    with limit_threads(1):  # for tasks that would spread work of their own
        for first in range(0, total, threads):
            own, *others = parts[first : first + threads]
            pending = [_workers(os.getpid()).submit(task, *part) for part in others]
            task(*own)
            for future in pending:
                future.result()


@cache
def _cores() -> int:
    return int(joblib.cpu_count())


@cache
def _pools() -> ThreadpoolController:
    return ThreadpoolController()


@cache
def _workers(process: int) -> ThreadPoolExecutor:
    """One pool per process, since threads do not survive a fork."""
    return ThreadPoolExecutor(_cores(), thread_name_prefix="ccsvm")
