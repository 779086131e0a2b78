"""What the classifiers share: the training problem, and a fitted expansion over support vectors."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_scalar

from ccsvm.classes import minority_label
from ccsvm.errors import ConstantModelWarning
from ccsvm.model.parts.basic import Chain, Linear, Stack
from ccsvm.model.parts.kernel import KernelExpansion
from ccsvm.model.parts.part import Part
from ccsvm.svm.solver.dual import Dual, Solution
from ccsvm.svm.solver.gram import Gram
from ccsvm.svm.validation import (
    Matrix,
    MatrixLike,
    compact,
    make_kernel,
    positive_number,
    row_values,
    scoring_data,
    training_data,
)


@dataclass(frozen=True)
class Problem:
    """The training rows that have weight."""

    gram: Gram
    rows: np.ndarray  # their positions in the caller's X
    caller_rows: int
    signs: np.ndarray  # +1 for classes_[1]
    minority: np.ndarray
    weights: np.ndarray
    given: tuple[MatrixLike, ArrayLike]  # X and y as the caller gave them, for a splitter

    @property
    def ratio(self) -> float:
        """Majority rows per minority row."""
        count = np.count_nonzero(self.minority)
        return float((len(self.minority) - count) / count)

    def factor_or_ratio(self, cost_factor: float | None) -> float:
        return self.ratio if cost_factor is None else positive_number(cost_factor, "cost_factor")

    def cost(self, factor: float) -> np.ndarray:
        """Each row's weight, times `factor` in the minority class."""
        return np.where(self.minority, factor, 1.0) * self.weights

    def for_caller(self, values: np.ndarray) -> np.ndarray:
        """`values` at the caller's positions, with zero for the rows that have no weight."""
        return np.bincount(self.rows, values, self.caller_rows)


class BinaryClassifier(ClassifierMixin, BaseEstimator):
    """A classifier that predicts `classes_[1]` where `decision_function` is above zero."""

    classes_: np.ndarray

    @classmethod
    @cache  # or cloning reads the signature four times, which takes as long as a small fit
    def _get_param_names(cls) -> list[str]:
        return super()._get_param_names()

    def decision_function(self, X: MatrixLike) -> np.ndarray:
        raise NotImplementedError

    def predict(self, X: MatrixLike) -> np.ndarray:
        """The predicted label of each row."""
        return self._labels(self.decision_function(X))

    def _find_minority(self, second: np.ndarray) -> np.ndarray:
        is_second = minority_label(second)
        self.minority_class_ = self.classes_[is_second]
        return second if is_second else ~second

    def _labels(self, scores: np.ndarray) -> np.ndarray:
        return self.classes_[(scores > 0).astype(np.intp)]

    def _warn_if_constant(self, training_scores: np.ndarray, stacklevel: int = 3) -> None:
        if training_scores.min() > 0 or training_scores.max() <= 0:
            message = (
                f"{type(self).__name__} predicts class {self._labels(training_scores[:1])[0]} for "
                "every training row. Scale the features, or change C, gamma or the class weights."
            )
            warnings.warn(message, ConstantModelWarning, stacklevel)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        return tags


@dataclass(kw_only=True, eq=False, repr=False)
class KernelClassifier(BinaryClassifier):
    """A classifier made of one or more SVMs on the same rows and kernel.

    A subclass adds its parameters as fields. It keeps scikit-learn's repr and equality.
    """

    C: float | str = 1.0
    kernel: str = "rbf"
    gamma: float | str = "scale"
    degree: int = 3
    coef0: float = 0.0
    tol: float = 1e-3
    cache_size: float = 200
    max_iter: int = -1

    def decision_function(self, X: MatrixLike) -> np.ndarray:
        """A score per row, which rises with `classes_[1]`."""
        margins = self._margins(scoring_data(self, X))
        return Chain(self._voting())(margins)

    def scorer(self) -> Part | None:
        """`decision_function` for dense rows, as plain data; None for a precomputed kernel."""
        if self.kernel == "precomputed":
            return None
        return Chain([self._members(), *self._voting()])

    @property
    def coef_(self) -> np.ndarray:
        """The weight of each feature, for the linear kernel."""
        if self.kernel != "linear":
            raise AttributeError("coef_ exists only for the linear kernel.")
        return self.dual_coef_ @ self.support_vectors_

    def _problem(
        self,
        X: MatrixLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        shared: bool = False,
    ) -> Problem:
        return self._checked_problem(*training_data(self, X, y), sample_weight, shared, (X, y))

    def _checked_problem(
        self,
        X: Matrix,
        second: np.ndarray,
        sample_weight: ArrayLike | None,
        shared: bool,
        given: tuple[MatrixLike, ArrayLike],
    ) -> Problem:
        count = len(second)
        rows, weights = np.arange(count), np.ones(count)
        if sample_weight is not None:
            weights = row_values(sample_weight, count, "sample_weight")
            rows = weights.nonzero()[0]
            self._require_both_classes(second[rows], "sample_weight")
            if len(rows) < count:
                X, second, weights = take_rows(X, rows, self.kernel), second[rows], weights[rows]
        kernel = make_kernel(X, self.kernel, self.gamma, self.degree, self.coef0)
        gram = Gram(kernel, X, positive_number(self.cache_size, "cache_size"), shared)
        minority = self._find_minority(second)
        return Problem(gram, rows, count, np.where(second, 1.0, -1.0), minority, weights, given)

    def _given(self, problem: Problem, values: ArrayLike, name: str) -> np.ndarray:
        """The caller's per-row `values`, for the rows that have weight."""
        values = row_values(values, problem.caller_rows, name)[problem.rows]
        self._require_both_classes(problem.signs[values > 0] > 0, name)
        return values

    def _require_both_classes(self, second: np.ndarray, name: str) -> None:
        for label, present in zip(self.classes_, (not second.all(), second.any()), strict=True):
            if not present:
                raise ValueError(f"{name} is zero for every row of class {label}.")

    def _dual(self, problem: Problem) -> Dual:
        if self.max_iter != -1:
            check_scalar(self.max_iter, "max_iter", Integral, min_val=-1)
        return Dual(problem.gram, problem.signs, positive_number(self.tol, "tol"), self.max_iter)

    def _keep(self, problem: Problem, members: Sequence[Solution], confirmed: bool = False) -> None:
        coefs, offsets, steps = zip(*members, strict=True)
        gram, coef, intercepts = problem.gram, np.array(coefs), np.array(offsets)
        sums = coef.sum(axis=0)  # a row's coefficients all have the sign of its class
        first, second = (sums < 0).nonzero()[0], (sums > 0).nonzero()[0]
        support = np.concatenate([first, second])  # by class, like SVC
        self.support_, self.n_support_ = problem.rows[support], np.array([len(first), len(second)])
        self.support_vectors_ = (
            np.empty((0, 0)) if self.kernel == "precomputed" else gram.X[support]
        )
        self.dual_coef_, self.intercept_ = coef.take(support, axis=1), intercepts
        self.gamma_, self.n_iter_ = gram.kernel.gamma, sum(steps)
        if self.kernel == "linear" and gram.centre is not None:
            self.intercept_ = intercepts - self.coef_ @ gram.centre
        self._single = gram.scores_in_float32(coef if confirmed else None, self.tol)
        self.converged_ = bool(gram.all_converged)
        if not self.converged_:
            message = "The solver stopped at its step limit. Scale the features, or lower C."
            warnings.warn(message, ConvergenceWarning, stacklevel=1)

    def _members(self) -> Part:
        """The step from rows to a column of margins per member."""
        if self.kernel == "linear":
            return Stack(list(map(Linear, self.coef_, self.intercept_.tolist())))
        fitted = self.support_vectors_, self.dual_coef_, self.intercept_
        settings = int(self.degree), float(self.coef0), self._single
        return KernelExpansion(self.kernel, self.gamma_, *fitted, *settings)

    def _voting(self) -> list[Part]:
        """The steps from the members' margins to the score."""
        return [Linear(np.ones(1))]

    def _margins(self, X: Matrix) -> np.ndarray:
        """What `_members` gives, also for the kinds of validated X that it does not take."""
        if self.kernel == "precomputed":
            return X[:, self.support_] @ self.dual_coef_.T + self.intercept_
        if self.kernel == "linear" and sparse.issparse(X):
            return X @ self.coef_.T + self.intercept_
        return self._members()(X if sparse.issparse(self.support_vectors_) else compact(X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags


class SingleSVM(KernelClassifier):
    """One SVM. The methods differ only in the bound that they give each row."""

    def fit(self, X: MatrixLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to rows X with two labels y."""
        return self._fit(self._problem(X, y, sample_weight))

    def margins_along(
        self,
        Cs: Sequence[float | str],
        X: MatrixLike,
        y: ArrayLike,
        X_test: MatrixLike,
        sample_weight: ArrayLike | None = None,
        **more: Any,
    ) -> np.ndarray:
        """For each of `Cs`, a row with the `decision_function` at `X_test` of a fit to X and y.

        The fits share one kernel, and each starts from the one before. This estimator is not
        changed. Further arguments are those of `fit`.
        """
        model = clone(self)
        problem = model._problem(X, y, sample_weight, shared=True)
        order = sorted(range(len(Cs)), key=lambda k: 1.0 if Cs[k] == "auto" else Cs[k])
        dual = model._dual(problem)
        path = model._bounds(problem, [Cs[k] for k in order], **more)
        model._keep(problem, [dual.solve(bounds, confirm=False).solution() for bounds in path])
        return model._margins(scoring_data(model, X_test)).T[np.argsort(order)]

    def _bounds(self, problem: Problem, Cs: Sequence[float | str]) -> Iterator[np.ndarray]:
        """The bounds of the rows at each C in turn."""
        raise NotImplementedError

    def _fit(self, problem: Problem, **more: Any) -> Self:
        [bounds] = self._bounds(problem, [self.C], **more)
        dual = self._dual(problem).solve(bounds)
        self._keep(problem, [dual.solution()], confirmed=True)
        self._warn_if_constant(dual.scores(), stacklevel=4)
        return self


def take_rows(X: Matrix, rows: np.ndarray, kernel: str) -> Matrix:
    """A subset of the training set, which for a precomputed kernel means columns too."""
    if kernel == "precomputed" and X.shape[0] == X.shape[1]:
        return X[np.ix_(rows, rows)]
    return X[rows]
