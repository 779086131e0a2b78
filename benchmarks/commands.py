"""Time each ccsvm command on small and large files, with the default method.

python benchmarks/commands.py [COMMAND...]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TASK = ["--target", "y"]
COSTS = ["--cost-fn", "10", "--cost-fp", "1"]
# The sizes of the files, and the arguments for a file.
COMMANDS = {
    "inspect": ((10_000, 1_000_000), lambda file: [file, *TASK]),
    "curve": ((10_000, 1_000_000), lambda file: [file, *TASK, "--score", "x0", "--score", "x1"]),
    "predict": ((10_000, 1_000_000), lambda file: ["model", file]),
    "reasons": ((10_000, 100_000), lambda file: ["model", file, "--reasons", "3"]),
    "adjust": ((10_000,), lambda _: ["model", "--max-flagged", "5%", "--model", "adjusted"]),
    "evaluate": ((10_000, 1_000_000), lambda file: ["model", file]),
    "fit": ((1_000, 1_000_000), lambda file: [file, *TASK, *COSTS, "--model", f"{file}.model"]),
    "run": ((1_000, 20_000, 200_000), lambda file: [file, *TASK, *COSTS, "--dir", f"{file}.d"]),
}
ONE_ROW = """
import timeit, pandas, ccsvm

model, row = ccsvm.load("model"), pandas.read_csv("10000.csv", nrows=1)
times = sorted(timeit.repeat(lambda: model.predict(row), number=1, repeat=201))
print(f"ccsvm.load(...).predict, one row: {1000 * times[100]:.1f} ms")
"""
# In a process of its own, since a child's peak memory starts from its parent's.
WRITE_TABLE = """
import sys, numpy, pyarrow, pyarrow.csv
from sklearn.datasets import make_classification

X, y = make_classification(int(sys.argv[1]), 9, n_informative=5, weights=[0.9], random_state=0)
columns = {f"x{index}": column.round(4) for index, column in enumerate(X.T)}
columns |= {"kind": numpy.array(list("abcd"))[numpy.arange(len(y)) % 4], "y": y}
pyarrow.csv.write_csv(pyarrow.table(columns), sys.argv[2])
"""


def table(rows: int) -> str:
    name = f"{rows}.csv"
    if not Path(name).exists():
        subprocess.run([sys.executable, "-c", WRITE_TABLE, str(rows), name], check=True)
    return name


def measure(*arguments: str) -> str:
    started = time.perf_counter()
    process = subprocess.Popen(
        ["ccsvm", *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: ccsvm {' '.join(arguments)}")
    return f"{time.perf_counter() - started:.2f} s, {usage.ru_maxrss / 1024:.0f} MB"


def main(names: list[str]) -> None:
    # This also compiles the solver, if it is the first fit since installing.
    measure("fit", table(10_000), *TASK, *COSTS, "--model", "model")
    print(f"--help: {measure('--help')}", flush=True)
    subprocess.run([sys.executable, "-c", ONE_ROW], check=True)
    for name in names:
        sizes, arguments = COMMANDS[name]
        for rows in sizes:
            took = measure("predict" if name == "reasons" else name, *arguments(table(rows)))
            print(f"{name}, {rows:,} rows: {took}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(sys.argv[1:] or list(COMMANDS))
