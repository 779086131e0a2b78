"""Time each feature through the command and through Python, on a small and a large file.

python -m benchmarks.commands [FEATURE...]
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import Timing

SMALL = 1_000
_TASK = "{file} --target y --cost-fn 10 --cost-fp 1"
_FIT, _RUN = f"fit {_TASK} --model new", f"run {_TASK} --dir {{folder}}"
_MODEL = "ccsvm.load('model')"


def _fitted(parameters="", arguments="", labels="X.pop('y')"):
    goal = parameters if "costs=" in parameters else f"10, 1, {parameters}"
    return f"y = {labels}; ccsvm.AutoCostClassifier({goal}).fit(X, y, {arguments})"


class Feature(NamedTuple):
    """`code` finds the file in the frame `X`. `kind` is the name of the file, after its rows."""

    large: int
    command: str
    code: str = ""
    kind: str = "plain.csv"


FEATURES = {
    "inspect": Feature(1_000_000, "inspect {file} --target y"),
    "inspect Stata": Feature(1_000_000, "inspect {file} --target y", kind="plain.dta"),
    "inspect zip": Feature(1_000_000, "inspect {file} --target y", kind="plain.csv.zip"),
    "curve": Feature(
        1_000_000,
        "curve {file} --target y --score x0",
        "from ccsvm.metrics import cost_curve; cost_curve(X.y, X.x0)",
    ),
    "fit": Feature(200_000, _FIT, _fitted()),
    "dates and text": Feature(200_000, _FIT, _fitted(), "worded.csv"),
    "three classes": Feature(
        200_000,
        "fit {file} --target y --costs costs.csv --model new",
        _fitted("costs=pd.read_csv('costs.csv', index_col=0)"),
        "graded.csv",
    ),
    "constraints": Feature(200_000, f"{_FIT} --increasing x0", _fitted("increasing='x0'")),
    "weights": Feature(200_000, f"{_FIT} --weight w", _fitted("", "X.pop('w')"), "weighted.csv"),
    "predict": Feature(1_000_000, "predict model {file}", f"{_MODEL}.predict(X)"),
    "reasons": Feature(200_000, "predict model {file} --reasons 3", f"{_MODEL}.reasons(X)"),
    "segments": Feature(
        1_000_000, "evaluate model {file} --by kind", f"ccsvm.evaluate({_MODEL}, X, by='kind')"
    ),
    "challenger": Feature(
        1_000_000,
        "evaluate model {file} --against model",
        f"ccsvm.evaluate({_MODEL}, X, against={_MODEL})",
    ),
    "adjust": Feature(
        0,
        "adjust model --max-flagged 5% --model new",
        f"ccsvm.adjust({_MODEL}, max_flagged=0.05)",
    ),
    "run": Feature(200_000, _RUN),
}

_ONE_ROW = f"""
import timeit, pandas, ccsvm
model, row = {_MODEL}, pandas.read_csv("10000-plain.csv", nrows=1)
times = sorted(timeit.repeat(lambda: model.predict(row), number=1, repeat=201))
print(f"A loaded model decides on one row in {{1000 * times[100]:.1f}} ms.")
"""
# In a process of its own, since a child's peak memory starts from its parent's.
_WRITE_TABLE = """
import sys, numpy as np, pandas as pd
from sklearn.datasets import make_classification
name = sys.argv[1]
rows, random = int(name.partition("-")[0]), np.random.default_rng(0)
X, y = make_classification(rows, 9, n_informative=5, weights=[0.9], random_state=0)
table = pd.DataFrame(X.round(4)).add_prefix("x").assign(kind=np.resize(list("abcd"), rows), y=y)
if "worded" in name:
    words = np.array(["".join(w) for w in random.choice(list("abcdefghiklmnoprstu"), (3000, 6))])
    drawn = random.zipf(1.3, (rows, 8)) + 20 * y[:, None] * (random.random((rows, 8)) < 0.1)
    table["filed"] = np.datetime64("2020-01-01") + random.integers(1500, size=rows)
    table["happened"] = table.filed - pd.to_timedelta(random.poisson(3 + y), "D")
    table["account"] = list(map(" ".join, words[drawn % len(words)]))
if "graded" in name:
    table["y"] = np.where(y, 2, X[:, 1] + random.normal(size=rows) > 1)
if "weighted" in name:
    table["w"] = random.integers(1, 5, rows)
table.to_stata(name, write_index=False) if "dta" in name else table.to_csv(name, index=False)
"""


def table(rows, kind="plain.csv"):
    if not Path(name := f"{rows}-{kind}").exists():
        subprocess.run([sys.executable, "-c", _WRITE_TABLE, name], check=True)
    return name


def measure(*command):
    """The seconds that it takes, and the peak memory of its largest process in MB."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {shlex.join(map(str, command))}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def by_command(command, file):
    with tempfile.TemporaryDirectory() as folder:
        words = command.format(file=file, folder=folder).split()
        return measure(Path(sys.executable).with_name("ccsvm"), *words)


def by_python(code, file):
    return measure(
        sys.executable, "-c", f"import ccsvm, pandas as pd; X = pd.read_csv({file!r}); {code}"
    )


def runs(seed):
    """`ccsvm run` on a small file, beside a `fit` of the same method."""

    def median(command):
        return sorted(by_command(f"{command} --seed {seed}", table(SMALL))[0] for _ in range(3))[1]

    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        fit, run = median(f"{_FIT} --method logistic"), median(f"{_RUN} --methods logistic")
        yield Timing(
            "run --methods logistic", "1,000 rows", run, note=f"{run / fit:.1f} times a fit"
        )
        yield Timing("the default run", "1,000 rows", median(_RUN))


def main(names):
    Path("costs.csv").write_text("label,pass,check,stop\n0,0,1,5\n1,3,1,5\n2,30,10,0\n")
    # This also compiles the solver, if it is the first fit since installing.
    by_command(f"fit {_TASK} --model model", table(10_000))
    subprocess.run([sys.executable, "-c", _ONE_ROW], check=True)
    print(
        "\n| feature | command | Python | large rows | command | Python |",
        "| --- " * 6 + "|",
        sep="\n",
    )
    for name in names:
        large, command, code, kind = FEATURES[name]
        cells = [name]
        for rows in filter(None, (SMALL, large)):
            file = table(rows, kind)
            measured = by_command(command, file), code and by_python(code, file)
            cells += [f"{rows:,}"] * (rows == large)
            cells += [each and "{:.1f} s, {:,.0f} MB".format(*each) for each in measured]
        print("|", " | ".join(cells + [""] * (6 - len(cells))), "|", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        main(sys.argv[1:] or list(FEATURES))
