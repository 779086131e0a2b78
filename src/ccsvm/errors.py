"""What users are told when something is wrong."""


class InputError(ValueError):
    """A file, setting or argument cannot be used; the one-line message names the cause."""


class ConstantModelWarning(UserWarning):
    """A fitted model gives every row the same class."""


class DataWarning(UserWarning):
    """A column was left out or partly unreadable, or new rows are far from the training rows."""


class UnmetGoalWarning(UserWarning):
    """No threshold meets all that was asked of it on held-out rows."""
