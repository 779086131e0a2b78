import numpy as np
import pytest
from scipy import stats

from ccsvm.stats import detectable_difference, detectable_share, share_estimate, t_test


@pytest.mark.parametrize("count", [8, 62])
def test_a_detectable_difference_is_found_four_times_in_five(count):
    random = np.random.default_rng(0)
    seen = random.normal(size=count)
    effect = detectable_difference(t_test(seen), count)
    trials = random.normal(effect, seen.std(ddof=1), (20_000, count))
    found = stats.ttest_1samp(trials, 0, axis=1).pvalue < 0.05
    assert found.mean() == pytest.approx(0.8, abs=0.015)


@pytest.mark.parametrize("count", [6, 10, 62])
def test_a_detectable_share_is_found_four_times_in_five(count):
    enough = [wins for wins in range(count + 1) if share_estimate(wins, count).lower > 0.5]
    assert stats.binom.pmf(enough, count, detectable_share(count)).sum() == pytest.approx(0.8)


def test_five_sources_can_show_no_share():
    assert detectable_share(5) == np.inf
