"""What the values of a category, or of a pair of columns, add to the log-odds.

Each function gives the part for new rows, and the column for the training rows. Where a value
has few rows, a training row's effect comes from other groups, or it would betray the row's label.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from ccsvm.data.dataset import Dataset
from ccsvm.model.parts.frames import Effect

_FOLDS = 8  # of the groups; each takes its effects from the other seven
_FOLD_SEED = 8128  # not 0, whose draws may also have generated the table
_FEW_VALUES = 20  # whose order betrays next to nothing
_VARIANCE_RANGE = (1e-3, 2.0)
_LONGEST_STEP = 1.5
_MOST_PAIRS, _LEAST_EVIDENCE = 8, 5.0  # in standard errors
_MOST_PAIRED_COLUMNS = 30  # of each kind
_MOST_DISCRETE_VALUES = 64
_MOST_CROSSED_COLUMNS, _CROSSED_CELLS = 9, 1_000_000  # the model holds up to one effect per cell
_SCREENED_CELLS = 30_000_000  # rows times pairs


class Levels(NamedTuple):
    values: np.ndarray
    of_rows: np.ndarray


def category_effect(data: Dataset, *columns: int) -> tuple[Effect, np.ndarray]:
    """Each value's log-odds less those of all rows, shrunk as far as they could be chance.

    With two columns, a value is a combination of theirs.
    """
    singles, weights = [levels_of(data.features[:, c]) for c in columns], data.row_weights()
    levels = Levels(np.arange(len(singles[0].values)), singles[0].of_rows)
    levels = levels_of(_keys(singles)) if singles[1:] else levels
    rate = data.positive_share()
    cells, hits, rows = _tally(data, levels, weights * data.y, weights)
    all_hits, all_rows = hits.sum(axis=1, keepdims=True), rows.sum(axis=1, keepdims=True)
    noise = rate * (1 - rate)
    prior = _precision(all_hits - rate * all_rows, noise * all_rows) / noise

    def effects(hits: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return (logit((hits + prior * rate) / (rows + prior)) - logit(rate)).ravel()

    values = [single.values for single in singles]
    part = Effect(list(columns), values, levels.values, effects(all_hits, all_rows))
    if len(rows) <= _FEW_VALUES:
        return part, part.effects[levels.of_rows]
    return part, effects(all_hits - hits, all_rows - rows)[cells]


def crossed_effects(data: Dataset) -> list[tuple[Effect, np.ndarray]]:
    """The whole effect of each pair of many-valued categories, whose values trees cannot match.

    Their combinations are too rare for a screen, which would pass few of them.
    """
    sizes = {column: data.features[:, column].max() - 1 for column in data.categorical}
    widest = sorted((c for c in sizes if sizes[c] > _FEW_VALUES), key=lambda c: -sizes[c])
    pairs = list(combinations(widest[:_MOST_CROSSED_COLUMNS], 2))[: _CROSSED_CELLS // len(data)]
    return [category_effect(data, *pair) for pair in pairs]


def pair_effects(data: Dataset) -> list[tuple[Effect, np.ndarray]]:
    """The pairs whose combinations tell most beyond what the single columns tell.

    A category pairs with another, or with a number of few values. Trees pair numbers better.
    """
    categories = data.categorical
    levels = _pairable(data.features, categories) if categories else {}
    # A pair's effect could undo a constraint on its number.
    levels = {column: own for column, own in levels.items() if column not in data.signs}
    pairs = [pair for pair in combinations(levels, 2) if pair[0] in categories]
    if not pairs:
        return []
    errors, curvatures = unexplained(data, list(levels.values()))
    screened = slice(None, None, -(-len(data) * len(pairs) // _SCREENED_CELLS))

    def keys(pair: tuple[int, int], rows: slice) -> np.ndarray:
        return _keys([levels[column] for column in pair], rows)

    strengths = {
        p: evidence(keys(p, screened), errors[screened], curvatures[screened]) for p in pairs
    }
    telling = sorted(
        (p for p in pairs if strengths[p] > _LEAST_EVIDENCE), key=lambda p: -strengths[p]
    )
    found = []
    for pair in telling[:_MOST_PAIRS]:
        joint = levels_of(keys(pair, slice(None)))
        cells, error, curvature = _tally(data, joint, errors, curvatures)
        all_error, all_curvature = (
            error.sum(axis=1, keepdims=True),
            curvature.sum(axis=1, keepdims=True),
        )
        prior = _precision(all_error, all_curvature)
        effects = (all_error / (all_curvature + prior)).ravel()
        part = Effect(list(pair), [levels[c].values for c in pair], joint.values, effects)
        found.append(
            (part, ((all_error - error) / (all_curvature - curvature + prior)).ravel()[cells])
        )
    return found


def levels_of(values: np.ndarray) -> Levels:
    return Levels(*np.unique(values, return_inverse=True))


def _keys(columns: list[Levels], rows: slice = slice(None)) -> np.ndarray:
    """Each row's place in the grid that the columns' values span."""
    sizes = [len(levels.values) for levels in columns]
    return np.asarray(np.ravel_multi_index([levels.of_rows[rows] for levels in columns], sizes))


def _tally(data: Dataset, levels: Levels, *amounts: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each row's cell in a table of levels by folds, and each amount's sums in that table."""
    groups = np.arange(len(data)) if data.groups is None else data.groups
    folds = np.random.default_rng(_FOLD_SEED).integers(_FOLDS, size=groups.max() + 1)[groups]
    cells, size = levels.of_rows * _FOLDS + folds, len(levels.values) * _FOLDS
    return cells, *(np.bincount(cells, amount, size).reshape(-1, _FOLDS) for amount in amounts)


def _precision(errors: np.ndarray, curvatures: np.ndarray) -> float:
    """One over the variance of the true effects, from how far the levels stray beyond chance."""
    variance = ((errors**2 / curvatures).sum() - errors.size) / curvatures.sum()
    return float(1 / np.clip(variance, *_VARIANCE_RANGE))


def _pairable(X: np.ndarray, categories: tuple[int, ...]) -> dict[int, Levels]:
    """The categories with most values, which trees find hardest, and then the discrete numbers."""
    levels = {column: levels_of(X[:, column]) for column in categories}
    widest = sorted(levels, key=lambda column: -len(levels[column].values))[:_MOST_PAIRED_COLUMNS]
    numbers = (column for column in range(X.shape[1]) if column not in levels)
    discrete = [c for c in numbers if len(np.unique(X[:, c])) <= _MOST_DISCRETE_VALUES]
    return {
        c: levels.get(c) or levels_of(X[:, c]) for c in widest + discrete[:_MOST_PAIRED_COLUMNS]
    }


def unexplained(data: Dataset, columns: list[Levels]) -> tuple[np.ndarray, np.ndarray]:
    """The slope and curvature of each row's log-likelihood, under a sum of single effects."""
    log_odds = np.full(len(data), logit(data.positive_share()))
    weights = data.row_weights()

    def derivatives() -> tuple[np.ndarray, np.ndarray]:
        fitted = expit(log_odds.clip(-20, 20))
        return weights * (data.y - fitted), weights * fitted * (1 - fitted)

    effects = [np.zeros(len(levels.values)) for levels in columns]
    for levels, effect in 2 * list(zip(columns, effects, strict=True)):
        error, curvature = (np.bincount(levels.of_rows, amount) for amount in derivatives())
        prior = _precision(error + curvature * effect, curvature)
        step = np.clip(
            (error - prior * effect) / (curvature + prior), -_LONGEST_STEP, _LONGEST_STEP
        )
        effect += step
        log_odds += step[levels.of_rows]
    return derivatives()


def evidence(keys: np.ndarray, errors: np.ndarray, curvatures: np.ndarray) -> float:
    """How far the errors of rows that share a key agree, in standard errors."""
    if keys.max() > 4 * len(keys):
        keys = levels_of(keys).of_rows
    error, square, curvature = (
        np.bincount(keys, amount) for amount in (errors, errors**2, curvatures)
    )
    agreement = (error**2 - square) / (curvature + 2)
    return float(agreement.sum() / np.sqrt(2 * np.square(curvature / (curvature + 2)).sum()))
