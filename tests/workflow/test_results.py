import json

import numpy as np
import pandas as pd
from sklearn.metrics import recall_score, roc_auc_score

from ccsvm._workflow.plan import load_study
from ccsvm._workflow.resources import job_size
from ccsvm.paths import project_root

KEYS = ["dataset", "method", "repeat", "fold"]
SHIPPED = ["probability", "flagged", "action"]


def test_metrics_follow_from_the_predictions(undisturbed):
    predictions = pd.read_parquet(undisturbed.results / "predictions.parquet")
    metrics = pd.read_csv(undisturbed.results / "metrics.csv")
    assert list(predictions) == [*KEYS, "row", "y_true", "score", "y_pred", *SHIPPED]
    assert list(metrics)[:6] == [*KEYS, "gmean", "auc"]
    assert len(metrics) == 12
    for key, fold in predictions.groupby(KEYS):
        recorded = metrics.set_index(KEYS).loc[key]
        recalls = recall_score(fold.y_true, fold.y_pred, average=None)
        np.testing.assert_allclose(recorded.gmean, np.sqrt(recalls.prod()))
        np.testing.assert_allclose(recorded.auc, roc_auc_score(fold.y_true, fold.score))
    assert (predictions.groupby(["dataset", "row"]).fold.nunique() == 1).all()
    assert sorted(predictions.query("dataset == 'glass' and method == 'smote'").row) == [
        *range(214)
    ]


def test_the_manifest_records_versions_config_and_data(undisturbed):
    manifest = json.loads((undisturbed.results / "manifest.json").read_text())
    assert manifest["versions"]["numpy"] == np.__version__
    assert manifest["config"]["folds"] == 3
    assert manifest["data"]["glass"]["glass.data"] in (
        project_root() / "config/catalog.yaml"
    ).read_text("utf-8")


def test_a_whole_run_is_brief_and_a_second_does_nothing(finished):
    output = finished.run(target="all")
    assert "CCS-SVM" in output and str(finished.results / "report.html") in output
    assert len(output.splitlines()) < 60
    for name in ("tables/gmean.tex", "figures/roc/glass.pdf", "figures/cost_curve/ecoli.png"):
        assert (finished.results / name).stat().st_size
    assert "Nothing to be done" in finished.run(target="all")

    finished.config["methods"] = ["smote"]
    output = finished.run(target="results/metrics.csv")
    assert "CCS-SVM" not in output and "report.html" not in output  # both are now out of date


def test_cores_and_job_layout_change_no_byte(empty, undisturbed):
    empty.config["job_per_fold_from_rows"] = 0
    empty.run(cores=1)
    assert len(empty.fits()) == 12
    for name in ("metrics.csv", "predictions.parquet", "manifest.json"):
        assert (empty.results / name).read_bytes() == (undisturbed.results / name).read_bytes()


def test_forced_download_asks_the_mirror_and_not_the_bundle(finished, tmp_path):
    finished.config |= {"force_download": True, "mirror": str(tmp_path / "no mirror")}
    assert "cannot get glass/glass.data" in finished.run(succeeds=False)


def test_a_cluster_job_is_sized_by_a_files_rows_and_not_its_bytes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = np.arange(100_000)
    pd.DataFrame({"a": rows % 7, "b": rows % 11, "y": rows % 13 == 0}).to_parquet("small.parquet")
    study = load_study({"datasets": [{"path": "small.parquet", "target": "y"}], "methods": ["svm"]})
    assert study.fold_blocks("small") == list("01234")
    size = job_size(study, "small", "0", "svm")
    assert (size.rows, size.features, size.threads) == (100_000, 2, 4)
    assert size.minutes(attempt=1) > 2 and size.mem_mb(attempt=1) > 2700
