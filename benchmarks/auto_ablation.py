"""AutoCostSVC with one ingredient removed at a time, on the development tasks only.

Run `python -m benchmarks.auto_ablation FOLDER`, where FOLDER holds <source>/<file>: a mirror, or
resources/downloads/fetched after the `modern_development` experiment.
"""

import sys
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.model_selection import StratifiedKFold

from benchmarks.inputs import catalogued_table, standardised
from benchmarks.real_tables import small_sets
from ccsvm import AutoCostSVC
from ccsvm.learners import kernel_ensemble
from ccsvm.metrics import gmean


def settings(keep):
    return "SETTINGS", list(filter(keep, kernel_ensemble.SETTINGS))


VARIANTS = {
    "everything": settings(lambda setting: True),
    "no ranks": settings(lambda setting: not setting.ranked),
    "no feature weights": settings(lambda setting: setting.weighting != "relevance"),
    "no whitening": settings(lambda setting: setting.weighting != "whitened"),
    "no Laplacian kernel": settings(lambda setting: setting.kernel == "rbf"),
    "the best setting alone": ("_MEMBERS", 1),
}


def heavy_tails(X, random):
    return np.exp(2 * X.clip(-20, 20))


def noise_columns(X, random):
    return np.hstack([X, random.normal(size=(len(X), 50))])


def shared_factor(X, random):
    return X + 3 * random.normal(size=(len(X), 1))


# Ranks, feature weights and whitening are meant for faults that the development tasks rarely have.
TABLES = {
    "as they are": lambda X, random: X,
    "heavy tails": heavy_tails,
    "50 noise columns": noise_columns,
    "a shared factor": shared_factor,
}


def score(variant, table, task, folder):
    features, y = catalogued_table(task, folder)
    name, value = VARIANTS[variant]
    results = []
    for train, test in StratifiedKFold(shuffle=True, random_state=2).split(features, y):
        X = TABLES[table](standardised(features, train), np.random.default_rng(0))
        with patch(f"ccsvm.learners.kernel_ensemble.{name}", value):
            scores = AutoCostSVC().fit(X[train], y[train]).decision_function(X[test])
        results.append(gmean(y[test], scores > 0))
    return {"variant": variant, "table": table, "task": task, "gmean": 100 * np.mean(results)}


def main(folder):
    tasks = small_sets("modern_development")
    rows = Parallel(-1)(delayed(score)(*job, folder) for job in product(VARIANTS, TABLES, tasks))
    results = pd.DataFrame(rows).set_index(["variant", "table", "task"]).gmean
    changes = results.sub(results["everything"]).groupby(["variant", "table"])
    cells = changes.apply(lambda change: f"{change.mean():+.1f} ± {change.sem():.1f}").unstack()
    cells.loc["everything"] = results["everything"].groupby("table").mean().map("{:.1f}".format)
    print(cells.loc[list(VARIANTS), list(TABLES)].to_markdown(disable_numparse=True))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
