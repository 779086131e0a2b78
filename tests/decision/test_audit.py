"""Reasons, segments, another goal, a challenger, weights and provenance."""

import hashlib
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xgboost
from scipy.special import expit
from sklearn.metrics import average_precision_score, precision_score, recall_score, roc_auc_score

import ccsvm as library
from ccsvm import AutoCostClassifier
from ccsvm.learners import trees
from ccsvm.learners.methods import is_saveable, load_methods

pytestmark = pytest.mark.filterwarnings("ignore::ccsvm.errors.DataWarning")
SAVED = Path(__file__).parent / "saved"
COSTS = ("--cost-fn", 8, "--cost-fp", 1)


def table(rows, seed=0):
    """`a` and `kind` raise the risk, except in the north, where nothing does."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 3)).round(3), columns=["a", "b", "c"])
    frame["kind"] = random.choice(["x", "y", "risky"], rows, p=[0.45, 0.45, 0.1])
    frame["region"] = random.choice(["north", "south", "west", "east"], rows)
    frame["amount"] = random.lognormal(2, 0.5, rows).round(2)
    risk = (2 * frame.a + 4 * (frame.kind == "risky")) * (frame.region != "north")
    return frame.assign(y=(random.random(rows) < expit(risk - 2.6)).astype(int))


@pytest.fixture
def fit(ccsvm, save, tmp_path):
    def fitted(rows, *options, name="m"):
        ccsvm("fit", save(rows, "train.csv"), "--target", "y", "--model", tmp_path / name, *options)
        return tmp_path / name

    return fitted


@pytest.fixture
def predict(ccsvm, save):
    return lambda model, rows, *options: pd.read_csv(
        io.StringIO(ccsvm("predict", model, save(rows), *options).out)
    )


@pytest.fixture
def evaluate(ccsvm, save):
    return lambda model, rows, *options: json.loads(
        ccsvm("evaluate", model, save(rows), "--json", *options).out
    )


@pytest.mark.parametrize("method", [n for n, m in load_methods().items() if is_saveable(m)][:12])
def test_reasons_find_planted_causes(method, fit, predict):
    training, new = (table(500, seed).query("region != 'north'") for seed in (0, 1))
    model = fit(training, "--method", method, "--drop", "amount", "--drop", "region")
    found = predict(model, new, "--reasons", 2).set_axis(new.index)
    assert (found.reason_1[(new.a > 1) & (new.kind != "risky")] == "a").mean() > 0.8
    assert (found.reason_1[(new.a.abs() < 0.5) & (new.kind == "risky")] == "kind").mean() > 0.7
    assert not {"amount", "region"} & {*found.reason_1, *found.reason_2}
    assert not (found.effect_2 > found.effect_1).any()
    own = library.load(model).reasons(new, 2)
    np.testing.assert_allclose(own.effect_1, found.effect_1, atol=1e-3)


def test_the_top_reason_is_mostly_that_of_shap(fit, predict, monkeypatch):
    boosters, convert = [], trees._Boosting.trees
    monkeypatch.setattr(
        trees._Boosting, "trees", lambda run, n: boosters.append(run.booster) or convert(run, n)
    )
    training, new = (table(2000, seed)[["a", "b", "c", "amount"]] for seed in (0, 1))
    risk = 1.5 * training.a - training.b + training.c * (training.a > 0) - 2
    y = np.random.default_rng(2).random(2000) < expit(risk)
    path = fit(training.assign(y=y), "--method", "boosting")
    encode = library.load(path).decision.scorer.steps[1].scorer.steps[0]
    rows = xgboost.DMatrix(encode(new.to_numpy()))
    shap = boosters[0].predict(rows, pred_contribs=True)[:, :-1]
    found = predict(path, new, "--reasons", 1).reason_1
    raised = shap.max(axis=1) > 0.1
    assert (found == new.columns[shap.argmax(axis=1)])[raised].mean() > 0.8


def test_a_text_is_one_reason_and_a_formula_stays_text(fit, predict):
    rows = table(500)
    notes = [f"the {'lost' if a > 0.7 else 'old'} bag number {n}" for n, a in enumerate(rows.a)]
    rows = rows[["b", "y"]].assign(**{"=note": notes})
    found = predict(fit(rows), rows, "--reasons", 3)
    assert set(found.reason_1[rows["=note"].str.contains("lost")]) == {"'=note"}
    assert found.reason_3.isna().all()


def test_segments_are_counted_and_the_worst_is_named(fit, predict, evaluate):
    model, new = fit(table(1500), *COSTS, "--drop", "region"), table(4000, 1)
    figures, decided = evaluate(model, new, "--by", "region"), predict(model, new)
    for segment in figures["segments"]:
        own = new.region == segment["segment"]
        y, flagged = new.y[own], decided.prediction[own]
        names = ("rows", "recall", "precision", "predicted", "cost_per_row")
        expected = [own.sum(), recall_score(y, flagged), precision_score(y, flagged)]
        expected += [decided.score[own].mean(), np.where(flagged, 1 - y, 8 * y).mean()]
        assert [segment[name] for name in names] == pytest.approx(expected)
    assert "'region' is 'north', the recall is clearly worse" in figures["verdicts"][0]
    assert figures["auc"] == pytest.approx(roc_auc_score(new.y, decided.score))
    assert figures["average_precision"] == pytest.approx(
        average_precision_score(new.y, decided.score)
    )
    in_python = library.evaluate(library.load(model), new, by="region")
    assert in_python["verdicts"] == figures["verdicts"]


def test_segments_that_are_served_alike_are_not_named():
    rows = table(1000)
    model = AutoCostClassifier(8, 1).fit(rows.drop(columns="y"), rows.y)
    found = [library.evaluate(model, table(1500, seed), by="c") for seed in range(1, 11)]
    assert sum("Where" in str(figures["verdicts"]) for figures in found) <= 1
    names = [segment["segment"] for segment in found[0]["segments"]]
    assert len(names) == 5 and re.fullmatch(r"under -0\.\d", names[0])


def test_adjust_gives_what_a_fit_for_that_goal_gives(ccsvm, fit, predict, evaluate, tmp_path):
    rows, new, goal = table(900), table(3000, 1), ("--max-flagged", "5%", "--prevalence", "10%")
    options = ("--cost-fn", "amount", "--cost-fp", 1, "--method", "logistic")
    old = fit(rows, *options)
    said = ccsvm("adjust", old, *goal, "--model", tmp_path / "new").out
    assert "at most 5% of the rows flagged" in said and "On new rows" in said
    fresh = fit(rows, *options, *goal, name="fresh")
    assert predict(tmp_path / "new", new).equals(predict(fresh, new))
    assert library.load(tmp_path / "new").promise == library.load(fresh).promise
    ccsvm("adjust", tmp_path / "new", "--reset", "--min-recall", "90%", "--model", tmp_path / "new")
    assert 0.86 < evaluate(tmp_path / "new", new)["recall"] < 0.97
    assert library.adjust(library.load(old), cost_fn=3).threshold_ == 0.25


def test_what_cannot_be_adjusted_is_refused(fit, refusal, tmp_path):
    model, new = fit(table(200), "--method", "logistic"), ("--model", tmp_path / "new")
    assert "--cost-fp" in refusal("adjust", model, "--cost-fn", 3, *new)
    assert "needs a new fit" in refusal("adjust", model, "--cost-fn", "a", "--cost-fp", 1, *new)
    old = SAVED / "format-2-auto.ccsvm"
    assert "fit it again" in refusal("adjust", old, "--max-flagged", 0.1, *new)
    assert "fit it again" in refusal("predict", old, SAVED / "rows-with-costs.csv", "--reasons", 1)
    with pytest.raises(AttributeError, match=r"ccsvm\.adjust"):
        AutoCostClassifier().threshold_ = 0.3


def test_a_challenger_is_compared_on_the_same_rows(ccsvm, fit, evaluate, save):
    rows, new = table(800), table(3000, 1)
    good, poor = fit(rows, *COSTS), fit(rows, *COSTS, "--drop", "a", name="poor")
    paired, alone = evaluate(good, new, "--against", poor), evaluate(poor, new)
    gap = paired["cost_per_row"] - alone["cost_per_row"]
    lower, upper = paired["difference"]["intervals"]["cost_per_row"]
    assert lower < paired["difference"]["cost_per_row"] == pytest.approx(gap) and upper < 0
    assert paired["verdicts"][-1] == "In cost per row, the first model is clearly better."
    assert "too close to call" in ccsvm("evaluate", good, save(new), "--against", good).out


def undersampled(rows):
    kept = rows[(rows.y == 1) | (rows.index % 4 == 0)].reset_index(drop=True)
    return kept.assign(w=np.where(kept.y, 1, 4) * (1 + (kept.b > 0)))


def test_weights_count_as_repeated_rows_in_training_and_evaluate(fit, predict, evaluate):
    rows, new = undersampled(table(3000)), undersampled(table(1000, 1))
    model = fit(rows, *COSTS, "--weight", "w")
    weighted, repeated = (
        evaluate(model, new),
        evaluate(model, new.loc[new.index.repeat(new.w)].drop(columns="w")),
    )
    for name in ("recall", "precision", "savings", "auc", "average_precision"):
        assert weighted[name] == pytest.approx(repeated[name])
    assert predict(model, table(3000, 2)).score.mean() == pytest.approx(
        table(9000).y.mean(), abs=0.02
    )


def test_run_weighs_and_segments_every_figure(tmp_path):
    rows = undersampled(table(2500)).replace("north", "<b>north")
    rows.to_csv(tmp_path / "rows.csv", index=False)
    words = "run rows.csv --target y --weight w --by region --drop region --methods logistic"
    command = [sys.executable, "-c", "import sys, ccsvm.cli; sys.exit(ccsvm.cli.main())"]
    subprocess.run([*command, *words.split(), "--config", "repeats=1"], cwd=tmp_path, check=True)
    found = pd.read_parquet(tmp_path / "results/predictions.parquet").join(rows, on="row")
    first, metrics = found[found.fold == 0], pd.read_csv(tmp_path / "results/metrics.csv")
    assert metrics.auc[0] == pytest.approx(
        roc_auc_score(first.y, first.score, sample_weight=first.w)
    )
    segments = pd.read_csv(tmp_path / "results/tables/analysis/segments-rows.csv", index_col=0)
    for name, own in found.groupby("region"):
        expected = precision_score(own.y, own.flagged, sample_weight=own.w)
        assert segments.precision[name] == pytest.approx(expected)
    page = (tmp_path / "results/report.html").read_text("utf-8")
    assert "&lt;b&gt;north&#39;, the recall is clearly worse" in page.partition("<table")[0]
    assert "--weight w" in page and "--by" not in page and "<b>north" not in page


def test_a_model_says_where_it_came_from(ccsvm, fit, tmp_path):
    rows = table(300).assign(day=pd.date_range("2024-01-01", periods=300))
    model = fit(rows, "--time", "day", "--method", "logistic", "--seed", 4)
    made = json.loads(ccsvm("inspect", model, "--json").out)["provenance"]
    assert made["sha256"] == hashlib.sha256((tmp_path / "train.csv").read_bytes()).hexdigest()
    assert made["dates"] == {"day": "from 2024-01-01 to 2024-10-26"}
    assert made["versions"]["numpy"] == np.__version__
    words = "--target y --time day --method logistic --config seed=4 --model m"
    assert made["command"] == f"ccsvm fit train.csv {words}"
