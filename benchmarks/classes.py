"""Many classes: `auto` beside CatBoost, in log-loss and in cost under a matrix of unequal costs.

Run `python -m benchmarks.classes FOLDER`, where FOLDER holds arena/ as docs/default-model.md
describes. Mistaking a class costs more the rarer it is, and both get the same rule.
"""

import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss

from ccsvm import AutoCostClassifier


def auto(X, y, costs):
    return AutoCostClassifier(costs=costs).fit(X, y).predict_proba


def catboost(X, y, costs):
    from catboost import CatBoostClassifier

    categories = X.select_dtypes("category").columns.tolist()

    def coded(frame):
        return frame.assign(**{name: frame[name].cat.codes for name in categories})

    # By default it takes over 15 minutes on MIC, for statistics of pairs of categories.
    model = CatBoostClassifier(verbose=0, allow_writing_files=False, one_hot_max_size=255)
    model.fit(coded(X), y, cat_features=categories)
    return lambda new: model.predict_proba(coded(new))


def measure(folder, methods):
    catalog = pd.read_csv(folder / "catalog.tsv", sep="\t").query("problem_type == 'multiclass'")
    published = pd.read_csv(folder / "published.csv").query("method == 'CAT (default)'")
    for task in catalog.task:
        X = pd.read_parquet(folder / f"{task}.parquet")
        y, test = pd.factorize(X.pop("y"), sort=True)[0], X.pop("test").to_numpy(bool)
        shares = np.bincount(y[~test]) / (~test).sum()
        costs = pd.DataFrame((1 - np.eye(len(shares))) / shares[:, None] / len(shares))
        row = {
            "task": task,
            "published log-loss": published.set_index("dataset").metric_error[task],
        }
        for method in methods:
            start = time.process_time()
            probabilities = method(X[~test], y[~test], costs)(X[test])
            paid = costs.to_numpy()[y[test], (probabilities @ costs.to_numpy()).argmin(axis=1)]
            figures = log_loss(y[test], probabilities), paid.mean(), time.process_time() - start
            names = (f"{method.__name__} {name}" for name in ("log-loss", "cost", "CPU seconds"))
            row |= zip(names, figures, strict=True)
        yield row


def report(rows):
    results = pd.DataFrame(rows).set_index("task")
    results.loc["mean"] = results.mean()
    print(results.T.to_markdown(floatfmt=".3f"))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    report(measure(Path(sys.argv[1]) / "arena", (auto, catboost)))
