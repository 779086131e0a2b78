import subprocess
import sys

import pytest

from ccsvm.importing import import_object

SCRIPT = """
print("imported", flush=True)
if __name__ == "__main__":
    from ccsvm._workflow.workers import call_in_worker

    print(call_in_worker("math.sqrt", 9))
"""


def test_a_worker_does_not_import_the_main_script(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    printed = subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True)
    assert printed.split() == ["imported", "3.0"]


def test_a_failed_import_names_what_is_missing(tmp_path, monkeypatch):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab/models.py").write_text("import absent_dependency")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ImportError, match="absent_dependency"):
        import_object("lab.models.Classifier")


def test_a_path_can_reach_into_a_class():
    assert import_object("collections.OrderedDict.fromkeys")("a") == {"a": None}


def test_workers_need_no_signal_masks(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import signal; del signal.pthread_sigmask")
    (tmp_path / "script.py").write_text(SCRIPT)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    printed = subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True)
    assert printed.split() == ["imported", "3.0"]
