"""BCS-SVM (after Wang and Japkowicz 2010): boosting over cost-sensitive SVMs."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any, Self

import numpy as np

from ccsvm.estimators.base import KernelClassifier, Problem, gmeans
from ccsvm.estimators.boosting import draw_counts, generator, has_both_classes, log_odds
from ccsvm.estimators.validation import one_of, positive_number
from ccsvm.scorers.basic import Ballot, Chain, Linear
from ccsvm.scorers.part import Part
from ccsvm.solver.dual import Dual


class BoostedCostSVC(KernelClassifier):
    """Up to `n_estimators` cost-sensitive SVMs, each fitted to rows drawn by boosting weight.

    A member's vote is `learning_rate * log((1 - error) / error)`. The leading members with the
    best training G-mean are kept, one per row of `dual_coef_`, with `estimator_weights_`. The
    score is their weighted mean of signs, or with `voting="margin"` of decision values.
    The other parameters are those of `CostSensitiveSVC`.
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        n_estimators: int = 50,
        cost_factor: float | None = None,
        learning_rate: float = 0.5,
        voting: str = "hard",
        kernel: str = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        tol: float = 1e-3,
        cache_size: float = 200,
        max_iter: int = -1,
        random_state: Any = 0,
    ) -> None:
        super().__init__(C, kernel, gamma, degree, coef0, tol, cache_size, max_iter)
        self.n_estimators = n_estimators
        self.cost_factor = cost_factor
        self.learning_rate = learning_rate
        self.voting = voting
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to rows X with two labels y."""
        one_of(self.voting, "voting", ("hard", "margin"))
        problem = self._problem(X, y)
        self.cost_factor_ = problem.factor_or_ratio(self.cost_factor)
        bounds = positive_number(self.C, "C") * problem.cost(self.cost_factor_)
        members = list(self._boost(problem, bounds))
        # If no draw beats chance, the cost-sensitive SVM on all rows stands alone.
        duals, votes = zip(*members or [(self._dual(problem).solve(bounds), 1.0)], strict=True)
        ballots = np.array(
            [vote * _sides(d.scores()) for d, vote in zip(duals, votes, strict=True)]
        )
        correct = _sides(ballots.cumsum(axis=0)) == problem.signs
        kept = 1 + int(np.argmax(gmeans(correct, problem.minority)))
        self.estimator_weights_ = np.array(votes[:kept])
        self._keep(problem, [dual.solution() for dual in duals[:kept]])
        margins = np.column_stack([dual.scores() for dual in duals[:kept]])
        self._warn_if_constant(Chain(self._voting())(margins))
        return self

    def _voting(self) -> list[Part]:
        mean = Linear(self.estimator_weights_ / self.estimator_weights_.sum())
        return [Ballot(hard=True), mean] if self.voting == "hard" else [mean]

    def _boost(self, problem: Problem, bounds: np.ndarray) -> Iterator[tuple[Dual, float]]:
        random, rate = (
            generator(self.random_state),
            positive_number(self.learning_rate, "learning_rate"),
        )
        weights = np.ones(len(bounds))
        for _ in range(positive_number(self.n_estimators, "n_estimators", Integral)):
            counts = draw_counts(random, weights)
            if has_both_classes(counts, problem.minority):
                dual = self._dual(problem).solve(bounds * counts)
                wrong = _sides(dual.scores()) != problem.signs
                if (vote := rate * log_odds(min(0.5, weights[wrong].sum() / weights.sum()))) > 0:
                    weights[~wrong] *= np.exp(-vote)
                    weights /= weights.max()
                    yield dual, vote
                    continue
            weights[:] = 1


def _sides(scores: np.ndarray) -> np.ndarray:
    return np.where(scores > 0, 1.0, -1.0)
