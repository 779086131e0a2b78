"""Drawing rows by weight, as both boosted classifiers do."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

MIN_ERROR = 1e-10  # keeps the vote of a faultless member finite


def generator(random_state: Any) -> np.random.Generator:
    return np.random.default_rng(check_random_state(random_state).randint(2**31))


def draw_counts(random: np.random.Generator, weights: np.ndarray) -> np.ndarray:
    """How often each row comes up in as many draws as there are rows."""
    return random.multinomial(len(weights), weights / weights.sum())


def has_both_classes(counts: np.ndarray, minority: np.ndarray) -> bool:
    return bool(counts[minority].any() and counts[~minority].any())


def log_odds(error: float) -> float:
    """`log((1 - error) / error)`, from which a member's vote follows."""
    error = max(error, MIN_ERROR)
    return float(np.log((1 - error) / error))
