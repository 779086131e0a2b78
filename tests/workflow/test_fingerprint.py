"""A hash changes with the code that a job uses, and with no other."""

import shutil
import subprocess
import sys

import pytest

from ccsvm.paths import project_root

LAB = {
    "own.py": "import helper\nfrom lab.models import Model\ntry: import absent\nexcept: pass",
    "helper.py": "def later():\n    from deeper import RATE",
    "deeper.py": "import helper\nRATE = 1",
    "unused.py": "",
    "lab/__init__.py": "",
    "lab/models.py": "from typing import TYPE_CHECKING\nfrom .parts import loss\n"
    "if TYPE_CHECKING:\n    from . import plots",
    "lab/parts/loss.py": "from ..shared import *\nimport_module('named')",
    "lab/shared.py": "from ccsvm import WeightedSVC\nimport vendor_kit",
    "lab/plots.py": "",
    "named.py": "",
    "site-packages/vendor_kit/__init__.py": "",
    "site-packages/vendor-1.0.dist-info/METADATA": "Name: vendor\nVersion: 1.0\n",
    "site-packages/vendor-1.0.dist-info/RECORD": "vendor_kit/__init__.py,,\n",
}


@pytest.fixture
def lab(tmp_path):
    for name, text in LAB.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    for part in ("src/ccsvm", "config", "workflow"):
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(project_root() / part, tmp_path / part, ignore=ignored)
    return tmp_path


def evaluate(lab, expression):
    script = (
        "import sys; sys.path[:0] = ['src', 'site-packages']\n"
        "from ccsvm._workflow import fingerprint, plan\n"
        f"print({expression})"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=lab, capture_output=True, text=True)
    return done.stdout or done.stderr


def changed_by(lab, expression, names):
    """Those files, by pattern, whose edit changes the expression's value."""
    noticed, before = [], evaluate(lab, expression)
    assert "Traceback" not in before
    for name in names:
        files = list(lab.glob(name))
        assert files, name
        for file in files:
            file.write_text(file.read_text() + "\n# edited\n")
        if (after := evaluate(lab, expression)) != before:
            noticed.append(name)
        before = after
    return noticed


def test_a_method_follows_its_imports(lab):
    used = ["deeper.py", "lab/__init__.py", "lab/shared.py", "named.py"]
    used += ["site-packages/vendor_kit/*.py", "src/ccsvm/svm/solver/smo.py"]
    unused = ["unused.py", "lab/plots.py", "src/ccsvm/svm/fuzzy.py"]
    assert changed_by(lab, "fingerprint.import_path_hash('own.Model')", used + unused) == used


def test_a_computed_import_may_be_any_module_of_its_package(lab):
    (lab / "lab/models.py").write_text("import_module(f'lab.{name}')")
    assert changed_by(lab, "fingerprint.import_path_hash('own.Model')", ["lab/plots.py"])


def test_a_methods_package_is_named_and_its_upgrade_noticed(lab):
    assert "'vendor': '1.0'" in evaluate(lab, "fingerprint.method_packages(['own.Model'])")
    before = evaluate(lab, "fingerprint.import_path_hash('vendor_kit.Model')")
    (lab / "site-packages/vendor-1.0.dist-info/METADATA").write_text("Name: vendor\nVersion: 1.1\n")
    assert evaluate(lab, "fingerprint.import_path_hash('vendor_kit.Model')") != before


def test_a_slip_in_a_helper_is_named(lab):
    (lab / "deeper.py").write_text("\nRATE =")
    assert "deeper.py, line 2" in evaluate(lab, "fingerprint.import_path_hash('own.Model')")


def test_an_svm_is_not_retrained_for_other_readers_or_methods(lab, claims):
    claims.to_csv(lab / "claims.csv", index=False)
    config = {"datasets": ["glass", {"path": "claims.csv", "target": "fraud"}], "methods": ["svm"]}
    settings = f"""[
        (s.load_settings(d), s.split_settings(d, '0', 'all'), s.train_settings(d, 'svm', '0'))
        for s in [plan.load_study({config})] for d in s.datasets
    ]"""
    used = ["src/ccsvm/svm/weighted.py"]
    unused = [
        "src/ccsvm/data/formats/workbook.py",
        "src/ccsvm/learners/blend.py",
        "src/ccsvm/learners/trees.py",
        "src/ccsvm/decision/auto.py",
    ]
    assert changed_by(lab, settings, used + unused) == used


def test_planning_loads_no_numerical_library(lab):
    """They slow every start of Snakemake, and conda's cannot all be loaded beside it."""
    loaded = "plan.load_study({}).aggregate_settings() and {'numpy', 'pyarrow'} & set(sys.modules)"
    assert evaluate(lab, loaded) == "set()\n"
