"""The corners of the ROC curve, from which every measure of scores follows."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ccsvm.metrics._inputs import Floats, split_scores


def between(lower: Floats, upper: Floats) -> Floats:
    """Thresholds midway between two scores, always below the upper one."""
    middle = lower / 2 + upper / 2
    return np.where(middle < upper, middle, lower)


def flagged_totals(priority: Floats, *amounts: Floats) -> tuple[Floats, list[Floats]]:
    """The distinct priorities, falling, and each amount's sum over the rows flagged down to each.

    The sums start with that of no row.
    """
    values, places = np.unique(-priority, return_inverse=True)
    return -values, [np.append(0, np.bincount(places, amount).cumsum()) for amount in amounts]


@dataclass(frozen=True)
class Ranking:
    """Counts of flagged rows as the cut falls through the distinct scores of positive rows.

    Any other cut flags more negatives for the same positives, so it is never the best.
    """

    cuts: Floats
    true_positives: NDArray[np.intp]
    false_positives: NDArray[np.intp]
    positives: Floats
    negatives: Floats

    def thresholds(self, corners: NDArray[np.intp]) -> Floats:
        """For each corner, the threshold between its cut and the next negative's score."""
        unflagged = len(self.negatives) - self.false_positives[corners]
        lower = np.where(unflagged > 0, self.negatives[unflagged - 1], -np.inf)
        return between(lower, self.cuts[corners])

    def auc(self) -> float:
        above = len(self.negatives) - np.searchsorted(self.negatives, self.cuts, side="right")
        outranking = (above + self.false_positives) / 2
        return float(1 - self._recall_steps() @ outranking / len(self.negatives))

    def average_precision(self) -> float:
        precision = self.true_positives / (self.true_positives + self.false_positives)
        return float(self._recall_steps() @ precision)

    def _recall_steps(self) -> Floats:
        return np.diff(self.true_positives, prepend=0) / len(self.positives)


def rank_scores(y_true: ArrayLike, y_score: ArrayLike, pos_label: Hashable) -> Ranking:
    positives, negatives = split_scores(y_true, y_score, pos_label)
    first = np.flatnonzero(np.concatenate(([True], positives[1:] != positives[:-1])))
    cuts = positives[first]
    false_positives = len(negatives) - np.searchsorted(negatives, cuts)
    true_positives = len(positives) - first
    return Ranking(cuts[::-1], true_positives[::-1], false_positives[::-1], positives, negatives)
