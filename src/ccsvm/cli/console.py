"""Notes and progress. They go to standard error, which leaves standard output to results."""

import json
import math
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

_SECONDS_BETWEEN_PROGRESS = 5


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    print(json.dumps(_finite(value), ensure_ascii=False, indent=2))


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become null and text."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


@contextmanager
def progress(stage: str) -> Iterator[Callable[[str], None]]:
    """Name the current stage every few seconds; yields the function that changes it."""
    started, finished = time.monotonic(), threading.Event()

    def announce(new_stage: str) -> None:
        nonlocal stage
        stage = new_stage

    def report() -> None:
        while not finished.wait(_SECONDS_BETWEEN_PROGRESS):
            say(f"{stage}, {time.monotonic() - started:.0f} s")

    threading.Thread(target=report, daemon=True).start()
    try:
        yield announce
    finally:
        finished.set()
