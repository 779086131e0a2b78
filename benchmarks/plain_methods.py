"""The seven methods written plainly on `SVC`, as a yardstick and as an oracle.

Each takes training rows with 1 for the minority, and returns a function that scores new rows.
None shares code with the library.
"""

from functools import partial

import numpy as np
from imblearn.over_sampling import SMOTE
from scipy.special import expit
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import SVC


def gmean(y, flagged):
    return np.sqrt(flagged[y == 1].mean() * (~flagged[y == 0]).mean())


def class_ratio(y):
    return (y == 0).sum() / (y == 1).sum()


def confidence(X, y, gamma):
    result = np.ones(len(y))
    for label in (0, 1):
        kernel = rbf_kernel(X[y == label], gamma=gamma)
        distance = np.sqrt(np.maximum(1 - 2 * kernel.mean(axis=1) + kernel.mean(), 0))
        result[y == label] = 1 - distance / (distance.max() + 1e-6)
    return result


def weighted(X, y, weights, C, gamma):
    kept = weights > 0
    return SVC(C=C, gamma=gamma).fit(X[kept], y[kept], weights[kept]).decision_function


def svm(X, y, C, gamma, seed):
    return SVC(C=C, gamma=gamma).fit(X, y).decision_function


def smote(X, y, C, gamma, seed):
    return svm(*SMOTE(random_state=seed).fit_resample(X, y), C, gamma, seed)


def cs_svm(X, y, C, gamma, seed):
    return weighted(X, y, np.where(y, class_ratio(y), 1), C, gamma)


def fsvm(X, y, C, gamma, seed):
    return weighted(X, y, confidence(X, y, gamma) * np.where(y, 1, 1 / class_ratio(y)), C, gamma)


def cost_search(X, y, C, gamma, seed):
    """The 20 cost factors, and the pooled validation G-mean of each."""
    factors = np.linspace(1, 2 * class_ratio(y), 20)
    flagged = np.empty((len(factors), len(y)), bool)
    for train, test in StratifiedKFold(3, shuffle=True, random_state=seed).split(X, y):
        inner = confidence(X[train], y[train], gamma)
        for row, factor in zip(flagged, factors, strict=True):
            score = weighted(X[train], y[train], inner * np.where(y[train], factor, 1), C, gamma)
            row[test] = score(X[test]) > 0
    return factors, np.array([gmean(y, row) for row in flagged])


def ccs_svm(X, y, C, gamma, seed, factor=None):
    if factor is None:
        factors, results = cost_search(X, y, C, gamma, seed)
        best = factors[results >= results.max() - 1e-12]
        factor = min(best, key=lambda f: abs(f - class_ratio(y)))
    score = partial(weighted(X, y, confidence(X, y, gamma) * np.where(y, factor, 1), C, gamma))
    score.factor = factor
    return score


def bcs_svm(X, y, C, gamma, seed, rounds=50):
    random, weights = np.random.default_rng(seed), np.ones(len(y))
    members, total, results = [], 0, []
    for _ in range(rounds):
        counts = random.multinomial(len(y), weights / weights.sum())
        error = 0.5
        if len(set(y[counts > 0])) == 2:
            score = weighted(X, y, counts * np.where(y, class_ratio(y), 1), C, gamma)
            flagged = score(X) > 0
            error = max(np.average(flagged != y, weights=weights), 1e-10)
        if error >= 0.5:
            weights = np.ones(len(y))
            continue
        vote = 0.5 * np.log((1 - error) / error)
        weights = weights * np.exp(vote * (flagged != y))
        members.append((vote, score))
        total = total + vote * np.where(flagged, 1, -1)
        results.append(gmean(y, total > 0))
        if results[-1] == 1:
            break
    members = members[: np.argmax(results) + 1]
    return lambda new: sum(vote * np.where(score(new) > 0, 1, -1) for vote, score in members)


def ramoboost(X, y, C, gamma, seed, rounds=20):
    random, weights, members = np.random.default_rng(seed), np.ones(len(y)), []
    nearest = NearestNeighbors(n_neighbors=6).fit(X).kneighbors(X[y == 1])[1][:, 1:]
    ranks = np.zeros(len(y))
    ranks[y == 1] = expit(0.3 * (y[nearest] == 0).sum(axis=1))
    for _ in range(rounds):
        counts = random.multinomial(len(y), weights / weights.sum())
        drawn, error = np.flatnonzero(counts * y), 0.5
        if len(drawn) > 1 and counts[y == 0].any():
            gap = max(0, counts[y == 0].sum() - counts[y == 1].sum())
            points, appeal = X[drawn], (ranks * counts)[drawn]
            near = NearestNeighbors(n_neighbors=min(10, len(drawn) - 1)).fit(points).kneighbors()[1]
            seeds = random.choice(len(drawn), gap, p=appeal / appeal.sum())
            partners = near[seeds, random.integers(near.shape[1], size=gap)]
            new = points[seeds] + random.random((gap, 1)) * (points[partners] - points[seeds])
            ones = np.ones(gap, int)
            score = weighted(np.vstack([X, new]), np.r_[y, ones], np.r_[counts, ones], C, gamma)
            right = expit(2 * np.where(y, 1, -1) * score(X))
            error = max(np.average(1 - right, weights=weights), 1e-10)
        if error >= 0.5:
            weights = np.ones(len(y))
            continue
        beta = error / (1 - error)
        weights = weights * beta**right
        members.append((np.log(1 / beta), score))
    return lambda new: sum(vote * np.tanh(score(new)) for vote, score in members)


METHODS = [svm, smote, ramoboost, cs_svm, bcs_svm, fsvm, ccs_svm]
