"""Bundled and generated inputs.

The solver was tuned on the bundled sets, on `clusters` and on the kinds of `TUNING`. Keep those
of `FRESH` for final figures: profiling on them would spoil them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter
from scipy.signal import lfilter
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from ccsvm.benchmark.catalog import load_catalog
from ccsvm.benchmark.loading import read_catalogued
from ccsvm.data.dataset import Dataset
from ccsvm.data.encoder import coded, with_indicators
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


def standardised(features, train):
    """All rows as numbers, under an encoding that is learnt from these rows without labels."""
    codes, data = coded(Dataset(features.iloc[train], np.zeros(len(train))))
    return with_indicators(data, "standard", gaps=False)[0](codes(features))


def real(name, C, seed):
    """Sets that come with scikit-learn: malignant tumours, the digit 8, and the worst diabetes."""
    load, is_rare = {
        "cancer": (load_breast_cancer, lambda labels: labels == 0),
        "digits": (load_digits, lambda labels: labels == 8),
        "diabetes": (load_diabetes, _top),
    }[name]
    X, labels = load(return_X_y=True)
    return _case(name, X, is_rare(labels), len(X) // 5, C, seed)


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


def returns(random, rows, features):
    """Windows of a series with heavy tails. The risk is in its trend and its last swings."""
    X = lfilter([1], [1, -0.6], random.standard_t(5, size=(rows, features)))
    swing = np.abs(np.diff(X[:, -3:])).sum(axis=1)
    return X, _top(swing - X.mean(axis=1) + random.logistic(size=rows) / 2)


def surveys(random, rows, features):
    """Answers from 1 to 5, which follow four hidden traits."""
    traits = random.normal(size=(rows, 4))
    leanings = traits @ random.normal(size=(4, features)) / 2 + random.normal(size=(rows, features))
    risk = traits[:, 0] * traits[:, 1] + traits[:, 2] + random.normal(size=rows) / 2
    return np.clip(np.round(3 + leanings), 1, 5), _top(risk)


def words(random, rows, features):
    """Logged word counts of texts that mix eight topics, of which one is sought."""
    topics = random.gamma(0.5, size=(8, features)) / np.arange(10, features + 10)
    shares = random.dirichlet(np.full(8, 0.5), rows)
    counts = random.poisson(features * shares @ (topics / topics.sum(axis=1, keepdims=True)))
    return np.log1p(counts), _top(shares[:, 0] + random.normal(size=rows) / 20)


def parts(random, rows, features):
    """Measurements of parts, of which the faulty lie on a wide shell. Few are support vectors."""
    X, y = random.normal(size=(rows, features)), random.random(rows) < _MINORITY_SHARE
    X[y] *= (features**0.5 + 4) / np.linalg.norm(X[y], axis=1, keepdims=True)
    return X, y


def pictures(random, rows, features):
    """Blurred square pictures of noise, some with a faint diagonal scratch."""
    side, y = round(features**0.5), random.random(rows) < _MINORITY_SHARE
    canvas = random.exponential(size=(rows, side, side)) + 1.5 * y[:, None, None] * np.eye(side)
    return gaussian_filter(canvas, (0, 0.7, 0.7)).reshape(rows, -1), y


class Kinds(NamedTuple):
    """One kind of input for each role. The first two take C and a seed; the rest are generators."""

    small: Callable
    images: Callable
    noisy: Callable
    easy: Callable
    discrete: Callable
    wide: Callable


TUNING = Kinds(
    partial(real, "cancer"), partial(real, "digits"), amounts, faults, categories, spectra
)
FRESH = Kinds(
    partial(real, "diabetes"),
    partial(generated, pictures, 1438, 64),
    returns,
    parts,
    surveys,
    words,
)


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
