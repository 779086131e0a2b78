"""A lock between processes that frees itself after a kill, on any filesystem."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, SoftFileLease, Timeout

_LEASE_SECONDS = 30


@contextmanager
def locked(path: Path, wait: bool = True) -> Iterator[None]:
    """Hold the lock at `path`. Without `wait`, a living holder is a TimeoutError."""
    lock: BaseFileLock = FileLock(path, fallback_to_soft=False)
    try:
        lock.acquire(blocking=wait)
    except Timeout:
        raise
    except OSError:
        # Some cluster filesystems have no `flock`. A lease ends with its holder's heartbeat, which
        # also frees the lock of a process that was killed on another node.
        lock = SoftFileLease(path.with_suffix(".lease"), lease_duration=_LEASE_SECONDS)
        lock.acquire(timeout=-1 if wait else 1.2 * _LEASE_SECONDS)
    try:
        yield
    finally:
        lock.release()
