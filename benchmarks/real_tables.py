"""The tables on which the default model is measured, in the two halves fixed before any result."""

import gzip
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.special import expit

from ccsvm.data.dataset import Dataset
from ccsvm.data.options import TableOptions
from ccsvm.data.task import read_task
from ccsvm.paths import read_project_yaml

# By size, the tables went to the two halves in turn, and so did the large ones.
DEVELOPMENT = [
    *("PC4", "hmeq", "car_insurance_claim", "fraud_oracle", "credit_default", "bankmarketing"),
    *("travel_insurance", "sleep", "interactions"),
]
HELD_OUT = [
    *("stroke", "churn_tv_subscriptions", "JM1", "hr_job_change", "creditscoring2", "adult"),
    *("creditscoring1", "fars"),
]
LARGE = ["sleep", "interactions", "creditscoring1", "fars"]
_ONLY_LARGE = {"sleep": "1", "fars": "3"}  # from PMLB, with their positive labels

_CHURN_COSTS = {"cost_fn": "C_FN", "cost_fp": "C_FP", "cost_tp": "C_TP", "cost_tn": "C_TN"}
_OPTIONS = {
    "car_insurance_claim": {"drop": ("CLAIM_AMOUNT", "Policy_ID")},  # the amount is the label
    "bankmarketing": {"drop": ("duration",)},  # known only after the outcome
    "churn_tv_subscriptions": {**_CHURN_COSTS, "drop": tuple(_CHURN_COSTS.values())},
}


def small_sets(experiment):
    entries = read_project_yaml(f"config/{experiment}.yaml")["datasets"]
    return [entry if isinstance(entry, str) else entry["name"] for entry in entries]


def is_real_table(name):
    return name not in (*_ONLY_LARGE, "interactions")


def read(name, folder):
    """A table of `folder`/tables or `folder`/pmlb, as `ccsvm fit` reads it."""
    if name == "interactions":
        return interactions(150_000)
    if name in _ONLY_LARGE:
        options = TableOptions("target", _ONLY_LARGE[name])
        return read_task(folder / "pmlb" / name / f"{name}.tsv.gz", options).data
    catalog = pd.read_csv(folder / "tables" / "catalog.tsv", sep="\t", dtype=str)
    file = next(row for row in catalog.itertuples() if row.name.startswith(f"{name}."))
    options = TableOptions(file.target, file.positive, **_OPTIONS.get(name, {}))
    if name not in _MENDED:
        return read_task(next((folder / "tables").glob(f"{file.name}*")), options).data
    with TemporaryDirectory() as scratch:
        path = Path(scratch) / f"{name}.csv"
        path.write_bytes(b"\n".join(_MENDED[name](folder / "tables")))
        return read_task(path, options).data


def _lines(path):
    return gzip.decompress(path.read_bytes()).splitlines()


def _both_parts_of_adult(folder):
    tested = _lines(folder / "adult.test.gz")[1:]
    return _lines(folder / "adult.data.gz") + [line.removesuffix(b".") for line in tested]


def _unshifted_applications(folder):
    return [line for line in _lines(folder / "creditscoring2.csv.gz") if line.endswith(b"\t")]


_MENDED = {"adult": _both_parts_of_adult, "creditscoring2": _unshifted_applications}


def interactions(rows, numbers=6):
    """Six categories of 12 to 3,000 values. In two pairs, a tenth of the combinations are risky."""
    random = np.random.default_rng(0)
    sizes = 12, 30, 60, 100, 400, 3000
    codes = [(size * random.random(rows) ** 2).astype(int) for size in sizes]
    X = random.normal(size=(rows, numbers))
    log_odds = -3.5 + 0.5 * X[:, 0] + 1.5 * ((X[:, 1] > 0.5) & (X[:, 2] < 0))
    log_odds += random.normal(size=sizes[1])[codes[1]] * (X[:, 3] > 0)
    for size, code in zip(sizes, codes, strict=True):
        log_odds += 0.3 * random.normal(size=size)[code]
    for a, b in ((0, 4), (2, 3)):
        log_odds += 2.5 * (random.random((sizes[a], sizes[b])) < 0.1)[codes[a], codes[b]]
    frame = pd.DataFrame(X).add_prefix("x")
    for size, code in zip(sizes, codes, strict=True):
        frame[f"of_{size}"] = pd.Categorical.from_codes(code, [f"v{i}" for i in range(size)])
    return Dataset(frame, (random.random(rows) < expit(log_odds)).astype(int))
