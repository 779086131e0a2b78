"""Sums of decision trees."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ccsvm.model.parts.part import Part
from ccsvm.svm.solver.compiling import compiled

_BLOCK_ROWS = 128
_ROUNDING = 4 * np.finfo(np.float32).eps


@dataclass(frozen=True)
class Trees(Part, tag="trees"):
    """The sum of the `values` of the nodes that a row reaches in `depth` steps from the `roots`.

    A row takes a node's second child if its value, as a float32, is at least the threshold. A
    node's entry in `columns` is twice the column that it reads, plus one if gaps take the second
    child. A leaf is both of its own children. With `ceilings`, the value must also be at most the
    node's ceiling, so that a node can ask for one code of a category.
    """

    roots: np.ndarray
    depth: int
    columns: np.ndarray
    thresholds: np.ndarray
    children: np.ndarray
    values: np.ndarray
    ceilings: np.ndarray | None = None

    def __call__(self, X: np.ndarray) -> np.ndarray:
        width, arrays = self._checked
        if X.shape[1] < width:
            raise ValueError(f"The trees read {width} columns, but the rows have {X.shape[1]}.")
        scores = np.zeros(len(X))
        _add_leaves(np.array(X, np.float32, order="C"), *arrays, int(self.depth), scores)
        return scores

    @cached_property
    def _checked(self) -> tuple[int, list[np.ndarray]]:
        """Compiled code checks no index, and these arrays may come from a file."""
        indices = (self.roots, self.columns, self.children)
        roots, columns, children = (np.array(a, np.uint32).ravel() for a in indices)
        ceilings = np.full(len(columns), np.inf) if self.ceilings is None else self.ceilings
        numbers = [
            np.array(a, np.float32).ravel() for a in (self.thresholds, ceilings, self.values)
        ]
        # A threshold is often a training value, which another processor may round a little lower.
        numbers[0] -= _ROUNDING * np.abs(numbers[0])
        counts = {len(columns), len(children) / 2, *map(len, numbers)}
        if len(counts) > 1 or max(roots.max(), children.max()) >= len(columns):
            raise ValueError("The trees are damaged.")
        return int(columns.max()) // 2 + 1, [roots, columns, children, *numbers]


@dataclass(frozen=True)
class LogOdds(Part, tag="log_odds"):
    """The log-odds of shares, with `margin` added to either side so that they are finite."""

    margin: float
    offset: float = 0.0

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return np.log((X + self.margin) / (1 - X + self.margin)) + self.offset


@compiled
def _add_leaves(
    X: np.ndarray,
    roots: np.ndarray,
    columns: np.ndarray,
    children: np.ndarray,
    thresholds: np.ndarray,
    ceilings: np.ndarray,
    values: np.ndarray,
    depth: int,
    scores: np.ndarray,
) -> None:
    """A block of rows descends a level at a time, so that no step waits for the one before."""
    block = np.empty((_BLOCK_ROWS, 2 * X.shape[1]), np.float32)
    nodes = np.empty(_BLOCK_ROWS, np.uint32)
    for first in range(0, len(X), _BLOCK_ROWS):
        count = min(_BLOCK_ROWS, len(X) - first)
        totals = scores[first : first + count]
        for row in range(count):
            for column in range(X.shape[1]):
                value = X[first + row, column]
                block[row, 2 * column] = -np.inf if np.isnan(value) else value
                block[row, 2 * column + 1] = np.inf if np.isnan(value) else value
        for root in roots:
            nodes[:count] = root
            for _ in range(depth):
                for row in range(count):
                    node = nodes[row]
                    value = block[row, columns[node]]
                    second = (value >= thresholds[node]) & (value <= ceilings[node])
                    nodes[row] = children[np.uint32(2 * node + second)]
            for row in range(count):
                totals[row] += values[nodes[row]]
