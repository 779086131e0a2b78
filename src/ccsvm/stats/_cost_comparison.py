"""Cost curves averaged over folds, with a paired bootstrap of the test rows."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ccsvm.errors import InputError
from ccsvm.metrics import cost_curve, labelled_scores
from ccsvm.stats._estimates import ALPHA

Floats = NDArray[np.float64]

GRID = np.linspace(0, 1, 101)
_DRAWS_PER_BLOCK = 2_000_000
_NEGLIGIBLE = 1e-7  # the bootstrap sums in float32


@dataclass(frozen=True, eq=False)
class Fold:
    """One classifier's scores on one test set.

    Attributes:
        rows: an integer id for each row. Needed when a row is in several folds, as in repeated
            cross-validation, so that it is resampled as one row and not as several.
        threshold_at: maps probability costs to thresholds chosen without these rows, such as
            `cost_curve(y_train, training_scores).threshold_at`. Without it, thresholds are
            chosen with hindsight on this fold, which gives its cost curve.
    """

    y_true: ArrayLike
    y_score: ArrayLike
    rows: ArrayLike | None = None
    threshold_at: Callable[[Floats], ArrayLike] | None = None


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
        lower, upper = np.quantile(self.resampled[name], [ALPHA / 2, 1 - ALPHA / 2], axis=0)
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


def compare_costs(
    classifiers: Mapping[str, Sequence[Fold]],
    pos_label: Any = None,
    n_resamples: int = 1000,
    random_state: int = 0,
) -> CostComparison:
    """Average each classifier's normalised cost over the same folds, and bootstrap the rows.

    Rows are drawn within each class, and the same draws serve every classifier. Models and
    thresholds stay fixed, so bands show the uncertainty that comes from the test rows.
    """
    if not classifiers or not all(classifiers.values()):
        raise InputError("at least one classifier with at least one fold is needed")
    rows, positive = _shared_rows(classifiers, pos_label)
    costs = np.zeros((len(positive), len(classifiers), len(GRID)), dtype=np.float32)
    means = {}
    for index, (name, folds) in enumerate(classifiers.items()):
        means[name] = np.zeros(len(GRID))
        for fold, fold_rows in zip(folds, rows, strict=True):
            shares = _cost_shares(fold, pos_label) / len(folds)
            costs[fold_rows, index] += shares
            means[name] += shares.sum(axis=0)
    rng = np.random.default_rng(random_state)
    by_row = costs.reshape(len(positive), -1)
    totals = sum(_resampled_sums(by_row[rows], n_resamples, rng) for rows in (positive, ~positive))
    resampled = np.reshape(totals, (n_resamples, len(classifiers), -1)).swapaxes(0, 1)
    return CostComparison(GRID.copy(), means, dict(zip(classifiers, resampled, strict=True)))


def _shared_rows(
    classifiers: Mapping[str, Sequence[Fold]], pos_label: Any
) -> tuple[list[NDArray[np.intp]], NDArray[np.bool_]]:
    """Each fold's rows as positions among all distinct rows, and which of those are positive."""
    (first, layout), *others = (
        (name, _row_layout(folds, pos_label)) for name, folds in classifiers.items()
    )
    for name, other in others:
        if not all(map(np.array_equal, layout, other)):
            raise InputError(f"{name!r} and {first!r} were not scored on the same folds and rows")
    sizes, ids, labels = layout
    _, first_seen, positions = np.unique(ids, return_index=True, return_inverse=True)
    if (labels[first_seen][positions] != labels).any():
        raise InputError("the same row id has different labels in different folds")
    rows = np.split(positions, np.cumsum(sizes)[:-1])
    if any(len(np.unique(fold_rows)) < len(fold_rows) for fold_rows in rows):
        raise InputError("a row id appears twice in one fold")
    return rows, labels[first_seen]


def _row_layout(folds: Sequence[Fold], pos_label: Any) -> tuple[NDArray[Any], ...]:
    labels = [labelled_scores(fold.y_true, fold.y_score, pos_label)[0] for fold in folds]
    sizes = np.array([len(fold_labels) for fold_labels in labels])
    if all(fold.rows is None for fold in folds):
        return sizes, np.arange(sizes.sum()), np.concatenate(labels)
    ids = [np.asarray(fold.rows) for fold in folds]
    if [fold_ids.shape for fold_ids in ids] != [fold_labels.shape for fold_labels in labels]:
        raise InputError("rows must give one id for each row of every fold")
    return sizes, np.concatenate(ids), np.concatenate(labels)


def _cost_shares(fold: Fold, pos_label: Any) -> Floats:
    """What each row adds to the fold's normalised cost at each probability cost."""
    positive, scores = labelled_scores(fold.y_true, fold.y_score, pos_label)
    threshold_at = fold.threshold_at or cost_curve(positive, scores).threshold_at
    wrong = (scores[:, None] > np.asarray(threshold_at(GRID))) != positive[:, None]
    at_stake = np.array([(1 - GRID) / (~positive).sum(), GRID / positive.sum()])
    return wrong * at_stake[positive.astype(np.intp)]


def _resampled_sums(
    values: NDArray[np.float32], n_resamples: int, rng: np.random.Generator
) -> Floats:
    """Column sums of bootstrap samples of the rows, in blocks that bound the memory."""
    n = len(values)
    block = max(1, _DRAWS_PER_BLOCK // n)
    sums = []
    for start in range(0, n_resamples, block):
        draws = rng.integers(n, size=(min(block, n_resamples - start), n))
        counts = np.array([np.bincount(draw, minlength=n) for draw in draws], dtype=np.float32)
        sums.append(counts @ values)
    return np.concatenate(sums, dtype=np.float64)
