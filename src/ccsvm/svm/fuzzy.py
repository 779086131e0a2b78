"""Fuzzy SVMs for class imbalance (Batuwita and Palade 2010), and their kernel-space form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from ccsvm.classes import class_means
from ccsvm.svm.base import Problem, SingleSVM
from ccsvm.svm.confidence import DECAYS, class_distances, decayed
from ccsvm.svm.solver.kernels import Kernel
from ccsvm.svm.validation import MatrixLike, one_of, positive_number


@dataclass(kw_only=True, eq=False, repr=False)
class FuzzySVC(SingleSVM):
    """An SVM with the bound `C * f` for the minority and `C * f / ratio` for the majority.

    The membership f falls with a `distance`: "kernel" (to the class centre in kernel space),
    "cen" (to the class mean), "sph" (to the mean of all rows) or "hyp" (the absolute margin under
    a plain SVM). `decay` is one of `kernel_confidence`, such as "lin", or else "exp",
    `2 / (1 + exp(beta * d))`. `C="auto"` scales each class's memberships to the bounds of a
    class-weighted `SVC`, since small memberships would otherwise give a constant model.
    The memberships are `membership_`. The other parameters are those of `WeightedSVC`.
    """

    C: float | str = "auto"
    distance: str = "kernel"
    decay: str = "lin"
    beta: float = 0.5

    def fit(
        self,
        X: MatrixLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        confidence: ArrayLike | None = None,
    ) -> Self:
        """Fit to rows X with two labels y. `confidence` is a ready `kernel_confidence(X, y)`."""
        return self._fit(self._problem(X, y, sample_weight), confidence=confidence)

    def _bounds(
        self, problem: Problem, Cs: Sequence[float | str], confidence: ArrayLike | None = None
    ) -> Iterator[np.ndarray]:
        one_of(self.distance, "distance", ("kernel", "cen", "sph", "hyp"))
        one_of(self.decay, "decay", (*DECAYS, "exp"))
        if confidence is not None and (self.distance, self.decay) != ("kernel", "lin"):
            raise ValueError("confidence applies only to distance='kernel' with decay='lin'.")
        membership = None if confidence is None else self._given(problem, confidence, "confidence")
        for setting in Cs:
            C = 1.0 if setting == "auto" else positive_number(setting, "C")
            if membership is None or self.distance == "hyp":  # no other distance depends on C
                membership = self._membership(self._distances(problem, C), problem.minority)
            self.membership_ = problem.for_caller(membership)
            bounds = C * membership * problem.cost(problem.ratio) / problem.ratio
            if setting == "auto":
                bounds *= (1 + problem.ratio) / 2 / class_means(membership, problem.minority)
            yield bounds

    def _distances(self, problem: Problem, C: float) -> np.ndarray:
        gram = problem.gram
        if self.distance == "hyp":
            return np.abs(self._dual(problem).solve(C * problem.weights).scores())
        if self.distance == "kernel":
            return class_distances(gram.kernel, gram.X, problem.signs)[0]
        if self.kernel == "precomputed":
            raise ValueError(
                f"distance={self.distance!r} needs features, not a precomputed kernel."
            )
        groups = problem.signs if self.distance == "cen" else np.ones(gram.size)
        return class_distances(Kernel("linear", 1.0), gram.X, groups)[0]

    def _membership(self, distances: np.ndarray, minority: np.ndarray) -> np.ndarray:
        if self.decay != "exp":
            return decayed(distances, minority, self.decay)
        # The floor keeps a class present when unscaled distances make every membership underflow.
        return np.maximum(2 * expit(-positive_number(self.beta, "beta") * distances), 1e-100)
