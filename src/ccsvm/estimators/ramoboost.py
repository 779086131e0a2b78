"""RAMOBoost (after Chen, He and Garcia 2010): boosting with ranked minority oversampling."""

import warnings
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.base import clone
from sklearn.utils import Tags, get_tags

from ccsvm.errors import ConstantModelWarning
from ccsvm.estimators.base import BinaryClassifier
from ccsvm.estimators.boosting import draw_counts, generator, has_both_classes, vote_for
from ccsvm.estimators.neighbours import nearest_others
from ccsvm.estimators.validation import make_kernel, positive_number, scoring_data, training_data
from ccsvm.estimators.weighted import WeightedSVC
from ccsvm.scorers.basic import Ballot, Chain, Linear, Stack
from ccsvm.scorers.part import Part


class RAMOBoostClassifier(BinaryClassifier):
    """AdaBoost.M2 in which each round's draw is balanced with synthetic minority rows.

    A drawn minority row seeds synthetic ones in proportion to `sigmoid(alpha * delta)`, where
    delta counts majority rows among its `k_rank` nearest, and moves toward one of its
    `k_neighbors` nearest drawn minority rows. Members are RBF SVMs with `C`, `gamma`, `tol` and
    `cache_size`, or clones of `estimator`. Fitted: `estimators_`, `estimator_weights_`, and
    `training_scores_`, which is `decision_function` at the training rows.
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 20,
        C: float = 1.0,
        gamma: float | str = "scale",
        k_rank: int = 5,
        k_neighbors: int = 10,
        alpha: float = 0.3,
        tol: float = 1e-3,
        cache_size: float = 200,
        random_state: Any = 0,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.C = C
        self.gamma = gamma
        self.k_rank = k_rank
        self.k_neighbors = k_neighbors
        self.alpha = alpha
        self.tol = tol
        self.cache_size = cache_size
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to rows X with two labels y."""
        X, second = training_data(self, X, y)
        minority, random = self._find_minority(second), generator(self.random_state)
        self.gamma_ = make_kernel(X, "rbf", self.gamma).gamma
        ranks, weights = self._ranks(X, minority), np.ones(len(second))
        members = []
        for _ in range(positive_number(self.n_estimators, "n_estimators", Integral)):
            counts = draw_counts(random, weights)
            if has_both_classes(counts, minority):
                member, leaning = self._round(X, second, minority, counts, ranks, random)
                right = (1 + np.where(second, leaning, -leaning)) / 2
                if (vote := vote_for(1 - right, weights)) > 0:
                    members.append((member, leaning, vote))
                    weights *= np.exp(-vote * right)
                    weights /= weights.max()
                    continue
            weights[:] = 1
        if not members:  # no draw beat chance, so one member on all rows stands alone
            counts = np.ones(len(second), int)
            members = [(*self._round(X, second, minority, counts, ranks, random), 1.0)]
        self.estimators_, leanings, votes = map(list, zip(*members, strict=True))
        self.estimator_weights_ = np.array(votes)
        self.training_scores_ = np.average(leanings, axis=0, weights=votes)
        self.converged_ = all(getattr(member, "converged_", True) for member in self.estimators_)
        self._warn_if_constant(self.training_scores_)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """The members' weighted mean of `2 * probability - 1`, which rises with `classes_[1]`."""
        X = scoring_data(self, X)
        if not sparse.issparse(X) and (scorer := self.scorer()) is not None:
            return scorer(X)
        return self._mean()(np.column_stack([_leaning(member, X) for member in self.estimators_]))

    def scorer(self) -> Part | None:
        """`decision_function` for dense rows, as plain data; None if `estimator` was given."""
        if self.estimator is not None:
            return None
        margins = Stack([member._members() for member in self.estimators_])
        return Chain([margins, Ballot(hard=False), self._mean()])

    def _mean(self) -> Linear:
        return Linear(self.estimator_weights_ / self.estimator_weights_.sum())

    def _ranks(self, X: Any, minority: np.ndarray) -> np.ndarray:
        """Each row's appeal as a seed: zero in the majority, highest where it is surrounded."""
        nearest = nearest_others(
            X, minority.nonzero()[0], positive_number(self.k_rank, "k_rank", Integral)
        )
        ranks = np.zeros(len(minority))
        ranks[minority] = expit(
            positive_number(self.alpha, "alpha") * (~minority[nearest]).sum(axis=1)
        )
        return ranks

    def _synthetic(
        self, X: Any, appeal: np.ndarray, count: int, random: np.random.Generator
    ) -> Any:
        drawn = appeal.nonzero()[0]
        points, uses = X[drawn], random.multinomial(count, appeal[drawn] / appeal.sum())
        used = uses.nonzero()[0]
        seeds = used.repeat(uses[used])
        neighbours = positive_number(self.k_neighbors, "k_neighbors", Integral)
        if len(drawn) == 1 or not count:
            return points[seeds]
        nearest = nearest_others(points, used, neighbours)
        partners = nearest[used.searchsorted(seeds), random.integers(nearest.shape[1], size=count)]
        return points[seeds] + (points[partners] - points[seeds]) * random.random((count, 1))

    def _round(
        self,
        X: Any,
        second: np.ndarray,
        minority: np.ndarray,
        counts: np.ndarray,
        ranks: np.ndarray,
        random: np.random.Generator,
    ) -> tuple[Any, np.ndarray]:
        """A member fitted to the balanced draw, and its leaning at each row of X."""
        gap = max(0, int(counts[~minority].sum() - counts[minority].sum()))
        parts = [X, self._synthetic(X, ranks * counts, gap, random)]
        rows = sparse.vstack(parts, format="csr") if sparse.issparse(X) else np.vstack(parts)
        labels = np.append(second, np.full(gap, second[minority][0]))
        counts = np.append(counts, np.ones(gap, int))
        if self.estimator is None:
            svm = WeightedSVC(C=self.C, gamma=self.gamma_, tol=self.tol, cache_size=self.cache_size)
            return svm, np.tanh(svm._fit_draw(rows, labels, counts)[: len(second)])
        member, drawn = clone(self.estimator), np.arange(len(counts)).repeat(counts)
        seeded = [name for name in member.get_params() if name.split("__")[-1] == "random_state"]
        member.set_params(**{name: int(random.integers(2**31)) for name in seeded})
        with warnings.catch_warnings(action="ignore", category=ConstantModelWarning):
            member.fit(rows[drawn], labels[drawn].astype(np.intp))
        return member, _leaning(member, X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if self.estimator is not None:
            tags.input_tags.sparse = get_tags(self.estimator).input_tags.sparse
        return tags


def _leaning(member: Any, X: Any) -> np.ndarray:
    """`2 * p - 1` for the second class, where a margin f stands for `p = sigmoid(2 * f)`."""
    if hasattr(member, "predict_proba"):
        return 2 * member.predict_proba(X)[:, 1] - 1
    return np.tanh(member.decision_function(X))
