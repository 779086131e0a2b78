"""What `run` reports is what `fit` ships, and what ships serves the goal."""

import io
import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.special import expit
from sklearn.metrics import cohen_kappa_score

from ccsvm.learners.methods import is_saveable, load_methods
from ccsvm.metrics import cost_sensitive_error, gmean, savings

SHIPPED = [name for name, method in load_methods().items() if is_saveable(method)]
COSTS = {
    "none": {},
    "fixed": {"cost_fn": 6, "cost_fp": 2},
    "rows": {"cost_fn": "amount", "cost_fp": 9},
}


def table(rows, seed, share=0.15, signal=1.8):
    random = np.random.default_rng(seed)
    rare = random.random(rows) < share
    frame = pd.DataFrame(random.normal(size=(rows, 4)).round(4), columns=list("abcd"))
    frame["a"] += signal * rare
    frame.loc[random.random(rows) < 0.1, "b"] = np.nan
    frame["kind"] = random.choice(["x", "y", "z"], rows)
    frame["amount"] = random.lognormal(3, 1, rows).round(2)
    return frame.round(4).assign(y=np.where(rare, "yes", "no"))


def flags(settings):
    return [word for k, v in settings.items() for word in (f"--{k.replace('_', '-')}", v)]


def run(folder, config, *arguments):
    """The metrics and predictions of `ccsvm run`."""
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    command = [sys.executable, "-c", "import sys, ccsvm.cli; sys.exit(ccsvm.cli.main())", "run"]
    command += [*map(str, arguments), "--configfile", "config.yaml", "--", "results/metrics.csv"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    results = folder / "results"
    return pd.read_csv(results / "metrics.csv"), pd.read_parquet(results / "predictions.parquet")


@pytest.fixture
def ship(ccsvm, save, tmp_path):
    """`fit` on one frame, then `predict` on another."""

    def fit_and_predict(training, new, *arguments):
        ccsvm("fit", save(training), "--target", "y", "--model", tmp_path / "m", *arguments)
        printed = ccsvm("predict", tmp_path / "m", save(new, "new.csv")).out
        return pd.read_csv(io.StringIO(printed))

    return fit_and_predict


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    """Every shipped method, under each kind of cost and with either class positive."""
    folder = tmp_path_factory.mktemp("compared")
    table(120, 0, share=0.3).to_csv(folder / "rows.csv", index=False)
    datasets = [
        {"path": "rows.csv", "name": f"{kind}-{positive}", "target": "y", "positive": positive}
        | costs
        for kind, costs in COSTS.items()
        for positive in ("yes", "no")
    ]
    kappa = {"kappa": "sklearn.metrics.cohen_kappa_score"}
    config = {"datasets": datasets, "methods": SHIPPED, "folds": 2, "repeats": 1, "metrics": kappa}
    return run(folder, config | {"seed": 7})


@pytest.mark.parametrize("positive", ["yes", "no"])
@pytest.mark.parametrize("kind", COSTS)
@pytest.mark.parametrize("method", SHIPPED)
def test_a_fold_of_run_is_fit_and_then_predict(method, kind, positive, compared, ship):
    metrics, predictions = (
        frame[
            (frame.dataset == f"{kind}-{positive}") & (frame.method == method) & (frame.fold == 1)
        ]
        for frame in compared
    )
    rows = table(120, 0, share=0.3)
    test, options = rows.loc[predictions.row], ["--positive", positive, *flags(COSTS[kind])]
    shipped = ship(rows.drop(test.index), test, "--method", method, "--seed", 7, *options)
    np.testing.assert_allclose(shipped.score, predictions.probability, rtol=1e-9)
    y, flagged = (test.y == positive).to_numpy(), (shipped.prediction == positive).to_numpy()
    assert predictions.flagged.tolist() == predictions.y_pred.tolist() == flagged.tolist()
    assert metrics.gmean.item() == pytest.approx(gmean(y, flagged))
    assert metrics.kappa.item() == pytest.approx(cohen_kappa_score(y, flagged))
    if costs := COSTS[kind]:
        miss, alarm = test.get(costs["cost_fn"], costs["cost_fn"]), costs["cost_fp"]
        assert flagged.tolist() == list(
            shipped.score.values * miss > (1 - shipped.score.values) * alarm
        )
        paid = cost_sensitive_error(y, flagged, miss, alarm)
        assert [metrics.cost_error.item(), metrics.tuned_cost_error.item()] == pytest.approx(
            [paid] * 2
        )


@pytest.mark.parametrize("method", ["auto", "auto_svm"])
def test_naming_the_larger_class_positive_mirrors_the_task(method, ship):
    training, new = table(800, 0), table(4000, 1)
    options = {"yes": {"cost_fn": 10, "cost_fp": 1}, "no": {"cost_fn": 1, "cost_fp": 10}}
    rare, common = (
        ship(training, new, "--method", method, "--positive", positive, *flags(costs)).prediction
        for positive, costs in options.items()
    )
    assert (rare == common).mean() > 0.96
    assert savings(new.y == "yes", common == "yes", 10, 1) > 0.45


def test_a_plain_svm_is_judged_at_the_threshold_that_ships(tmp_path):
    table(1000, 0, share=0.06, signal=1.5).to_csv(tmp_path / "rows.csv", index=False)
    metrics, found = run(tmp_path, {"repeats": 1}, "rows.csv", "--target", "y", "--methods", "svm")
    assert gmean(found.y_true, (found.score > 0).astype(int)) < 0.3
    assert metrics.gmean.mean() > 0.55


@pytest.mark.parametrize("method", ["auto", "auto_svm", "cs_svm", "boosting"])
def test_copies_of_the_rows_do_not_raise_the_cost(method, ship):
    new, costs, paid = table(8000, 9), ("--cost-fn", 20, "--cost-fp", 1), np.zeros(2)
    for seed in range(2):
        for place, copies in enumerate((1, 5)):
            shipped = ship(pd.concat([table(500, seed)] * copies), new, "--method", method, *costs)
            paid[place] += cost_sensitive_error(new.y == "yes", shipped.prediction == "yes", 20, 1)
    assert paid[1] < 1.1 * paid[0]


def test_copies_stay_in_one_outer_fold(tmp_path):
    pd.concat([table(100, 0)] * 3).to_csv(tmp_path / "rows.csv", index=False)
    _, found = run(tmp_path, {"repeats": 1}, "rows.csv", "--target", "y", "--methods", "svm")
    assert found.groupby(found.row % 100).fold.nunique().max() == 1


def test_a_table_of_few_distinct_rows_loses_nothing(ship):
    random = np.random.default_rng(0)
    cells = pd.DataFrame(random.integers(2, size=(6000, 3)), columns=list("abc"))
    chance = np.where(cells.sum(axis=1) % 2, 0.02, 0.4)  # no cell follows from the others
    rows = cells.assign(y=np.where(random.random(6000) < chance, "yes", "no"))
    shipped = ship(rows[:2000], rows[2000:], "--cost-fn", 10, "--cost-fp", 1)
    np.testing.assert_array_equal(shipped.prediction == "yes", chance[2000:] > 0.1)


def test_a_grid_is_tuned_for_the_costs(ship, save):
    """A wide kernel has the better G-mean; only a narrow one finds the few sure positives."""

    def rows(count, seed):
        random = np.random.default_rng(seed)
        a, b = random.uniform(-2, 2, (2, count)).round(3)
        chance = np.where(np.hypot(a + 1, b + 1) < 0.45, 0.98, 0.3 * expit(4 * a))
        return pd.DataFrame(
            {"a": a, "b": b, "y": np.where(random.random(count) < chance, "yes", "no")}
        )

    training, new, paid = rows(1200, 0), rows(6000, 1), []
    for gammas in ([0.001], [5], [0.001, 5]):
        mine = {"estimator": "ccsvm.CostSensitiveSVC", "grid": {"gamma": gammas}}
        config = save(yaml.safe_dump({"definitions": {"mine": mine}}), "mine.yaml")
        options = ("--method", "mine", "--configfile", config, "--cost-fn", 1, "--cost-fp", 1)
        paid.append((ship(training, new, *options).prediction != new.y).mean())
    assert paid[2] == paid[1] < 0.95 * paid[0]


def test_fit_states_the_threshold_that_applies_to_the_scores(ccsvm, save, tmp_path):
    path, costs = save(table(300, 0)), ("--cost-fn", 10, "--cost-fp", 1)
    said = ccsvm(
        "fit", path, "--target", "y", "--method", "fsvm", *costs, "--model", tmp_path / "m"
    )
    assert "probability is above 0.09091" in said.out
    found = pd.read_csv(io.StringIO(ccsvm("predict", tmp_path / "m", path).out))
    assert (found.prediction == "yes").equals(found.score > 1 / 11)
    assert json.loads(ccsvm("inspect", tmp_path / "m", "--json").out)["threshold"] == 1 / 11


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        (["--cost-fn", 1000, "--cost-fp", 1], "flags every row"),
        (["--cost-fn", 1, "--cost-fp", 1000], "flags no row"),
        (["--min-precision", "90%"], "cannot be met on held-out rows: it asks for a precision"),
    ],
)
def test_fit_says_when_the_model_is_of_no_use(options, warning, ccsvm, save, tmp_path):
    path = save(table(300, 0, signal=0))
    assert warning in ccsvm("fit", path, "--target", "y", *options, "--model", tmp_path / "m").err


def test_fit_takes_the_seed_and_the_files_entry_from_a_config(ship, save):
    rows = table(150, 0)
    entry = {"path": str(save(rows)), "drop": ["a"], "cost_fn": 4, "cost_fp": 1}
    config = save(yaml.safe_dump({"seed": 3, "datasets": [entry]}), "mine.yaml")
    by_config = ship(rows, rows, "--method", "bcs_svm", "--configfile", config)
    options = ["--method", "bcs_svm", "--drop", "a", "--cost-fn", 4, "--cost-fp", 1]
    assert by_config.equals(ship(rows, rows, *options, "--config", "seed=3"))
    assert not by_config.equals(ship(rows, rows, *options))


def drifting(rows):
    """Half way through, the positives move from one column to another."""
    frame = table(rows, 0, signal=3)
    frame.loc[rows // 2 :, ["a", "c"]] = frame.loc[rows // 2 :, ["c", "a"]].to_numpy()
    return frame.assign(day=pd.date_range("2024-01-01", periods=rows // 4).repeat(4))


def test_validation_by_time_tests_the_future_with_the_model_of_the_past(ship, tmp_path):
    rows = drifting(600).sample(frac=1, random_state=0, ignore_index=True)
    rows.to_csv(tmp_path / "rows.csv", index=False)
    options = ["--time", "day", "--max-flagged", 0.2, "--cost-fn", 9, "--cost-fp", 1]
    metrics, found = run(
        tmp_path, {"methods": ["auto", "ccs_svm"]}, "rows.csv", "--target", "y", *options
    )
    for method, fold in found[found.fold == 2].groupby("method"):
        test = rows.loc[fold.row]
        shipped = ship(rows[rows.day < test.day.min()], test, "--method", method, *options)
        np.testing.assert_allclose(shipped.score, fold.probability, rtol=1e-9)
        assert (shipped.prediction == "yes").tolist() == (fold.flagged == 1).tolist()
    auc = metrics.groupby("fold").auc.mean()
    assert auc[1] > 0.85 > 0.7 > auc[2]
    [periods] = pd.read_parquet(tmp_path / "results/datasets.parquet").periods
    assert periods[-1] == "2024-05-05 to 2024-05-29"


def test_a_test_file_is_judged_as_evaluate_judges_it(ccsvm, ship, tmp_path):
    rows = drifting(2000)
    options = ["--cost-fn", "amount", "--cost-fp", 5, "--cost-tp", 5, "--drop", "amount"]
    shipped = ship(rows[:1000], rows[1000:], *options)
    files = ["my table.csv", "--test", "new.csv", "--target", "y"]
    metrics, found = run(tmp_path, {"methods": ["auto"]}, *files, *options)
    assert found.row.tolist() == shipped.row.tolist()
    facts = json.loads(ccsvm("evaluate", tmp_path / "m", tmp_path / "new.csv", "--json").out)
    y, flagged = rows.y[1000:].to_numpy() == "yes", shipped.prediction.to_numpy() == "yes"
    counts = [
        np.sum(a & b) for a, b in ((y, flagged), (~y, flagged), (y, ~flagged), (~y, ~flagged))
    ]
    assert [facts[key] for key in ("tp", "fp", "fn", "tn")] == counts
    paid = np.where(flagged, 5, y * rows.amount[1000:]).mean()
    assert [facts["cost_per_row"], metrics.cost_error.item()] == pytest.approx([paid] * 2)
    assert facts["cost_per_row"] > 2 * facts["promised"]["cost_per_row"]
    assert "more here than training promised" in facts["verdicts"][-1]


def test_under_a_budget_the_saving_is_over_a_rule_that_it_allows(ccsvm, ship, tmp_path):
    new = table(2000, 1)
    shipped = ship(table(600, 0), new, "--cost-fn", 30, "--cost-fp", 1, "--max-flagged", "5%")
    paid = cost_sensitive_error(new.y == "yes", shipped.prediction == "yes", 30, 1)
    said = ccsvm("evaluate", tmp_path / "m", tmp_path / "new.csv").out
    at_random = 0.95 * 30 * (new.y == "yes").mean() + 0.05 * (new.y == "no").mean()
    assert re.search(rf"savings +{1 - paid / at_random:.1%}", said)
    assert "over flagging 5% of the rows at random" in said
    assert "costs more here than flagging" not in said


def test_evaluate_widens_its_intervals_for_groups_and_takes_other_costs(ccsvm, ship, tmp_path):
    ship(table(300, 0), pd.concat([table(200, 1).reset_index(names="case")] * 9))
    command = ["evaluate", tmp_path / "m", tmp_path / "new.csv", "--cost-fn", 4, "--cost-fp", 1]
    alone, grouped = (
        json.loads(ccsvm(*command, "--json", *more).out) for more in ([], ["--group", "case"])
    )
    assert alone["cost_per_row"] == pytest.approx((4 * alone["fn"] + alone["fp"]) / 1800)
    widths = [np.ptp(facts["intervals"]["cost_per_row"]) for facts in (alone, grouped)]
    assert widths[1] / widths[0] == pytest.approx(3, rel=0.2)
    assert "cost per row" in ccsvm(*command).out


@pytest.mark.parametrize("command", ["predict", "evaluate"])
@pytest.mark.parametrize(
    ("change", "warnings"),
    [
        ({}, []),
        ({"a": lambda rows: 100 * rows.a}, ["of the rows are flagged", "'a' has moved far"]),
        ({"c": lambda rows: rows.c.where(rows.d > 0)}, ["'c' is empty in 5"]),
        ({"kind": "x"}, ["'kind' has moved far from training: 100% of its values are 'x'"]),
    ],
)
def test_rows_far_from_training_are_pointed_out(command, change, warnings, ccsvm, ship, tmp_path):
    ship(table(600, 0), table(2000, 1).assign(**change), "--method", "logistic")
    said = ccsvm(command, tmp_path / "m", tmp_path / "new.csv").err.splitlines()
    assert len(said) == len(warnings)
    assert all(warning in line for warning, line in zip(warnings, said, strict=True))


def test_a_few_ordinary_rows_raise_no_alarm(ccsvm, ship, save, tmp_path):
    ship(table(200, 0), table(5, 0), "--method", "logistic")
    for seed, rows in enumerate([1, 2, 3, 5, 10, 20, 40, 80] * 3, 1):
        assert "Warning" not in ccsvm("predict", tmp_path / "m", save(table(rows, seed))).err


def test_ready_folds_and_a_folder_of_files(tmp_path):
    (folder := tmp_path / "data").mkdir()
    rows, header = table(90, 0, share=0.3)[["a", "c", "y"]], "@relation r\n@attribute a real\n"
    header += "@attribute c real\n@attribute y {yes, no}\n@inputs a, c\n@outputs y\n@data\n"
    for fold in range(3):
        for part, kept in (("tra", rows.index // 30 != fold), ("tst", rows.index // 30 == fold)):
            text = header + rows[kept].to_csv(index=False, header=False)
            (folder / f"toy-3-{fold + 1}{part}.dat").write_text(text)
    (folder / "other.dat").write_text(header + rows.to_csv(index=False, header=False))
    config = {"datasets": [{"path": "data", "family": "toys"}], "methods": ["cs_svm"], "folds": 2}
    metrics, found = run(tmp_path, config)
    assert metrics.groupby("dataset").size().to_dict() == {"other": 4, "toy": 3}
    toy = found[found.dataset == "toy"]
    assert toy.fold.tolist() == list(rows.index // 30)
    assert toy.y_true.tolist() == list(rows.y == "yes")
    facts = pd.read_parquet(tmp_path / "results/datasets.parquet")
    assert facts[["source", "rows"]].to_numpy().tolist() == [["toys", 90]] * 2
