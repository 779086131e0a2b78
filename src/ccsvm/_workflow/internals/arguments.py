"""Snakemake's own parser, to check a command line before Snakemake starts."""

from collections.abc import Callable
from typing import NoReturn

from ccsvm._workflow.internals import require


def parse_options(
    options: list[str], refuse: Callable[[str], NoReturn]
) -> tuple[list[str], list[str], list[str]]:
    """The targets among these words, the words left over, and every flag that Snakemake has."""
    import snakemake.cli

    require(snakemake.cli, "get_argument_parser")
    parser = snakemake.cli.get_argument_parser()
    require(parser, "_option_string_actions")
    # Else a slip such as `--dro id` would be read as `--drop-metadata` and a target.
    parser.allow_abbrev = False
    parser.error = refuse
    parsed, others = parser.parse_known_args(options)
    return list(parsed.targets), others, list(parser._option_string_actions)
