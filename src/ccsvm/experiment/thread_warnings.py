"""Warnings kept apart by thread. Jobs share one process, and `catch_warnings` is global."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

Collected = dict[type[Warning], str]

_collectors: ContextVar[tuple[Collected, ...]] = ContextVar("ccsvm_warnings", default=())
_show_elsewhere = warnings.showwarning


@contextmanager
def collected_warnings() -> Iterator[Collected]:
    """Collect this thread's warnings, the first message of each category, and show none."""
    warnings.showwarning = _show
    warnings.simplefilter("always", UserWarning, append=True)
    collected: Collected = {}
    token = _collectors.set((*_collectors.get(), collected))
    try:
        yield collected
    finally:
        _collectors.reset(token)


def _show(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
    for collected in _collectors.get():
        collected.setdefault(category, str(message))
    if not _collectors.get():
        _show_elsewhere(message, category, *where, **more)
