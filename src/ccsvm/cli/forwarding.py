"""The options of `ccsvm run` that go to Snakemake."""

from collections.abc import Sequence
from difflib import get_close_matches
from itertools import takewhile
from typing import NoReturn

import click

from ccsvm._workflow.internals.arguments import parse_options
from ccsvm.errors import InputError
from ccsvm.paths import read_project_yaml


def check_forwarded(arguments: Sequence[str]) -> None:
    """Refuse in one line what Snakemake would answer with its usage, or take for a target."""
    if not (options := list(takewhile("--".__ne__, arguments))):
        return
    targets, others, flags = parse_options(options, _refuse)
    for flag in (word.partition("=")[0] for word in others if word.startswith("-")):
        _refuse(f"there is no option {flag}{_hint(flag, flags)}")
    for word in [*targets, *others]:
        before = options[options.index(word) - 1]
        _refuse(
            f"{word!r} is not expected after {before}; a FILE goes before any option for "
            "Snakemake, and a target after --"
        )


def _hint(flag: str, theirs: list[str]) -> str:
    key = flag.lstrip("-").replace("-", "_")
    ours = [name for option in click.get_current_context().command.params for name in option.opts]
    if key in read_project_yaml("config/config.yaml") and f"--{key}" not in ours:
        return f"; did you mean --config {key}=VALUE?"
    nearest = get_close_matches(flag, ours, 1, 0.7) or get_close_matches(flag, theirs, 1, 0.8)
    return f"; did you mean {nearest[0]}?" if nearest else "; see 'ccsvm run --help'"


def _refuse(message: str) -> NoReturn:
    raise InputError(message)
