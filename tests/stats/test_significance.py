import numpy as np
import pandas as pd
import pytest
import scikit_posthocs
from numpy.testing import assert_allclose
from scipy import stats
from scipy.stats import wilcoxon

from ccsvm.errors import InputError
from ccsvm.stats import (
    compare_ranks,
    corrected_t_test,
    holm,
    share_estimate,
    signed_rank_test,
    t_test,
)

DIFFERENCES = np.random.default_rng(0).normal(0.5, 1, 10)
SCORES = pd.DataFrame(
    np.random.default_rng(1).normal([0, 0.2, 1, 3], 0.7, (12, 4)), columns=list("abcd")
)


def test_t_test_agrees_with_scipy():
    ours, theirs = t_test(DIFFERENCES), stats.ttest_1samp(DIFFERENCES, 0)
    assert ours.p_value == pytest.approx(theirs.pvalue)
    assert_allclose((ours.lower, ours.upper), theirs.confidence_interval())


def test_overlapping_folds_widen_the_interval():
    plain, corrected = t_test(DIFFERENCES), corrected_t_test(DIFFERENCES, 1 / 4)
    widening = (corrected.upper - corrected.value) / (plain.upper - plain.value)
    assert widening == pytest.approx(np.sqrt(1 + 10 / 4))


def test_one_difference_or_no_difference_proves_nothing():
    assert (t_test([3.0]).lower, t_test([3.0]).p_value) == (-np.inf, 1)
    assert t_test([0.0, 0.0]).p_value == 1


def test_nine_of_ten_is_the_least_that_shows_a_majority():
    assert share_estimate(9, 10).lower > 0.5 > share_estimate(8, 10).lower


def test_holm():
    assert_allclose(holm([0.04, 0.01, 0.03, 0.6]), [0.09, 0.04, 0.09, 0.6])


def test_nemenyi_agrees_with_scikit_posthocs():
    ranks = compare_ranks(SCORES)
    oracle = scikit_posthocs.posthoc_nemenyi_friedman(SCORES)
    assert ranks.test == "Friedman"
    assert ranks.mean_ranks.idxmin() == "d"
    assert_allclose(ranks.nemenyi("d"), oracle["d"], atol=1e-6)
    for first in SCORES:
        for second in SCORES.columns.drop(first):
            together = any({first, second} <= set(clique) for clique in ranks.cliques())
            assert together == (oracle.loc[first, second] > 0.05)


def test_what_applies_with_two_methods_or_one_data_set():
    pair = compare_ranks(SCORES[["a", "d"]])
    assert pair.p_value == stats.wilcoxon(SCORES["a"], SCORES["d"]).pvalue
    assert pair.cliques() == []
    single = compare_ranks(SCORES[:1])
    assert single.test is None
    assert sorted(single.mean_ranks) == [1, 2, 3, 4]
    assert compare_ranks(SCORES * 0).p_value == 1


def test_a_missing_score_is_refused():
    with pytest.raises(InputError, match="every data set"):
        compare_ranks(SCORES.mask(SCORES > 3))


def test_wilcoxon_ties_equal_differences_despite_rounding_noise():
    first, second = np.array([[3, 7, 6, 9, 5, 7, 7], [2, 6, 5, 7, 2, 4, 8]])
    exact = stats.wilcoxon(first - second).pvalue
    assert stats.wilcoxon(first / 10 - second / 10).pvalue != pytest.approx(exact)
    for unit in (10, 7, 300):
        assert compare_ranks(pd.DataFrame({"a": first, "b": second}) / unit).p_value == exact


@pytest.mark.parametrize("count", [6, 15, 40])
def test_the_signed_rank_interval_holds_what_wilcoxons_test_accepts(count):
    differences = np.random.default_rng(count).standard_t(2, count) + 0.5

    def p_value(shift):
        return wilcoxon(differences - shift, method="exact").pvalue

    found = signed_rank_test(differences)
    assert found.p_value == pytest.approx(p_value(0))
    assert min(p_value(found.lower + 1e-9), p_value(found.upper - 1e-9)) > 0.05
    assert max(p_value(found.lower - 1e-9), p_value(found.upper + 1e-9)) <= 0.05
    assert signed_rank_test(differences[:5]).upper == np.inf
