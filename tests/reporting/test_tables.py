import json
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import brier_score_loss

from ccsvm.errors import InputError
from ccsvm.reporting.curves import Curves, write_curves
from ccsvm.reporting.findings import cautions, decisions
from ccsvm.reporting.results import Results
from ccsvm.reporting.summary import write_tables_and_summary
from ccsvm.reporting.tables.published import published_table
from ccsvm.reporting.tables.table import Table

AWKWARD = r"=1+1 [50%] a_b & $c$ #{x} ~^ \input|<b>*é*"
METHODS = ["svm", "ccs_svm", "auto_svm"]


@pytest.fixture(scope="module")
def study(experiment, tmp_path_factory):
    results = experiment(
        tmp_path_factory.mktemp("study"),
        ["NA", "2024", {"dataset": "odd", "title": AWKWARD + "\n"}],
        METHODS,
        lambda _, method: 0.5 + METHODS.index(method),
        labels={"svm": "[@svm]"},
    )
    write_curves(results.folder)
    write_tables_and_summary(results.folder)
    return results


@pytest.fixture
def copy(study, tmp_path):
    return Results(shutil.copytree(study.folder, tmp_path / "copy"))


def test_metric_table_has_means_spreads_the_best_and_ranks(study):
    metrics = pd.read_csv(study.folder / "metrics.csv", keep_default_na=False)
    folds = metrics.query("dataset == 'NA' and method == 'auto_svm'")["gmean"]
    table = pd.read_csv(study.folder / "tables/gmean.csv", keep_default_na=False)
    assert list(table["dataset"]) == ["NA", "2024", "odd"]
    assert_allclose(table.loc[0, ["auto_svm", "auto_svm_sd"]].tolist(), [folds.mean(), folds.std()])
    markdown = re.sub(" +", " ", (study.folder / "tables/gmean.md").read_text("utf-8"))
    assert f"| **{100 * folds.mean():.1f} ± {100 * folds.std():.1f}** |\n" in markdown
    assert "| Mean rank | 3.00 | 2.00 | **1.00** |" in markdown
    assert "| Win/tie/loss | 3/0/0 | 3/0/0 | |" in markdown


def test_lower_is_better_for_the_cost_curve_area(study):
    markdown = re.sub(" +", " ", (study.folder / "tables/cost_curve_area.md").read_text("utf-8"))
    assert "| Mean rank | 3.00 | 2.00 | **1.00** |" in markdown
    assert "| Win/tie/loss | 3/0/0 | 3/0/0 | |" in markdown


def test_stored_curves_have_the_areas_of_their_metrics(study):
    curves = Curves(study)
    assert_allclose(curves.areas("roc"), study.means("auc"), atol=0.003)
    assert_allclose(curves.areas("precision_recall"), study.means("average_precision"), atol=0.01)
    hindsight = curves.areas("hindsight_cost_curve")
    assert_allclose(hindsight, study.means("cost_curve_area"), atol=1e-4)
    assert (curves.areas("trained_cost_curve") > hindsight).all(axis=None)
    rows = study.predictions.query("dataset == 'odd' and method == 'auto_svm'")
    brier = brier_score_loss(rows["y_true"], 1 / (1 + np.exp(-rows["score"])))
    assert curves.areas("brier").at["odd", "auto_svm"] == pytest.approx(brier, abs=1e-3)


def test_names_stay_text_in_spreadsheets_and_markdown(study):
    assert pd.read_csv(study.folder / "tables/datasets.csv")["title"][2] == "'" + AWKWARD
    row = (study.folder / "tables/datasets.md").read_text("utf-8").splitlines()[-1]
    name = re.split(r"(?<!\\)\|", row)[1].strip()
    assert re.sub(r"\\(.)", r"\1", name) == AWKWARD
    assert not re.search(r"[<*_$\[]", re.sub(r"\\.", "", name))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_tables_compile_and_fit_the_page(study, tmp_path):
    long = Table("Long", "", pd.DataFrame(), ["a", "b"], [["[x]", "-1"], ["*", "--"]] * 45)
    tables = [path.read_text("utf-8") for path in study.folder.glob("tables/**/*.tex")]
    (tmp_path / "all.tex").write_text(
        "\\documentclass{article}\\usepackage{booktabs,graphicx}\\begin{document}\n"
        + "\\clearpage\n".join([*tables, long.tex()])
        + "\\end{document}\n",
        "utf-8",
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
    assert len(tables) > 12
    assert not re.search("Overfull|too large", run.stdout)


def test_a_missing_fold_is_named_and_never_averaged_over(copy):
    path = copy.folder / "fits.parquet"
    pd.read_parquet(path).drop(7).to_parquet(path)
    with pytest.raises(InputError, match="ccs_svm on NA, repeat 0, fold 1"):
        write_tables_and_summary(copy.folder)


@pytest.mark.parametrize(
    "name", ["metrics.csv", "manifest.json", "fits.parquet", "datasets.parquet", "curves.parquet"]
)
def test_a_cut_file_is_named_and_earlier_tables_are_kept(copy, study, name):
    path = copy.folder / name
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match=f"{name} is missing or damaged"):
        write_tables_and_summary(copy.folder)
    table = "tables/gmean.csv"
    assert (copy.folder / table).read_bytes() == (study.folder / table).read_bytes()


def test_results_of_a_later_release_are_refused(copy, study):
    (copy.folder / "manifest.json").write_text(json.dumps({**study.manifest, "format": 2}))
    with pytest.raises(InputError, match="newer ccsvm"):
        write_curves(copy.folder)


def test_troubled_fits_are_counted(copy):
    fits = pd.read_parquet(copy.folder / "fits.parquet")
    fits.loc[[6, 7], "converged"] = False
    fits.loc[12, "constant"] = True
    fits.to_parquet(copy.folder / "fits.parquet")
    assert cautions(copy) == [
        "2 of 54 fits did not converge: 2 of ccs_svm.",
        "1 of 54 fits predicted one class for every test row: 1 of auto_svm.",
    ]


def test_the_cheapest_decision_and_its_savings(experiment, own_file, tmp_path):
    results = experiment(tmp_path, [own_file], METHODS, lambda _, m: 3 if m == "ccs_svm" else 1)
    cost = results.metrics.query("method == 'ccs_svm'")["tuned_cost_error"].mean()
    lead = decisions(results)["claims"][0]
    assert lead.startswith(f"ccs_svm costs least: {cost:.3f} per")
    assert f"{1 - cost / 0.75:.0%} over flagging all" in lead
    assert f"{1 - cost / 1.25:.0%} over flagging none" in lead


def test_useless_methods_are_not_recommended(experiment, own_file, tmp_path):
    results = experiment(tmp_path, [own_file], ["svm"], lambda *_: -3)
    assert decisions(results)["claims"][0].startswith("No method costs less than flagging all")


def test_published_gmean_comes_from_mean_rates(experiment, tmp_path):
    results = experiment(tmp_path, ["yeast"], ["svm", "smote"], lambda *_: 2, name="published")
    rates = results.metrics.query("method == 'svm'")[["sensitivity", "specificity"]].mean()
    data = published_table(results).data
    assert data["ours"][0] == pytest.approx(100 * np.sqrt(rates.prod()))
    assert list(data["published"]) == [58.68, 83.23]
    assert list(data["matched"]) == [False, True]
