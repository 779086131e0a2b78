"""Numbers as people read them."""

from collections.abc import Callable
from math import floor, isfinite, isnan, log10

from ccsvm.stats import Interval

NOT_AVAILABLE = "n/a"


def percent(value: float) -> str:
    """For tables whose title gives the unit."""
    return NOT_AVAILABLE if isnan(value) else f"{100 * value:.1f}"


def share(value: float) -> str:
    """For sentences: whole percent, unless that would hide how near it is to none or all."""
    if isnan(value):
        return NOT_AVAILABLE
    return f"{value:.1%}" if 0 < abs(value) < 0.095 or 0.99 < value < 1 else f"{value:.0%}"


def amount(value: float, like: float | None = None) -> str:
    """With the decimals that give `like`, or the value itself, three significant digits."""
    size = abs(like or value or 1)
    return f"{value:,.{max(0, 2 - floor(log10(size)))}f}" if isfinite(value) else NOT_AVAILABLE


def span(interval: Interval, show: Callable[[float], str]) -> str:
    bounded = isfinite(interval.upper - interval.lower)
    return f"{show(interval.lower)} to {show(interval.upper)}" if bounded else "unknown"


def p_text(p_value: float) -> str:
    return "< 0.001" if p_value < 0.001 else f"{p_value:.3f}"
