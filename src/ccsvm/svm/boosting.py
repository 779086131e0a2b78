"""Boosting by resampling, as both boosted classifiers do it."""

import math
from collections.abc import Callable, Iterator
from numbers import Integral
from typing import TypeVar

import numpy as np
from sklearn.utils import check_random_state

from ccsvm.classes import has_both_classes
from ccsvm.data.folds import Seed
from ccsvm.model.parts.basic import Linear
from ccsvm.svm.validation import positive_number

Member = TypeVar("Member")

_MIN_ERROR = 1e-10  # keeps the vote of a faultless member finite


def generator(random_state: Seed) -> np.random.Generator:
    return np.random.default_rng(check_random_state(random_state).randint(2**31))


def boost(
    fit: Callable[[np.ndarray], tuple[Member, np.ndarray, np.ndarray]],
    y: np.ndarray,
    n_estimators: int,
    random: np.random.Generator,
    learning_rate: float = 1.0,
) -> Iterator[tuple[Member, np.ndarray, float]]:
    """Each member that beats chance, with its training scores and its vote.

    `fit` takes how often each row was drawn. It returns a member, its scores, and how right it is
    on each row, from 0 to 1. After a draw of one class or a useless member, the weights start anew.
    """
    weights = np.ones(len(y))
    for _ in range(positive_number(n_estimators, "n_estimators", Integral)):
        counts = random.multinomial(len(weights), weights / weights.sum())
        if has_both_classes(y[counts > 0]):
            member, scores, right = fit(counts)
            error = min(max(((1 - right) * weights).sum() / weights.sum(), _MIN_ERROR), 0.5)
            if (vote := learning_rate * math.log((1 - error) / error)) > 0:
                weights *= np.exp(-vote * right)
                weights /= weights.max()
                yield member, scores, vote
                continue
        weights[:] = 1


def weighted_mean(votes: np.ndarray) -> Linear:
    return Linear(votes / votes.sum())
