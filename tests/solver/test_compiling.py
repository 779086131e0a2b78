"""Compiled code after an upgrade, and on another processor."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ccsvm

# Pretends that the host has AVX-512 or lacks it, which changes nothing about numba's target.
AGREEMENT = """
import sys
from llvmlite import binding
features = binding.get_host_cpu_features()
features["avx512f"] = sys.argv[1] == "avx512"
binding.get_host_cpu_features = lambda: features

import numpy as np
from sklearn.svm import SVC
from ccsvm import WeightedSVC
X = np.random.default_rng(0).normal(size=(900, 5))
y = X[:, 0] * X[:, 1] > 0.4
ours, libsvm = (kind().fit(X, y).decision_function(X) for kind in (WeightedSVC, SVC))
print(np.abs(ours - libsvm).max())
"""
CALLER = """
import numpy as np
from ccsvm.svm.solver.compiling import compiled
from ccsvm.svm.solver.simd import filled, largest, maximum

@compiled
def larger(values):
    return largest(maximum(filled(values, values[0]), values[1]))

print(larger(np.array([1.0, 2.0])))
"""


def python(*arguments, **environment):
    command, environment = [sys.executable, *arguments], os.environ | environment
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_change_to_an_imported_file_is_compiled_and_no_change_is_not(tmp_path):
    package = tmp_path / "ccsvm"
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(ccsvm.__file__).parent, package, ignore=ignore)
    (package / "caller.py").write_text(CALLER)

    def run():
        return python("-c", "import ccsvm.caller", PYTHONPATH=str(tmp_path), NUMBA_DEBUG_CACHE="1")

    assert run().endswith("2.0\n")
    assert "data loaded" in run()
    simd = package / "svm" / "solver" / "simd.py"
    before, after = 'fcmp_ordered(">", a, b), a, b)', 'fcmp_ordered("<",  a, b), a, b)'
    simd.write_text(simd.read_text().replace(before, after))
    assert run().endswith("1.0\n")


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="names x86 processors")
@pytest.mark.parametrize("target", ["haswell", "generic"])
def test_code_compiled_on_one_host_agrees_with_libsvm_on_another(target, tmp_path):
    environment = {
        "NUMBA_CPU_NAME": target,
        "NUMBA_CPU_FEATURES": "",  # or numba adds the host's
        "NUMBA_CACHE_DIR": str(tmp_path),
    }
    for host in ("avx2", "avx512"):
        assert float(python("-c", AGREEMENT, host, **environment)) < 5e-3
