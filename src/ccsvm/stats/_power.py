"""The smallest true effect that a test would find four times in five."""

import numpy as np
import scipy

from ccsvm.stats._estimates import ALPHA, Estimate

POWER = 0.8


def detectable_difference(estimate: Estimate, count: int) -> float:
    """For a t-test on `count` differences, at the spread that they showed."""
    if count < 2:
        return np.inf
    critical, beyond = scipy.stats.t.ppf([1 - ALPHA / 2, POWER], count - 1)
    return float((estimate.upper - estimate.lower) / 2 * (1 + beyond / critical))


def detectable_share(count: int) -> float:
    """For the exact test that a share of `count` trials exceeds one half."""
    wins = int(scipy.stats.binom.isf(ALPHA / 2, count, 0.5)) + 1
    return float(scipy.stats.beta.ppf(POWER, wins, count - wins + 1)) if wins <= count else np.inf
