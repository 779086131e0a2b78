"""Seeded simulations on Gaussian scores, whose true costs are known."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

from ccsvm.errors import InputError
from ccsvm.metrics import cost_curve
from ccsvm.stats import Fold, compare_costs

SEPARATION = 1.5
Y = np.tile([1, 0, 0, 0], 100)
POINTS = [5, 20, 35, 50, 65, 80, 95]
X = np.array(POINTS) / 100


def bayes_threshold(x):
    x = np.clip(x, 1e-9, 1 - 1e-9)
    return SEPARATION / 2 + np.log((1 - x) / x) / SEPARATION


def true_cost(threshold_at):
    cut = threshold_at(X)
    return X * norm.cdf(cut - SEPARATION) + (1 - X) * norm.sf(cut)


def scores(rng, separation=SEPARATION):
    return rng.normal(size=len(Y)) + separation * Y


def folds(score, threshold_at=bayes_threshold, repeats=1):
    parts = np.split(np.arange(len(Y)), 2) * repeats
    return [Fold(Y[rows], score[rows], rows, threshold_at) for rows in parts]


def coverage(bands, truth):
    return np.mean([(b.lower[POINTS] <= truth) & (truth <= b.upper[POINTS]) for b in bands])


def simulated_bands(threshold_at):
    rng = np.random.default_rng(0)
    return [
        compare_costs({"a": folds(scores(rng), threshold_at)}, None, 200, seed).band("a")
        for seed in range(250)
    ]


def test_band_covers_the_true_cost_of_given_thresholds():
    assert 0.93 <= coverage(simulated_bands(bayes_threshold), true_cost(bayes_threshold)) <= 0.975


def test_bands_hold_with_few_positives():
    def stricter(x):
        return bayes_threshold(x) + 0.3

    rng, y = np.random.default_rng(6), np.repeat([1, 0], [30, 150])
    truth = true_cost(bayes_threshold)
    gap = truth - true_cost(stricter)
    bands, held_everywhere = [], []
    for seed in range(150):
        score = rng.normal(size=len(y)) + SEPARATION * y
        pair = {"a": [Fold(y, score, None, bayes_threshold)], "b": [Fold(y, score, None, stricter)]}
        comparison = compare_costs(pair, None, 200, seed)
        bands.append(comparison.band("a"))
        held_everywhere.append(coverage([comparison.difference("a", "b")], gap) == 1)
    assert 0.93 <= coverage(bands, truth) <= 0.99
    assert np.mean(held_everywhere) >= 0.95


def test_band_covers_the_expected_hindsight_envelope():
    rng = np.random.default_rng(1)
    curves = [cost_curve(Y[:200], scores(rng)[:200]).cost_at(X) for _ in range(1000)]
    assert 0.92 <= coverage(simulated_bands(None), np.mean(curves, axis=0)) <= 0.99


def test_equal_classifiers_rarely_differ_anywhere():
    rng = np.random.default_rng(2)
    alarms = [
        bool(
            compare_costs({"a": folds(scores(rng)), "b": folds(scores(rng))}, None, 200, seed)
            .difference("a", "b")
            .significant_ranges()
        )
        for seed in range(120)
    ]
    assert np.mean(alarms) <= 0.05


def test_a_better_classifier_is_significantly_cheaper():
    rng = np.random.default_rng(3)
    comparison = compare_costs({"poor": folds(scores(rng, 0.3)), "good": folds(scores(rng, 3))})
    ranges = comparison.difference("good", "poor").significant_ranges()
    assert {sign for *_, sign in ranges} == {-1}
    assert any(start < 0.3 and stop > 0.7 for start, stop, _ in ranges)
    assert comparison.difference("good", "good").significant_ranges() == []


def test_repeats_of_the_same_rows_do_not_narrow_the_band():
    score = scores(np.random.default_rng(4))
    once, often = (compare_costs({"a": folds(score, repeats=n)}).band("a") for n in (1, 5))
    assert_allclose(often.upper - often.lower, once.upper - once.lower, atol=1e-6)


def test_bands_hold_when_rows_come_in_groups():
    rng, groups = np.random.default_rng(7), np.repeat(np.arange(150), 8)
    y, bands = groups % 3 == 0, {"grouped": [], "blind": []}
    for seed in range(100):
        noise = 0.95 * rng.normal(size=150)[groups] + np.sqrt(1 - 0.95**2) * rng.normal(size=len(y))
        for name, given in (("grouped", groups), ("blind", None)):
            fold = Fold(y, noise + SEPARATION * y, None, bayes_threshold, given)
            bands[name].append(compare_costs({"a": [fold]}, None, 200, seed).band("a"))
    assert 0.93 <= coverage(bands["grouped"], true_cost(bayes_threshold)) <= 0.98
    assert coverage(bands["blind"], true_cost(bayes_threshold)) < 0.75


def test_thresholds_in_any_order_give_the_cost_counted_row_by_row():
    rng = np.random.default_rng(8)
    score, cuts = scores(rng).round(1), rng.normal(size=101).round(1)
    band = compare_costs({"a": folds(score, lambda _: cuts)}).band("a")
    flagged = score[:, None] > cuts
    counted = band.x * (~flagged[Y == 1]).mean(axis=0) + (1 - band.x) * flagged[Y == 0].mean(axis=0)
    assert_allclose(band.mean, counted, atol=1e-12)


def test_mean_is_the_vertical_average_of_the_folds_curves():
    parts = folds(scores(np.random.default_rng(5)), None)
    band = compare_costs({"a": parts}).band("a")
    curves = [cost_curve(f.y_true, f.y_score).cost_at(band.x) for f in parts]
    assert_allclose(band.mean, np.mean(curves, axis=0), atol=1e-12)


def test_cheapest_ranges_meet_where_the_cost_lines_cross():
    y = np.repeat([0, 1], 10)
    strict = np.repeat([0, 1, 0, 1], [9, 1, 5, 5])  # FPR 0.1, FNR 0.5
    lenient = np.repeat([0, 1, 1], [5, 5, 10])  # FPR 0.5, FNR 0
    comparison = compare_costs({"strict": [Fold(y, strict)], "lenient": [Fold(y, lenient)]})
    starts, stops, names = zip(*comparison.cheapest_ranges(), strict=True)
    assert names == (None, "strict", "lenient")
    assert_allclose(starts, [0, 1 / 6, 4 / 9], atol=0.005)
    assert_allclose(stops, [1 / 6, 4 / 9, 1], atol=0.005)


@pytest.mark.parametrize(
    ("classifiers", "cause"),
    [
        ({}, "at least one"),
        ({"a": [Fold([0, 1], [0, 1])], "b": [Fold([1, 0], [0, 1])]}, "same folds"),
        ({"a": [Fold([0, 1], [0, 1], [7, 8]), Fold([0, 1], [0, 1], [8, 7])]}, "different labels"),
        ({"a": [Fold([0, 0, 1], [0, 0, 1], [7, 7, 8])]}, "twice"),
        ({"a": [Fold([0, 1], [0, 1], [7])]}, "one id for each row"),
    ],
)
def test_folds_that_cannot_be_paired_are_refused(classifiers, cause):
    with pytest.raises(InputError, match=cause):
        compare_costs(classifiers)
