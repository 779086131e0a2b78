import unicodedata

import numpy as np
import pandas as pd
import pytest

from ccsvm.errors import InputError

ROWS = np.arange(150)


@pytest.mark.parametrize(("rare", "common"), [("cancer", "healthy"), ("坏", "好"), ("+1", "-1")])
def test_the_rarer_label_is_positive_whichever_sorts_first(rare, common, claims, save, read):
    for first, second in ((rare, common), (common, rare)):
        task = read(save(claims.assign(fraud=np.where(ROWS % 5, second, first))))
        assert (task.labels.positive, task.labels.negative, task.data.y.sum()) == (
            first,
            second,
            30,
        )


def test_a_named_label_stands_against_the_rest(claims, save, read):
    task = read(save(claims), "Region", positive=" NORTH")
    assert (task.labels.positive, task.labels.negative) == ("north", "not north")
    assert task.data.y.tolist() == (claims.region == "north").tolist()


def test_one_matches_one_point_zero(claims, save, read):
    path = save(claims.assign(fraud=np.array(["1", "1.0", "0", "0", "0.0"])[ROWS % 5]))
    assert read(path, positive=1).data.y.sum() == 60


def test_accents_match_in_either_unicode_form(claims, save, read):
    path = save(claims.rename(columns={"fraud": unicodedata.normalize("NFD", "décès")}))
    assert read(path, "décès").data.y.sum() == 30


def test_groups_are_no_feature_and_costs_are(claims, save, read):
    task = read(save(claims.assign(who=ROWS // 3)), group="who", cost_fn="amount", cost_fp=1)
    assert list(task.data.features) == ["amount", "days late", "region"]
    assert (task.data.groups.reshape(-1, 3) == task.data.groups[::3, None]).all()
    assert len(set(task.data.groups)) == 50
    assert task.data.costs.cost_fn.tolist() == claims.amount.tolist()


def test_a_dropped_cost_is_still_read_and_a_gain_may_be_negative(claims, read):
    task = read(claims, cost_fn="Amount", cost_fp=2.0, cost_tp="days late", drop=("amount",))
    assert (task.schema.features, task.data.costs.cost_fp) == (["days late", "region"], 2)
    assert task.data.costs.cost_tp.tolist() == claims["days late"].tolist()
    assert task.costs == {"cost_fn": "amount", "cost_fp": 2, "cost_tp": "days late"}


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
        ({}, {"drop": ("regoin",)}, "no column 'regoin'; did you mean 'region'"),
        ({}, {"drop": ("amount",), "numeric": ("amount",)}, "both --drop and --numeric"),
        ({}, {"numeric": ("region",)}, "holds no numbers"),
        ({}, {"time": "region"}, "needs a date"),
        ({"on": "03/04/2024"}, {"time": "on"}, "'03/04/2024' on line 2 could start with the day"),
        ({"on": ["13/04/2024", "04/13/2024"] * 75}, {"time": "on"}, "could start with the day"),
        ({"on": "2024-02-30"}, {"time": "on"}, "needs a date"),
        ({"fraud": np.where(ROWS < 4, "yes", "no")}, {}, "'yes' has 4 rows, too few"),
        ({"who": ROWS % 5}, {"group": "who"}, "'yes' has 1 group, too few"),
        ({"fraud": "no"}, {}, "only one class"),
        ({"fraud": ["a", "b"] * 75}, {}, "equally frequent"),
        ({"fraud": np.where(ROWS == 3, "NA", "no")}, {}, "missing in 1 row, first on line 5"),
        ({"who": np.where(ROWS == 3, "", "a")}, {"group": "who"}, "group in column 'who' is miss"),
        ({"loss": 9 * (ROWS % 5 == 2)}, {"cost_fn": "loss"}, "gives the label away"),
        ({"amount": 1, "days late": 1, "region": 1}, {}, "no column can serve"),
    ],
)
def test_a_bad_task_is_refused_by_name(columns, options, message, claims, save, read):
    with pytest.raises(InputError, match=message):
        read(save(claims.assign(**columns)), **{"target": "fraud", **options})


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d",
        "%Y/%m/%d %H:%M",
        "%Y-%m-%dT%H:%M:%SZ",
        "%d.%m.%Y",
        "%d/%m/%y",
        "%m/%d/%Y %I:%M %p",
        "%d-%b-%y",
        "%B %d, %Y",
        "%Y年%m月%d日",
    ],
)
def test_dates_order_the_rows(spelling, claims, read):
    days = np.random.default_rng(0).permutation(150) * 7
    dates = pd.Timestamp("1999-01-01") + pd.to_timedelta(days, "D")
    task = read(claims.assign(filed=dates.strftime(spelling)), time="filed")
    assert (task.data.times - task.data.times.min()).tolist() == (days * 86_400).tolist()
    assert task.dates
    assert task.data.kinds == {"filed": "time"}


def test_numbers_or_the_file_order_the_rows(claims, read):
    assert read(claims, time="row").data.times.tolist() == ROWS.tolist()
    assert read(claims.assign(row=-ROWS), time="row").data.times.tolist() == (-ROWS).tolist()


def test_a_test_file_is_read_as_the_training_file_was(claims, read):
    claims["who"] = ROWS // 3
    test = claims[:30].assign(fraud=["yes"] * 25 + ["No"] * 5, who=[7, 99] * 15)[::-1]
    task = read(claims, test=test, group="who", cost_fn="amount", cost_fp=1)
    assert task.test.y.tolist() == [0] * 5 + [1] * 25
    assert task.test.features.values.tolist() == task.data.features[29::-1].values.tolist()
    assert task.test.costs.cost_fn.tolist() == test.amount.tolist()
    assert set(task.test.groups) & set(task.data.groups) == {task.data.groups[21]}
    with pytest.raises(InputError, match="'maybe' on line 2 is none of the labels"):
        read(claims, test=test.assign(fraud="maybe"))
    assert not read(claims, "region", test.assign(region="south"), positive="north").test.y.any()
