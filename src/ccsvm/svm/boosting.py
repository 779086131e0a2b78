"""Drawing rows by weight and combining members, as both boosted classifiers do."""

import math

import numpy as np
from sklearn.utils import check_random_state

from ccsvm.data.folds import Seed
from ccsvm.model.parts.basic import Linear

MIN_ERROR = 1e-10  # keeps the vote of a faultless member finite


def generator(random_state: Seed) -> np.random.Generator:
    return np.random.default_rng(check_random_state(random_state).randint(2**31))


def draw_counts(random: np.random.Generator, weights: np.ndarray) -> np.ndarray:
    """How often each row comes up in as many draws as there are rows."""
    return random.multinomial(len(weights), weights / weights.sum())


def vote_for(errors: np.ndarray, weights: np.ndarray) -> float:
    """`log((1 - error) / error)` for the weighted mean error; zero if no better than chance."""
    error = min(max((errors * weights).sum() / weights.sum(), MIN_ERROR), 0.5)
    return math.log((1 - error) / error)


def weighted_mean(votes: np.ndarray) -> Linear:
    return Linear(votes / votes.sum())
