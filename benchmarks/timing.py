"""Timing calls and processes, and one row of the result table."""

import os
import subprocess
import time
from dataclasses import dataclass

import numpy as np

_SECONDS_PER_CALL, _SLOW = 0.25, 1.5
_MAX_REPEATS = 30
DISAGREES = "TOO MUCH"


@dataclass
class Timing:
    work: str
    input: str
    seconds: float
    peer: str = ""
    peer_seconds: float = np.nan
    note: str = ""

    @property
    def ratio(self):
        return self.peer_seconds / self.seconds


def timed(call):
    """The median time of three or more calls, or of fewer if they are slow, and the result."""
    time.sleep(0.1)  # lets the last library's threads stop spinning
    times = []
    while len(times) < _MAX_REPEATS and sum(times) < (_SECONDS_PER_CALL if times[2:] else _SLOW):
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return float(np.median(times)), result


def timed_process(*command, **environment):
    """The wall time of a command, and what it printed."""
    start = time.perf_counter()
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    return time.perf_counter() - start, done.stdout


def agreement(difference, limit):
    """A note on how far the two sides' results are apart."""
    return f"differs by {difference:.1g}" + ("" if difference <= limit else f": {DISAGREES}")
