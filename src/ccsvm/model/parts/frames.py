"""From a frame of numbers, categories and gaps to the matrices that learners take."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ccsvm.model.parts.part import Part
from ccsvm.svm.solver.threads import spread

_BLOCK_VALUES = 1 << 17
_WORK_PER_VALUE = 2000  # multiply-adds
RARE, GAP, FIRST_CODE = 0, 1, 2


@dataclass(frozen=True)
class Codes(Part, tag="codes"):
    """A frame as a matrix. `values` is None for a column of numbers, which keeps its gaps.

    In a category, a gap is 1, the listed values count from 2, and any other value is 0. `names`
    picks the columns, if they are not all of the frame's.
    """

    values: list[list[str] | None]
    names: list[str] | None = None

    def __call__(self, X: pd.DataFrame) -> np.ndarray:
        X = X if self.names is None else X[self.names]
        if all(values is None for values in self.values):
            return X.to_numpy(np.float64)
        matrix = np.empty(X.shape, order="F")
        for out, (_, column), known in zip(matrix.T, X.items(), self._codes, strict=True):
            if known is None:
                out[:] = column.to_numpy()
            else:
                codes = [known.get(value, RARE) for value in column.array.categories.tolist()]
                out[:] = np.array([*codes, GAP])[column.array.codes]
        return matrix

    @cached_property
    def _codes(self) -> list[dict[str, int] | None]:
        return [
            None if values is None else {v: code for code, v in enumerate(values, FIRST_CODE)}
            for values in self.values
        ]


@dataclass(frozen=True)
class Effect(Part, tag="effect"):
    """A number for each listed combination of values in some columns, and zero for the rest.

    `levels` has each column's sorted values, and `keys` the sorted places of the combinations in
    the grid that those span.
    """

    columns: list[int]
    levels: list[np.ndarray]
    keys: np.ndarray
    effects: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        keys, known = np.zeros(len(X), np.int64), np.ones(len(X), bool)
        for column, levels in zip(self.columns, self.levels, strict=True):
            places, found = _find(X[:, column], levels)
            keys, known = keys * len(levels) + places, known & found
        places, found = (keys, known) if len(self.columns) == 1 else _find(keys, self.keys)
        return np.where(known & found, self.effects[places], 0.0)


def _find(values: np.ndarray, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    places = np.minimum(among.searchsorted(values), len(among) - 1)
    met = among[places]
    return places, (met == values) | (np.isnan(met) & np.isnan(values))


@dataclass(frozen=True)
class Squashed(Part, tag="squashed"):
    """`asinh((X - centres) / spreads)` as float32: the order stays, and far values come near."""

    centres: np.ndarray
    spreads: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            values = (X - self.centres) / self.spreads
        return np.arcsinh(values.clip(-1e30, 1e30, out=values).astype(np.float32))


@dataclass(frozen=True)
class Warped(Part, tag="warped"):
    """Each column through the line that joins its `knots` and `heights`, level beyond the ends."""

    knots: list[np.ndarray]
    heights: list[np.ndarray]

    def __call__(self, X: np.ndarray) -> np.ndarray:
        lines = zip(X.T, self.knots, self.heights, strict=True)
        return np.column_stack([np.interp(*line) for line in lines])


@dataclass(frozen=True)
class Pick(Part, tag="pick"):
    """Some of the columns."""

    columns: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return X[:, self.columns]


@dataclass(frozen=True)
class Matches(Part, tag="matches"):
    """For each pair of a column and a code, 1 where the column holds that code, and else 0.

    Two values share one indicator: if a code has an opposite other than -1, any third gives 0.5.
    """

    columns: np.ndarray
    codes: np.ndarray
    opposites: np.ndarray | None = None

    def __call__(self, X: np.ndarray) -> np.ndarray:
        cells = X[:, self.columns]
        matches = (cells == self.codes).astype(np.float64)
        if self.opposites is not None:
            matches[(cells != self.codes) & (cells != self.opposites) & (self.opposites >= 0)] = 0.5
        return matches


@dataclass(frozen=True)
class Filled(Part, tag="filled"):
    """The columns with their gaps filled, and then 1 or 0 for a gap in each of `marked`."""

    fill: np.ndarray
    marked: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        gaps = np.isnan(X)
        return np.hstack([np.where(gaps, self.fill, X), gaps[:, self.marked]])


@dataclass(frozen=True)
class InBlocks(Part, tag="in_blocks"):
    """A scorer, applied to so few rows of a matrix at a time that its work stays in the cache."""

    scorer: Part

    def __call__(self, X: np.ndarray) -> np.ndarray:
        scores, step = np.empty(len(X)), max(1024, _BLOCK_VALUES // X.shape[1])

        def score(start: int, stop: int) -> None:
            for first in range(start * step, stop * step, step):
                scores[first : first + step] = self.scorer(X[first : first + step])

        spread(score, -(-len(X) // step), _WORK_PER_VALUE * X.size)
        return scores
