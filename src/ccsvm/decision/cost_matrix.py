"""The one estimator around any classifier, for any number of classes and actions."""

import warnings
from dataclasses import KW_ONLY, dataclass
from functools import partial
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import get_config
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags, _safe_indexing, check_array, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from ccsvm.data.dataset import Dataset
from ccsvm.data.folds import Split, checked_groups, given_folds
from ccsvm.data.labels import Labels, matrix_labels
from ccsvm.data.matrices import read_matrix
from ccsvm.decision.decider import Decider
from ccsvm.decision.inputs import checked_labels
from ccsvm.learners.any_classifier import fit_quietly, fit_takes, positive_score
from ccsvm.learners.contract import Fitted
from ccsvm.model.parts.actions import CostMatrix
from ccsvm.model.parts.basic import Chain
from ccsvm.svm.validation import row_values
from ccsvm.svm.weighted import CostSensitiveSVC


@dataclass(eq=False, repr=False)
class CostMatrixClassifier(ClassifierMixin, BaseEstimator):
    """Predict the action of least expected cost under calibrated one-against-rest models.

    `cost_matrix` is a data frame with the labels as its index and any actions as its columns, or
    an array `[true, predicted]` in the order of `classes_`; by default every error costs 1.
    `estimator` is any classifier or pipeline, by default `CostSensitiveSVC()`, and gets X as it
    is. It is calibrated on the folds of `cv`: a splitter, or a number of stratified folds, which
    shrinks to fit a small class.
    """

    estimator: Any = None
    _: KW_ONLY
    cost_matrix: Any = None
    cv: Any = 5

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None) -> Self:
        """Fit to rows X with labels y. A row of weight zero is absent."""
        X = self._checked(X, reset=True)
        y = checked_labels(self, X.shape[0], y)
        weights = row_values(1 if sample_weight is None else sample_weight, len(y), "sample_weight")
        if not len(rows := np.flatnonzero(weights)):
            raise ValueError("sample_weight is zero for every row.")
        self.classes_, classes = np.unique(y[rows], return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("y has one class, and two are needed.")
        labels = self._labels(classes)
        groups = None if groups is None else checked_groups(groups, len(y))
        cv: Any = (
            self.cv
            if isinstance(self.cv, Integral)
            else given_folds(self.cv, X, y, groups, rows, classes)
        )
        data = Dataset(
            _safe_indexing(X, rows),
            labels.y,
            None if groups is None else groups[rows],
            weights=None if sample_weight is None else weights[rows],
            matrix=labels.matrix,
            classes=classes,
        )
        learner = _AsItIs(self._classifier(), rows)
        self._decision = Decider(learner, cv=cv, copies="group", encodes=False).fit(data).decision_
        assert labels.matrix
        self.cost_matrix_ = labels.matrix.cells.astype(float)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class."""
        check_is_fitted(self, "cost_matrix_")
        return self._decision(self._checked(X, reset=False)).probabilities

    def expected_cost(self, X: Any) -> np.ndarray:
        """The expected cost of each of `actions_`."""
        return self.predict_proba(X) @ self.cost_matrix_

    def predict(self, X: Any) -> np.ndarray:
        """The action of least expected cost."""
        cheapest = self.expected_cost(X).argmin(axis=1)
        return self.actions_[cheapest]

    def _checked(self, X: Any, reset: bool) -> Any:
        """X is the estimator's to judge; it only has to be something whose rows can be taken."""
        if not isinstance(X, pd.DataFrame):
            X = X.tocsr() if sparse.issparse(X) else np.asarray(X)
        if self.estimator is None:
            validate_data(self, X, reset=reset, accept_sparse="csr")
        return validate_data(self, X, reset=reset, skip_check_array=True)

    def _classifier(self) -> Any:
        return CostSensitiveSVC() if self.estimator is None else self.estimator

    def _labels(self, classes: np.ndarray) -> Labels:
        costs, count = self.cost_matrix, len(self.classes_)
        if isinstance(costs, pd.DataFrame) and not isinstance(costs.index, pd.RangeIndex):
            self.actions_ = np.asarray(costs.columns)
            return matrix_labels(classes, [*map(str, self.classes_)], read_matrix(costs), None)
        cells = check_array(1 - np.eye(count) if costs is None else costs, input_name="cost_matrix")
        if cells.shape != (count, count):
            raise ValueError(f"cost_matrix has shape {cells.shape}, but y has {count} classes.")
        self.actions_, names = (
            self.classes_,
            [f"{c} (class {n})" for n, c in enumerate(self.classes_)],
        )
        return matrix_labels(classes, names, CostMatrix(names, self.classes_.tolist(), cells), None)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self._classifier()).input_tags
        return tags


@dataclass
class _AsItIs:
    """A classifier that is given the caller's X. `rows` are those of X that are trained on."""

    classifier: Any
    rows: np.ndarray

    def fit_scorer(self, data: Dataset, folds: list[Split], importance: np.ndarray) -> Fitted:
        keyword = None if data.weights is None else _weight_keyword(self.classifier)

        def scorer(rows: np.ndarray) -> Chain:
            # A precomputed kernel has a column for each training row.
            columns = partial(_safe_indexing, indices=self.rows[rows], axis=1)
            steps = [columns] if get_tags(self.classifier).input_tags.pairwise else []
            part = data.take(rows)
            arguments = {keyword: part.weights} if keyword else {}
            fitted = fit_quietly(
                clone(self.classifier), Chain(steps)(part.features), part.y, arguments
            )
            return Chain([*steps, partial(positive_score, fitted)])

        return Fitted(scorer(np.arange(len(data))), (scorer(rows) for rows, _ in folds), {}, False)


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
    warnings.warn(message, stacklevel=6)
    return None
