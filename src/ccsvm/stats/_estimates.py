"""Effects with their 95% intervals, within one data set and across several."""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from ccsvm.errors import InputError

ALPHA = 0.05


@dataclass(frozen=True)
class Estimate:
    """A value, its 95% interval, and the two-sided p-value of the test that goes with it."""

    value: float
    lower: float
    upper: float
    p_value: float


def t_test(differences: ArrayLike) -> Estimate:
    """The mean of independent paired differences, such as one per data set."""
    return corrected_t_test(differences, test_train_ratio=0.0)


def corrected_t_test(differences: ArrayLike, test_train_ratio: float) -> Estimate:
    """The mean of paired differences over folds that share training rows.

    Nadeau and Bengio's correction widens the variance by the ratio of test to training rows,
    which is `1 / (k - 1)` for k folds. One difference gives an unbounded interval.
    """
    values = _checked(differences)
    mean, n = float(values.mean()), len(values)
    if n == 1:
        return Estimate(mean, -np.inf, np.inf, 1.0)
    error = float(np.sqrt((1 / n + test_train_ratio) * values.var(ddof=1)))
    if error == 0:
        return Estimate(mean, mean, mean, float(mean == 0))
    reach = float(scipy.special.stdtrit(n - 1, 1 - ALPHA / 2)) * error
    p_value = float(2 * scipy.special.stdtr(n - 1, -abs(mean) / error))
    return Estimate(mean, mean - reach, mean + reach, p_value)


def signed_rank_test(differences: ArrayLike) -> Estimate:
    """The typical one of independent paired differences, which a few extremes cannot move far.

    This is Hodges and Lehmann's median of all pairs' means, with the exact interval of Wilcoxon's
    test. Ties widen the interval, and under six differences leave it unbounded.
    """
    values = _checked(differences)
    first, second = np.triu_indices(len(values))
    means = np.sort(values[first] + values[second]) / 2
    chances = np.ones(1)  # of each sum of the positive ranks, if signs are random
    for rank in range(1, len(values) + 1):
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    at_most = chances.cumsum()
    cut = int(at_most.searchsorted(ALPHA / 2, "right"))
    lower, upper = (means[cut - 1], means[-cut]) if cut else (-np.inf, np.inf)
    p_value = min(1.0, 2 * at_most[min(np.sum(means <= 0), np.sum(means >= 0))])
    return Estimate(*map(float, (np.median(means), lower, upper, p_value)))


def _checked(differences: ArrayLike) -> NDArray[np.float64]:
    values = np.asarray(differences, dtype=np.float64)
    if values.ndim != 1 or not len(values) or not np.isfinite(values).all():
        raise InputError("differences must be a list of finite numbers")
    return values


def share_estimate(successes: int, trials: int) -> Estimate:
    """A proportion with its exact binomial interval, tested against one half."""
    test = scipy.stats.binomtest(successes, trials)
    lower, upper = test.proportion_ci(1 - ALPHA)
    return Estimate(successes / trials, float(lower), float(upper), float(test.pvalue))


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """P-values adjusted by Holm's method for being tested together."""
    raw = np.asarray(p_values, dtype=np.float64)
    order = np.argsort(raw)
    adjusted = np.empty_like(raw)
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1))
    return np.minimum(adjusted, 1)
