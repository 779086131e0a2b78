"""The default study through Snakemake, beside the same on `SVC`, imbalanced-learn and joblib."""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder

from benchmarks import plain_methods
from benchmarks.inputs import catalogued_table
from benchmarks.timing import Timing, agreement, timed_process
from ccsvm.paths import project_root

CORES = 2


def plain_scores(method, features, y, train, test, seed):
    one_hot = OneHotEncoder(drop="if_binary", handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer(
        (one_hot, make_column_selector(dtype_include="category")),
        remainder=SimpleImputer(strategy="median"),
    )
    encode = make_pipeline(columns, MinMaxScaler()).fit(features.iloc[train]).transform
    score = method(encode(features.iloc[train]), y[train], 10, 1, seed)
    return score(encode(features.iloc[test])), score


def plain_fold(name, features, y, train, test, method, seed):
    """The fits of one fold of ours: on all its training rows, and on three inner parts."""
    scores, score = plain_scores(method, features, y, train, test, seed)
    inner_method = method
    if method is plain_methods.ccs_svm:  # the inner fits validate its factor, and search no other
        inner_method = partial(method, factor=score.factor)
    held_out = np.empty(len(train))
    for fitted, held in StratifiedKFold(3, shuffle=True, random_state=seed).split(train, y[train]):
        held_out[held], _ = plain_scores(
            inner_method, features, y, train[fitted], train[held], seed
        )
    roc_curve(y[train], held_out)  # from which the thresholds come
    gmean = plain_methods.gmean(y[test], scores > 0)
    return name, method.__name__, gmean, roc_auc_score(y[test], scores)


def plain_study(test_rows, seed):
    """`test_rows` has those of each data set, repeat and fold."""
    tables = {name: catalogued_table(name) for name in test_rows.index.unique("dataset")}
    folds = [(name, *tables[name], test) for (name, *_), test in test_rows.items()]
    results = Parallel(CORES, batch_size=1)(
        delayed(plain_fold)(name, features, y, np.delete(np.arange(len(y)), test), test, m, seed)
        for name, features, y, test in sorted(folds, key=lambda fold: -len(fold[2]))
        for m in plain_methods.METHODS
    )
    return pd.DataFrame(results, columns=["dataset", "method", "gmean", "auc"])


def study(seed):
    def snakemake(folder, *settings):
        where = "--snakefile", project_root() / "Snakefile", "--directory", folder
        config = "--config", f"seed={seed}", *settings
        return timed_process(sys.executable, "-m", "snakemake", f"-c{CORES}", *where, *config)[0]

    with tempfile.TemporaryDirectory() as folder:
        snakemake(Path(folder, "warm-up"), "repeats=1", "datasets=[pima]")
        seconds = snakemake(Path(folder, "whole"))
        yield Timing("nothing to do", "two repeats", snakemake(Path(folder, "whole")))
        ours = pd.read_csv(Path(folder, "whole", "results", "metrics.csv"))
        tested = pd.read_parquet(Path(folder, "whole", "results", "predictions.parquet"))
    test_rows = tested.groupby(["dataset", "repeat", "fold"], observed=True).row.unique()
    start = time.perf_counter()
    plain = plain_study(test_rows, seed)
    peer_seconds = time.perf_counter() - start
    means = [results.groupby("method").gmean.mean() for results in (ours, plain)]
    note = "G-mean " + agreement((means[0] - means[1]).abs().max(), 0.03)
    yield Timing("study", "two repeats", seconds, "plain study", peer_seconds, note)
