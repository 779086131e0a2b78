"""The error that commands and workflow rules show as one line, with no traceback."""


class InputError(ValueError):
    """A file, setting or argument cannot be used; the message names the cause."""
