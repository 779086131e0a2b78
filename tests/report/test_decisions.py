"""The advice on a user's file, against counts taken straight from the predictions."""

import json
import re
import shlex
from html import unescape

import numpy as np
import pandas as pd
import pytest

from ccsvm.benchmark.outputs import write_report, write_tables_and_summary
from ccsvm.metrics import normalized_expected_cost, probability_cost
from ccsvm.report.advice import Advice
from ccsvm.report.curves import write_curves
from ccsvm.report.decisions import BEST, CLOSE, MISSES, WORSE, Decision
from ccsvm.report.figures import draw_decisions, draw_overview
from ccsvm.report.figures.choices import by_share_flagged, operating_point
from ccsvm.report.results import Results

NO_COSTS = dict.fromkeys(["cost_fn", "cost_fp", "cost_flag_all", "cost_flag_none"], np.nan)
BY_TIME = {"validation": "time", "repeats": 1, "periods": ["spring", "summer", "autumn"]}


@pytest.fixture
def decide(experiment, own_file, tmp_path):
    def decision(effects, **changes):
        results = experiment(tmp_path, [own_file | changes], list(effects), lambda _, m: effects[m])
        return Decision(results, "claims")

    return decision


def at(threshold, separation=2.5):
    return separation, [threshold] * 3


def outputs(folder):
    for write in (write_curves, draw_decisions, write_tables_and_summary, write_report):
        write(folder)
    page = unescape((folder / "report.html").read_text("utf-8"))
    return (folder / "summary.txt").read_text("utf-8"), page


def test_the_winner_its_counts_cost_and_command(decide):
    decision = decide({"poor": 0.8, "good": 2.5, "near": 2.45})
    rows = decision.results.predictions.query("method == 'good'")
    cost = np.where(rows["flagged"], 1 - rows["y_true"], 5 * rows["y_true"]).mean()
    caught = round((rows["flagged"] & rows["y_true"]).sum() / 2)
    advice = Advice(decision)
    assert advice.headline.startswith(
        f"good costs least: {cost:.3f} per row, against 0.750 for flagging every row. "
        "On new rows, expect it to save "
    )
    # The best of two close methods was a little lucky.
    assert 0 < 1 - cost / 0.75 - advice.outcome.savings.value < 0.03
    assert f'catches {caught} of the 75 that are "yes" and misses {75 - caught}.' in advice.counts
    assert decision.standings == {"good": BEST, "near": CLOSE, "poor": WORSE}
    assert advice.rule.endswith('its probability of being "yes" is above 0.167.')
    assert shlex.split(advice.command)[:3] == ["ccsvm", "fit", "my claims.csv"]
    assert "--method good --model claims.ccsvm" in advice.command
    assert advice.warnings == []


def test_the_first_screen_and_the_summary_say_the_same_in_a_few_lines(decide):
    decision = decide({"poor": 0.8, "good": 2.5}, notes=["Consider --time."])
    summary, page = outputs(decision.results.folder)
    first_screen, advice = re.split("<table|<img", page)[0], Advice(decision)
    for said in (decision.facts["goal"], advice.headline, advice.command, "Consider --time."):
        assert said in first_screen
        assert said in " ".join(summary.split())
    assert advice.validation in first_screen
    assert len(summary.splitlines()) <= 8
    assert page.count("<img") == 4
    assert "in years" in page
    assert not re.search("[Ss]ignificant|paper", re.sub("base64,[^>]*", "", page))


def test_the_first_screen_names_a_column_that_was_left_out(decide):
    column = {"name": "policy", "kind": "identifier", "missing": 0, "distinct": 300, "notes": []}
    _, page = outputs(decide({"a": 2.5}, columns=json.dumps([column])).results.folder)
    assert "does not learn from 'policy' (identifier)" in re.split("<table|<img", page)[0]


def test_useless_methods_are_not_recommended(decide):
    headline = Advice(decide({"svm": -3})).headline
    assert headline.startswith("No method costs less than flagging every row, at 0.750")


def test_a_method_that_misses_the_budget_loses_to_a_dearer_one_that_keeps_it(decide):
    decision = decide({"greedy": at(1 / 6), "frugal": at(0.98)}, max_flagged=0.15)
    costs = {method: outcome.cost_per_row.value for method, outcome in decision.outcomes.items()}
    assert costs["greedy"] < costs["frugal"]
    assert decision.standings == {"frugal": BEST, "greedy": MISSES}
    advice = Advice(decision)
    assert costs["frugal"] > 0.75  # the cost of flagging every row, which is no option here
    assert advice.headline.startswith("Of the methods that meet the goal, frugal costs least")
    at_random = 0.15 * 0.75 + 0.85 * 1.25
    assert (
        f"against {at_random + 1e-9:.2f} for flagging 15% of the rows at random" in advice.headline
    )


def test_a_winner_that_misses_the_floor_says_so(decide):
    advice = Advice(decide({"a": at(0.9), "b": at(0.95)}, min_recall=0.95))
    assert advice.headline.startswith("No method meets the goal on held-out rows.")
    assert "under the floor of 95% by more than chance explains" in advice.warnings[0]
    barely = advice.outcome.recall.value + 0.01
    advice = Advice(decide({"a": at(0.9)}, min_recall=barely))
    assert "within sampling error" in advice.warnings[0]
    assert "No method meets" not in advice.headline


@pytest.mark.parametrize(
    ("limits", "winner"),
    [({}, "even"), ({"max_flagged": 0.9}, "lenient"), ({"min_recall": 0.2}, "strict")],
)
def test_without_costs_the_goal_picks_the_measure(decide, limits, winner):
    effects = {"strict": at(0.95), "even": at(0.25), "lenient": at(0.003)}
    decision = decide(effects, **NO_COSTS, **limits)
    assert decision.winner == winner
    assert f"\n{winner} " in outputs(decision.results.folder)[0]


def test_by_time_the_latest_period_is_not_hidden_by_the_mean(decide):
    decision = decide({"drifts": (4, [1 / 6, 1 / 6, 1])}, **BY_TIME)
    summary, page = outputs(folder := decision.results.folder)
    for text in (" ".join(summary.split()), page):
        assert "(autumn), the best guide to the next, it costs 1.250 per row" in text
        assert "In the latest period the model saves nothing." in text
    periods = pd.read_csv(folder / "tables/analysis/periods-claims.csv")
    by_fold = decision.results.metrics["tuned_cost_error"]
    assert periods["cost_per_row"].tolist() == pytest.approx(by_fold.tolist())


def test_a_period_with_one_class_is_priced_and_left_out_of_the_curves(decide, tmp_path):
    decide({"a": 2}, **BY_TIME)
    rows = pd.read_parquet(tmp_path / "predictions.parquet")
    rows = rows.query("fold < 2 or y_true == 0")
    rows.to_parquet(tmp_path / "predictions.parquet")
    summary, _ = outputs(tmp_path)
    alarms = rows.query("fold == 2")["flagged"].mean()
    assert f"it costs {alarms:.3f} per row" in " ".join(summary.split())


def test_files_validated_in_different_ways_share_a_report(experiment, own_file, tmp_path):
    tested = own_file | {"dataset": "loans", "validation": "test", "repeats": 1, "folds": 1}
    timed = own_file | BY_TIME | NO_COSTS | {"dataset": "calls"}
    experiment(tmp_path, [own_file, tested, timed], ["a", "bb", "ccc"], lambda _, m: len(m))
    outputs(tmp_path)
    draw_overview(tmp_path)
    _, page = outputs(tmp_path)
    for way in ("divided into 3 folds", "a separate test file", "Each of 3 periods"):
        assert way in page
    assert not re.search(r"\bnan\b|\binf\b|corrected t-test", re.sub("base64,[^>]*", "", page))
    assert list(pd.read_csv(tmp_path / "tables/analysis/winners.csv")["method"]) == ["ccc"] * 3


def test_the_interval_respects_groups(decide, tmp_path):
    alone = decide({"a": 1.5}).outcome.cost_per_row
    rows = pd.read_parquet(tmp_path / "predictions.parquet").query("repeat == 0").sort_values("row")
    cases = pd.read_parquet(tmp_path / "cases.parquet")
    alike = rows["score"].rank().to_numpy() // 25 + 100 * rows["y_true"].to_numpy()
    cases.assign(group=alike).to_parquet(tmp_path / "cases.parquet")
    grouped = Decision(Results(tmp_path), "claims").outcome.cost_per_row
    assert grouped.upper - grouped.lower > 1.5 * (alone.upper - alone.lower)


def test_the_figures_mark_the_decision_and_price_every_share(decide):
    decision = decide({"a": 2})
    rows = decision.rows("a")
    fpr, fnr = rows.flagged[rows.y_true == 0].mean(), 1 - rows.flagged[rows.y_true == 1].mean()
    x = probability_cost(0.25, 5, 1)
    assert operating_point(rows) == pytest.approx((x, normalized_expected_cost(fpr, fnr, x)))
    top = rows.probability > np.quantile(rows.probability, 0.75)
    paid = np.where(top, 1 - rows.y_true, 5 * rows.y_true).mean()
    assert by_share_flagged(rows, True)[[0, 100, -1]] == pytest.approx([1.25, paid, 0.75])
