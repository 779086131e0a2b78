"""Boosted trees from XGBoost and a randomised forest from scikit-learn, kept as plain data."""

import json
import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.tree import ExtraTreeRegressor

from ccsvm import progress
from ccsvm.data.dataset import Dataset
from ccsvm.data.encoder import fit_filled
from ccsvm.errors import InputError
from ccsvm.learners.trials import Pairs, Trial, class_sample, log_loss
from ccsvm.model.parts.basic import Chain
from ccsvm.model.parts.frames import FIRST_CODE, Pick
from ccsvm.model.parts.part import Part
from ccsvm.model.parts.trees import LogOdds, Trees
from ccsvm.svm.solver.threads import allowed_threads

Settings = dict[str, Any]

_BOOSTING = {
    "objective": "binary:logistic",
    "eta": 0.08,
    "colsample_bynode": 0.35,
    "reg_lambda": 1.0,
    "reg_alpha": 0.3,
    "min_child_weight": 0.1,
    "max_bin": 256,
    "max_cat_to_onehot": 1,
}
_MOST_ROUNDS, _ROUNDS_PER_LOOK, _PATIENCE = 800, 10, 30
# Longer steps suit a larger table, and one that has so little noise that late rounds still gain.
_VALUES_AT_RATE, _DOUBLING_ROUNDS, _ROUNDS_PER_RISE, _MOST_RATE = 500_000, 400, 50, 0.5
_FEWEST_TRIED = 3  # columns at each split, or a narrow table's splits would be left to chance
_LEAST_GAIN, _LEAST_SHARE_GAINED = 0.2, 2e-4  # of the held-out log-likelihood
_VALUES_PER_THREAD = 500_000  # with fewer, threads mostly wait for each other
_FOREST = {"min_samples_leaf": 2, "max_depth": 24}
_FOREST_TREES, _FOREST_MARGIN, _FOREST_ROWS_PER_CLASS = 36, 0.01, 6000
_TRIED_SHARE, _MOST_TRIED = 0.25, 32  # of the columns, at each split


def boosting_trial(pairs: Pairs, settings: Settings, seed: int) -> Trial:
    """Boost on all folds in step, until their held-out loss stops falling."""
    rows, settings = len(pairs[-1][0]), {**_BOOSTING, **settings, "seed": seed}
    settings["eta"] *= max(1, pairs[-1][0].features.size / _VALUES_AT_RATE) ** (1 / 3)
    runs = [_Boosting(settings, *pair) for pair in pairs]
    least, rounds, scores = np.inf, 0, np.empty(0)
    for done in range(_ROUNDS_PER_LOOK, _MOST_ROUNDS + 1, _ROUNDS_PER_LOOK):
        progress.report(done / (done + 100))  # the end is not known
        latest = np.concatenate([run.grown(done).test_scores() for run in runs])
        loss = log_loss(latest, pairs)
        if loss < least - max(_LEAST_GAIN, _LEAST_SHARE_GAINED * loss):
            least, rounds, scores = loss, done, latest
        elif done >= rounds + _PATIENCE:
            break

    def refit(data: Dataset) -> Part:
        run, total = _Boosting(settings, data), round(rounds * (len(data) / rows) ** 0.5)
        for done in range(1, total + 1):
            progress.report(done / total)
            run.grown(done)
        return run.trees(total)

    for run in runs:
        run.rows.clear()
    return Trial(scores, lambda fold: runs[fold].trees(rounds), refit)


def _import_xgboost() -> Any:
    try:
        import xgboost  # only these methods pay for its import
    except ValueError as error:
        if "OpenMP" not in str(error):
            raise
        raise InputError(
            "XGBoost cannot load without OpenMP; install it with `brew install libomp` on macOS, "
            "or the Visual C++ Redistributable on Windows"
        ) from error
    return xgboost


class _Boosting:
    """Trees that start from the log-odds of all rows.

    They read the codes of the categories that `max_cat_to_onehot` admits, and no other codes.
    """

    def __init__(self, settings: Settings, train: Dataset, test: Dataset | None = None) -> None:
        xgboost = _import_xgboost()
        threads = min(allowed_threads(), 1 + train.features.size // _VALUES_PER_THREAD)
        rate = float(np.clip(train.positive_share(), 1e-6, 1 - 1e-6))
        self._start, self._rounds = float(np.log(rate / (1 - rate))), 0
        self._rate = settings["eta"]
        most, self._depth = settings["max_cat_to_onehot"], settings["max_depth"]
        # The effect of a category of two values says all that its code does.
        last_codes = {column: train.features[:, column].max() for column in train.categorical}
        unread = [c for c, last in last_codes.items() if not FIRST_CODE + 1 < last < most - 1]
        self._columns = np.delete(np.arange(train.features.shape[1]), unread)
        kinds = ["c" if column in train.categorical else "q" for column in self._columns]
        options: Settings = {"nthread": threads, "enable_categorical": True}
        options["feature_types"] = kinds if "c" in kinds else None  # they slow every round
        X, bins = train.features[:, self._columns], settings["max_bin"]
        self.rows: list[Any] = [
            xgboost.QuantileDMatrix(X, train.y, weight=train.weights, max_bin=bins, **options)
        ]
        if test is not None:
            self.rows.append(xgboost.DMatrix(test.features[:, self._columns], **options))
        own: Settings = {"nthread": threads, "base_score": rate, "seed_per_iteration": True}
        tried = max(settings["colsample_bynode"], _FEWEST_TRIED / len(kinds))
        own["colsample_bynode"] = min(tried, 1)
        if train.signs:
            own["monotone_constraints"] = str(tuple(train.signs.get(c, 0) for c in self._columns))
        self.booster = xgboost.Booster({**settings, **own}, self.rows)

    def grown(self, rounds: int) -> "_Boosting":
        for index in range(self._rounds, rounds):
            if not index % _ROUNDS_PER_RISE:
                rate = self._rate * (1 + (index / _DOUBLING_ROUNDS) ** 2)
                self.booster.set_param({"eta": min(rate, _MOST_RATE)})
            self.booster.update(self.rows[0], index)
        self._rounds = rounds
        return self

    def test_scores(self) -> np.ndarray:
        return self.booster.predict(self.rows[1], output_margin=True).astype(np.float64)

    def trees(self, rounds: int) -> Trees:
        """The first tree's leaves also hold the log-odds at which boosting started."""
        learner = json.loads(self.booster[:rounds].save_raw("json"))["learner"]
        trees = learner["gradient_booster"]["model"]["trees"]

        def field(name: str) -> np.ndarray:
            return np.concatenate([tree[name] for tree in trees])

        sizes = [len(tree["left_children"]) for tree in trees]
        bounds, matched = field("split_conditions"), field("split_type") == 1
        values = bounds + self._start * (np.arange(len(bounds)) < sizes[0])  # at the leaves
        bounds[matched] = field("categories")
        columns = 2 * self._columns[field("split_indices")] + 1 - field("default_left")
        children = field("left_children"), field("right_children")
        joined = _joined(sizes, self._depth, columns, bounds, *children, values)
        ceilings = np.where(matched, joined.thresholds, np.inf)
        return replace(joined, ceilings=ceilings) if matched.any() else joined


def fit_forest(data: Dataset, seed: int) -> Part:
    """Extremely randomised trees, whose mean is smooth where boosted trees have few steps."""
    data, shift = class_sample(data, _FOREST_ROWS_PER_CLASS, np.random.default_rng(seed))
    numbers = Pick(np.delete(np.arange(data.features.shape[1]), data.categorical))
    filled, random = fit_filled(numbers(data.features)), np.random.RandomState(seed)
    X, y = np.asfortranarray(filled(numbers(data.features)), np.float32), data.y.astype(np.float64)
    tried = min(math.ceil(_TRIED_SHARE * X.shape[1]), _MOST_TRIED)
    tree = partial(ExtraTreeRegressor, **_FOREST, max_features=tried, random_state=random)
    trees = [tree().fit(X, y, data.weights, False).tree_ for _ in range(_FOREST_TREES)]
    column, bound, left, right, value = (
        np.concatenate([getattr(tree, name) for tree in trees])
        for name in ("feature", "threshold", "children_left", "children_right", "value")
    )
    rounded = bound.astype(np.float32)  # the first child takes values up to the bound itself
    above = np.where(rounded > bound, rounded, np.nextafter(rounded, np.float32(np.inf)))
    sizes, depth = [tree.node_count for tree in trees], max(tree.max_depth for tree in trees)
    mean = _joined(sizes, depth, 2 * column, above, left, right, value.ravel() / len(trees))
    return Chain([numbers, filled, mean, LogOdds(_FOREST_MARGIN, shift)])


def _joined(sizes: list[int], depth: int, *nodes: np.ndarray) -> Trees:
    """Trees from their nodes end to end, with children counted in each tree and -1 at leaves."""
    columns, thresholds, left, right, values = nodes
    roots, is_leaf = np.cumsum(sizes) - sizes, left < 0
    children = np.where(
        is_leaf, np.arange(len(left)), np.repeat(roots, sizes) + np.array([left, right])
    )
    return Trees(
        roots.astype(np.uint32),
        int(depth),
        np.where(is_leaf, 0, columns).astype(np.uint32),
        thresholds.astype(np.float32),
        np.ascontiguousarray(children.T, np.uint32),
        values.astype(np.float32),
    )
