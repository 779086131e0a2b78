"""What a user says about a file, on the command line or in a config."""

from dataclasses import dataclass

COSTS = ("cost_fn", "cost_fp", "cost_tp", "cost_tn")


@dataclass(frozen=True)
class TableOptions:
    """Text names a column, except for `positive` and `encoding`. A cost can also be a number."""

    target: str | None = None
    positive: str | None = None
    group: str | None = None
    time: str | None = None
    cost_fn: float | str | None = None
    cost_fp: float | str | None = None
    cost_tp: float | str | None = None
    cost_tn: float | str | None = None
    drop: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    encoding: str | None = None

    @property
    def costs(self) -> dict[str, float | str]:
        return {name: cost for name in COSTS if (cost := getattr(self, name)) is not None}

    @property
    def wanted(self) -> list[str]:
        """The columns that mark the header, and the right sheet of a workbook."""
        return [self.target] if self.target else []
