"""SMOTE for training parts of any size."""

from dataclasses import dataclass

import numpy as np
from imblearn.over_sampling import SMOTE, RandomOverSampler
from sklearn.base import BaseEstimator


@dataclass(eq=False, repr=False)
class AdaptiveSMOTE(BaseEstimator):
    """imbalanced-learn's SMOTE on floats, with no more neighbours than the minority has."""

    k_neighbors: int = 5
    random_state: int | None = None

    def fit_resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        neighbours = min(self.k_neighbors, np.unique(y, return_counts=True)[1].min() - 1)
        sampler = (
            SMOTE(k_neighbors=int(neighbours), random_state=self.random_state)
            if neighbours
            else RandomOverSampler(random_state=self.random_state)
        )
        # SMOTE casts its rows back to the input's type, which would truncate integers.
        return sampler.fit_resample(np.asarray(X, dtype=float), y)
