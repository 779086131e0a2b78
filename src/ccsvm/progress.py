"""How much of a long fit is done. The library prints nothing; a command can listen."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Listener = Callable[[float], None]

_listener: ContextVar[Listener] = ContextVar("ccsvm_progress", default=lambda share: None)


def report(share_done: float) -> None:
    _listener.get()(share_done)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """The listener hears shares that never fall."""
    most = 0.0

    def hear(share: float) -> None:
        nonlocal most
        listener(most := max(most, share))

    token = _listener.set(hear)
    try:
        yield
    finally:
        _listener.reset(token)


def part(start: float, stop: float) -> AbstractContextManager[None]:
    """Inside this block, reports cover the range from `start` to `stop` of the outer work."""
    outer = _listener.get()
    outer(start)
    return listening(lambda share: outer(start + share * (stop - start)))
