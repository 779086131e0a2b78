"""Tables with dates and text: `auto` beside skrub's pipeline and CatBoost with text features.

Run `python -m benchmarks.text FOLDER`, where FOLDER holds text/ as docs/default-model.md describes.
Each method gets the same 70/30 splits of at most 15,000 rows, as pandas reads them.
"""

import sys
import time
import warnings
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

from ccsvm import AutoCostClassifier

MOST_ROWS, SEEDS = 15_000, 3


def auto(X, y, about):
    return AutoCostClassifier().fit(X, y).predict_proba


def skrub(X, y, about):
    from skrub import tabular_pipeline

    return tabular_pipeline("classifier").fit(X, y).predict_proba


def catboost(X, y, about):
    """It is told which columns are text, and gets each date as a number. It has 300 rounds."""
    from catboost import CatBoostClassifier

    texts, dates = about.text_columns.split(";"), about.date_columns.split(";")
    strings = [name for name in X.select_dtypes(exclude="number") if name not in dates]

    def prepared(frame):
        days = {n: pd.to_datetime(frame[n]).astype("int64") for n in dates if n}
        return frame.assign(**days, **{n: frame[n].fillna("").astype(str) for n in strings})

    model = CatBoostClassifier(verbose=0, allow_writing_files=False, iterations=300)
    categories = [name for name in strings if name not in texts]
    model.fit(prepared(X), y, cat_features=categories, text_features=[*filter(None, texts)])
    return lambda new: model.predict_proba(prepared(new))


def with_noise(X, y, about):
    """`auto` with a column of random words and one of random dates."""

    def noisy(frame):
        random = np.random.default_rng(len(frame))
        words = ["".join(letters) for letters in product("bdkmnst", "aeiou", "lmnrst")]
        notes = [" ".join(row) for row in random.choice(words, (len(frame), 8))]
        days = pd.to_datetime(random.integers(1.5e9, 1.6e9, len(frame)), unit="s")
        return frame.assign(noise=notes, noisy_date=days)

    predict = auto(noisy(X), y, about)
    return lambda new: predict(noisy(new))


METHODS = {"auto": auto, "auto with noise": with_noise, "skrub": skrub, "CatBoost": catboost}


def measure(folder, methods=METHODS, seeds=SEEDS):
    for about in pd.read_csv(folder / "catalog.tsv", sep="\t").fillna("").itertuples():
        table = pd.read_csv(folder / about.file)
        for seed in range(seeds):
            X = table.sample(min(len(table), MOST_ROWS), random_state=seed)
            y = X.pop("y")
            split = train_test_split(X, y, test_size=0.3, stratify=y, random_state=seed)
            X_train, X_test, y_train, y_test = split
            for method in methods:
                start = time.perf_counter()
                scores = METHODS[method](X_train, y_train, about)(X_test)[:, 1]
                figures = roc_auc_score(y_test, scores), time.perf_counter() - start
                yield about.name, method, *figures


def report(rows):
    results = pd.DataFrame(rows, columns=["table", "method", "AUC", "seconds"])
    for name, form in (("AUC", ".3f"), ("seconds", ".1f")):
        means = results.pivot_table(name, "table", "method", sort=False)
        means.loc["mean"] = means.mean()
        print(f"\n## {name}\n\n{means.to_markdown(floatfmt=form)}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    report(measure(Path(sys.argv[1]) / "text"))
