"""The scores that the shipped model would give to rows that it has not seen.

Only the folds' models have not seen the training rows, and their scores have other scales than
its own. So both kinds score probes, and a held-out score becomes the shipped score of equal rank.
"""

from collections.abc import Iterable

import numpy as np

from ccsvm.data.copies import row_hashes
from ccsvm.data.folds import Split
from ccsvm.model.parts.decision import extended_line, finite
from ccsvm.model.parts.part import Part

_FEWEST_PROBES, _ENOUGH_PROBES = 500, 2000
# With more, probes lie where no real row does; with fewer, both models know them by heart.
_SWAPPED_CELLS = 0.2


def held_out_scores(
    X: np.ndarray, folds: list[Split], shipped: Part, fold_scorers: Iterable[Part]
) -> np.ndarray:
    random = np.random.default_rng(0)
    origins, probes = _probes(X, random)
    targets, scores = finite(shipped(probes)), []
    for (train, test), scorer in zip(folds, fold_scorers, strict=True):
        # Both models have seen the rows that these probes come from.
        alike = np.isin(origins, train, kind="table")
        own = finite(scorer(np.vstack([X[test], probes[alike]])))
        scores.append(_of_equal_rank(own[: len(test)], own[len(test) :], targets[alike], random))
    return np.concatenate(scores)


def _probes(X: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Training rows with some cells of other rows. A row that recurs stands for itself."""
    count = min(max(len(X), _FEWEST_PROBES), _ENOUGH_PROBES + len(X) // 20)
    origins = np.resize(random.permutation(len(X)), count)
    probes, hashes = X[origins], row_hashes(X)
    ordered = np.sort(hashes)
    is_single = (
        ordered.searchsorted(hashes[origins], "right") - ordered.searchsorted(hashes[origins]) == 1
    )
    rows, columns = np.nonzero((random.random(probes.shape) < _SWAPPED_CELLS) & is_single[:, None])
    probes[rows, columns] = X[random.integers(len(X), size=len(rows)), columns]
    return origins, probes


def _of_equal_rank(
    scores: np.ndarray, own: np.ndarray, targets: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Each score's place among `own`, as a value among `targets`. Ties take any of their places."""
    own, targets = np.sort(own), np.sort(targets)
    if not len(own):
        return scores
    first, end = own.searchsorted(scores), own.searchsorted(scores, "right")
    line = extended_line(scores, own, targets) if own[0] < own[-1] else scores - own[0] + targets[0]
    places = np.minimum(first + random.random(len(scores)) * (end - first), len(own) - 1)
    return np.where(end > first, targets[places.astype(np.intp)], line)
