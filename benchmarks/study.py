"""The default study through Snakemake, beside the same on `SVC`, imbalanced-learn and joblib."""

import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from joblib import Parallel, delayed
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder

from benchmarks import plain_methods
from benchmarks.inputs import catalogued_table
from benchmarks.timing import Timing, require_agreement, timed_process
from ccsvm.paths import project_root

CORES = 2


def plain_fold(name, features, y, train, test, method, seed):
    one_hot = OneHotEncoder(drop="if_binary", handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer(
        (one_hot, make_column_selector(dtype_include="category")),
        remainder=SimpleImputer(strategy="median"),
    )
    encode = make_pipeline(columns, MinMaxScaler()).fit(features.iloc[train]).transform
    scores = method(encode(features.iloc[train]), y[train], 10, 1, seed)(
        encode(features.iloc[test])
    )
    return (
        name,
        method.__name__,
        plain_methods.gmean(y[test], scores > 0),
        roc_auc_score(y[test], scores),
    )


def plain_study(names, seed):
    splitter = RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=seed)
    tables = {name: catalogued_table(name) for name in names}
    results = Parallel(CORES, batch_size=1)(
        delayed(plain_fold)(name, features, y, train, test, method, seed + split)
        for name, (features, y) in tables.items()
        for split, (train, test) in enumerate(splitter.split(features, y))
        for method in plain_methods.METHODS
    )
    return pd.DataFrame(results, columns=["dataset", "method", "gmean", "auc"])


def study(seed):
    def snakemake(folder, *arguments):
        where = "--snakefile", project_root() / "Snakefile", "--directory", folder
        return timed_process(
            sys.executable, "-m", "snakemake", f"--cores={CORES}", *where, *arguments
        )[0]

    with tempfile.TemporaryDirectory() as warm_up, tempfile.TemporaryDirectory() as folder:
        snakemake(warm_up, "--configfile", project_root() / "config" / "tiny.yaml")
        seconds = snakemake(folder, "--config", f"seed={seed}")
        yield Timing(
            "nothing to do", "default study", snakemake(folder, "--config", f"seed={seed}")
        )
        ours = pd.read_csv(Path(folder, "results", "metrics.csv"))
    start = time.perf_counter()
    plain = plain_study(ours.dataset.unique(), seed)
    peer_seconds = time.perf_counter() - start
    means = [results.groupby("method").gmean.mean() for results in (ours, plain)]
    note = "G-mean " + require_agreement("study", (means[0] - means[1]).abs().max(), 0.03)
    yield Timing("study", "700 fits, figures, report", seconds, "plain study", peer_seconds, note)
