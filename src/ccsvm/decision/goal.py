"""What a user asks of the decisions, besides costing little."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any, NamedTuple

from ccsvm.errors import InputError
from ccsvm.telling import listed

_CELLS = {
    "cost_fn": "a missed positive",
    "cost_fp": "a false alarm",
    "cost_tp": "a caught positive",
    "cost_tn": "a negative that is passed",
}


class Limit(NamedTuple):
    measure: str
    sign: int  # 1 for a floor, -1 for a ceiling
    words: str

    def shortfall(self, limit: float, measured: Any) -> Any:
        """How far the measured values miss the limit; below zero where they meet it."""
        return self.sign * (limit - measured)


LIMITS = {
    "max_flagged": Limit("flagged_share", -1, "at most {} of the rows flagged"),
    "min_recall": Limit("recall", 1, "a recall of at least {}"),
    "min_precision": Limit("precision", 1, "a precision of at least {}"),
}


@dataclass(frozen=True)
class Goal:
    """A review budget, floors, and the share of positives where the model will be used."""

    max_flagged: float | None = None
    min_recall: float | None = None
    min_precision: float | None = None
    prevalence: float | None = None

    def __post_init__(self) -> None:
        for name, share in vars(self).items():
            is_share = isinstance(share, Real) and 0 < float(share) <= 1
            if share is not None and (not is_share or (name, share) == ("prevalence", 1)):
                raise InputError(f"{name} is a share between 0 and 1, such as 0.05, not {share!r}")

    @classmethod
    def within(cls, settings: Mapping[str, Any]) -> "Goal":
        return cls(**{field.name: settings.get(field.name) for field in fields(cls)})

    @classmethod
    def stored(cls, described: Mapping[str, Any]) -> "Goal":
        """The limits of a data set in results, where NaN stands for none."""
        return cls(**{name: described[name] for name in LIMITS if described[name] > 0})

    @property
    def fills_limits(self) -> bool:
        """Without costs, a budget or a floor on precision asks for as many catches as it allows."""
        return self.max_flagged is not None or self.min_precision is not None

    def objective(self, has_costs: bool) -> tuple[str, int]:
        """The measure by which decisions are compared, and 1 if more of it is better, or -1."""
        if has_costs:
            return "cost_per_row", -1
        if self.fills_limits:
            return "recall", 1
        return ("flagged_share", -1) if self.min_recall else ("gmean", 1)

    def check_with_matrix(self, has_costs: bool, classes: int = 2) -> None:
        for name in self.limits():
            raise InputError(f"{name} has no meaning with a cost matrix, which flags no rows")
        if has_costs:
            raise InputError("a cost matrix holds every cost, so give no cost_fn beside it")
        if self.prevalence and classes > 2:
            raise InputError("prevalence is for two classes; give the rows weights instead")

    def limits(self) -> dict[str, str]:
        """Each limit that is set, in words."""
        shares = {name: getattr(self, name) for name in LIMITS}
        return {name: LIMITS[name].words.format(_percent(s)) for name, s in shares.items() if s}

    def trivial_shares(self, positive_share: float) -> tuple[float, float]:
        """The least and the greatest share of rows that the limits allow to flag at random."""
        most = self.max_flagged or 1.0
        least = min(self.min_recall or 0.0, most)
        return least, least if (self.min_precision or 0) > positive_share else most

    def sentence(self, costs: Mapping[str, float | str], has_matrix: bool = False) -> str:
        """The whole goal, where a cost is a number or the name of a column."""
        if has_matrix:
            aim = "the least cost under a matrix of labels and actions"
        elif costs:
            cells = [f"{_CELLS[name]} costs {_amount(cost)}" for name, cost in costs.items()]
            aim = f"the least cost, where {listed(cells)}"
        elif self.fills_limits:
            aim = "to catch the most positives"
        else:
            aim = "to flag the fewest rows" if self.min_recall else "the best G-mean"
        limits = f", with {listed(self.limits().values())}" if self.limits() else ""
        text = f"The goal is {aim}{limits}."
        if self.prevalence is not None:
            text += f" Figures assume that {_percent(self.prevalence)} of the rows are positive."
        return text


def check_costs(costs: Mapping[str, Any]) -> None:
    """Refuse a matrix that lacks an error's cost, or in which an error is no worse than none."""
    if costs and not {"cost_fn", "cost_fp"} <= costs.keys():
        raise InputError("give both cost_fn and cost_fp, or no costs")
    for error, right in (("cost_fn", "cost_tp"), ("cost_fp", "cost_tn")):
        dearer, cheaper = costs.get(error), costs.get(right, 0)
        if isinstance(dearer, Real) and isinstance(cheaper, Real) and not dearer > cheaper:
            bound = f"{right}, which is {cheaper:g}" if right in costs else "0"
            raise InputError(f"{error} must be above {bound}, but it is {dearer:g}")


def trivial_rule(figures: Mapping[str, Any]) -> str:
    """The baseline of an outcome's savings. Promises of format 2 only give its cost."""
    if "baseline_action" in figures:
        return f"choosing {figures['baseline_action']!r} for every row"
    share = figures.get("baseline_share", figures["cost_flag_all"] < figures["cost_flag_none"])
    if share in (0, 1):
        return f"flagging {'every' if share else 'no'} row"
    return f"flagging {_percent(share)} of the rows at random"


def _percent(share: float) -> str:
    return f"{100 * share:g}%"


def _amount(cost: float | str) -> str:
    return f"the row's {cost!r}" if isinstance(cost, str) else f"{cost:,.10g}"
