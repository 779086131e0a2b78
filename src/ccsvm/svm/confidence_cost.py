"""CCS-SVM (Zhao, Chen, Liu and Cao 2015): confidence weights, and a cost factor found by G-mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ccsvm.classes import class_means, gmeans
from ccsvm.data.copies import copy_groups
from ccsvm.data.folds import Seed, Split, checked_groups, draw_folds, given_folds
from ccsvm.svm.base import Problem, SingleSVM
from ccsvm.svm.confidence import class_distances, decayed
from ccsvm.svm.validation import MatrixLike, one_of, positive_number

_DEFAULT_CANDIDATES, _MAX_CANDIDATES = 20, 10_000


@dataclass(kw_only=True, eq=False, repr=False)
class ConfidenceCostSVC(SingleSVM):
    """An SVM with the bound `C * confidence`, times a searched cost factor in the minority class.

    The factor with the best G-mean over the pooled predictions of `cv` (a number of stratified
    folds, or any splitter) is kept, and of equals the one nearest the class ratio. The candidates
    are 20 values from 1 to twice the class ratio, or that range by `step`, or the list
    `cost_factors`; `cost_factors="ratio"` skips the search. `weighting` is "confidence", or for
    ablations "uniform" (each class's mean confidence) or "none". `C="auto"` scales each class's
    confidences to a mean of 1, since small confidences would otherwise give a constant model.
    `decay` is that of `kernel_confidence`.

    Fitted: `cost_factor_`, `confidence_`, and `cv_results_` with "cost_factor" and "gmean".
    The other parameters are those of `WeightedSVC`.
    """

    C: float | str = "auto"
    cv: Any = 3
    cost_factors: ArrayLike | None = None
    step: float | None = None
    weighting: str = "confidence"
    decay: str = "lin"
    random_state: Seed = 0

    def fit(
        self,
        X: MatrixLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        confidence: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Search and refit. A ready `confidence` serves the refit; folds compute their own."""
        problem = self._problem(X, y, sample_weight, shared=True)
        return self._fit(problem, confidence=confidence, groups=groups)

    def _bounds(
        self,
        problem: Problem,
        Cs: Sequence[float | str],
        confidence: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Iterator[np.ndarray]:
        one_of(self.weighting, "weighting", ("confidence", "uniform", "none"))
        factors = self._candidates(problem.ratio)
        folds = self._folds(problem, groups) if len(factors) > 1 else []
        parts = [train for train, _ in folds]
        if confidence is None:
            *inner, final = self._confidences(problem, [*parts, np.arange(problem.gram.size)])
        else:
            final = self._given(problem, confidence, "confidence")
            inner = self._confidences(problem, parts)
        self.confidence_ = problem.for_caller(final)
        for C in Cs:
            results = self._search(problem, C, factors, folds, inner)
            best = factors[results == results.max()] if folds else factors
            self.cost_factor_ = float(best[np.argmin(np.abs(best - problem.ratio))])
            self.cv_results_ = {"cost_factor": factors[: len(results)], "gmean": results}
            yield self._weighted(C, final, problem.minority) * problem.cost(self.cost_factor_)

    def _candidates(self, ratio: float) -> np.ndarray:
        if self.cost_factors is None and self.step is None:
            return np.linspace(1, 2 * ratio, _DEFAULT_CANDIDATES)
        if self.cost_factors is None:
            step = positive_number(self.step, "step")
            count = int((2 * ratio - 1) / step + 1e-9) + 1
            if count > _MAX_CANDIDATES:
                raise ValueError(
                    f"step gives {count} cost factors; the limit is {_MAX_CANDIDATES}."
                )
            return 1.0 + step * np.arange(count)
        if self.step is not None:
            raise ValueError("Give either cost_factors or step, not both.")
        if isinstance(self.cost_factors, str):
            one_of(self.cost_factors, "cost_factors", ("ratio",))
            return np.array([ratio])
        if not np.size(self.cost_factors):
            raise ValueError("cost_factors is empty.")
        return np.unique(
            [float(positive_number(f, "cost_factors")) for f in np.ravel(self.cost_factors)]
        )

    def _folds(self, problem: Problem, groups: ArrayLike | None) -> list[Split]:
        if not isinstance(self.cv, Integral):
            return given_folds(self.cv, *problem.given, groups, problem.rows, problem.minority)
        if groups is not None:
            groups = checked_groups(groups, problem.caller_rows)[problem.rows]
        if self.kernel != "precomputed":
            groups = copy_groups(problem.gram.X, problem.minority, groups)
        return draw_folds(int(self.cv), problem.minority, groups, None, self.random_state)

    def _confidences(self, problem: Problem, parts: list[np.ndarray]) -> list[np.ndarray]:
        """The confidences of each part's rows, from that part alone."""
        if self.weighting == "none" or not parts:
            return [np.ones(len(part)) for part in parts]
        gram = problem.gram
        masks = np.array([np.bincount(part, minlength=gram.size) > 0 for part in parts])
        distances = class_distances(gram.kernel, gram.X, problem.signs, masks)
        pairs = zip(distances, parts, strict=True)
        return [decayed(own[part], problem.signs[part], self.decay) for own, part in pairs]

    def _weighted(self, C: float | str, confidence: np.ndarray, minority: np.ndarray) -> np.ndarray:
        if self.weighting == "none":
            confidence = np.ones(len(confidence))
        means = class_means(confidence, minority)
        weights = means if self.weighting == "uniform" else confidence
        return weights / means if C == "auto" else positive_number(C, "C") * weights

    def _search(
        self,
        problem: Problem,
        C: float | str,
        factors: np.ndarray,
        folds: list[Split],
        inner: list[np.ndarray],
    ) -> np.ndarray:
        """Validation rows get a zero bound, so every fold shares one kernel and is scored free."""
        if not folds:
            return np.empty(0)
        correct = []
        for (train, test), confidence in zip(folds, inner, strict=True):
            bounds = np.zeros(problem.gram.size)
            bounds[train] = self._weighted(C, confidence, problem.minority[train])
            dual, flagged = self._dual(problem), []
            for factor in factors:  # rising, so that each solution is feasible for the next
                dual.solve(bounds * problem.cost(factor), confirm=False)
                flagged.append(dual.scores()[test] > 0)
            correct.append(np.array(flagged) == (problem.signs[test] > 0))
        validated = np.concatenate([test for _, test in folds])
        return gmeans(np.hstack(correct), problem.minority[validated])
