"""Boosted trees."""

import json
from typing import Any

import numpy as np
import xgboost

from ccsvm.scorers.trees import Trees


def export(booster: Any, depth: int) -> Trees:
    """XGBoost's trees as complete ones. Below an early leaf, every leaf repeats it."""
    trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    names = "left_children", "right_children", "split_indices", "default_left", "split_conditions"
    left, right, column, gaps_left, value = (np.concatenate([t[n] for t in trees]) for n in names)
    sizes = [len(tree["left_children"]) for tree in trees]
    roots = np.cumsum(sizes) - sizes
    is_leaf, root_of = left < 0, np.repeat(roots, sizes)
    children = np.where(is_leaf, np.arange(len(left)), root_of + np.array([left, right])).T
    levels = [roots[:, None]]
    for _ in range(depth):
        levels.append(children[levels[-1]].reshape(len(trees), -1))
    nodes, value = np.hstack(levels[:-1]), value.astype(np.float32)
    columns = np.where(is_leaf, 0, 2 * column + 1 - gaps_left).astype(np.uint32)
    return Trees(columns[nodes], value[nodes], value[levels[-1]])


def fit_trees(X: np.ndarray, y: np.ndarray, weights: Any) -> Trees:
    settings = {"objective": "binary:logistic", "max_depth": 4, "eta": 0.1, "nthread": 1}
    rows = xgboost.DMatrix(X, y, weight=weights, nthread=1)
    return export(xgboost.train(settings, rows, 50), 4)
