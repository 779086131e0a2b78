"""The `ccsvm` command. Each command imports its work when it runs, so that help is instant."""

import io
import sys

import click

from ccsvm.cli.commands import ccsvm
from ccsvm.errors import InputError
from ccsvm.telling import INTERRUPTED


def main(arguments: list[str] | None = None) -> int:
    """Run a command, and turn what a user can cause into one line and an exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return ccsvm.main(arguments, prog_name="ccsvm", standalone_mode=False) or 0
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "ccsvm"
        return _fail(f"{error.format_message()} See '{command} --help'.", error.exit_code)
    except (InputError, OSError) as error:
        return _fail(str(error), 1)
    except MemoryError:
        return _fail("out of memory; use fewer rows or columns", 1)
    except click.Abort:
        return _fail("interrupted", INTERRUPTED)


def _fail(message: str, status: int) -> int:
    print("Error:", *message.splitlines(), file=sys.stderr)
    return status
