"""Cost curves averaged over folds, with a paired bootstrap of the test rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ccsvm.errors import InputError
from ccsvm.metrics import cost_curve, labelled_scores
from ccsvm.stats._bands import CostComparison, Floats

GRID = np.linspace(0, 1, 101)
_DRAWS_PER_BLOCK = 2_000_000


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
    means, unseen = {}, {}
    for index, (name, folds) in enumerate(classifiers.items()):
        by_row, nontrivial = _row_costs(folds, rows, len(positive), pos_label)
        costs[:, index], means[name] = by_row, by_row.sum(axis=0)
        seed = [random_state, *str(name).encode()]
        unseen[name] = nontrivial * _unseen_errors(positive, n_resamples, seed)
    rng = np.random.default_rng(random_state)
    flat = costs.reshape(len(positive), -1)
    totals = sum(_resampled_sums(flat[side], n_resamples, rng) for side in (positive, ~positive))
    by_classifier = np.reshape(totals, (n_resamples, len(classifiers), -1)).swapaxes(0, 1)
    resampled = {
        name: np.minimum(sums + unseen[name], _highest_cost(folds))
        for (name, folds), sums in zip(classifiers.items(), by_classifier, strict=True)
    }
    return CostComparison(GRID.copy(), means, resampled)


def _row_costs(
    folds: Sequence[Fold], rows: list[NDArray[np.intp]], n_rows: int, pos_label: Any
) -> tuple[Floats, Floats]:
    """What each row adds to the mean cost, and the share of folds with a finite threshold."""
    costs, nontrivial = np.zeros((n_rows, len(GRID))), np.zeros(len(GRID))
    for fold, fold_rows in zip(folds, rows, strict=True):
        positive, scores = labelled_scores(fold.y_true, fold.y_score, pos_label)
        threshold_at = fold.threshold_at or cost_curve(positive, scores).threshold_at
        thresholds = np.asarray(threshold_at(GRID), dtype=np.float64)
        if np.isnan(thresholds).any():
            raise InputError("threshold_at gave missing values")
        wrong = (scores[:, None] > thresholds) != positive[:, None]
        costs[fold_rows] += wrong * _cost_of_one_error(positive)[positive.astype(np.intp)]
        nontrivial += np.isfinite(thresholds)
    return costs / len(folds), nontrivial / len(folds)


def _highest_cost(folds: Sequence[Fold]) -> Floats | float:
    """With hindsight, no classifier costs more than flagging none or all."""
    return 1.0 if any(fold.threshold_at for fold in folds) else np.minimum(GRID, 1 - GRID)


def _unseen_errors(positive: NDArray[np.bool_], n_resamples: int, seed: list[int]) -> Floats:
    """Noise with the variance of one error in each class.

    Resampling cannot produce an error that the sample lacks, so with few positives a plain
    bootstrap is sure of rates that it has barely seen.
    """
    errors = np.random.default_rng(seed).laplace(scale=np.sqrt(0.5), size=(n_resamples, 2))
    return errors @ _cost_of_one_error(positive)


def _cost_of_one_error(positive: NDArray[np.bool_]) -> Floats:
    """For a negative row and for a positive row, at each probability cost."""
    return np.array([(1 - GRID) / (~positive).sum(), GRID / positive.sum()])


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
