"""AutoCostSVC with one ingredient removed at a time, on the development tasks only.

Run `python -m benchmarks.auto_ablation FOLDER`, where FOLDER holds <source>/<file>: a mirror, or
resources/downloads after the `modern_development` experiment.
"""

import sys
from pathlib import Path
from unittest.mock import patch

import pandas as pd
from joblib import Parallel, delayed
from sklearn.model_selection import RepeatedStratifiedKFold

from benchmarks.inputs import catalogued_table
from ccsvm import AutoCostSVC
from ccsvm.data import make_encoder
from ccsvm.estimators import auto_search
from ccsvm.experiment.paths import read_project_yaml
from ccsvm.experiment.study import load_study
from ccsvm.metrics import classification_metrics


def first_settings(keep):
    return "auto_search.FIRST_SETTINGS", list(filter(keep, auto_search.FIRST_SETTINGS))


def without_refinement(name):
    return "auto_search.REFINEMENTS", [r for r in auto_search.REFINEMENTS if name not in r]


VARIANTS = {
    "everything": first_settings(lambda setting: True),
    "no ranks": first_settings(lambda setting: not setting.ranked),
    "no feature weights": first_settings(lambda setting: not setting.by_relevance),
    "no Laplacian kernel": first_settings(lambda setting: setting.kernel == "rbf"),
    "one kernel width": without_refinement("gamma_factor"),
    "one cost factor": without_refinement("cost_power"),
    "no confidence weights": without_refinement("confidence_power"),
    "the best setting alone": ("auto._MEMBERS", 1),
}


def score(variant, task, folder):
    features, y = catalogued_table(task, folder)
    name, value = VARIANTS[variant]
    results = []
    for train, test in RepeatedStratifiedKFold(n_repeats=2, random_state=2).split(features, y):
        X = make_encoder("none").fit(features.iloc[train]).transform(features)
        with patch(f"ccsvm.estimators.{name}", value):
            scores = AutoCostSVC().fit(X[train], y[train]).decision_function(X[test])
        results.append(classification_metrics(y[test], scores, scores > 0))
    return {"variant": variant, "task": task, **pd.DataFrame(results)[["gmean", "auc"]].mean()}


def main(folder):
    tasks = load_study(read_project_yaml("config/modern_development.yaml")).datasets
    rows = Parallel(-1)(delayed(score)(v, task, folder) for v in VARIANTS for task in tasks)
    table = pd.DataFrame(rows).pivot(index="task", columns="variant")
    change = table.gmean.sub(table.gmean.everything, axis=0)
    summary = {
        "G-mean": table.gmean.mean(),
        "change": change.mean(),
        "its standard error": change.sem(),
    }
    print(
        pd.DataFrame({**summary, "AUC": table.auc.mean()})
        .loc[list(VARIANTS)]
        .to_markdown(floatfmt=".4f")
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
