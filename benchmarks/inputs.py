"""Bundled and generated inputs."""

from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from ccsvm.evaluation.datasets import load_catalog
from ccsvm.evaluation.loading import read_catalogued
from ccsvm.paths import project_root
from ccsvm.tables import make_encoder

BUNDLED = project_root() / "resources" / "data"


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
    return rows.features.rename(columns=str), rows.y.astype(int)


def bundled(name, C, seed):
    features, y = catalogued_table(name)
    return _case(name, make_encoder("none").fit_transform(features), y, len(y) // 5, C, seed)


def generated(kind, rows, features, C, seed):
    """Eight Gaussian clusters in up to 8 of the features, one of them the minority.

    "easy" clusters are far apart; "noisy" ones overlap and have 5% of their labels flipped.
    """
    random, test_rows = np.random.default_rng([seed, rows, features]), min(rows, 10_000)
    cluster = random.integers(8, size=rows + test_rows)
    centres = random.normal(size=(8, min(features, 8))) * (4 if kind == "easy" else 1)
    X = random.normal(size=(len(cluster), features))
    X += centres[cluster] @ np.linalg.qr(random.normal(size=(features, centres.shape[1])))[0].T
    y = (cluster == 0) ^ (random.random(len(cluster)) < (0.05 if kind == "noisy" else 0))
    return _case(kind, X, y.astype(int), test_rows, C, seed)


def _case(name, X, y, test_rows, C, seed):
    X, X_test, y, y_test = train_test_split(
        X, y, test_size=test_rows, stratify=y, random_state=seed
    )
    scale = StandardScaler().fit(X).transform
    return Case(
        name, np.ascontiguousarray(scale(X)), y, np.ascontiguousarray(scale(X_test)), y_test, C
    )
