"""Decisions among any number of classes by least expected cost."""

import warnings
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import get_config
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import check_cv
from sklearn.utils import Tags, _safe_indexing, check_array, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from ccsvm.classes import has_both_classes
from ccsvm.data.copies import copy_groups
from ccsvm.data.folds import Split, checked_groups, draw_folds
from ccsvm.decision.calibration import calibrate
from ccsvm.decision.inputs import checked_labels
from ccsvm.errors import ConstantModelWarning
from ccsvm.learners.any_classifier import fit_quietly, fit_takes, positive_score
from ccsvm.svm.validation import row_values
from ccsvm.svm.weighted import CostSensitiveSVC


class CostMatrixClassifier(ClassifierMixin, BaseEstimator):
    """Predict the class of least expected cost under calibrated one-against-rest models.

    `cost_matrix[true, predicted]` is in the order of `classes_`, like `confusion_matrix`; by
    default every error costs 1. `estimator` is any classifier or pipeline, by default
    `CostSensitiveSVC()`, and gets X as it is. It is calibrated on the folds of `cv`: a splitter,
    or a number of stratified folds, which shrinks to fit a small class.
    """

    def __init__(self, estimator: Any = None, *, cost_matrix: Any = None, cv: Any = 5) -> None:
        self.estimator = estimator
        self.cost_matrix = cost_matrix
        self.cv = cv

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None) -> Self:
        """Fit to rows X with labels y. A row of weight zero is absent."""
        X = self._checked(X, reset=True)
        y = checked_labels(self, X.shape[0], y)
        weights = row_values(1 if sample_weight is None else sample_weight, len(y), "sample_weight")
        if not weights.any():
            raise ValueError("sample_weight is zero for every row.")
        self.classes_, counts = np.unique(y[weights > 0], return_counts=True)
        self.cost_matrix_ = self._checked_costs(len(counts))
        if len(counts) < 2 or counts.min() < 2:
            raise ValueError(
                "Calibration needs two classes of at least 2 rows each, but y has one class or a "
                f"smaller one: {self.classes_[counts.argmin()]} has {counts.min()}."
            )
        groups = None if groups is None else checked_groups(groups, len(y))
        given = None if isinstance(self.cv, Integral) else [*check_cv(self.cv).split(X, y, groups)]
        self.estimators_: list[Any] = []
        self.calibrations_: list[Any] = []
        for label in self.classes_[1:] if len(counts) == 2 else self.classes_:
            side = (y == label).astype(np.int8)
            folds = given or draw_folds(self.cv, side, copy_groups(X, side, groups))
            self._add_side(X, side, weights, folds, sample_weight is not None)
        if len(set(predicted := self.predict(X))) == 1:
            message = f"The model predicts {predicted[0]} for every training row."
            warnings.warn(message, ConstantModelWarning, stacklevel=2)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class."""
        check_is_fitted(self, "estimators_")
        X, sides = (
            self._checked(X, reset=False),
            zip(self.estimators_, self.calibrations_, strict=True),
        )
        shares = np.column_stack([scale(positive_score(model, X)) for model, scale in sides])
        if len(self.classes_) == 2:
            return np.hstack([1 - shares, shares])
        return shares / shares.sum(axis=1, keepdims=True)

    def expected_cost(self, X: Any) -> np.ndarray:
        """The expected cost of predicting each class."""
        return self.predict_proba(X) @ self.cost_matrix_

    def predict(self, X: Any) -> np.ndarray:
        """The class of least expected cost."""
        cheapest = self.expected_cost(X).argmin(axis=1)
        return self.classes_[cheapest]

    def _add_side(
        self, X: Any, y: np.ndarray, weights: np.ndarray, folds: list[Split], is_weighted: bool
    ) -> None:
        """Fit and calibrate the model of one class against the rest."""
        keyword = _weight_keyword(self._scorer()) if is_weighted else None

        def fitted(rows: np.ndarray) -> Any:
            arguments = {keyword: weights[rows]} if keyword else {}
            return fit_quietly(clone(self._scorer()), _safe_indexing(X, rows), y[rows], arguments)

        present = ([rows[weights[rows] > 0] for rows in map(np.asarray, fold)] for fold in folds)
        usable = [
            (train, test) for train, test in present if has_both_classes(y[train]) and len(test)
        ]
        tested = np.concatenate([np.empty(0, int), *(test for _, test in usable)])
        if not has_both_classes(y[tested]):
            raise ValueError("cv must train on every class, and validate on every class.")
        scores = [positive_score(fitted(train), _safe_indexing(X, test)) for train, test in usable]
        self.calibrations_.append(calibrate(np.concatenate(scores), y[tested], weights[tested]))
        self.estimators_.append(fitted(np.flatnonzero(weights)))

    def _checked(self, X: Any, reset: bool) -> Any:
        """X is the estimator's to judge; it only has to be something whose rows can be taken."""
        if not isinstance(X, pd.DataFrame):
            X = X.tocsr() if sparse.issparse(X) else np.asarray(X)
        if self.estimator is None:
            validate_data(self, X, reset=reset, accept_sparse="csr")
        return validate_data(self, X, reset=reset, skip_check_array=True)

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
        tags.input_tags = get_tags(self._scorer()).input_tags
        return tags


def _weight_keyword(estimator: Any) -> str | None:
    """The argument by which `fit` takes weights; a pipeline hands them to its last step."""
    prefix = ""
    while hasattr(estimator, "steps"):
        name, estimator = estimator.steps[-1]
        prefix += f"{name}__"
    if fit_takes(estimator, "sample_weight"):
        return (
            "sample_weight" if get_config()["enable_metadata_routing"] else f"{prefix}sample_weight"
        )
    message = f"{type(estimator).__name__} takes no sample_weight, so only the calibration has it."
    warnings.warn(message, stacklevel=4)
    return None
