"""Which of the user's columns raised a row's score."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import logit

from ccsvm.data.dataset import Dataset
from ccsvm.model.parts.basic import Chain
from ccsvm.model.parts.decision import Decision
from ccsvm.model.parts.part import Part

_SPARE = 2
_LEAST_EFFECT = 0.02  # in log-odds, which changes a probability by a fiftieth
_SAMPLE_ROWS = 20_000


@dataclass(frozen=True)
class References(Part, tag="references"):
    """Three usual `values` of each encoded feature, and the features that each column gives."""

    values: np.ndarray
    features: dict[str, list[int]]

    def reasons(self, decision: Decision, frame: pd.DataFrame, count: int) -> pd.DataFrame:
        """A column's effect is how far the log-odds fall when it takes its usual values."""
        assert isinstance(decision.scorer, Chain) and decision.calibration
        encode, score = decision.scorer.steps
        X = np.array(encode(frame))
        scores, columns_of = score(X), list(self.features.values())

        def fall(places: list[int], values: np.ndarray, asked: np.ndarray | bool) -> np.ndarray:
            rows = np.flatnonzero(asked & (X[:, places] != values[places]).any(axis=1))
            changed, falls = X[rows], np.zeros(len(X))
            if len(rows):
                changed[:, places] = values[places]
                falls[rows] = scores[rows] - score(changed)
            return falls

        # The middle value picks the likely reasons, and only those are tried with the outer two.
        low, middle, high = self.values
        falls = np.array([fall(places, middle, True) for places in columns_of])
        likely = (-falls).argsort(axis=0, kind="stable").argsort(axis=0) < count + _SPARE
        for own, places, asked in zip(falls, columns_of, likely, strict=True):
            own[:] = (own + fall(places, low, asked) + fall(places, high, asked)) * asked / 3
        effects = logit(decision.calibration(scores)) - logit(decision.calibration(scores - falls))
        ranked, names = (
            np.argsort(-falls, axis=0, kind="stable"),
            np.array([*self.features], object),
        )
        columns: dict[str, object] = {}
        for number in range(count):
            best = ranked[min(number, len(ranked) - 1)]
            effect = effects[best, np.arange(len(X))] * (number < len(ranked))
            columns[f"reason_{number + 1}"] = np.where(effect >= _LEAST_EFFECT, names[best], None)
            columns[f"effect_{number + 1}"] = np.where(effect >= _LEAST_EFFECT, effect, np.nan)
        return pd.DataFrame(columns)


def references(data: Dataset, sources: list[list[str]]) -> References:
    """The middles of each feature's thirds; a category's values are ordered by their positives.

    `sources` has the user's columns behind each feature.
    """
    rows = np.arange(0, len(data), -(-len(data) // _SAMPLE_ROWS))
    X, y, weights = data.features[rows], data.y[rows], data.row_weights()[rows]
    shares, values = np.array([1, 3, 5]) / 6, []
    for place, column in enumerate(X.T):
        key = column
        if place in data.categorical:
            codes = column.astype(np.intp)
            key = ((np.bincount(codes, y) + 10 * y.mean()) / (np.bincount(codes) + 10))[codes]
        order = np.argsort(key, kind="stable")
        values.append(column[order[weights[order].cumsum().searchsorted(shares * weights.sum())]])
    features: dict[str, list[int]] = {}
    for place, names in enumerate(sources):
        for name in names:
            features.setdefault(name, []).append(place)
    return References(np.array(values).T, features)
