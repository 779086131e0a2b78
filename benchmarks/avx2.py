"""Single fits in a process where ccsvm and its peers may use nothing beyond AVX2."""

import ctypes
import json
import sys
from importlib.metadata import files

from benchmarks import inputs, library
from benchmarks.timing import Timing, timed_process

ENVIRONMENT = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "",  # or numba adds the host's
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "OPENBLAS_CORETYPE": "Haswell",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}
_ONEDAL_AVX2 = 4


def single_fits(kinds, seed):
    arguments = "FRESH" if kinds is inputs.FRESH else "TUNING", str(seed)
    _, printed = timed_process(sys.executable, "-m", __name__, *arguments, **ENVIRONMENT)
    for line in printed.splitlines():
        timing = Timing(**json.loads(line))
        timing.work += " on AVX2"
        yield timing


def _hold_onedal():
    """intelex has no setting for this, so call `Environment::setCpuId` in its library."""
    core = next(file for file in files("daal") if file.name.startswith("libonedal_core.so"))
    import sklearnex  # noqa: F401  loads the library with its dependencies

    onedal, prefix = ctypes.CDLL(str(core.locate())), "_ZN4daal8services10interface111Environment"
    instance = onedal[prefix + "11getInstanceEv"]
    instance.restype = ctypes.c_void_p
    environment = ctypes.c_void_p(instance())
    onedal[prefix + "8setCpuIdEi"](environment, _ONEDAL_AVX2)
    if onedal[prefix + "8getCpuIdEi"](environment, 0) != _ONEDAL_AVX2:
        raise SystemExit("oneDAL could not be held to AVX2")


if __name__ == "__main__":
    _hold_onedal()
    kinds, seed = getattr(inputs, sys.argv[1]), int(sys.argv[2])
    for timing in library.single_fits(kinds, seed, most_rows=30_000):
        print(json.dumps(vars(timing)))
