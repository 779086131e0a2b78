import unicodedata

import numpy as np
import pytest

from ccsvm.errors import InputError
from ccsvm.tables import read_task

ROWS = np.arange(150)


@pytest.mark.parametrize(("rare", "common"), [("cancer", "healthy"), ("坏", "好"), ("+1", "-1")])
def test_the_rarer_label_is_positive_whichever_sorts_first(rare, common, claims, save):
    for first, second in ((rare, common), (common, rare)):
        task = read_task(save(claims.assign(fraud=np.where(ROWS % 5, second, first))), "fraud")
        assert (task.positive, task.negative, task.y.sum()) == (first, second, 30)


def test_a_named_label_stands_against_the_rest(claims, save):
    task = read_task(save(claims), "Region", positive=" NORTH")
    assert (task.positive, task.negative) == ("north", "not north")
    assert task.y.tolist() == (claims.region == "north").tolist()


def test_one_matches_one_point_zero(claims, save):
    path = save(claims.assign(fraud=np.array(["1", "1.0", "0", "0", "0.0"])[ROWS % 5]))
    assert read_task(path, "fraud", positive=1).y.sum() == 60


def test_accents_match_in_either_unicode_form(claims, save):
    path = save(claims.rename(columns={"fraud": unicodedata.normalize("NFD", "décès")}))
    assert read_task(path, "décès").y.sum() == 30


def test_groups_are_no_feature_and_costs_are(claims, save):
    task = read_task(save(claims.assign(who=ROWS // 3)), "fraud", group="who", cost_fn="amount")
    assert list(task.features) == ["amount", "days late", "region"]
    assert (task.groups.reshape(-1, 3) == task.groups[::3, None]).all()
    assert len(set(task.groups)) == 50
    assert (task.cost_fn.tolist(), task.cost_fp) == (claims.amount.tolist(), None)


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({}, {"target": "fruad"}, "no column 'fruad'; did you mean 'fraud'"),
        ({}, {"target": None}, "--target; two values occur in 'fraud'"),
        ({}, {"positive": "yess"}, "no label 'yess'; did you mean 'yes'"),
        ({}, {"target": "region"}, "3 classes .* --positive"),
        ({}, {"group": "fraud"}, "holds the labels"),
        ({}, {"cost_fn": "amont"}, "neither a number nor a column; did you mean 'amount'"),
        ({}, {"cost_fn": "days late"}, "negative cost"),
        ({}, {"cost_fp": "region"}, "needs a cost in every row"),
        ({"fraud": "no"}, {}, "only one class"),
        ({"fraud": ["a", "b"] * 75}, {}, "equally frequent"),
        ({"fraud": np.where(ROWS == 3, "NA", "no")}, {}, "missing in 1 row, first on line 5"),
        ({"who": np.where(ROWS == 3, "", "a")}, {"group": "who"}, "group in column 'who' is miss"),
        ({"loss": 9 * (ROWS % 5 == 2)}, {"cost_fn": "loss"}, "gives the label away"),
        ({"amount": 1, "days late": 1, "region": 1}, {}, "no column can serve"),
    ],
)
def test_a_bad_task_is_refused_by_name(columns, options, message, claims, save):
    with pytest.raises(InputError, match=message):
        read_task(save(claims.assign(**columns)), **{"target": "fraud", **options})
