"""What a column's words say of the label, as one score: ridge regression on their TF-IDF."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from ccsvm.data.dataset import Dataset
from ccsvm.data.folds import draw_folds
from ccsvm.model.parts.derived import BUCKETS, WordScore, term_counts, texts_of

SEVERAL_ROWS = 3  # a model keeps nothing that fewer rows say
_MOST_TERMS = 200_000
_WORD_WEIGHT = 1.5  # against the runs of characters, which outnumber them
_FOLDS = 5
_PENALTIES = (20.0, 5.0, 1.25, 0.3)
_MOST_STEPS, _CONVERGED = 12, 1e-4
_LEAST_EVIDENCE = 4.0  # in standard errors, which cross-validation understates


def fit_word_score(column: pd.DataFrame, data: Dataset) -> tuple[WordScore, np.ndarray, bool]:
    """The part; the training rows' scores, each learnt from other rows; and whether they tell."""
    texts, index = texts_of(column)
    part, X = _vectorised(texts, np.bincount(index))
    folds, weights = _folds(data), data.row_weights() / data.row_weights().mean()
    # A model for each fold, and a last one for all rows.
    shares = weights[:, None] * (folds[:, None] != np.arange(folds.max() + 2))
    errors = shares * (data.y[:, None] - (data.y[:, None] * shares).sum(0) / shares.sum(0))
    sizes, sums = (
        np.column_stack([np.bincount(index, each) for each in amounts.T]).astype(np.float32)
        for amounts in (shares, errors)
    )
    coef, aims = np.zeros((X.shape[1], sizes.shape[1]), np.float32), X.T @ sums
    most, scores = -np.inf, np.zeros(len(data))
    for penalty in _PENALTIES:
        coef = _ridge(X, sizes, aims, penalty, coef)
        held_out = (X @ coef)[index, folds].astype(np.float64)
        away = held_out - np.average(held_out, weights=weights)
        noise = (
            np.square(weights * away).sum() * data.positive_share() * (1 - data.positive_share())
        )
        if (evidence := (errors[:, -1] * away).sum() / np.sqrt(noise + 1e-300)) <= most:
            break
        most, scores, part = evidence, held_out, replace(part, weights=_like_the_folds(coef))
    return part, scores, most > _LEAST_EVIDENCE


def _like_the_folds(coef: np.ndarray) -> np.ndarray:
    """The last model at the others' size, so that new rows' scores spread as held-out ones do."""
    squares = np.square(coef, dtype=np.float64).sum(axis=0)
    return coef[:, -1] * float(np.sqrt(squares[:-1].mean() / (squares[-1] or 1)))


def _vectorised(texts: list[str], rows: np.ndarray) -> tuple[WordScore, sparse.csr_array]:
    """`rows` counts the rows that have each text."""
    blocks, spread, done = list(term_counts(texts)), np.zeros(BUCKETS), 0
    for block in blocks:
        own = rows[done : (done := done + block.shape[0])].astype(float)
        np.add.at(spread, block.indices, np.repeat(own, np.diff(block.indptr)))
    shared = np.flatnonzero(spread >= SEVERAL_ROWS)
    buckets = np.sort(shared[np.argsort(-spread[shared], kind="stable")[:_MOST_TERMS]])
    idf = (1 + np.log(rows.sum() / spread[buckets])) * np.where(
        buckets < BUCKETS // 2, _WORD_WEIGHT, 1
    )
    part = WordScore(buckets.astype(np.int32), idf.astype(np.float32), np.zeros(len(buckets)))
    return part, sparse.vstack([part.tf_idf(blocks.pop(0)) for _ in range(len(blocks))])


def _folds(data: Dataset) -> np.ndarray:
    """Each row's fold. Rows of one group, or else of one period, cannot vouch for each other."""
    folds = np.arange(len(data)) % 2
    if data.groups is None and data.times is not None:
        return data.times.argsort(kind="stable").argsort() * _FOLDS // len(data)
    for fold, (_, test) in enumerate(draw_folds(_FOLDS, data.y, data.groups)):
        folds[test] = fold
    return folds


def _ridge(
    X: sparse.csr_array, sizes: np.ndarray, aims: np.ndarray, penalty: float, coef: np.ndarray
) -> np.ndarray:
    """Conjugate gradients from `coef`, for all models in each pass over X."""

    def curved(step: np.ndarray) -> np.ndarray:
        return X.T @ (sizes * (X @ step)) + penalty * step

    def dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.einsum("ij,ij->j", first, second) + 1e-20

    step = rest = aims - curved(coef)
    size, enough = dot(rest, rest), _CONVERGED * dot(aims, aims)
    for _ in range(_MOST_STEPS):
        if (size <= enough).all():
            break
        change = curved(step)
        length = size / dot(step, change)
        coef, rest = coef + length * step, rest - length * change
        before, size = size, dot(rest, rest)
        step = rest + size / before * step
    return coef
