"""SVMs whose bounds come from class and row weights alone."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.utils.class_weight import compute_class_weight

from ccsvm.svm.base import Problem, SingleSVM
from ccsvm.svm.validation import Matrix, compact, positive_number, row_values


@dataclass(kw_only=True, eq=False, repr=False)
class WeightedSVC(SingleSVM):
    """A two-class SVM with the parameters and attributes of `sklearn.svm.SVC`.

    Row i has the bound `C * class_weight[y_i] * sample_weight_i`; a row of weight zero is absent.
    `kernel` is "rbf", "laplacian", "linear", "poly" or "precomputed". `cache_size` is in MiB.
    `max_iter=-1` means 50 million steps, after which `fit` warns and `converged_` is False.
    """

    class_weight: dict[Hashable, float] | str | None = None

    def _bounds(self, problem: Problem, Cs: Sequence[float | str]) -> Iterator[np.ndarray]:
        self.class_weight_, index = np.ones(2), (problem.signs > 0).astype(np.intp)
        if self.class_weight == "balanced":  # compute_class_weight takes longer than a small fit
            self.class_weight_ = len(index) / (2 * np.bincount(index))
        elif self.class_weight is not None:
            weights = compute_class_weight(
                self.class_weight, classes=self.classes_, y=self.classes_[index]
            )
            self.class_weight_ = row_values(weights, 2, "class_weight")
            self._require_both_classes(self.class_weight_.nonzero()[0], "class_weight")
        return (positive_number(C, "C") * problem.weights * self.class_weight_[index] for C in Cs)

    def _fit_draw(self, X: Matrix, second: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Fit to checked rows drawn `counts` times, and score every row, drawn or not."""
        self.classes_, self.n_features_in_ = np.arange(2), X.shape[1]
        problem = self._checked_problem(compact(X), second, None, False, (X, second))
        dual = self._dual(problem).solve(positive_number(self.C, "C") * counts, confirm=False)
        self._keep(problem, [dual.solution()])
        return dual.scores()


@dataclass(kw_only=True, eq=False, repr=False)
class CostSensitiveSVC(SingleSVM):
    """CS-SVM: the minority class has the bound `C * cost_factor`, and the majority `C`.

    `cost_factor=None` is the class ratio; the value used is `cost_factor_`.
    The other parameters are those of `WeightedSVC`.
    """

    cost_factor: float | None = None

    def _bounds(self, problem: Problem, Cs: Sequence[float | str]) -> Iterator[np.ndarray]:
        self.cost_factor_ = problem.factor_or_ratio(self.cost_factor)
        return (positive_number(C, "C") * problem.cost(self.cost_factor_) for C in Cs)
