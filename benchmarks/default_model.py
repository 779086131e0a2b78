"""AutoCostClassifier against CatBoost, LightGBM, logistic regression, empulse and AutoCostSVC.

Run `python -m benchmarks.default_model FOLDER`, where FOLDER holds tables/, pmlb/ and uci/, as
docs/default-model.md describes. A second argument names a CSV file for each fold's figures.
"""

import os
import subprocess
import sys
import time
import warnings
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

from benchmarks import real_tables, rivals
from benchmarks.inputs import catalogued_table, standardised
from benchmarks.real_tables import DEVELOPMENT, HELD_OUT, LARGE, small_sets
from ccsvm import AutoCostClassifier, AutoCostSVC
from ccsvm.learners import TunedBoosting, TunedLogistic
from ccsvm.metrics import gmean
from ccsvm.stats import t_test

RIVALS = ["CatBoost", "LightGBM", "logistic regression"]
OWN_COSTS = "churn, its own costs"


class Logistic(AutoCostClassifier):
    def learner(self):
        return TunedLogistic()


class Boosting(AutoCostClassifier):
    def learner(self):
        return TunedBoosting()


def ours(kind, X, y, costs=None):
    model = kind(pos_label=1).fit(X, y, **(costs or {}))
    return lambda new: model.predict_proba(new)[:, 1]


METHODS = {
    "auto": partial(ours, AutoCostClassifier),
    **dict(zip(RIVALS, (rivals.catboost, rivals.lightgbm, rivals.logistic), strict=True)),
    "boosting": partial(ours, Boosting),
    "logistic": partial(ours, Logistic),
}


def savings(y, flag, cost_fn, cost_fp, cost_tp=0, cost_tn=0):
    """Points saved over the cheaper of flagging all and none; `flag` takes the break-even."""
    flagged, passed = np.where(y, cost_tp, cost_fp), np.where(y, cost_fn, cost_tn)
    break_even = (cost_fp - cost_tn) / (cost_fp - cost_tn + cost_fn - cost_tp)
    paid = np.where(flag(break_even), flagged, passed).sum()
    return 100 * (1 - paid / min(flagged.sum(), passed.sum()))


def folds(y, count):
    return list(StratifiedKFold(count, shuffle=True, random_state=0).split(y, y))


def timed(fit, *arguments):
    time.sleep(0.1)  # lets the last library's threads stop spinning
    start = time.perf_counter()
    return fit(*arguments), time.perf_counter() - start


def table_results(name, folder):
    data = real_tables.read(name, folder)
    ratio = (1 - data.y.mean()) / data.y.mean()
    for rows in folds(data.y, 3)[: 1 if name in LARGE else 3]:
        train, test = map(data.take, rows)
        probabilities = {}
        for method in METHODS if real_tables.is_real_table(name) else ["auto", "CatBoost"]:
            predict, seconds = timed(METHODS[method], train.features, train.y)
            probabilities[method] = p = predict(test.features)
            saved = [savings(test.y, p.__gt__, factor * ratio, 1) for factor in (0.5, 1, 2)]
            figures = {"auc": 100 * roc_auc_score(test.y, p), "savings": np.mean(saved)}
            yield {"table": name, "method": method, **figures, "seconds": seconds}
        if data.costs:
            yield from own_cost_results(train, test, probabilities)


def own_cost_results(train, test, probabilities):
    """empulse's scores are meant to be cut at one half, so it gets the better of two rules."""
    learnt = train.features, train.y, vars(train.costs)
    probabilities["auto"] = METHODS["auto"](*learnt)(test.features)
    rules = {method: [p.__gt__] for method, p in probabilities.items()}
    for kind in ("boost", "logit"):
        p = rivals.empulse(kind, *learnt)(test.features)
        rules[f"empulse {kind}"] = [p.__gt__, lambda _, p=p: p > 0.5]
    for method, flags in rules.items():
        saved = max(savings(test.y, flag, **vars(test.costs)) for flag in flags)
        yield {"table": OWN_COSTS, "method": method, "savings": saved}


def small_results(task, folder):
    X, y = catalogued_table(task, folder / "uci")
    for train, test in folds(y, 5):
        matrix = standardised(X, train)
        for method, model, old, new in (
            ("auto", AutoCostClassifier(allow=list(X)), X.iloc[train], X.iloc[test]),
            ("auto_svm", AutoCostSVC(), matrix[train], matrix[test]),
        ):
            scores = model.fit(old, y[train]).decision_function(new)
            auc, mean = roc_auc_score(y[test], scores), gmean(y[test], scores > 0)
            yield {"table": task, "method": method, "auc": 100 * auc, "gmean": 100 * mean}


def command_results(rows):
    """`ccsvm fit` on a generated CSV file of 30 columns, from its start to the saved model."""
    data = real_tables.interactions(rows, numbers=24)
    with TemporaryDirectory() as scratch:
        data.features.round(4).assign(y=data.y).to_csv(f"{scratch}/rows.csv", index=False)
        command = ["ccsvm", "fit", "rows.csv", "--target", "y", "--model", "model.ccsvm"]
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=scratch, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        figures = {
            "seconds": time.perf_counter() - start,
            "gigabytes": usage.ru_maxrss * 1024 / 1e9,
        }
    if status:
        raise SystemExit(f"{command} failed")
    yield {"table": f"{rows:,} x 30", "method": "ccsvm fit", **figures}


def interval(differences):
    estimate = t_test(differences.dropna())
    return f"{estimate.value:+.2f} [{estimate.lower:+.2f}, {estimate.upper:+.2f}]"


def losses(differences):
    behind = differences[differences < 0].sort_values()
    return ", ".join(f"{name} {value:.2f}" for name, value in behind.items()) or "none"


def report(results):
    means = results.groupby(["table", "method"]).mean().unstack()
    auc, saved, seconds = means["auc"], means["savings"], means["seconds"]
    others = [*RIVALS, "empulse boost", "empulse logit"]
    leads = {
        "AUC": auc["auto"] - auc[RIVALS].max(axis=1),
        "savings": saved["auto"] - saved[others].max(axis=1),
    }
    shares = seconds["auto"] / seconds["CatBoost"]
    development, held_out = (
        [*filter(real_tables.is_real_table, h)] for h in (DEVELOPMENT, HELD_OUT)
    )
    halves = {"development": development, "held out": [*held_out, OWN_COSTS]}
    halves["all"] = every = [name for half in halves.values() for name in half]
    summary = {}
    for half, names in halves.items():
        column = summary[half] = {}
        for measure, figures in (("AUC", auc.loc[names]), ("savings", saved.loc[names])):
            column[f"{measure} over each table's best rival"] = interval(leads[measure][names])
            for rival in RIVALS:
                column[f"{measure} over {rival}"] = interval(figures["auto"] - figures[rival])
        totals, own = seconds.loc[names].sum(), shares[names].dropna()
        column["share of CatBoost's time: in all"] = f"{totals['auto'] / totals['CatBoost']:.2f}"
        column["share of CatBoost's time: median, worst"] = f"{own.median():.2f}, {own.max():.2f}"
    show("Real tables, in points with 95% intervals", pd.DataFrame(summary))
    for measure, lead in leads.items():
        print(f"Behind the best rival in {measure}: {losses(lead[every])}")
    show("AUC", auc.loc[every, list(METHODS)].dropna())
    show("Savings", saved.loc[every].dropna(axis=1, how="all"))
    show("Seconds to fit", seconds.loc[every, list(METHODS)].dropna().assign(share=shares))
    large = means.loc[LARGE, [(m, c) for m in ("auc", "seconds") for c in ("auto", "CatBoost")]]
    show("Large tables", large.set_axis(map(" ".join, large), axis=1).assign(share=shares))
    for experiment in ("modern_development", "modern"):
        print(f"\n## {experiment}, over AutoCostSVC\n")
        for measure in ("auc", "gmean"):
            figures = means.loc[small_sets(experiment), measure]
            lead = figures["auto"] - figures["auto_svm"]
            print(f"{measure}: {interval(lead)}; behind on {losses(lead)}")
    commands = results[results.method == "ccsvm fit"].set_index("table")
    show("ccsvm fit", commands[["seconds", "gigabytes"]])


def show(title, table):
    print(f"\n## {title}\n\n{table.to_markdown(floatfmt='.2f')}\n")


def warm_up(*methods):
    """So that no time includes imports or compilation."""
    for method, rows in product(methods, (500, 4000)):
        data = real_tables.interactions(rows)
        METHODS[method](data.features.iloc[:, :7], data.y)(data.features.iloc[:, :7])


def main(folder, record=None):
    warnings.simplefilter("ignore")
    warm_up(*METHODS)
    tasks = small_sets("modern_development") + small_sets("modern")
    jobs = [(command_results, rows) for rows in (250_000, 1_000_000)]
    jobs += [(table_results, name, Path(folder)) for name in DEVELOPMENT + HELD_OUT]
    jobs += [(small_results, task, Path(folder)) for task in tasks]
    results = []
    for measure, name, *rest in jobs:
        print(name, file=sys.stderr, flush=True)
        results += measure(name, *rest)
        if record:
            pd.DataFrame(results).to_csv(record, index=False)
    report(pd.DataFrame(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
