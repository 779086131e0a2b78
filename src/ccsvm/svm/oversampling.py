"""RAMOBoost's synthetic minority rows."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from ccsvm.svm.neighbours import Neighbours
from ccsvm.svm.solver.compiling import compiled
from ccsvm.svm.validation import Matrix


class RankedOversampler:
    """Seeds new rows most often at the minority rows that the majority surrounds."""

    def __init__(
        self, X: Matrix, minority: np.ndarray, k_rank: int, k_neighbors: int, alpha: float
    ) -> None:
        self.X, self._rare, self._k_neighbors = X, minority.nonzero()[0], k_neighbors
        self._neighbours = Neighbours(X)
        nearest = self._neighbours.nearest(np.arange(len(minority)), self._rare, k_rank)
        self._ranks = expit(alpha * (~minority[nearest]).sum(axis=1))

    def balanced(
        self, labels: np.ndarray, counts: np.ndarray, random: np.random.Generator
    ) -> tuple[Matrix, np.ndarray, np.ndarray]:
        """Rows, labels and counts of a draw, followed by as many new rows as even it out."""
        rare_counts = counts[self._rare]
        drawn, gap = rare_counts.nonzero()[0], max(0, len(counts) - 2 * int(rare_counts.sum()))
        pool, odds = self._rare[drawn], (self._ranks * rare_counts)[drawn]
        uses = random.multinomial(gap, odds / odds.sum())
        used = uses.nonzero()[0]
        places = np.arange(len(used)).repeat(uses[used])
        seeds = partners = used[places]
        if len(pool) > 1 and gap:
            nearest = self._neighbours.nearest(pool, used, self._k_neighbors)
            partners = nearest[places, random.integers(nearest.shape[1], size=gap)]
        return (
            _with_points_between(self.X, pool[seeds], pool[partners], random.random(gap)),
            np.concatenate([labels, labels[pool[0]].repeat(gap)]),
            np.concatenate([counts, np.ones(gap, int)]),
        )


def _with_points_between(
    X: Matrix, starts: np.ndarray, ends: np.ndarray, shares: np.ndarray
) -> Matrix:
    """X, and then the points that lie these `shares` of the way from `X[starts]` to `X[ends]`."""
    if sparse.issparse(X):
        return sparse.vstack([X, X[starts] + (X[ends] - X[starts]) * shares[:, None]], format="csr")
    points = np.empty((len(X) + len(starts), X.shape[1]))
    points[: len(X)] = X
    _interpolate(points, len(X), starts, ends, shares)
    return points


@compiled
def _interpolate(
    points: np.ndarray, first: int, starts: np.ndarray, ends: np.ndarray, shares: np.ndarray
) -> None:
    for row in range(starts.size):
        start, end, share = points[starts[row]], points[ends[row]], shares[row]
        point = points[first + row]
        for k in range(point.size):
            point[k] = start[k] + (end[k] - start[k]) * share
