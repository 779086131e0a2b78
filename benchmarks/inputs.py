"""Bundled and generated inputs.

The solver was tuned on the bundled sets and on `clusters`, and on none of the other kinds.
"""

from dataclasses import dataclass

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from ccsvm.evaluation.loading import read_catalogued
from ccsvm.paper.catalog import load_catalog
from ccsvm.paths import project_root

BUNDLED = project_root() / "resources" / "data"
_MINORITY_SHARE = 0.12


@dataclass
class Case:
    name: str
    X: np.ndarray
    y: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray
    C: float

    @property
    def settings(self):
        return {"C": self.C, "gamma": 1 / self.X.shape[1]}

    def __str__(self):
        return f"{self.name} {len(self.y):,} x {self.X.shape[1]:,}, C {self.C:g}"


def catalogued_table(task, folder=BUNDLED):
    """A task's features, as a data frame, and labels, from the bundle or `folder`/<source>/."""
    source = next(source for source in load_catalog().values() if task in source.tasks)
    folder = BUNDLED if (BUNDLED / source.name).is_dir() else folder
    paths = [folder / source.name / name for file in source.files for name in file.checksums]
    present = [str(path) for path in paths if path.exists()]
    rows, _ = read_catalogued(present, source.layout, source.tasks[task])
    return rows.features, rows.y.astype(int)


def real(name, C, seed):
    """Two sets that come with scikit-learn: malignant tumours, and the digit 8."""
    load, minority = {"cancer": (load_breast_cancer, 0), "digits": (load_digits, 8)}[name]
    X, labels = load(return_X_y=True)
    return _case(name, X, labels == minority, len(X) // 5, C, seed)


def generated(kind, rows, features, C, seed):
    random, test_rows = np.random.default_rng([seed, rows, features]), min(rows, 10_000)
    return _case(kind.__name__, *kind(random, rows + test_rows, features), test_rows, C, seed)


def clusters(random, rows, features):
    """Eight overlapping Gaussian clusters, one of them the minority, with 5% of labels flipped."""
    cluster = random.integers(8, size=rows)
    centres = random.normal(size=(8, min(features, 8)))
    X = random.normal(size=(rows, features))
    X += centres[cluster] @ np.linalg.qr(random.normal(size=(features, centres.shape[1])))[0].T
    return X, (cluster == 0) ^ (random.random(rows) < 0.05)


def amounts(random, rows, features):
    """Skewed amounts and counts, whose risk has an interaction and much noise."""
    logs = random.normal(size=(rows, features)) * 0.6 + random.normal(size=(rows, 1)) * 0.4
    X = np.where(np.arange(features) % 2, random.poisson(np.exp(logs + 1)), np.exp(logs))
    return X, _top(logs[:, 0] + 2 * logs[:, 1] * logs[:, 2] + random.logistic(size=rows) / 4)


def categories(random, rows, features):
    """One-hot columns for categories of five values, some of them rare."""
    codes = random.choice(5, size=(rows, features // 5), p=[0.45, 0.25, 0.15, 0.1, 0.05])
    X = np.eye(5)[codes].reshape(rows, -1)
    return X, _top(X @ random.normal(size=X.shape[1]) + random.logistic(size=rows))


def spectra(random, rows, features):
    """Smooth curves, whose many features are strongly correlated."""
    heights, places = random.normal(size=(rows, 12)), np.linspace(0, 11, features)
    X = heights @ np.exp(-np.square(places - np.arange(12)[:, None]))
    risk = heights[:, 2] - np.abs(heights[:, 7]) + random.normal(size=rows) / 3
    return X + random.normal(size=X.shape) / 5, _top(risk)


def faults(random, rows, features):
    """Sensors that read far too high in a fault. Few rows become support vectors."""
    y = random.random(rows) < _MINORITY_SHARE
    return random.uniform(size=(rows, features)) + np.outer(y, random.uniform(0, 2, features)), y


def _top(risk):
    return risk > np.quantile(risk, 1 - _MINORITY_SHARE)


def _case(name, X, y, test_rows, C, seed):
    X, X_test, y, y_test = train_test_split(
        X, y.astype(int), test_size=test_rows, stratify=y, random_state=seed
    )
    scale = StandardScaler().fit(X).transform
    return Case(
        name, np.ascontiguousarray(scale(X)), y, np.ascontiguousarray(scale(X_test)), y_test, C
    )
