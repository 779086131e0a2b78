"""What an installation declares, and what it does on a system that lacks something."""

import re
import sys
from importlib import metadata

from packaging.requirements import Requirement

from ccsvm.cli import main
from ccsvm.paths import project_root

REQUIRED = {found.name: found for found in map(Requirement, metadata.requires("ccsvm"))}


def test_a_users_xgboost_satisfies_ours_on_every_platform():
    assert [name for name in REQUIRED if "xgboost" in name] == ["xgboost"]
    assert REQUIRED["xgboost"].marker is None


def test_the_metadata_has_the_licence_of_every_bundled_data_set():
    about = metadata.metadata("ccsvm")
    licences = {"MIT"}
    for folder in (project_root() / "resources/data").iterdir():
        assert f"resources/data/{folder.name}/CREDIT.txt" in about.get_all("License-File")
        [named] = re.findall("Licence: (.*)", (folder / "CREDIT.txt").read_text("utf-8"))
        is_named = not named.startswith("none")
        licences.add(named.replace(" ", "-") if is_named else f"LicenseRef-{folder.name.title()}")
    assert set(about["License-Expression"].split(" AND ")) == licences


def test_a_missing_openmp_is_one_line(claims, save, capsys, tmp_path, monkeypatch):
    (tmp_path / "xgboost.py").write_text(
        "raise ValueError('XGBoost Library could not be loaded.\\n* OpenMP runtime is missing')"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "xgboost", raising=False)
    assert main(["fit", str(save(claims)), "--target=fraud", f"--model={tmp_path / 'model'}"]) == 1
    line = capsys.readouterr().err.splitlines()[-1]
    assert line.startswith("Error: ") and "brew install libomp" in line


def test_the_readme_has_the_words_that_snakemakes_catalog_looks_for():
    readme = (project_root() / "README.md").read_text("utf-8").lower()
    assert "snakemake" in readme and "workflow" in readme
