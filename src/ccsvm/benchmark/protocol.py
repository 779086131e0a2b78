"""A config's method under a protocol, as the estimator that `run` validates and `fit` saves."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from ccsvm.data.copies import copy_groups
from ccsvm.data.dataset import Dataset
from ccsvm.data.folds import Split
from ccsvm.decision.decider import Decider
from ccsvm.decision.goal import Goal
from ccsvm.errors import InputError
from ccsvm.learners.any_classifier import Encoded, Refitted, is_own
from ccsvm.learners.methods import Method, build_steps, build_value
from ccsvm.learners.steps import is_sampler


@dataclass(eq=False, repr=False, kw_only=True)
class MethodDecider(Decider):
    """With a `cv` of 0, the fitted rows themselves calibrate the method."""

    method: Any
    copies_together: bool = True

    def learner(self) -> Any:
        return self.method

    def _without_copies(self, data: Dataset) -> Dataset:
        if not self.copies_together:
            return data
        if getattr(self.method, "own_cut", False):  # a published method gets the published rows
            return replace(data, groups=copy_groups(data.features, data.y, data.groups))
        return super()._without_copies(data)

    def _folds(self, data: Dataset) -> list[Split]:
        return super()._folds(data) if self.cv else [(np.arange(len(data)),) * 2]


def make_decider(
    method: Method,
    protocol: Mapping[str, Any],
    goal: Goal,
    seed: int,
    confidence: np.ndarray | None = None,
) -> MethodDecider:
    method = method.with_svm(protocol["svm"])
    *steps, estimator = build_steps(method, seed, {})
    settings: dict[str, Any] = {"cv": protocol["threshold_folds"], "random_state": seed}
    if isinstance(estimator, Decider) and not (steps or method.grid):
        learner = estimator.learner()
        settings = {field.name: getattr(estimator, field.name) for field in fields(Decider)}
        if isinstance(learner, Encoded):
            learner.gaps = protocol["gaps"]
    elif hasattr(estimator, "fit"):
        scaling = method.scaling or protocol["scaling"]
        learner = Refitted(
            method, scaling, protocol["gaps"], goal, protocol["own_cut"], confidence, seed
        )
        settings["cv"] = method.grid_folds if method.grid else settings["cv"]
    elif not hasattr(estimator, "fit_scorer"):
        raise InputError(f"{method.estimator} has no fit method")
    elif steps or method.grid:
        raise InputError(f"{method.estimator} tunes itself, and takes no steps or grid")
    else:
        learner, settings["cv"] = estimator, settings["cv"] or Decider.cv
    settings |= {name: share for name, share in vars(goal).items() if share is not None}
    return MethodDecider(method=learner, copies_together=protocol["copies_together"], **settings)


def check_method(method: Method, protocol: Mapping[str, Any]) -> None:
    """Raise an InputError if the method cannot be built."""
    try:
        make_decider(method, protocol, Goal(), seed=0)
        build_steps(method, 0, {name: values[0] for name, values in method.grid.items()})
        build_value({"object": method.objective}, 0)
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"method {method.name}: {error}") from error


def is_saveable(method: Method) -> bool:
    """Whether its fitted state is plain data. No promise covers that of other libraries."""
    if not method.estimator.startswith("ccsvm."):
        return False
    *steps, estimator = build_steps(method, 0, {})
    has_foreign_members = getattr(estimator, "estimator", None) is not None
    is_plain = is_own(estimator) or hasattr(estimator, "fit_scorer")
    return is_plain and not has_foreign_members and all(map(is_sampler, steps))
