"""Decisions among any number of classes by least expected cost."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.utils import Tags, check_array, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ccsvm.estimators.weighted import CostSensitiveSVC

_UNCHANGED: dict[str, Any] = {"accept_sparse": "csr", "dtype": None}


class CostMatrixClassifier(ClassifierMixin, BaseEstimator):
    """Predict the class of least expected cost under calibrated one-against-rest models.

    `cost_matrix[true, predicted]` is in the order of `classes_`, like `confusion_matrix`; by
    default every error costs 1. `estimator` is any two-class scorer, by default
    `CostSensitiveSVC()`, and is calibrated on `cv` folds, or fewer if a class is that small.
    """

    def __init__(self, estimator: Any = None, *, cost_matrix: Any = None, cv: int = 5) -> None:
        self.estimator = estimator
        self.cost_matrix = cost_matrix
        self.cv = cv

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to rows X with labels y."""
        X, y = validate_data(self, X, y, **_UNCHANGED)
        check_classification_targets(y)
        self.classes_, counts = np.unique(y, return_counts=True)
        self.cost_matrix_ = self._checked_costs(len(counts))
        if len(counts) < 2 or counts.min() < 2:
            raise ValueError(
                "Calibration needs two classes of at least 2 rows each, but y has one class or a "
                f"smaller one: {self.classes_[counts.argmin()]} has {counts.min()}."
            )
        folds = min(self.cv, counts.min())
        calibrated = CalibratedClassifierCV(self._scorer(), cv=folds, ensemble=False)
        self.estimator_ = OneVsRestClassifier(calibrated).fit(X, y)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class."""
        check_is_fitted(self, "estimator_")
        return self.estimator_.predict_proba(validate_data(self, X, reset=False, **_UNCHANGED))

    def expected_cost(self, X: Any) -> np.ndarray:
        """The expected cost of predicting each class."""
        return self.predict_proba(X) @ self.cost_matrix_

    def predict(self, X: Any) -> np.ndarray:
        """The class of least expected cost."""
        cheapest = self.expected_cost(X).argmin(axis=1)
        return self.classes_[cheapest]

    def _scorer(self) -> Any:
        return CostSensitiveSVC() if self.estimator is None else self.estimator

    def _checked_costs(self, classes: int) -> np.ndarray:
        if self.cost_matrix is None:
            return 1 - np.eye(classes)
        costs = check_array(self.cost_matrix, dtype=np.float64, input_name="cost_matrix")
        if costs.shape != (classes, classes):
            raise ValueError(f"cost_matrix has shape {costs.shape}, but y has {classes} classes.")
        return costs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = get_tags(self._scorer()).input_tags.sparse
        return tags
