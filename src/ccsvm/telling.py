"""What the command, the workflow and the reports say alike. It imports no numerical library."""

import sys
from collections.abc import Iterable

INTERRUPTED = 130  # the exit status after Ctrl-C
SAVING_COULD_BE_CHANCE = "The saving could be chance: its interval includes zero."


def say(line: str) -> None:
    """To standard error, which leaves standard output to results."""
    print(line, file=sys.stderr, flush=True)


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
