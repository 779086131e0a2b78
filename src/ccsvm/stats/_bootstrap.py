"""Cost curves averaged over folds, with a paired bootstrap of the test rows."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ccsvm.errors import InputError
from ccsvm.metrics import cost_curve, labelled_scores
from ccsvm.metrics._inputs import Floats
from ccsvm.metrics._weights import in_proportion
from ccsvm.stats._bands import CostComparison
from ccsvm.stats._units import independent_units

GRID = np.linspace(0, 1, 101)
_STAKES = np.array([1 - GRID, GRID])  # the weights of the two classes' error rates


@dataclass(frozen=True, eq=False)
class Fold:
    """One classifier's scores on one test set.

    Attributes:
        rows: an integer id for each row. Needed when a row is in several folds, as in repeated
            cross-validation, so that it is resampled as one row and not as several.
        threshold_at: maps probability costs to thresholds chosen without these rows, such as
            `cost_curve(y_train, training_scores).threshold_at`. Without it, thresholds are
            chosen with hindsight on this fold, which gives its cost curve.
        groups: an id for each row; rows with one id are not independent, and are drawn together.
        weights: how much each row counts within its class.
    """

    y_true: ArrayLike
    y_score: ArrayLike
    rows: ArrayLike | None = None
    threshold_at: Callable[[Floats], ArrayLike] | None = None
    groups: ArrayLike | None = None
    weights: ArrayLike | None = None


def compare_costs(
    classifiers: Mapping[str, Sequence[Fold]],
    pos_label: Hashable = None,
    n_resamples: int = 1000,
    random_state: int = 0,
) -> CostComparison:
    """Average each classifier's normalised cost over the same folds, and bootstrap the rows.

    The classes keep their sizes, groups are drawn whole, and the same draws serve every
    classifier. Models and thresholds stay fixed, so bands show the uncertainty that comes from
    the test rows.
    """
    if not classifiers or not all(classifiers.values()):
        raise InputError("at least one classifier with at least one fold is needed")
    rows, positive, groups = _shared_rows(classifiers, pos_label)
    rng = np.random.default_rng(random_state)
    units = independent_units(groups, len(positive), rng)
    drawn = _draw_counts(units.count, n_resamples, rng) * np.float32(units.widening)
    cells = [positive[fold_rows] * units.count + units.unit[fold_rows] for fold_rows in rows]
    means, resampled = {}, {}
    for name, folds in classifiers.items():
        errors, shares, nontrivial = _unit_errors(folds, cells, units.count, pos_label)
        rates = errors.sum(axis=1, keepdims=True)
        means[name] = (rates[:, 0] * _STAKES).sum(axis=0)
        # What each unit adds to the cost, beyond its share of the classes' errors.
        residuals = errors - shares * rates
        excess = np.einsum("cux,cx->ux", residuals, _STAKES).astype(np.float32)
        one_error = _one_error(positive, residuals, rates)
        unseen = _unseen_errors(one_error, n_resamples, [random_state, *str(name).encode()])
        costs = means[name] + drawn @ excess + nontrivial * unseen
        resampled[name] = np.minimum(costs, _highest_cost(folds))
    return CostComparison(GRID.copy(), means, resampled)


def _draw_counts(units: int, n_resamples: int, rng: np.random.Generator) -> NDArray[np.float32]:
    """How often each bootstrap sample holds each unit."""
    draws = rng.integers(units, size=(n_resamples, units)) + units * np.arange(n_resamples)[:, None]
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(np.float32)


def _unit_errors(
    folds: Sequence[Fold], cells: list[NDArray[np.intp]], units: int, pos_label: Hashable
) -> tuple[Floats, Floats, Floats]:
    """By class and unit, what it adds to the mean error rate at each x, and its share of the class.

    The third value is the share of folds with a finite threshold at each x.
    """
    places, nontrivial = len(GRID) + 1, np.zeros(len(GRID))
    # Rows are tallied by the first threshold that flags them. Thresholds that fall as x rises,
    # as those of a cost curve do, are in one order in every fold and so share a tally.
    tallies: dict[tuple[int, ...], Floats] = defaultdict(lambda: np.zeros(2 * units * places))
    for fold, cell in zip(folds, cells, strict=True):
        positive, scores = labelled_scores(fold.y_true, fold.y_score, pos_label)
        weights = np.ones(len(scores)) if fold.weights is None else np.asarray(fold.weights, float)
        counted = slice(None) if fold.threshold_at else in_proportion(weights)
        threshold_at = (
            fold.threshold_at or cost_curve(positive[counted], scores[counted]).threshold_at
        )
        thresholds = np.broadcast_to(np.asarray(threshold_at(GRID), dtype=np.float64), GRID.shape)
        if np.isnan(thresholds).any():
            raise InputError("threshold_at gave missing values")
        order = np.argsort(-thresholds, kind="stable")
        first = np.searchsorted(-thresholds[order], -scores, side="right")
        share = weights / np.bincount(positive, weights)[positive.astype(np.intp)] / len(folds)
        np.add.at(tallies[tuple(order.tolist())], cell * places + first, share)
        nontrivial += np.isfinite(thresholds) / len(folds)
    summed = sum(
        tally.reshape(2, units, places).cumsum(axis=2).take([*np.argsort(ordered), -1], axis=2)
        for ordered, tally in tallies.items()
    )
    errors, shares = np.split(np.asarray(summed), [-1], axis=2)
    errors[1] = shares[1] - errors[1]
    return errors, shares, nontrivial


def _highest_cost(folds: Sequence[Fold]) -> Floats | float:
    """With hindsight, no classifier costs more than flagging none or all."""
    return 1.0 if any(fold.threshold_at for fold in folds) else np.minimum(GRID, 1 - GRID)


def _one_error(positive: NDArray[np.bool_], residuals: Floats, rates: Floats) -> Floats:
    """What one error adds to each class's rate: a row's share, or more if groups err together."""
    variance = np.einsum("cux,cux->c", residuals, residuals)
    of_one_row = (rates * (1 - rates)).sum(axis=(1, 2))
    counts = np.array([(~positive).sum(), positive.sum()])
    return np.maximum(1 / counts, variance / np.maximum(of_one_row, 1e-9))


def _unseen_errors(one_error: Floats, n_resamples: int, seed: list[int]) -> Floats:
    """Noise with the variance of one error in each class.

    Resampling cannot produce an error that the sample lacks, so with few positives a plain
    bootstrap is sure of rates that it has barely seen.
    """
    errors = np.random.default_rng(seed).laplace(scale=np.sqrt(0.5), size=(n_resamples, 2))
    return errors * one_error @ _STAKES


def _shared_rows(
    classifiers: Mapping[str, Sequence[Fold]], pos_label: Hashable
) -> tuple[list[NDArray[np.intp]], NDArray[np.bool_], NDArray[Any]]:
    """Each fold's rows as positions among all distinct rows, and the class and group of those."""
    (first, layout), *others = (
        (name, _row_layout(folds, pos_label)) for name, folds in classifiers.items()
    )
    for name, other in others:
        if not all(map(np.array_equal, layout, other)):
            raise InputError(f"{name!r} and {first!r} were not scored on the same folds and rows")
    sizes, ids, labels, groups = layout
    _, first_seen, positions = np.unique(ids, return_index=True, return_inverse=True)
    if (labels[first_seen][positions] != labels).any():
        raise InputError("the same row id has different labels in different folds")
    rows = np.split(positions, np.cumsum(sizes)[:-1])
    if any(np.bincount(fold_rows).max() > 1 for fold_rows in rows):
        raise InputError("a row id appears twice in one fold")
    return rows, labels[first_seen], groups[first_seen]


def _row_layout(folds: Sequence[Fold], pos_label: Hashable) -> tuple[NDArray[Any], ...]:
    labels = [labelled_scores(fold.y_true, fold.y_score, pos_label)[0] for fold in folds]
    sizes = np.array([len(fold_labels) for fold_labels in labels])
    ids = _joined([fold.rows for fold in folds], sizes, "rows", np.arange(sizes.sum()))
    groups = _joined([fold.groups for fold in folds], sizes, "groups", ids)
    return sizes, ids, np.concatenate(labels), groups


def _joined(
    parts: list[Any], sizes: NDArray[Any], name: str, default: NDArray[Any]
) -> NDArray[Any]:
    if all(part is None for part in parts):
        return default
    if [np.shape(part) for part in parts] != [(size,) for size in sizes]:
        raise InputError(f"{name} must give one id for each row of every fold")
    return np.concatenate(parts)
