"""The exact cost curve, as the dual of the ROC convex hull."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from ccsvm.metrics._costs import normalized_expected_cost, probability_cost
from ccsvm.metrics._inputs import Floats, proportions
from ccsvm.metrics._ranking import Ranking, rank_scores


@dataclass(frozen=True, eq=False)
class CostCurve:
    """The least normalised cost that any threshold reaches, for every probability cost.

    Attributes:
        probability_cost: x of the vertices, rising from 0 to 1.
        normalized_cost: y of the vertices.
        thresholds: the best threshold on each segment, so one fewer than the vertices.
            `inf` flags no row and `-inf` flags every row.
        fpr: the false positive rate of each threshold.
        fnr: the false negative rate of each threshold.
        prior: the share of positive rows.
    """

    probability_cost: Floats
    normalized_cost: Floats
    thresholds: Floats
    fpr: Floats
    fnr: Floats
    prior: float

    @property
    def area(self) -> float:
        """The expected normalised cost when every probability cost is equally likely."""
        return float(np.trapezoid(self.normalized_cost, self.probability_cost))

    @property
    def operating_range(self) -> tuple[float, float]:
        """Where the scores beat both flagging all and flagging none; (0.5, 0.5) if nowhere."""
        start = self.probability_cost[1] if self.thresholds[0] == np.inf else 0.0
        stop = self.probability_cost[-2] if self.thresholds[-1] == -np.inf else 1.0
        return float(start), float(stop)

    def cost_at(self, probability_cost: ArrayLike) -> Any:
        """The height of the curve at each probability cost."""
        x = proportions(probability_cost, "probability_cost")
        return np.interp(x, self.probability_cost, self.normalized_cost)

    def threshold_at(self, probability_cost: ArrayLike) -> Any:
        """The best threshold at each probability cost; on a vertex, the higher of the two."""
        return segment_values(self.probability_cost, self.thresholds, probability_cost)

    def best_threshold(self, cost_fn: float, cost_fp: float, prior: float | None = None) -> float:
        """The cheapest threshold for these costs and share of positives (default: the data's)."""
        x = probability_cost(self.prior if prior is None else prior, cost_fn, cost_fp)
        return float(self.threshold_at(x))


def segment_values(vertices: ArrayLike, values: ArrayLike, x: ArrayLike) -> Any:
    """The value of the segment that each x falls in."""
    inner = np.asarray(vertices)[1:-1]
    return np.asarray(values)[np.searchsorted(inner, proportions(x, "probability_cost"))]


def cost_curve(y_true: ArrayLike, y_score: ArrayLike, pos_label: Hashable = None) -> CostCurve:
    """The lower envelope of the cost lines of all thresholds, exact in O(n log n)."""
    return envelope(rank_scores(y_true, y_score, pos_label))


def envelope(ranking: Ranking) -> CostCurve:
    n_positive, n_negative = len(ranking.positives), len(ranking.negatives)
    # The corners, with flagging none before them and flagging all after them.
    tp = np.concatenate(([0], ranking.true_positives, [n_positive]))
    fp = np.concatenate(([0], ranking.false_positives, [n_negative]))
    hull = _convex_hull(tp[:-1], fp[:-1])
    thresholds = np.concatenate(([np.inf], ranking.thresholds(hull[1:] - 1)))
    if fp[hull[-1]] < n_negative:
        hull, thresholds = np.append(hull, len(tp) - 1), np.append(thresholds, -np.inf)
    tp, fp = tp[hull], fp[hull]

    fp_steps, tp_steps = np.diff(fp) * n_positive, np.diff(tp) * n_negative
    edges = np.concatenate(([0.0], fp_steps / (fp_steps + tp_steps), [1.0]))
    used = np.diff(edges) > 0
    x = np.append(edges[:-1][used], 1.0)
    fpr, fnr = fp[used] / n_negative, (n_positive - tp[used]) / n_positive
    y = np.append(normalized_expected_cost(fpr, fnr, x[:-1]), fnr[-1])
    return CostCurve(x, y, thresholds[used], fpr, fnr, n_positive / (n_positive + n_negative))


def _convex_hull(tp: NDArray[np.intp], fp: NDArray[np.intp]) -> NDArray[np.intp]:
    """Indices of the ROC hull's vertices, given strictly rising `tp`."""
    # Pooling adjacent violators of the slope is the hull, in linear time and compiled code.
    gained = np.diff(tp).astype(np.float64)
    hull = scipy.optimize.isotonic_regression(np.diff(fp) / gained, weights=gained).blocks
    while True:
        # Rounding can leave collinear points behind; integers settle them exactly.
        rise, run = np.diff(tp[hull]), np.diff(fp[hull])
        flat = np.flatnonzero(run[:-1] * rise[1:] >= run[1:] * rise[:-1])
        if not len(flat):
            return hull
        hull = np.delete(hull, flat + 1)
