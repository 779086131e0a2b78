"""A cost for each true class and action, and the action of least expected cost."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from ccsvm.model.parts.part import Part


@dataclass(frozen=True)
class CostMatrix(Part, tag="cost_matrix"):
    """`cells[label, action]`. Measures of two classes set the `positive` label against the rest."""

    labels: list[str]
    actions: list[Any]
    cells: np.ndarray
    positive: int = 0

    def __call__(self, X: np.ndarray) -> np.ndarray:
        """The cheapest action under each row's probabilities."""
        return np.einsum("nk,ka->na", X, self.cells).argmin(axis=1)


@dataclass(frozen=True)
class Softmax(Part, tag="softmax"):
    """Probabilities that add up to one, from those of each class against the rest."""

    powers: np.ndarray
    offsets: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        logs = self.powers[0] * np.log(X) - self.powers[1] * np.log1p(-X) + self.offsets
        shares = np.exp(logs - logs.max(axis=1, keepdims=True))
        return shares / shares.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Actions(Part, tag="actions"):
    """With more than two classes, each but the positive one has a scorer and a calibration."""

    matrix: CostMatrix
    scorers: list[Part]
    calibrations: list[Part]
    joint: Softmax | None = None

    def probabilities(self, positive: np.ndarray, scores: list[np.ndarray]) -> np.ndarray:
        """`positive` is that class's probability, and `scores` are the scorers' results."""
        others = [scale(score) for scale, score in zip(self.calibrations, scores, strict=True)]
        shares = np.insert(others or [1 - positive], self.matrix.positive, positive, axis=0).T
        return self.joint(shares) if self.joint else shares


def matrix_json(matrix: CostMatrix | None) -> str:
    return json.dumps(matrix and vars(matrix) | {"cells": matrix.cells.tolist()})


def matrix_of_json(text: str) -> CostMatrix | None:
    stored = json.loads(text)
    return stored and CostMatrix(**stored | {"cells": np.array(stored["cells"])})
