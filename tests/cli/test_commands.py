import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from ccsvm import load
from ccsvm.data import limits

QUICK = ("--target", "fraud", "--method", "cs_svm")


def decisions(printed):
    return pd.read_csv(io.StringIO(printed.out), dtype={"prediction": str})


@pytest.fixture
def model(ccsvm, claims, save, tmp_path):
    ccsvm("fit", save(claims), *QUICK, "--model", path := tmp_path / "new folder" / "m.ccsvm")
    return path


def test_help_loads_no_numerical_library():
    code = "import sys, ccsvm.cli; ccsvm.cli.main(['--help']); sys.exit('numpy' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "Examples:" in done.stdout


def test_inspect(ccsvm, claims, save):
    path = save(pd.concat([claims, claims[:2]]))
    facts = json.loads(ccsvm("inspect", path, "--target", "fraud", "--json").out)
    keys = ("rows", "positives", "features", "features_used", "duplicate_rows")
    assert [facts[key] for key in keys] == [152, 30, 4, 3, 2]
    assert "left out: it names rows" in ccsvm("inspect", path).out


def test_fit_defaults_to_auto_whose_scores_are_probabilities(ccsvm, claims, save, tmp_path):
    path, model = save(claims), tmp_path / "m"
    ccsvm("fit", path, "--target", "fraud", "--model", model, "--cost-fn", 9, "--cost-fp", 1)
    result = decisions(ccsvm("predict", model, path))
    assert load(model).method == "auto"
    assert result.score.between(0, 1).all()
    assert (result.prediction == "yes").equals(result.score > load(model).threshold_)


@pytest.mark.parametrize("positive", ["yes", "no"])
def test_scores_rise_with_the_positive_class(positive, ccsvm, claims, save, tmp_path):
    ccsvm("fit", save(claims), *QUICK, "--positive", positive, "--model", tmp_path / "m")
    result = decisions(ccsvm("predict", tmp_path / "m", save(claims)))
    assert roc_auc_score(claims.fraud == positive, result.score) > 0.9
    assert (result.prediction == claims.fraud).mean() > 0.85


def test_predict_matches_names_keeps_order_and_streams(ccsvm, model, claims, save, monkeypatch):
    expected = decisions(ccsvm("predict", model, save(claims)))
    monkeypatch.setattr(limits, "_CHUNK_CELLS", 400)
    other = claims[::-1][["region", "days late", "claim", "amount"]].assign(extra="x")
    other = other.rename(columns={"days late": "Days_Late"}).to_csv(sep=";", decimal=",")
    result = decisions(ccsvm("predict", model, save(other), "--keep", "claim"))
    np.testing.assert_allclose(result.score, expected.score[::-1], atol=1e-5)
    assert result.claim.tolist() == claims.claim[::-1].tolist()
    assert result.row.tolist() == list(range(150))


def test_unseen_and_stray_cells_count_as_empty_and_are_reported(ccsvm, model, save):
    printed = ccsvm("predict", model, save("amount,days late,region\n,2,\nlots,2,east\n"))
    first, second = decisions(printed).score
    assert first == second
    assert "'lots' on line 3" in printed.err
    assert "'east' on line 3" in printed.err


def test_a_libsvm_file_may_lack_or_add_indices(ccsvm, save, tmp_path):
    rows = "".join(f"{n % 3 == 0:d} 1:{n % 4}.5 2:{n % 5} 3:{n % 2}\n" for n in range(30))
    ccsvm("fit", save(rows), "--method", "svm", "--model", model := tmp_path / "m")
    short, full = (ccsvm("predict", model, save(text)) for text in ("0 2:4", "0 1:0 2:4 3:0 7:1"))
    assert short.out == full.out


def test_labels_and_kept_cells_stay_text_in_a_spreadsheet(ccsvm, claims, save, tmp_path):
    path = save(claims.replace({"yes": "=1+1", "no": "-1"}).assign(memo="@SUM(A1)"))
    ccsvm("fit", path, *QUICK, "--model", tmp_path / "m")
    result = decisions(ccsvm("predict", tmp_path / "m", path, "--keep", "memo"))
    assert (set(result.prediction), set(result.memo)) == ({"'=1+1", "-1"}, {"'@SUM(A1)"})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--cost-fn", "5"], "both --cost-fn and --cost-fp"),
        (["--cost-fn", "-5", "--cost-fp", "1"], "above 0"),
        (["--cost-fn", "nan", "--cost-fp", "1"], "a cost is a number"),
        (["--cost-fn", "five", "--cost-fp", "1"], "neither a number nor a column"),
        (["--cost-fn", "5", "--cost-fp", "1", "--cost-tp", "6"], "above --cost-tp, which is 6"),
        (["--max-flagged", "5"], "such as 0.05 or 5%"),
        (["--method", "ccssvm"], "did you mean 'ccs_svm'"),
        (["--method", "balanced_forest"], "only for comparison"),
        (["--target", "claim", "--positive", "C0001"], "'C0001' has 1 row, too few"),
        (["--group", "pair"], "has 2 groups, too few"),
        (["--targte", "x"], "--target"),
    ],
)
def test_a_refused_fit_keeps_the_earlier_model(arguments, message, refusal, model, claims, save):
    before, path = model.read_bytes(), save(claims.assign(pair=np.arange(150) % 2))
    assert message in refusal("fit", path, *QUICK, "--model", model, *arguments)
    assert model.read_bytes() == before


def test_no_command_overwrites_data(refusal, model, claims, save):
    path, other = save(claims), save(claims, "other.csv")
    assert "is an input" in refusal("fit", path, *QUICK, "--model", path)
    assert "is not a ccsvm model" in refusal("fit", path, *QUICK, "--model", other)
    assert "not a writable folder" in refusal("fit", path, *QUICK, "--model", other / "m")
    assert "is an input" in refusal("predict", model, path, "--output", path)
    assert path.read_text() == other.read_text() == claims.to_csv(index=False)


def test_predict_refuses_what_does_not_fit(refusal, model, claims, save):
    renamed = save(claims.rename(columns={"amount": "amounts"}))
    assert "needs 'amount', which the table lacks; did you" in refusal("predict", model, renamed)
    assert "holds text" in refusal("predict", model, save(claims.assign(amount=claims.region)))
    assert "not a ccsvm model" in refusal("predict", save(claims), model)


def test_output_is_whole_or_untouched(ccsvm, refusal, model, claims, save, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "_CHUNK_CELLS", 400)
    ccsvm("predict", model, save(claims), "--output", output := tmp_path / "out.csv")
    ragged = save(claims.to_csv(index=False) + "C9,1\n")
    assert "line 152" in refusal("predict", model, ragged, "--output", output)
    assert output.read_text() == ccsvm("predict", model, save(claims)).out


@pytest.mark.parametrize("cost_fn", [4, "amount"])
def test_curve_finds_the_least_cost(cost_fn, ccsvm, claims, save):
    costs = ("--cost-fn", cost_fn, "--cost-fp", 2)
    facts = json.loads(ccsvm("curve", save(claims), "--target", "fraud", *costs, "--json").out)
    y, score, miss = claims.fraud == "yes", claims["days late"], claims.get(cost_fn, cost_fn)
    totals = [(y * (score <= t) * miss + ~y * (score > t) * 2).mean() for t in [-np.inf, *score]]
    assert facts["scores"]["days late"]["cost_per_row"] == pytest.approx(min(totals))
    assert facts["scores"]["days late"]["auc"] == pytest.approx(roc_auc_score(y, score))
    assert ("amount" in facts["scores"]) == (cost_fn != "amount")


def test_curve_draws_any_name_and_warns_of_a_reversed_score(ccsvm, claims, save, tmp_path):
    path = save(claims.assign(**{r"_a $\bad{$": -claims.amount}))
    printed = ccsvm("curve", path, "--target", "fraud", "--figure", figure := tmp_path / "c.svg")
    assert "falls with the positive class" in printed.out
    assert r"_a $\bad{$ (area" in figure.read_text()


@pytest.mark.parametrize(
    ("name", "options", "counts", "labels"),
    [
        ("yeast4.dat", [], [1484, 8, 51], {"positive", "negative"}),
        ("abalone9-18.dat", [], [731, 8, 42], {"positive", "negative"}),
        ("diabetes.arff", [], [768, 8, 268], {"tested_positive", "tested_negative"}),
        ("sick.arff", [], [3772, 29, 231], {"sick", "negative"}),
        ("heart_scale", [], [270, 13, 120], {"+1", "-1"}),
        ("titanic.csv", ["--target", "Survived"], [891, 11, 342], {"1", "0"}),
        ("bank.csv", ["--target", "y"], [4521, 16, 521], {"yes", "no"}),
    ],
)
def test_real_files(name, options, counts, labels, ccsvm, format_samples, tmp_path):
    path = format_samples / name
    facts = json.loads(ccsvm("inspect", path, *options, "--json").out)
    assert [facts["rows"], facts["features"], facts["positives"]] == counts
    ccsvm("fit", path, *options, "--model", tmp_path / "m")
    result = decisions(ccsvm("predict", tmp_path / "m", path))
    assert (len(result), set(result.prediction)) == (counts[0], labels)
