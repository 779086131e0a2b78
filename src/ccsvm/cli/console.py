"""Notes and progress on standard error, and results as JSON."""

import json
import math
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ccsvm.progress import listening
from ccsvm.telling import say

if TYPE_CHECKING:
    from ccsvm.data.task import Task

_SECONDS_BETWEEN_PROGRESS = 5


def print_json(value: object) -> None:
    print(json.dumps(_finite(value), ensure_ascii=False, indent=2))


def _finite(value: object) -> object:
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
    """Name the stage every few seconds, with how much is left if the work reports that.

    Yields the function that changes the stage.
    """
    started, finished, done = time.monotonic(), threading.Event(), [0.0, 0.0]

    def announce(new_stage: str) -> None:
        nonlocal stage
        stage = new_stage

    def advance(share: float) -> None:
        done[:] = share, time.monotonic() - started

    def report() -> None:
        while not finished.wait(_SECONDS_BETWEEN_PROGRESS):
            (share, then), now = done, time.monotonic() - started
            left = f", {share:.0%} done" if share else ""
            if share and then / share > now:
                left += f", about {then / share - now:.0f} s left"
            say(f"{stage}, {now:.0f} s{left}")

    threading.Thread(target=report, daemon=True).start()
    try:
        with listening(advance):
            yield announce
    finally:
        finished.set()


@contextmanager
def warnings_as_lines() -> Iterator[None]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        yield
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        say(f"Warning: {message}")


def introduce(title: str, task: "Task", advice: Sequence[str] = ()) -> None:
    """Tell what was made of a file that is to be trained on."""
    from ccsvm.data.text import counted

    title = "standard input" if title == "-" else title
    rows, features = task.data.features.shape
    classes = f", {int(task.data.y.sum()):,} of them positive ({task.labels.positive})"
    if task.labels.matrix:
        classes = f" of {len(task.labels.matrix.labels)} classes"
    say(f"{title}: {counted(rows, 'row')}{classes}; {counted(features, 'column')} to learn from")
    for note in [*task.notes, *task.column_notes(), *advice]:
        say(f"  {note}")
