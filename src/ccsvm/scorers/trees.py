"""Sums of decision trees."""

from dataclasses import dataclass

import numpy as np

from ccsvm.scorers.part import Part
from ccsvm.solver.compiling import compiled

_BLOCK_ROWS = 128


@dataclass(frozen=True)
class Trees(Part, tag="trees"):
    """The sum of one leaf from each of several complete trees, which are the arrays' rows.

    Node i has the children 2i + 1 and 2i + 2, and a row takes the second if its value, as a
    float32, is at least the node's threshold. A node's `column` is twice the column that it
    reads, plus one if gaps take the second child.
    """

    columns: np.ndarray
    thresholds: np.ndarray
    leaves: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        columns = np.array(self.columns, np.uint32)
        count, nodes = columns.shape
        depth = nodes.bit_length()
        shapes = (self.thresholds.shape, self.leaves.shape) == ((count, nodes), (count, 1 << depth))
        # Compiled code checks no index, and these arrays may come from a file.
        if not shapes or nodes + 1 != 1 << depth or columns.max(initial=0) >= 2 * X.shape[1]:
            raise ValueError("The trees do not fit the rows.")
        numbers = (np.array(a, np.float32, order="C") for a in (X, self.thresholds, self.leaves))
        scores = np.zeros(len(X))
        _add_leaves(*numbers, columns, depth, scores)
        return scores


@compiled
def _add_leaves(
    X: np.ndarray,
    thresholds: np.ndarray,
    leaves: np.ndarray,
    columns: np.ndarray,
    depth: int,
    scores: np.ndarray,
) -> None:
    """A block of rows descends a level at a time, so that no step waits for the one before."""
    block = np.empty((_BLOCK_ROWS, 2 * X.shape[1]), np.float32)
    nodes = np.empty(_BLOCK_ROWS, np.uint32)
    for first in range(0, len(X), _BLOCK_ROWS):
        count = min(_BLOCK_ROWS, len(X) - first)
        for row in range(count):
            for column in range(X.shape[1]):
                value = X[first + row, column]
                block[row, 2 * column] = -np.inf if np.isnan(value) else value
                block[row, 2 * column + 1] = np.inf if np.isnan(value) else value
        for tree in range(len(leaves)):
            column_of, threshold_of, leaf_of = columns[tree], thresholds[tree], leaves[tree]
            nodes[:count] = 0
            for _ in range(depth):
                for row in range(count):
                    node = nodes[row]
                    nodes[row] = 2 * node + 1 + (block[row, column_of[node]] >= threshold_of[node])
            for row in range(count):
                scores[first + row] += leaf_of[np.uint32(nodes[row] - len(column_of))]
