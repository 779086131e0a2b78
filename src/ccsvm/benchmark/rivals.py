"""What the suite's rivals need beyond their libraries."""

from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.tree import DecisionTreeClassifier

from ccsvm.svm.boosting import boost

_BOOSTING_ATTEMPTS = 5  # for each member
_STUMP = DecisionTreeClassifier(max_depth=1)


@dataclass(eq=False, repr=False)
class OrUnsampled(BaseEstimator):
    """A sampler that leaves the rows as they are where it would fail or remove a class.

    ADASYN refuses classes that lie apart, and cleaning by neighbours can empty a mixed one.
    """

    sampler: BaseEstimator

    def fit_resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        try:
            sampled, labels = clone(self.sampler).fit_resample(X, y)
        except (RuntimeError, ValueError) as error:
            if isinstance(error, TypeError):  # scikit-learn's error for a bad parameter is both
                raise
            return X, y
        return (sampled, labels) if len(np.unique(labels)) > 1 else (X, y)


@dataclass(eq=False, repr=False)
class RedrawnRUSBoost(ClassifierMixin, BaseEstimator):
    """AdaBoost.M2 on balanced samples (Seiffert et al. 2010), which fits all its members.

    imbalanced-learn's stops at the first member that does not beat chance, often after a few.
    Here the weights then start anew, and the member is drawn again.
    """

    estimator: BaseEstimator | None = None
    n_estimators: int = 50
    learning_rate: float = 1.0
    random_state: int | None = None

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
        random = np.random.default_rng(self.random_state)
        classes = [np.flatnonzero(codes == code) for code in (0, 1)]

        def fit_sample(counts: np.ndarray) -> tuple[BaseEstimator, np.ndarray, np.ndarray]:
            drawn = (random.choice(c, sizes.min(), p=counts[c] / counts[c].sum()) for c in classes)
            rows, member = np.concatenate(list(drawn)), clone(self.estimator or _STUMP)
            member.set_params(random_state=int(random.integers(2**31))).fit(X[rows], codes[rows])
            second = member.predict_proba(X)[:, 1]
            return member, second, np.where(codes, second, 1 - second)

        rounds = _BOOSTING_ATTEMPTS * self.n_estimators
        useful = boost(fit_sample, codes, rounds, random, self.learning_rate)
        members = list(islice(useful, self.n_estimators)) or [(fit_sample(codes + 1)[0], codes, 1)]
        self.estimators_, _, self.estimator_weights_ = zip(*members, strict=True)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        votes = [member.predict_proba(X) for member in self.estimators_]
        return np.average(votes, axis=0, weights=self.estimator_weights_)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


@dataclass(eq=False, repr=False)
class SelfPacedEnsemble(ClassifierMixin, BaseEstimator):
    """Trees on balanced samples whose majority rows grow harder (after Liu et al. 2020).

    A majority row's hardness is the probability that the trees so far give the minority. Each of
    `bins` ranges of hardness is sampled in proportion to `1 / (its mean hardness + pace)`, where
    the pace rises from 0, which favours easy rows, to infinity, which takes all ranges alike.
    imbalanced-ensemble has it too, but needs an older scikit-learn.
    """

    n_estimators: int = 10
    bins: int = 5
    min_samples_leaf: int = 1
    random_state: int | None = None

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        rare, random = counts.argmin(), np.random.default_rng(self.random_state)
        minority, majority = np.flatnonzero(codes == rare), np.flatnonzero(codes != rare)
        votes, others = np.zeros(len(majority)), X[majority]
        self.estimators_ = []
        for done, pace in enumerate(np.tan(np.linspace(0, np.pi / 2, self.n_estimators))):
            chances = sampling_chances(votes / max(done, 1), self.bins, pace)
            drawn = random.choice(majority, len(minority), replace=False, p=chances)
            rows, seed = np.append(minority, drawn), int(random.integers(2**31))
            tree = DecisionTreeClassifier(min_samples_leaf=self.min_samples_leaf, random_state=seed)
            self.estimators_.append(tree.fit(X[rows], codes[rows]))
            votes += tree.predict_proba(others)[:, rare]
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return np.mean([tree.predict_proba(X) for tree in self.estimators_], axis=0)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


def sampling_chances(hardness: np.ndarray, bins: int, pace: float) -> np.ndarray:
    """Each row's chance in a self-paced draw."""
    edges = np.linspace(hardness.min(), hardness.max(), bins + 1)[1:-1]
    _, ranges, sizes = np.unique(
        np.digitize(hardness, edges), return_inverse=True, return_counts=True
    )
    shares = 1 / np.maximum(np.bincount(ranges, hardness) / sizes + pace, 1e-12)
    return (shares / shares.sum() / sizes)[ranges]
