"""A config's method under a protocol, as the estimator that `run` validates and `fit` saves."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ccsvm.decision.decider import Decider
from ccsvm.decision.goal import Goal
from ccsvm.decision.search import best_candidate
from ccsvm.errors import InputError
from ccsvm.learners.any_classifier import AnyClassifier
from ccsvm.learners.contract import Learner
from ccsvm.learners.methods import Method, build_steps, build_value


def make_decider(
    method: Method,
    protocol: Mapping[str, Any],
    goal: Goal,
    seed: int,
    confidence: np.ndarray | None = None,
) -> Decider:
    method, seed = method.with_svm(protocol["svm"]), seed + method.seed
    *steps, estimator = build_steps(method, seed, {})
    folds, is_bare = protocol["threshold_folds"], not (steps or method.grid)
    if hasattr(estimator, "as_method") and is_bare:
        decider = estimator.as_method(goal)
    elif isinstance(estimator, Learner) and is_bare:
        decider = Decider(estimator, goal, cv=folds or Decider.cv, seed=seed)
    elif hasattr(estimator, "fit"):
        own_cut = protocol["own_cut"]
        judge = partial(best_candidate, goal, method.objective, own_cut, protocol["selection"])
        scaling = method.scaling or protocol["scaling"]
        learner = AnyClassifier(method, scaling, protocol["gaps"], judge, own_cut, confidence, seed)
        # At its own cut, a published method gets the published rows.
        decider = Decider(learner, goal, seed=seed, copies="group" if own_cut else "merge")
        decider.cv = method.grid_folds if method.grid else folds
    else:
        fault = "has no fit method" if is_bare else "takes no steps or grid"
        raise InputError(f"{method.estimator} {fault}")
    if hasattr(decider.learner, "gaps"):
        decider.learner.gaps = protocol["gaps"]
    copies = decider.copies if protocol["copies_together"] else "ignore"
    return replace(decider, copies=copies, nested=protocol["nested"])


def check_method(method: Method, protocol: Mapping[str, Any]) -> None:
    """Raise an InputError if the method cannot be built."""
    try:
        make_decider(method, protocol, Goal(), seed=0)
        build_steps(method, 0, method.candidates(0)[-1])
        build_value({"object": method.objective}, 0)
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"method {method.name}: {error}") from error
