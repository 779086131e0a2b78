"""How well decisions serve each segment of the rows."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from ccsvm.decision.outcomes import Figures, measure_text
from ccsvm.stats import ALPHA, Interval, Outcome, decision_outcome

# A segment is named only if it is this far from the others, and by more than chance explains.
_WORSE_POINTS, _MISCALIBRATED_FACTOR = 0.1, 1.25
_HEADINGS = {
    "flagged_share": "flagged",
    "recall": "recall",
    "precision": "precision",
    "positive": "positive",
}


class Segment(NamedTuple):
    """`positive` is the share of its rows that are positive, and `predicted` the model's."""

    name: str
    rows: int
    outcome: Outcome
    others: Outcome
    positive: Interval
    predicted: float

    def measures(self) -> dict[str, Interval]:
        names = ("flagged_share", "recall", "precision", "cost_per_row")
        return {name: getattr(self.outcome, name) for name in names} | {"positive": self.positive}


def segments_of(
    codes: np.ndarray,
    names: Sequence[str],
    outcome_of: Callable[[np.ndarray], Outcome],
    y: np.ndarray,
    probability: np.ndarray,
    weights: np.ndarray,
    groups: np.ndarray | None,
) -> list[Segment]:
    found = []
    for code, name in enumerate(names):
        rows, others = np.flatnonzero(codes == code), np.flatnonzero(codes != code)
        if weights[rows].any():
            own, weight = y[rows], weights[rows]
            within = None if groups is None else groups[rows]
            positive = decision_outcome(own, own, weights=weight, groups=within).flagged_share
            rest = outcome_of(others if weights[others].any() else rows)
            predicted = float(np.average(probability[rows], weights=weight))
            found.append(Segment(name, len(rows), outcome_of(rows), rest, positive, predicted))
    return found


def segment_verdicts(segments: Sequence[Segment], column: str) -> list[str]:
    """For each measure, a sentence on the segments that are clearly worse served."""
    # Three measures of each segment are looked at, so each needs more than its 95% margin.
    margins = ndtri(1 - ALPHA / 3 / max(len(segments), 1)) / ndtri(1 - ALPHA / 2)
    return [f"Where {column!r} is {told}." for told in _verdicts(segments, margins)]


def _verdicts(segments: Sequence[Segment], margins: float) -> Iterator[str]:
    for measure in ("recall", "precision"):
        worse = []
        for segment in segments:
            own, rest = getattr(segment.outcome, measure), getattr(segment.others, measure)
            margin = np.hypot(own.upper - own.value, rest.value - rest.lower)
            if rest.value - own.value > max(_WORSE_POINTS, margins * margin):
                worse.append((own.value, rest.value, segment.name))
        if worse:
            own, rest, name = min(worse)
            also = f"; it is also low for {', '.join(repr(w[2]) for w in sorted(worse)[1:])}"
            yield (
                f"{name!r}, the {measure} is clearly worse: {own:.0%}, against {rest:.0%} for the "
                f"other rows{also if len(worse) > 1 else ''}"
            )
    for name, _, _, _, (seen, lower, upper), predicted in segments:
        is_far = max(seen, predicted) > _MISCALIBRATED_FACTOR * min(seen, predicted)
        if is_far and not lower - seen < (predicted - seen) / margins < upper - seen:
            said = f"but the model says {predicted:.1%}"
            yield f"{name!r}, {seen:.1%} of the rows are positive, {said}"


def segment_cells(figures: Figures) -> dict[str, str]:
    """A record of `segment_record` as text, under its headings."""
    cells = {"segment": figures["segment"], "rows": f"{figures['rows']:,}"}
    shown = [
        name for name in _HEADINGS if name == "positive" or not np.isnan(figures["flagged_share"])
    ]
    cells |= {_HEADINGS[name]: measure_text(figures, name) for name in shown}
    cost = {"cost per row": measure_text(figures, "cost_per_row")}
    return (
        cells | {"predicted": f"{figures['predicted']:.1%}"} | {k: v for k, v in cost.items() if v}
    )


def segment_record(segment: Segment) -> Figures:
    measures = segment.measures()
    return {
        "segment": segment.name,
        "rows": segment.rows,
        **{name: found.value for name, found in measures.items()},
        "predicted": segment.predicted,
        "intervals": {name: [found.lower, found.upper] for name, found in measures.items()},
    }
