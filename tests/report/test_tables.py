import json
import re
import shutil
import subprocess

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import brier_score_loss, zero_one_loss

from ccsvm.benchmark.outputs import write_tables_and_summary
from ccsvm.errors import InputError
from ccsvm.report.curves import Curves, write_curves
from ccsvm.report.figures import draw_overview
from ccsvm.report.findings import experiment_notes
from ccsvm.report.results import FORMAT, Results
from ccsvm.report.tables.leaderboard import leaderboard_table
from ccsvm.report.tables.performance import metric_table
from ccsvm.report.tables.report_table import ReportTable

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
        metrics={"wrong": "sklearn.metrics.zero_one_loss"},
    )
    write_curves(results.folder)
    write_tables_and_summary(results.folder)
    return results


@pytest.fixture
def copy(study, tmp_path):
    return Results(shutil.copytree(study.folder, tmp_path / "copy"))


def markdown_of(results, table):
    return re.sub(" +", " ", (results.folder / f"tables/{table}.md").read_text("utf-8"))


def test_metric_table_has_means_spreads_the_best_and_ranks(study):
    metrics = pd.read_csv(study.folder / "metrics.csv", keep_default_na=False)
    folds = metrics.query("dataset == 'NA' and method == 'auto_svm'")["gmean"]
    table = pd.read_csv(study.folder / "tables/gmean.csv", keep_default_na=False)
    assert list(table["dataset"]) == ["NA", "2024", "odd"]
    assert_allclose(table.loc[0, ["auto_svm", "auto_svm_sd"]].tolist(), [folds.mean(), folds.std()])
    markdown = markdown_of(study, "gmean")
    assert f"| **{100 * folds.mean():.1f} ± {100 * folds.std():.1f}** |\n" in markdown
    assert "| Mean rank | 3.00 | 2.00 | **1.00** |" in markdown
    assert "| Win/tie/loss | 3/0/0 | 3/0/0 | |" in markdown


def test_lower_is_better_for_the_cost_curve_area(study):
    markdown = markdown_of(study, "cost_curve_area")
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
    brier = brier_score_loss(rows["y_true"], rows["probability"])
    assert curves.areas("brier").at["odd", "auto_svm"] == pytest.approx(brier, abs=1e-3)


def test_names_stay_text_in_spreadsheets_and_markdown(study):
    assert pd.read_csv(study.folder / "tables/datasets.csv")["title"][2] == "'" + AWKWARD
    row = (study.folder / "tables/datasets.md").read_text("utf-8").splitlines()[-1]
    name = re.split(r"(?<!\\)\|", row)[1].strip()
    assert re.sub(r"\\(.)", r"\1", name) == AWKWARD
    assert not re.search(r"[<*_$\[]", re.sub(r"\\.", "", name))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_a_paper_with_the_tables_and_figures_unedited_compiles_and_fits_the_page(copy):
    draw_overview(copy.folder)
    long = ReportTable("Long", "", pd.DataFrame(), ["a", "b"], [["[x]", "-1"], ["*", "--"]] * 1100)
    (copy.folder / "tables/long.tex").write_text(long.tex("tab:long"))
    tables = [path.relative_to(copy.folder) for path in copy.folder.glob("tables/**/*.tex")]
    figures = [path.relative_to(copy.folder) for path in copy.folder.glob("figures/*/*.pdf")]
    body = [rf"\input{{{path.as_posix()}}}" for path in tables]
    body += [rf"\noindent\includegraphics[width=\linewidth]{{{p.as_posix()}}}" for p in figures]
    (copy.folder / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
        + r"See tables \ref{tab:default:gmean} and \ref{tab:default:cost_curve_area}."
        + "\\clearpage\n".join(body)
        + r"\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"]
    for _ in range(2):  # the second pass resolves references
        run = subprocess.run(command, cwd=copy.folder, capture_output=True, errors="replace")
        assert run.returncode == 0, run.stdout
    assert len(tables) > 12
    assert len(figures) > 6
    assert not re.search("Overfull|too large|undefined|multiply", run.stdout)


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
    (copy.folder / "manifest.json").write_text(json.dumps({**study.manifest, "format": FORMAT + 1}))
    with pytest.raises(InputError, match="newer ccsvm"):
        write_curves(copy.folder)


def test_troubled_fits_are_counted(copy):
    fits = pd.read_parquet(copy.folder / "fits.parquet")
    fits.loc[[6, 7], "converged"] = False
    fits.loc[12, "constant"] = True
    fits.loc[13, "goal_met"] = False
    fits["notes"] = [[f"the nearest is {row}.5%"] * (row in (0, 1)) for row in fits.index]
    fits.to_parquet(copy.folder / "fits.parquet")
    assert experiment_notes(copy) == [
        "2 of 54 fits did not converge: 2 of ccs_svm.",
        "1 of 54 fits predicted one class for every test row: 1 of auto_svm.",
        "1 of 54 fits could not meet the goal on their training rows: 1 of auto_svm.",
        "[@svm], in 2 of 18 fits: the nearest is 0.5%.",
    ]


def test_every_comparison_is_with_the_configs_reference(experiment, tmp_path):
    results = experiment(tmp_path, list("abc"), METHODS, lambda _, m: len(m) / 3, reference="svm")
    write_curves(tmp_path)
    write_tables_and_summary(tmp_path)
    assert "| Win/tie/loss | | 0/0/3 | 0/0/3 |" in markdown_of(results, "auc")
    for name in ("across_sets", "within_sets_gmean", "significant_ranges"):
        rivals = pd.read_csv(tmp_path / f"tables/analysis/{name}.csv")["rival"]
        assert set(rivals) == {"ccs_svm", "auto_svm"}


def test_a_configs_own_metric_gets_a_table_and_a_loss_ranks_lowest_first(study):
    table = pd.read_csv(study.folder / "tables/wrong.csv", keep_default_na=False)
    rows = study.predictions.query("dataset == 'odd' and method == 'svm'")
    assert table.at[2, "svm"] == pytest.approx(zero_one_loss(rows["y_true"], rows["y_pred"]))
    assert "| Mean rank | 3.00 | 2.00 | **1.00** |" in markdown_of(study, "wrong")


def test_a_caption_says_that_related_sets_count_once_only_if_they_do(study, experiment, tmp_path):
    assert "count once" not in markdown_of(study, "gmean")
    related = experiment(tmp_path, ["a", "a-2", "b"], METHODS, lambda _, m: len(m) / 3)
    assert "count once" in metric_table(related, "gmean").note
    board = leaderboard_table(related).data.set_index("method")
    gmean = related.metrics.xs("svm", level="method")["gmean"].groupby("dataset").mean()
    assert board.at["svm", "gmean"] == pytest.approx(gmean @ [0.25, 0.25, 0.5])


def test_a_wide_and_long_table_is_split_and_keeps_every_cell_and_one_label():
    header = ["Data set", *(f"Method {column}" for column in range(30))]
    rows = [
        [f"Set {row}", *(f"c{row}x{column} ± 1.0" for column in range(30))] for row in range(60)
    ]
    latex = ReportTable("Wide", "", pd.DataFrame(), header, rows).tex("tab:wide")
    assert len(set(found := re.findall(r"c\d+x\d+", latex))) == len(found) == 1800
    assert max(line.count("&") for line in latex.splitlines()) <= 8
    assert latex.count("\\label") == 1
