"""A promise holds on new rows, whose truth is known. `benchmarks.promises` runs every cell."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.promise_tables import TABLES, plain
from benchmarks.promises import faults, simulate
from ccsvm import AutoCostClassifier
from ccsvm.decision.calibration import calibrate
from ccsvm.metrics import gmean, savings

COSTS = ("--cost-fn", 10, "--cost-fp", 1)


@pytest.mark.parametrize("table", TABLES)
def test_every_goal_is_kept(table):
    assert list(faults(simulate([table], ["logistic"], 5))) == []


def test_the_default_method_keeps_a_budget_where_refitting_moves_its_scores():
    budget = simulate(["many values"], ["auto"], 2).query("goal == 'budget'")
    assert 0.035 < budget.flagged_share.mean() < 0.06


def test_the_exact_svms_see_no_held_out_label_in_a_categorys_effect():
    assert simulate(["many values"], ["auto_svm"], 1).query("goal == 'none'").bias.item() < 0.05


def test_the_simulation_notices_a_broken_promise():
    runs = simulate(["plain"], ["logistic"], 3)
    broken = runs.assign(bias=runs.bias + 0.3, flagged_share=2 * runs.flagged_share, covered=0.5)
    found = " ".join(faults(broken))
    assert all(word in found for word in ("bias", "coverage", "share of the budget"))


def noise(rows, seed, share=0.15):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 5)).round(4)).add_prefix("x")
    return frame.assign(y=(random.random(rows) < share).astype(int))


@pytest.fixture
def promised(ccsvm, save, tmp_path):
    """What `fit` promises and says, and what `evaluate` then finds on new rows."""

    def fit_and_evaluate(training, new, *options):
        said = ccsvm("fit", save(training), "--target", "y", "--model", tmp_path / "m", *options)
        found = json.loads(ccsvm("evaluate", tmp_path / "m", save(new, "new.csv"), "--json").out)
        return found["promised"], said.out, found

    return fit_and_evaluate


@pytest.mark.parametrize(
    ("rows", "columns", "options"),
    [
        (1200, {"month": np.arange(1200) // 100, "who": np.arange(1200) % 100}, ["--group", "who"]),
        (1000, {"month": (np.arange(1000) - 800).clip(0)}, []),
    ],
    ids=["a panel", "most rows on one date"],
)
def test_noise_in_time_promises_nothing(rows, columns, options, promised):
    training = noise(rows, 0).assign(**columns)
    promise, said, _ = promised(training, noise(3000, 1), "--time", "month", *COSTS, *options)
    assert promise["savings"] < 0.02
    assert promise["could_be_chance"] and "could be chance" in said


def test_a_few_positives_of_noise_promise_nothing(promised):
    for seed in range(4):
        promise, said, _ = promised(noise(200, seed, 0.1), noise(500, 9, 0.1), *COSTS)
        assert promise["intervals"]["savings"][0] <= 0 and "could be chance" in said


def test_time_folds_that_cannot_be_filled_are_refused():
    rows = noise(200, 0).sort_values("y")
    with pytest.raises(ValueError, match="no rows can be held out by time"):
        AutoCostClassifier().fit(rows.drop(columns="y"), rows.y, times=np.repeat([1, 2], 100))


def test_a_case_listed_on_several_dates_does_not_vouch_for_itself(promised):
    days = np.random.default_rng(0).integers(700, size=2000)
    training = pd.concat([noise(500, 0)] * 4).assign(day=days)
    _, _, found = promised(training, noise(4000, 1), "--time", "day", "--min-recall", "80%")
    assert found["recall"] > 0.6


def test_a_tie_that_the_budget_has_no_room_for_is_named(promised):
    data, new, _ = TABLES["ties"](np.random.default_rng(0))
    new = new.assign(y=np.arange(len(new)) % 2)
    promise, said, found = promised(data.features.assign(y=data.y), new, "--max-flagged", "5%")
    assert found["flagged_share"] == promise["flagged_share"] == 0
    assert "tie" in said


def test_weights_that_restore_the_negatives_act_as_a_prevalence():
    data, new, truth = TABLES["weights"](np.random.default_rng(0))
    by_weight = AutoCostClassifier(8, 1, 1).fit(data.features, data.y, data.weights)
    by_share = AutoCostClassifier(8, 1, 1, prevalence=data.positive_share())
    expected = by_share.fit(data.features, data.y).predict_proba(new)[:, 1]
    np.testing.assert_allclose(by_weight.predict_proba(new)[:, 1], expected, atol=1e-3)
    assert expected.mean() == pytest.approx(truth.mean(), rel=0.2)


def test_an_odd_last_week_does_not_set_the_calibration():
    random = np.random.default_rng(0)
    data, new, truth = plain(random, 12_000)
    week = np.arange(12_000) // 3000
    y = np.where((week == 3) & (random.random(12_000) < 0.08), 1, data.y)
    y_new = random.random(len(truth)) < truth
    by_time, shuffled = (
        savings(y_new, AutoCostClassifier(4, 1).fit(data.features, y, times=t).predict(new), 4, 1)
        for t in (week, None)
    )
    assert by_time > shuffled - 0.03


def test_scores_that_rank_well_in_a_narrow_range_get_a_good_threshold():
    random = np.random.default_rng(0)
    y = (np.arange(400) < 20).astype(int)
    scores = 1e-6 * (y + random.random(400) / 2) - (1 - y) * (random.random(400) < 0.3)
    assert roc_auc_score(y, scores) == 1
    assert gmean(y, calibrate(scores, y, np.ones(400))(scores) > y.mean()) > 0.9


def test_other_costs_at_predict_cannot_lose_a_budget():
    data, new, _ = plain(np.random.default_rng(0), 600)
    model = AutoCostClassifier(20, 1, max_flagged=0.05).fit(data.features, data.y)
    np.testing.assert_array_equal(model.predict(new, cost_fn=20), model.predict(new))
    with pytest.raises(ValueError, match="limits hold only under the costs"):
        model.predict(new, cost_fn=40, cost_fp=2)
