"""The Brier curve: the cost of trusting probabilities as they are."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ccsvm.metrics._inputs import Floats, labelled_scores, proportions
from ccsvm.metrics._thresholds import error_rates


@dataclass(frozen=True, eq=False)
class BrierCurve:
    """Loss against the cost proportion `c = cost_fn / (cost_fn + cost_fp)`.

    The curve jumps wherever `1 - c` passes a probability, so inner vertices come in pairs.
    """

    cost_proportion: Floats
    loss: Floats

    @property
    def area(self) -> float:
        """The Brier score."""
        return float(np.trapezoid(self.loss, self.cost_proportion))

    def loss_at(self, cost_proportion: ArrayLike) -> Any:
        """The height of the curve at each cost proportion; on a jump, the height after it."""
        x = proportions(cost_proportion, "cost_proportion")
        return np.interp(x, self.cost_proportion, self.loss)


def brier_curve(y_true: ArrayLike, y_prob: ArrayLike, pos_label: Hashable = None) -> BrierCurve:
    """The exact loss of flagging rows whose probability of being positive exceeds `1 - c`."""
    positive, probabilities = labelled_scores(y_true, proportions(y_prob, "y_prob"), pos_label)
    cuts = np.union1d(probabilities, [0.0, 1.0])[::-1]
    fpr, fnr = (np.repeat(rate, 2) for rate in error_rates(positive, probabilities, cuts[1:]))
    c = np.repeat(1 - cuts, 2)[1:-1]
    prior = positive.mean()
    return BrierCurve(c, 2 * (c * prior * fnr + (1 - c) * (1 - prior) * fpr))
