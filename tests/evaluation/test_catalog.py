import csv
import shutil

import numpy as np
import pytest

from ccsvm._workflow.plan import load_study
from ccsvm.errors import InputError
from ccsvm.evaluation.loading import load_task, read_catalogued
from ccsvm.paper.download import Download, download_file
from ccsvm.paths import project_root

BUNDLE = project_root() / "resources" / "data"


def assert_tasks_read(source, mirror, folder):
    paths = [str(folder / file.name) for file in source.files]
    for path, file in zip(paths, source.files, strict=True):
        download_file(path, Download(source, file, str(mirror), timeout=1, attempts=1))
    for task in source.tasks.values():
        rows, _ = read_catalogued(paths, source.layout, task)
        assert rows.features.shape == (task.positives + task.negatives, source.layout.features)
        assert rows.y.sum() == task.positives


def test_the_default_ten_are_bundled_with_their_credits(tmp_path):
    for dataset in load_study({}).datasets.values():
        assert_tasks_read(dataset.source, BUNDLE, tmp_path)
        assert dataset.source.credit in (BUNDLE / dataset.source.name / "CREDIT.txt").read_text()


def test_every_catalogued_task_has_its_stated_counts(catalog, shared_data, tmp_path):
    for source in catalog.values():
        assert_tasks_read(source, shared_data / "uci", tmp_path)


def test_the_three_copies_of_pima_read_alike(catalog, shared_data):
    pima = catalog["pima"]
    raw = shared_data / "uci/pima/pima-indians-diabetes.data"
    expected = np.loadtxt(raw, delimiter=",")
    for path in (raw, BUNDLE / "pima/pima.dat", shared_data / "formats/diabetes.arff"):
        rows, _ = read_catalogued([str(path)], pima.layout, pima.tasks["pima"])
        np.testing.assert_allclose(np.column_stack([rows.features, rows.y]), expected, rtol=1e-15)


def test_addresses_are_the_publishers(catalog, shared_data):
    with (shared_data / "uci/catalog.tsv").open() as table:
        records = {(r["dataset"], r["file"]): r for r in csv.DictReader(table, delimiter="\t")}
    for source in catalog.values():
        for file in source.files:
            addresses = Download(source, file, None, timeout=1, attempts=1).addresses()
            if source.name == "pima":
                assert addresses == ["https://openml.org/data/v1/download/37/diabetes.arff"]
            else:
                record = records[source.name, file.name]
                assert addresses == [record["legacy_url"], record["zip_url"]]


def test_a_damaged_download_is_removed_and_not_loaded(tmp_path):
    raw, task = tmp_path / "glass.data", tmp_path / "glass.npz"
    shutil.copy(BUNDLE / "glass/glass.data", raw)
    raw.write_bytes(raw.read_bytes().replace(b"1.52101", b"1.52102"))
    with pytest.raises(InputError, match="damaged and has been removed"):
        load_task([str(raw)], str(task), load_study({}).load_settings("glass"))
    assert not list(tmp_path.iterdir())
