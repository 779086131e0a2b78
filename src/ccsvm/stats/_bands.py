"""Cost curves with their bands, and the ranges that can be read from them."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from ccsvm.metrics._inputs import Floats
from ccsvm.stats._estimates import ALPHA

_NEGLIGIBLE = 1e-7  # the bootstrap sums in float32


@dataclass(frozen=True, eq=False)
class Band:
    """A mean curve between the limits of its 95% band; for costs, `x` is the probability cost."""

    x: Floats
    mean: Floats
    lower: Floats
    upper: Floats

    @property
    def area(self) -> float:
        return float(np.trapezoid(self.mean, self.x))

    def significant_ranges(self) -> list[tuple[float, float, int]]:
        """(start, stop, sign) of each stretch where the band is wholly below or above zero."""
        signs = (self.lower > _NEGLIGIBLE).astype(int) - (self.upper < -_NEGLIGIBLE)
        return [run for run in _runs(self.x, signs.tolist()) if run[2]]


@dataclass(frozen=True, eq=False)
class CostComparison:
    """Each classifier's mean cost, and the same on every bootstrap sample."""

    probability_cost: Floats
    means: dict[str, Floats]
    resampled: dict[str, Floats]

    def band(self, name: str) -> Band:
        """The mean normalised cost with a percentile band that holds at each point."""
        ordered = np.sort(self.resampled[name], axis=0)  # several times faster than `quantile`
        tail = round(ALPHA / 2 * (len(ordered) - 1))
        lower, upper = ordered[[tail, -1 - tail]].clip(min=0)
        return Band(self.probability_cost, self.means[name], lower, upper)

    def difference(self, first: str, second: str) -> Band:
        """`first` minus `second`, with a band that holds at all points at once.

        A pointwise band would find a significant range between most pairs of equal classifiers.
        """
        mean = self.means[first] - self.means[second]
        errors = self.resampled[first] - self.resampled[second] - mean
        spread = errors.std(axis=0)
        worst = (np.abs(errors) / np.where(spread > _NEGLIGIBLE, spread, np.inf)).max(axis=1)
        reach = np.quantile(worst, 1 - ALPHA) * spread
        return Band(self.probability_cost, mean, mean - reach, mean + reach)

    def cheapest_ranges(self) -> list[tuple[float, float, str | None]]:
        """Which classifier has the least mean cost where; see `cheapest_ranges`."""
        return cheapest_ranges(self.probability_cost, self.means)


def cheapest_ranges(
    probability_cost: Floats, costs: Mapping[str, Floats]
) -> list[tuple[float, float, str | None]]:
    """(start, stop, name) of the classifier with the least cost, from 0 to 1.

    The name is None where none beats the cheaper of flagging every row and flagging none.
    Of classifiers that tie, the first is named.
    """
    x, names = probability_cost, [None, *costs]
    inner = np.array([np.minimum(x, 1 - x), *costs.values()])[:, 1:-1]
    cheapest = [names[i] for i in (inner <= inner.min(axis=0) + _NEGLIGIBLE).argmax(axis=0)]
    # A trivial classifier costs nothing at 0 and 1 themselves, so they follow their neighbours.
    return _runs(x, [cheapest[0], *cheapest, cheapest[-1]])


def _runs(x: Floats, values: Sequence[Hashable]) -> list[tuple[float, float, Any]]:
    """Stretches of equal values, meeting midway between points."""
    edges = np.concatenate((x[:1], (x[:-1] + x[1:]) / 2, x[-1:])).round(12).tolist()
    runs, start = [], 0
    for value, members in groupby(values):
        stop = start + len(list(members))
        runs.append((edges[start], edges[stop], value))
        start = stop
    return runs
