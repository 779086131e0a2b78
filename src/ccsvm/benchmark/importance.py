"""Which columns a fitted model leans on, by shuffling each among held-out rows."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from ccsvm.data.dataset import Dataset

_MOST_COLUMNS = 100
_ROWS_PER_CLASS = 400


def permutation_importance(
    scorer: Callable[[pd.DataFrame], np.ndarray], test: Dataset, seed: int
) -> np.ndarray:
    """The fall in AUC for each column; none for a table too wide to score that often."""
    columns = test.features.shape[1]
    if columns > _MOST_COLUMNS:
        return np.empty(0)
    random = np.random.default_rng(seed)
    classes = (random.permutation(np.flatnonzero(test.y == label)) for label in (0, 1))
    rows = np.concatenate([members[:_ROWS_PER_CLASS] for members in classes])
    # The rows as they are, then once more for each column with its cells taken from other rows.
    blocks = np.tile(rows, (columns, columns + 1, 1))
    blocks[np.arange(columns), np.arange(1, columns + 1)] = random.choice(len(test), len(rows))
    cells = zip(test.features.items(), blocks, strict=True)
    frame = pd.DataFrame({name: column.array[taken.ravel()] for (name, column), taken in cells})
    positive, weights = test.y[rows] == 1, test.row_weights()[rows]
    scores = scorer(frame).reshape(columns + 1, -1)
    aucs = np.array([roc_auc_score(positive, each, sample_weight=weights) for each in scores])
    return aucs[0] - aucs[1:]
