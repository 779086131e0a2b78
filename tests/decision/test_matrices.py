"""Any cost matrix, against the least cost that the true probabilities allow."""

import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

import ccsvm as library
from ccsvm import AutoCostClassifier, CostMatrixClassifier
from ccsvm.learners import TunedLogistic
from ccsvm.report.figures.choices import action_ranges

REVIEW = pd.DataFrame({"approve": [0, 40], "review": [3, 3], "decline": [9, 0]}, ["ok", "fraud"])
TRIAGE = pd.DataFrame(
    {"wait": [0, 2, 8, 25], "treat": [2, 1, 3, 12], "admit": [6, 5, 4, 3]},
    ["none", "minor", "major", "critical"],
)
MATRICES = pytest.mark.parametrize("costs", [REVIEW, TRIAGE], ids=["review", "triage"])


class Logistic(AutoCostClassifier):
    def learner(self):
        return TunedLogistic()


def world(costs, rows, seed, signal=1.3):
    """Rows, their labels, and the true probabilities in the order of the matrix."""
    random, count = np.random.default_rng(seed), len(costs)
    X = pd.DataFrame(random.normal(size=(rows, 3)).round(3), columns=["a", "b", "c"])
    steps = np.arange(count) / (count - 1)
    logits = (
        signal * (np.outer(X.a, 1.5 * steps) + np.outer(X.b, np.arange(count) % 2)) - 2.4 * steps
    )
    truth = softmax(logits, axis=1)
    return X, costs.index[(random.random((rows, 1)) > truth.cumsum(axis=1)).sum(axis=1)], truth


def expected_cost(costs, truth, actions):
    return (truth * costs[list(actions)].to_numpy().T).sum(axis=1).mean()


@MATRICES
def test_the_default_method_comes_near_the_least_possible_cost(costs):
    (X, y, _), (new, _, truth) = world(costs, 3500, 0), world(costs, 5000, 1)
    model = AutoCostClassifier(costs=costs).fit(X, y)
    paid = expected_cost(costs, truth, model.predict(new))
    assert paid < 1.05 * (truth @ costs.to_numpy()).min(axis=1).mean()
    found = pd.DataFrame(model.predict_proba(new), columns=model.classes_)[costs.index]
    assert np.abs(found - truth).mean(axis=None) < 0.04
    lower, upper = model.model_.promise["intervals"]["cost_per_row"]
    assert lower < paid < upper


@MATRICES
@pytest.mark.filterwarnings("ignore::ccsvm.errors.ConstantModelWarning")
@pytest.mark.parametrize("signal", [0, 1.3])
def test_the_promise_holds_and_noise_promises_nothing(costs, signal):
    new, _, truth = world(costs, 4000, 99, signal)
    errors, covered = [], []
    for seed in range(20):
        model = Logistic(costs=costs).fit(*world(costs, 900, seed, signal)[:2])
        promise = model.model_.promise
        baseline = (truth @ costs[promise["baseline_action"]]).mean()
        saved = 1 - expected_cost(costs, truth, model.predict(new)) / baseline
        lower, upper = promise["intervals"]["savings"]
        errors.append(promise["savings"] - saved)
        covered.append(lower - 1e-9 <= saved <= upper + 1e-9)
    assert abs(np.mean(errors)) < 0.025 and np.mean(covered) >= 0.9


@pytest.fixture
def files(save, tmp_path):
    def write(costs, rows=600):
        X, y, _ = world(costs, rows, 0)
        matrix = save(costs.to_csv(index_label="label"), "costs.csv")
        return save(X.assign(y=y)), "--target", "y", "--costs", matrix, "--model", tmp_path / "m"

    return write


@MATRICES
def test_the_command_and_python_agree_whatever_the_order(costs, files, ccsvm, save, tmp_path):
    ccsvm("fit", *files(costs), "--method", "logistic")
    (X, y, _), (new, labels, _) = world(costs, 600, 0), world(costs, 800, 1)
    path = save(new.assign(y=labels), "new.csv")
    found = pd.read_csv(io.StringIO(ccsvm("predict", tmp_path / "m", path).out))
    model = Logistic(costs=costs.iloc[::-1, ::-1].rename(index=str.upper)).fit(X, y)
    library.save(model, tmp_path / "own")
    for each in (model, library.load(tmp_path / "m"), library.load(tmp_path / "own")):
        assert list(each.predict(new)) == list(found.prediction)
        columns = [f"probability_{label}" for label in each.classes_]
        np.testing.assert_allclose(each.predict_proba(new), found[columns], atol=1e-9)
    assert ("score" in found) == (len(costs) == 2)
    figures = json.loads(ccsvm("evaluate", tmp_path / "m", path, "--json", "--by", "c").out)
    paid = costs.stack()[list(zip(labels, found.prediction, strict=True))].mean()
    assert figures["cost_per_row"] == pytest.approx(paid)
    assert figures["savings"] == pytest.approx(1 - paid / costs.loc[labels].mean().min())
    counts = pd.crosstab(labels, found.prediction).loc[figures["labels"], figures["actions"]]
    assert figures["counts"] == counts.to_numpy().tolist()
    said = ccsvm("evaluate", tmp_path / "m", path, "--by", "c", "--against", tmp_path / "m").out
    assert "too close to call" in said and "recall" not in said and "nan" not in said


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda c: c.drop("minor"), [], "no row for the label 'minor'"),
        (lambda c: c.rename({"minor": "minro"}), [], "label 'minor'; did you mean 'minro'?"),
        (lambda c: pd.concat([c, c[:1].set_axis(["fatal"])]), [], "a row for 'fatal'"),
        (lambda c: pd.concat([c, c[:1]]), [], "the label 'none' twice"),
        (lambda c: c.astype(object).replace(25, "high"), [], "'high' on line 5"),
        (lambda c: c, ["--max-flagged", 0.1], "--max-flagged has no meaning"),
        (lambda c: c, ["--cost-fn", 2, "--cost-fp", 1], "holds every cost"),
    ],
)
def test_a_wrong_matrix_is_refused_by_name(change, options, message, files, refusal, save):
    arguments = files(TRIAGE)
    save(change(TRIAGE).to_csv(index_label="label"), "costs.csv")
    assert message in refusal("fit", *arguments, *options)


def test_a_rare_class_and_a_useless_action_are_named(files, ccsvm, refusal, save):
    table, *options = files(TRIAGE)
    rows = pd.read_csv(table)
    few = save(rows[(rows.y != "major") | (rows.groupby("y").cumcount() < 3)])
    assert "the class 'major' has 3 rows, too few" in refusal("fit", few, *options)
    arguments = files(REVIEW.assign(dither=[4, 21]))
    assert "'dither' is never the cheapest" in ccsvm("fit", *arguments, "--method", "svm").err
    save(REVIEW.to_csv(sep=";"), "costs.csv")
    assert "never" not in ccsvm("fit", *arguments, "--method", "svm").err


def test_adjust_takes_a_matrix_and_takes_it_away():
    (X, y, _), (new, _, _) = world(REVIEW, 900, 0), world(REVIEW, 500, 1)
    plain, three = Logistic(40, 9).fit(X, y), Logistic(costs=REVIEW).fit(X, y)
    assert list(library.adjust(plain, costs=REVIEW).predict(new)) == list(three.predict(new))
    assert list(library.adjust(three, cost_fn=40, cost_fp=9).predict(new)) == list(
        plain.predict(new)
    )
    X, y, _ = world(TRIAGE, 900, 0)
    dearer = TRIAGE.assign(wait=2 * TRIAGE.wait)
    adjusted = library.adjust(Logistic(costs=TRIAGE).fit(X, y), costs=dearer)
    assert list(adjusted.predict(new)) == list(Logistic(costs=dearer).fit(X, y).predict(new))


def test_any_classifier_gets_a_labelled_matrix_and_a_precomputed_kernel():
    (X, y, _), (new, _, truth) = world(TRIAGE, 600, 0), world(TRIAGE, 2000, 1)
    least = (truth @ TRIAGE.to_numpy()).min(axis=1).mean()
    model = CostMatrixClassifier(LogisticRegression(), cost_matrix=TRIAGE).fit(X, y)
    assert expected_cost(TRIAGE, truth, model.predict(new)) < 1.1 * least
    plain = CostMatrixClassifier(SVC(gamma=0.3), cost_matrix=TRIAGE).fit(X, y)
    given = CostMatrixClassifier(SVC(kernel="precomputed"), cost_matrix=TRIAGE)
    found = given.fit(rbf_kernel(X, gamma=0.3), y).predict_proba(rbf_kernel(new, X, gamma=0.3))
    np.testing.assert_allclose(found, plain.predict_proba(new), atol=0.01)


def test_an_array_of_costs_takes_any_number_of_classes():
    y = np.repeat(list("abcdefghijklmABCDEFGHIJKLM"), 6)
    X = (y[:, None] == np.unique(y)) + np.random.default_rng(0).normal(0, 0.05, (156, 26))
    assert (CostMatrixClassifier(cv=2).fit(X, y).predict(X) == y).all()


def test_the_ranges_on_the_cost_curve_are_the_actions_thresholds():
    class Rows:
        y_true, weight = np.arange(10) < 5, np.ones(10)

    matrix = Logistic(costs=REVIEW).fit(*world(REVIEW, 300, 0)[:2]).model_.matrix
    # At even classes a probability cost is one less its threshold: 3/40 and 6/9.
    assert action_ranges(matrix, Rows)["review"] == pytest.approx((1 / 3, 37 / 40), abs=1e-3)


def test_the_benchmark_takes_a_matrix_for_any_classifier(ccsvm, files, tmp_path):
    table, *_ = files(TRIAGE)
    forest = {"estimator": "sklearn.tree.DecisionTreeClassifier", "grid": {"max_depth": [2, 4]}}
    entry = {"path": table.name, "name": "triage", "target": "y", "costs": "costs.csv", "by": "c"}
    config = {
        "datasets": [entry, "glass"],
        "methods": ["logistic", "tree"],
        "folds": 3,
        "repeats": 1,
    }
    (tmp_path / "c.yaml").write_text(yaml.safe_dump(config | {"definitions": {"tree": forest}}))
    command = [sys.executable, "-c", "import sys, ccsvm.cli; sys.exit(ccsvm.cli.main())", "run"]
    subprocess.run([*command, "--configfile", "c.yaml"], cwd=tmp_path, check=True)
    results, labels = tmp_path / "results", pd.read_csv(table).y
    found = pd.read_parquet(results / "predictions.parquet").query("dataset == 'triage'")
    found["paid"] = TRIAGE.loc[labels[found.row]].to_numpy()[np.arange(len(found)), found.action]
    metrics = pd.read_csv(results / "metrics.csv").query("dataset == 'triage'")
    by_fold = found.groupby(["method", "fold"], observed=True).paid.mean()
    assert metrics.tuned_cost_error.tolist() == pytest.approx(by_fold.tolist())
    own = found[found.method == by_fold.groupby("method").mean().idxmin()]
    counts = pd.read_csv(results / "tables/analysis/actions-triage.csv", index_col=0)
    assert counts.sum().tolist() == np.bincount(own.action).tolist()
    summary = " ".join((results / "summary.txt").read_text("utf-8").split())
    assert f"costs least: {own.paid.mean():.2f} per row" in summary
