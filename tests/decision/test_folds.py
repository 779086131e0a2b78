"""Which rows may be on the two sides of a fold."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from ccsvm.data.copies import copy_groups
from ccsvm.data.folds import draw_folds


@pytest.mark.parametrize("seed", range(5))
def test_groups_stay_whole_and_the_rare_class_is_spread_evenly(seed):
    random = np.random.default_rng(seed)
    groups = random.integers(200, size=1000)
    y = random.random(1000) < 0.1
    folds = draw_folds(5, y, groups, random_state=seed)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(1000))
    assert all(set(groups[train]).isdisjoint(groups[test]) for train, test in folds)
    assert np.ptp([y[test].sum() for _, test in folds]) <= 1
    assert np.ptp([len(test) for _, test in folds]) <= 10


@pytest.mark.parametrize("seed", range(20))
def test_groups_are_dealt_as_they_would_be_one_by_one(seed):
    random = np.random.default_rng(seed)
    groups, y = random.zipf(1.2, 300) % (8 + 20 * seed), random.random(300) < 0.2
    sizes = pd.crosstab(groups, y).to_numpy()
    loads = np.zeros((4, 2), int)
    for size in sorted(sizes.tolist(), key=lambda size: size[::-1], reverse=True):
        loads[loads[:, int(size[1] > 0)].argmin()] += size
    folds = draw_folds(4, y, groups, random_state=seed)
    assert [np.bincount(y[test]).tolist() for _, test in folds] == loads.tolist()


def test_folds_shrink_to_the_rare_class():
    assert len(draw_folds(5, np.repeat([0, 1], [20, 2]))) == 2
    assert draw_folds(5, np.repeat([0, 1], [20, 1])) == []


@pytest.mark.parametrize("moments", [3, 6, 40, 600])
def test_folds_by_time_train_only_on_the_past_of_other_groups(moments):
    random = np.random.default_rng(0)
    times, groups = random.integers(moments, size=600), random.integers(900, size=600)
    folds = draw_folds(5, random.random(600) < 0.3, groups, times)
    assert len(folds) == min(5, moments - 1)
    assert times[folds[-1][1]].max() == times.max()
    for train, test in folds:
        assert times[train].max() < times[test].min()
        assert set(groups[train]).isdisjoint(groups[test])


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame, sparse.csr_array])
def test_copies_share_a_group(form):
    X, y = np.random.default_rng(0).normal(size=(50, 3)), np.arange(50) % 2
    assert copy_groups(form(X), y) is None
    groups = copy_groups(form(np.tile(X, (3, 1))), np.tile(y, 3))
    np.testing.assert_array_equal(groups, np.tile(np.arange(50), 3))


def test_a_copy_joins_two_groups():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3))).assign(text="a", gap=np.nan)
    X.iloc[39] = X.iloc[0]
    groups = copy_groups(X, np.zeros(40), np.arange(40) // 2)
    assert len(set(groups)) == 19
    assert len(set(groups[[0, 1, 38, 39]])) == 1


def test_rows_that_repeat_for_want_of_values_are_no_copies():
    random = np.random.default_rng(0)
    X = random.integers(3, size=(2000, 4))
    assert copy_groups(X, X.sum(axis=1) > 5) is None
    # Twenty columns that all follow from one of twelve kinds.
    kinds = random.integers(12, size=2000)
    assert copy_groups(random.normal(size=(12, 20))[kinds], kinds < 2) is None
