"""Boosted trees from XGBoost and a randomised forest from scikit-learn, kept as plain data."""

import json
from typing import Any

import numpy as np
from sklearn.tree import ExtraTreeRegressor

from ccsvm import progress
from ccsvm.data.dataset import Dataset
from ccsvm.data.encoder import fit_filled
from ccsvm.errors import InputError
from ccsvm.learners.trials import Pairs, Trial, log_loss
from ccsvm.model.parts.basic import Chain
from ccsvm.model.parts.part import Part
from ccsvm.model.parts.trees import LogOdds, Trees
from ccsvm.svm.solver.threads import allowed_threads

_BOOSTING = {
    "objective": "binary:logistic",
    "colsample_bynode": 0.35,
    "reg_lambda": 1.0,
    "reg_alpha": 0.3,
    "min_child_weight": 0.1,
}
_RATE, _ROWS_AT_RATE = 0.08, 50_000  # more rows bear longer steps
_MOST_ROUNDS, _ROUNDS_PER_LOOK, _PATIENCE = 800, 10, 20
_LEAST_GAIN, _LEAST_SHARE_GAINED = 0.2, 2e-4  # of the held-out log-likelihood
_VALUES_PER_THREAD = 500_000  # with fewer, threads mostly wait for each other
_FOREST = {"max_features": 0.4, "min_samples_leaf": 2, "max_depth": 16}
_FOREST_TREES, _FOREST_MARGIN = 64, 0.01


def boosting_trial(pairs: Pairs, depth: int, seed: int) -> Trial:
    """Boost on all folds in step, until their held-out loss stops falling."""
    rows = len(pairs[-1][0])
    rate = _RATE * max(1, rows / _ROWS_AT_RATE) ** 0.25
    settings = {**_BOOSTING, "max_depth": depth, "eta": rate, "seed": seed}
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
        return _trees(run.booster, run.start, depth)

    boosters = [run.booster for run in runs]  # without their rows
    starts = [run.start for run in runs]
    return Trial(scores, lambda fold: _trees(boosters[fold][:rounds], starts[fold], depth), refit)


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
    """Trees that start from the log-odds of all rows."""

    def __init__(
        self, settings: dict[str, Any], train: Dataset, test: Dataset | None = None
    ) -> None:
        xgboost = _import_xgboost()
        threads = min(allowed_threads(), 1 + train.features.size // _VALUES_PER_THREAD)
        rate = float(np.clip(train.positive_share(), 1e-6, 1 - 1e-6))
        self.start, self._rounds = float(np.log(rate / (1 - rate))), 0
        self._rows: list[Any] = [
            xgboost.QuantileDMatrix(train.features, train.y, weight=train.weights, nthread=threads)
        ]
        if test is not None:
            self._rows.append(xgboost.DMatrix(test.features, nthread=threads))
        settings = {**settings, "nthread": threads, "base_score": rate, "seed_per_iteration": True}
        self.booster = xgboost.Booster(settings, self._rows)

    def grown(self, rounds: int) -> "_Boosting":
        for index in range(self._rounds, rounds):
            self.booster.update(self._rows[0], index)
        self._rounds = rounds
        return self

    def test_scores(self) -> np.ndarray:
        return self.booster.predict(self._rows[1], output_margin=True).astype(np.float64)


def _trees(booster: Any, start: float, depth: int) -> Trees:
    """The first tree's leaves also hold the log-odds at which boosting started."""
    trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    # A leaf's condition is its value.
    names = ("left_children", "right_children", "split_indices", "default_left", "split_conditions")
    left, right, column, gaps_left, value = (
        np.concatenate([tree[name] for tree in trees]) for name in names
    )
    sizes = [len(tree["left_children"]) for tree in trees]
    started = value + start * (np.arange(len(value)) < sizes[0])
    return _joined(sizes, depth, 2 * column + 1 - gaps_left, value, left, right, started)


def fit_forest(data: Dataset, seed: int) -> Part:
    """Extremely randomised trees, whose mean is smooth where boosted trees have few steps."""
    filled, random = fit_filled(data.features), np.random.RandomState(seed)
    X, y = np.asfortranarray(filled(data.features), np.float32), data.y.astype(np.float64)
    trees = [
        ExtraTreeRegressor(**_FOREST, random_state=random).fit(X, y, data.weights, False).tree_
        for _ in range(_FOREST_TREES)
    ]
    column, bound, left, right, value = (
        np.concatenate([getattr(tree, name) for tree in trees])
        for name in ("feature", "threshold", "children_left", "children_right", "value")
    )
    rounded = bound.astype(np.float32)  # the first child takes values up to the bound itself
    above = np.where(rounded > bound, rounded, np.nextafter(rounded, np.float32(np.inf)))
    sizes, depth = [tree.node_count for tree in trees], max(tree.max_depth for tree in trees)
    mean = _joined(sizes, depth, 2 * column, above, left, right, value.ravel() / len(trees))
    return Chain([filled, mean, LogOdds(_FOREST_MARGIN)])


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
