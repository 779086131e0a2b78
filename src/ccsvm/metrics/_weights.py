"""Weighted rows as repeated ones, so that any measure can take weights."""

import numpy as np

_LEAST_COPIES, _MOST_ROWS = 20, 2_000_000


def in_proportion(weights: np.ndarray) -> np.ndarray | slice:
    """The rows, each repeated in proportion to its weight. Whole multiples are exact."""
    if weights.min() == weights.max():
        return slice(None)
    least = weights[weights > 0].min()
    copies = np.clip(_MOST_ROWS * least // weights.sum(), 1, _LEAST_COPIES)
    ends = (weights / max(least / copies, weights.sum() / _MOST_ROWS / 5)).cumsum().round()
    return np.repeat(np.arange(len(weights)), np.diff(ends, prepend=0).astype(np.intp))
