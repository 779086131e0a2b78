"""One run at a time in a folder. Unlike Snakemake's lock, this one frees itself after a kill."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, SoftFileLease, Timeout

from ccsvm.errors import InputError

_LEASE_SECONDS = 30


def lock_folder(folder: Path) -> BaseFileLock:
    try:
        return _acquire(folder / ".snakemake")
    except Timeout:
        raise InputError(
            f"another run is working in {folder}; wait for it, or use another folder"
        ) from None


def _acquire(folder: Path) -> BaseFileLock:
    lock: BaseFileLock = FileLock(folder / "ccsvm.lock", fallback_to_soft=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise
    except OSError:
        # Some cluster filesystems have no `flock`. A lease ends with its holder's heartbeat, which
        # also frees the lock of a run that was killed on another login node.
        lock = SoftFileLease(folder / "ccsvm.lease", lease_duration=_LEASE_SECONDS)
        lock.acquire(timeout=1.2 * _LEASE_SECONDS)
    return lock
