"""BCS-SVM (after Wang and Japkowicz 2010): boosting over cost-sensitive SVMs."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ccsvm.classes import gmeans
from ccsvm.data.folds import Seed
from ccsvm.model.parts.basic import Ballot, Chain
from ccsvm.model.parts.part import Part
from ccsvm.svm.base import KernelClassifier
from ccsvm.svm.boosting import boost, generator, weighted_mean
from ccsvm.svm.solver.dual import Solution
from ccsvm.svm.validation import MatrixLike, one_of, positive_number


@dataclass(kw_only=True, eq=False, repr=False)
class BoostedCostSVC(KernelClassifier):
    """Up to `n_estimators` cost-sensitive SVMs, each fitted to rows drawn by boosting weight.

    A member's vote is `learning_rate * log((1 - error) / error)`. The leading members with the
    best training G-mean are kept, one per row of `dual_coef_`, with `estimator_weights_`. The
    score is their weighted mean of signs, or with `voting="margin"` of decision values.
    The other parameters are those of `CostSensitiveSVC`.
    """

    n_estimators: int = 50
    cost_factor: float | None = None
    learning_rate: float = 0.5
    voting: str = "hard"
    random_state: Seed = 0

    def fit(self, X: MatrixLike, y: ArrayLike) -> Self:
        """Fit to rows X with two labels y."""
        one_of(self.voting, "voting", ("hard", "margin"))
        problem = self._problem(X, y, shared=True)
        self.cost_factor_ = problem.factor_or_ratio(self.cost_factor)
        bounds = positive_number(self.C, "C") * problem.cost(self.cost_factor_)
        rate, second = positive_number(self.learning_rate, "learning_rate"), problem.signs > 0

        def fit_draw(counts: np.ndarray) -> tuple[Solution, np.ndarray, np.ndarray]:
            dual = self._dual(problem).solve(bounds * counts, confirm=False)
            scores = dual.scores()
            return dual.solution(), scores, (scores > 0) == second

        members, correct, tally = [], [], np.zeros(len(bounds))
        random = generator(self.random_state)
        for solution, scores, vote in boost(fit_draw, second, self.n_estimators, random, rate):
            members.append((solution, scores, vote))
            tally += np.where(scores > 0, vote, -vote)
            correct.append((tally > 0) == second)
            if correct[-1].all():
                break  # no further member could be kept
        if members:
            kept = 1 + int(np.argmax(gmeans(np.array(correct), problem.minority)))
        else:  # no draw beat chance, so the SVM on all rows stands alone
            dual = self._dual(problem).solve(bounds)
            members, kept = [(dual.solution(), dual.scores(), 1.0)], 1
        solutions, margins, votes = zip(*members, strict=True)
        self.estimator_weights_ = np.array(votes[:kept])
        self._keep(problem, solutions[:kept])
        self._warn_if_constant(Chain(self._voting())(np.column_stack(margins[:kept])))
        return self

    def _voting(self) -> list[Part]:
        mean = weighted_mean(self.estimator_weights_)
        return [Ballot(hard=True), mean] if self.voting == "hard" else [mean]
