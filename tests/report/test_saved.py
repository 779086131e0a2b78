import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ccsvm._workflow.plan import load_study
from ccsvm.benchmark.outputs import write_report, write_tables_and_summary
from ccsvm.benchmark.overview import draw_overview
from ccsvm.report.curves import write_curves
from ccsvm.report.decisions import Decision
from ccsvm.report.figures import draw_decisions, draw_set_figures
from ccsvm.report.results import Results

SAVED = sorted((Path(__file__).parent / "saved").iterdir())


@pytest.mark.parametrize("saved", SAVED, ids=lambda path: path.name)
def test_results_of_earlier_releases_give_the_same_table(saved, tmp_path):
    shutil.copytree(saved, tmp_path, dirs_exist_ok=True)
    write_tables_and_summary(tmp_path)
    draw_set_figures(tmp_path)
    draw_overview(tmp_path)
    write_report(tmp_path)
    pd.testing.assert_frame_equal(
        pd.read_csv(tmp_path / "tables/gmean.csv"), pd.read_csv(saved / "expected-gmean.csv")
    )
    results = Results(tmp_path)
    assert len(results.predictions) == results.datasets["rows"].sum() * len(results.methods)
    assert len(results.confidences)


def test_the_suite_decides_the_claims_where_a_stored_config_names_no_part_for_them():
    assert {Results(saved).config["paper"]["claims"] for saved in SAVED[1:]} == {"suite"}


def test_the_config_stored_in_format_1_still_plans_its_experiment():
    manifest = json.loads((SAVED[0] / "manifest.json").read_text())
    assert list(load_study(manifest["config"]).methods) == list(manifest["methods"])


def test_a_users_file_in_format_1_is_judged_at_its_stored_thresholds(tmp_path):
    shutil.copytree(SAVED[0], tmp_path, dirs_exist_ok=True)
    costs = {"cost_fn": 5.0, "cost_fp": 1.0, "cost_flag_all": 0.86, "cost_flag_none": 0.68}
    datasets, fits, rows = (
        pd.read_parquet(tmp_path / f"{name}.parquet")
        for name in ("datasets", "fits", "predictions")
    )
    datasets.assign(credit="", **costs).to_parquet(tmp_path / "datasets.parquet")
    fits.assign(threshold=-0.7).to_parquet(tmp_path / "fits.parquet")
    results = Results(tmp_path)
    assert (results.own_sets, results.reference) == (["glass"], "ccs_svm")
    rows = rows[rows["method"] == "cs_svm"]
    paid = np.where(rows["score"] > -0.7, 1 - rows["y_true"], 5 * rows["y_true"])
    outcome = Decision(results, "glass").outcomes["cs_svm"]
    assert outcome.cost_per_row.value == pytest.approx(paid.mean())
    for write in (write_curves, draw_decisions, write_tables_and_summary, write_report):
        write(tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "a missed positive costs 5 and a false alarm costs 1" in page
    assert "-0.7" not in page  # a score, which a reader would take for a probability


def test_a_users_file_in_format_2_gives_the_advice_that_it_gave(tmp_path):
    shutil.copytree(SAVED[1], tmp_path, dirs_exist_ok=True)
    write_tables_and_summary(tmp_path)
    summary = " ".join((tmp_path / "summary.txt").read_text("utf-8").split())
    cases = pd.read_parquet(tmp_path / "cases.parquet").query("dataset == 'claims'")
    at_random = 0.3 * cases.cost_flagged.mean() + 0.7 * cases.cost_passed.mean()
    assert f"CCS-SVM costs least: 16.5 per row, against {at_random:.1f} for flagging 30%" in summary
    assert 'flags 45. It catches 27 of the 32 that are "yes" and misses 5.' in summary
    assert "--max-flagged 0.3 --method ccs_svm" in summary
    assert (tmp_path / "tables/kappa.tex").exists()


def test_a_users_file_in_format_3_keeps_its_matrix_and_segments(tmp_path):
    shutil.copytree(SAVED[2], tmp_path, dirs_exist_ok=True)
    write_tables_and_summary(tmp_path)
    for name in ("actions-claims", "segments-claims"):
        found, expected = (
            tmp_path / f"tables/analysis/{name}.csv",
            SAVED[2] / f"expected-{name}.csv",
        )
        pd.testing.assert_frame_equal(*(pd.read_csv(p).iloc[:, :4] for p in (found, expected)))
