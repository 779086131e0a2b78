"""RAMOBoost (after Chen, He and Garcia 2010): boosting with ranked minority oversampling."""

import warnings
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.utils import Tags, get_tags

from ccsvm.data.folds import Seed
from ccsvm.errors import ConstantModelWarning
from ccsvm.model.parts.basic import Ballot, Chain, Stack
from ccsvm.model.parts.kernel import KernelExpansion
from ccsvm.model.parts.part import Part
from ccsvm.svm.base import BinaryClassifier
from ccsvm.svm.boosting import boost, generator, weighted_mean
from ccsvm.svm.oversampling import RankedOversampler
from ccsvm.svm.validation import (
    Matrix,
    MatrixLike,
    compact,
    make_kernel,
    positive_number,
    scoring_data,
    training_data,
)
from ccsvm.svm.weighted import WeightedSVC

_BATCH_SIZE = 20  # members that are scored together; their coefficients take its square in memory


@dataclass(eq=False, repr=False)
class RAMOBoostClassifier(BinaryClassifier):
    """AdaBoost.M2 in which each round's draw is balanced with synthetic minority rows.

    A drawn minority row seeds synthetic ones in proportion to `sigmoid(alpha * delta)`, where
    delta counts majority rows among its `k_rank` nearest, and moves toward one of its
    `k_neighbors` nearest drawn minority rows. Members are RBF SVMs with `C`, `gamma`, `tol` and
    `cache_size`, or clones of `estimator`. Fitted: `estimators_`, `estimator_weights_`, and
    `training_scores_`, which is `decision_function` at the training rows.
    """

    estimator: BaseEstimator | None = None
    _: KW_ONLY
    n_estimators: int = 20
    C: float = 1.0
    gamma: float | str = "scale"
    k_rank: int = 5
    k_neighbors: int = 10
    alpha: float = 0.3
    tol: float = 1e-3
    cache_size: float = 200
    random_state: Seed = 0

    def fit(self, X: MatrixLike, y: ArrayLike) -> Self:
        """Fit to rows X with two labels y."""
        X, second = training_data(self, X, y)
        minority, random = self._find_minority(second), generator(self.random_state)
        self.gamma_ = make_kernel(X, "rbf", self.gamma).gamma
        sampler = RankedOversampler(
            X,
            minority,
            positive_number(self.k_rank, "k_rank", Integral),
            positive_number(self.k_neighbors, "k_neighbors", Integral),
            positive_number(self.alpha, "alpha"),
        )
        signs = np.where(second, 1.0, -1.0)

        def fit_draw(counts: np.ndarray) -> tuple[BaseEstimator, np.ndarray, np.ndarray]:
            member, scores = self._round(sampler, second, counts, random)
            return member, scores, (1 + signs * scores) / 2

        members = list(boost(fit_draw, second, self.n_estimators, random))
        if not members:  # no draw beat chance, so one member on all rows stands alone
            members = [(*self._round(sampler, second, np.ones(len(second), int), random), 1.0)]
        self.estimators_, scores, votes = map(list, zip(*members, strict=True))
        self.estimator_weights_ = np.array(votes)
        self.training_scores_ = np.average(scores, axis=0, weights=votes)
        self.converged_ = all(getattr(member, "converged_", True) for member in self.estimators_)
        self._margins = _joint_margins(self.estimators_, X) if self.estimator is None else None
        self._warn_if_constant(self.training_scores_)
        return self

    def decision_function(self, X: MatrixLike) -> np.ndarray:
        """The members' weighted mean of `2 * probability - 1`, which rises with `classes_[1]`."""
        X = scoring_data(self, X)
        if (scorer := self.scorer()) is not None:
            return scorer(compact(X))
        scores = np.column_stack([_member_score(member, X) for member in self.estimators_])
        return weighted_mean(self.estimator_weights_)(scores)

    def scorer(self) -> Part | None:
        """`decision_function` as plain data; None if `estimator` was given."""
        if self._margins is None:
            return None
        return Chain([self._margins, Ballot(hard=False), weighted_mean(self.estimator_weights_)])

    def _round(
        self,
        sampler: RankedOversampler,
        second: np.ndarray,
        counts: np.ndarray,
        random: np.random.Generator,
    ) -> tuple[BaseEstimator, np.ndarray]:
        """A member fitted to the balanced draw, and its score at each original row."""
        rows, labels, times = sampler.balanced(second, counts, random)
        if self.estimator is None:
            svm = WeightedSVC(C=self.C, gamma=self.gamma_, tol=self.tol, cache_size=self.cache_size)
            return svm, np.tanh(svm._fit_draw(rows, labels, times)[: len(second)])
        member, drawn = clone(self.estimator), np.arange(len(times)).repeat(times)
        seeded = [name for name in member.get_params() if name.split("__")[-1] == "random_state"]
        member.set_params(**{name: int(random.integers(2**31)) for name in seeded})
        with warnings.catch_warnings(action="ignore", category=ConstantModelWarning):
            member.fit(rows[drawn], labels[drawn].astype(np.intp))
        return member, _member_score(member, sampler.X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if self.estimator is not None:
            tags.input_tags.sparse = get_tags(self.estimator).input_tags.sparse
        return tags


def _member_score(member: BaseEstimator, X: Matrix) -> np.ndarray:
    """`2 * p - 1` for the second class, where a margin f stands for `p = sigmoid(2 * f)`."""
    if hasattr(member, "predict_proba"):
        return 2 * member.predict_proba(X)[:, 1] - 1
    return np.tanh(member.decision_function(X))


def _joint_margins(svms: list[WeightedSVC], X: Matrix) -> Part:
    """A column of margins per member, with each row of X among the vectors only once per batch."""
    if sparse.issparse(X):
        return Stack([svm._members() for svm in svms])
    return Stack([_merged(svms[k : k + _BATCH_SIZE], X) for k in range(0, len(svms), _BATCH_SIZE)])


def _merged(svms: list[WeightedSVC], X: np.ndarray) -> KernelExpansion:
    rows = np.concatenate([svm.support_ for svm in svms])
    owners = np.arange(len(svms)).repeat([len(svm.support_) for svm in svms])
    # A synthetic row, which stands after those of X, belongs to one member alone.
    names = np.where(rows < len(X), rows, len(X) + np.arange(len(rows)))
    names, columns = np.unique(names, return_inverse=True)
    coef = np.zeros((len(svms), len(names)))
    coef[owners, columns] = np.concatenate([svm.dual_coef_[0] for svm in svms])
    synthetic = (svm.support_vectors_[svm.support_ >= len(X)] for svm in svms)
    vectors = np.concatenate([X[names[names < len(X)]], *synthetic])
    intercepts = np.concatenate([svm.intercept_ for svm in svms])
    single = all(svm._single for svm in svms)
    return KernelExpansion("rbf", svms[0].gamma_, vectors, coef, intercepts, single=single)
