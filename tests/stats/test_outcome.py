"""Decisions against scikit-learn's counts, and seeded simulations whose truth is known."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import metrics

from ccsvm.errors import InputError
from ccsvm.stats import decision_outcome

MEASURES = ("recall", "precision", "flagged_share", "gmean", "cost_per_row", "savings")
PRIOR, RECALL, ALARMS, MISS = 0.15, 0.8, 0.2, 5.0
COST = PRIOR * (1 - RECALL) * MISS + (1 - PRIOR) * ALARMS
SHARE = PRIOR * RECALL + (1 - PRIOR) * ALARMS
BASELINE = min(PRIOR * MISS, 1 - PRIOR)
TRUTH = (RECALL, PRIOR * RECALL / SHARE, SHARE, 0.8, COST, 1 - COST / BASELINE)


def sample(rng, cases, copies=1, spread=0.0):
    y = rng.random(cases) < PRIOR
    flagged = rng.random(cases) < np.where(y, RECALL, ALARMS)
    amount = MISS * rng.lognormal(-(spread**2) / 2, spread, cases)
    columns = {"y_true": y, "flagged": flagged, "cost_flagged": 1.0 * ~y, "cost_passed": amount * y}
    return {name: np.repeat(column, copies) for name, column in columns.items()}


def test_values_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    rows, weights = sample(rng, 3000, spread=1), rng.random(3000)
    rows["cost_flagged"] -= 20 * rows["y_true"]  # a gain, so that the baseline is below zero
    y, flagged, if_flagged, if_passed = rows.values()
    found = decision_outcome(**rows, weights=weights)
    assert [[found.tn, found.fp], [found.fn, found.tp]] == metrics.confusion_matrix(
        y, flagged
    ).tolist()
    cost = np.average(np.where(flagged, if_flagged, if_passed), weights=weights)
    flag_all = np.average(if_flagged, weights=weights)
    recalls = metrics.recall_score(y, flagged, average=None, sample_weight=weights)
    expected = [
        recalls[1],
        metrics.precision_score(y, flagged, sample_weight=weights),
        np.average(flagged, weights=weights),
        np.sqrt(recalls.prod()),
        cost,
        (flag_all - cost) / -flag_all,
    ]
    assert_allclose([getattr(found, name).value for name in MEASURES], expected)
    assert found.cost_flag_all == pytest.approx(flag_all)


@pytest.mark.parametrize(
    ("cases", "copies", "spread", "group_size"),
    [(150, 1, 0, 1), (200, 6, 0, 6), (3000, 1, 1, 1), (1200, 1, 0, 150)],
    ids=["few positives", "copies", "skewed costs", "eight groups"],
)
def test_intervals_cover_the_truth(cases, copies, spread, group_size):
    rng, covered = np.random.default_rng(1), []
    groups = np.arange(cases * copies) // group_size
    for seed in range(150):
        found = decision_outcome(
            **sample(rng, cases, copies, spread), groups=groups, random_state=seed
        )
        _, lower, upper = np.transpose([getattr(found, name) for name in MEASURES])
        covered.append((lower <= TRUTH) & (upper >= TRUTH))
    assert np.mean(covered, axis=0).min() >= 0.9
    assert 0.93 <= np.mean(covered) <= 0.98


def test_a_perfect_recall_of_few_positives_has_jeffreys_interval():
    y = np.arange(400) < 12
    recall = decision_outcome(y, y).recall
    assert_allclose(recall, (1, stats.beta.ppf(0.025, 12.5, 0.5), 1), atol=0.02)
    copied = decision_outcome(y.repeat(5), y.repeat(5), groups=np.arange(400).repeat(5))
    assert_allclose(copied.recall, recall, atol=0.02)


def test_one_class_and_no_costs_leave_only_the_undefined_missing():
    found = decision_outcome([0, 0, 0, 0], [1, 0, 0, 0])
    assert (found.fp, found.tn, found.flagged_share.value, found.precision.value) == (1, 3, 0.25, 0)
    assert np.isnan([found.recall, found.gmean, found.cost_per_row, found.savings]).all()
    priced = decision_outcome([0, 0], [1, 0], cost_flagged=1, cost_passed=0, groups=["a", "a"])
    assert priced.cost_per_row == (0.5, -np.inf, np.inf)
    assert np.isnan(priced.savings).all()


def test_a_paired_difference_has_its_level_and_finds_a_small_lead():
    rng, alarms, finds = np.random.default_rng(2), [], []
    for _ in range(100):
        rows = sample(rng, 500)
        flagged = rows.pop("flagged")
        first, second, worse = (
            decision_outcome(**rows, flagged=flagged ^ (rng.random(500) < flips))
            for flips in (0.05, 0.05, 0.35)
        )
        alarms.append(first.minus(second, "cost_per_row").p_value < 0.05)
        finds.append(first.minus(worse, "cost_per_row").upper < 0)
    assert np.mean(alarms) <= 0.08
    assert np.mean(finds) > 0.9
    assert first.minus(first, "gmean").p_value == 1


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"y_true": ["yes", "no"]}, "y_true must be true or false"),
        ({"flagged": [1]}, "flagged must be"),
        ({"cost_flagged": 1}, "both"),
        ({"weights": [1, -1]}, "weights"),
        ({"groups": [1]}, "groups"),
    ],
)
def test_bad_input_is_named(changes, cause):
    with pytest.raises(InputError, match=cause):
        decision_outcome(**{"y_true": [1, 0], "flagged": [1, 1], **changes})
