"""The place of AutoCostClassifier among TabArena's published results on two-class tasks.

Run `python -m benchmarks.arena FOLDER`. FOLDER holds a Parquet file per task, whose column `y` is
the label and whose column `test` marks the first fold, and `published.csv` with each `dataset`,
`method`, `metric` and `metric_error` on that fold.
"""

import sys
import time
import warnings
from pathlib import Path

import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.default_model import METHODS, losses, show, warm_up
from ccsvm import limit_threads

CATBOOST, TUNED = "CAT (default)", "CAT (tuned + ensemble)"
_TIMED_ROWS = 5000  # beyond which CatBoost is timed too


def published_aucs(folder):
    """A row per task and a column per method, in points."""
    results = pd.read_csv(folder / "published.csv").query("metric == 'roc_auc'")
    return 100 * (1 - results.pivot(index="dataset", columns="method", values="metric_error"))


def on_one_core(method, X, y):
    """The model and its CPU seconds, to which no waiting thread adds."""
    with limit_threads(1):
        start = time.process_time()
        return METHODS[method](X, y), time.process_time() - start


def task_results(path):
    print(path.stem, file=sys.stderr, flush=True)
    X = pd.read_parquet(path)
    y, test = X.pop("y").astype(int).to_numpy(), X.pop("test").to_numpy()
    predict, seconds = on_one_core("auto", X[~test], y[~test])
    auc = 100 * roc_auc_score(y[test], predict(X[test]))
    results = {"rows": len(X), "auto": auc, "CPU seconds": seconds}
    if len(X) > _TIMED_ROWS:
        results["CatBoost's"] = on_one_core("CatBoost", X[~test], y[~test])[1]
    return results


def report(ours, published):
    aucs = published.assign(auto=ours["auto"])
    table = aucs.mean().sort_values(ascending=False).to_frame("mean AUC")
    table["mean rank"] = aucs.rank(axis=1, ascending=False).mean()
    table.insert(0, "place", range(1, len(table) + 1))
    place = table.place["auto"]
    show("Mean AUC", table[: max(place, table.place[CATBOOST])].astype(object))
    tasks = ours.join(published[[CATBOOST, TUNED]]).assign(best=published.max(axis=1))
    show("Tasks", tasks.astype(object))
    print(f"Place {place} of {len(table)}, with a mean AUC of {ours['auto'].mean():.2f}")
    for rival in (CATBOOST, TUNED):
        print(f"Behind {rival}: {losses(ours['auto'] - published[rival])}")
    print(f"Median CPU seconds: {ours['CPU seconds'].median():.1f}")


def main(folder):
    warnings.simplefilter("ignore")
    warm_up("auto", "CatBoost")
    published = published_aucs(folder)
    results = [task_results(folder / f"{task}.parquet") for task in published.index]
    report(pd.DataFrame(results, published.index), published)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
