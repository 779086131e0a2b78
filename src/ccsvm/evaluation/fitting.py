"""Fitting a method to training rows, with its parameter search."""

from typing import Any

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from ccsvm.decision.methods import MODEL_STEP, Method, build_estimator, build_value
from ccsvm.evaluation.folds import inner_folds
from ccsvm.evaluation.rows import Rows
from ccsvm.evaluation.scores import accepts, final_estimator, gmean_scorer, row_costs


def fit_method(
    method: Method,
    rows: Rows,
    seed: int,
    encoder: Any = None,
    confidence: np.ndarray | None = None,
) -> Any:
    """The fitted estimator or pipeline.

    `encoder` is unfitted and leads the pipeline, so a search refits it, like any sampler, inside
    every inner fold. Without one, `rows.features` must be numeric already.
    """
    model = build_estimator(method, seed, encoder)
    estimator = final_estimator(model)
    if rows.has_costs and "cost_fn" in estimator.get_params():
        estimator.set_params(
            cost_fn=float(np.mean(rows.cost_fn)), cost_fp=float(np.mean(rows.cost_fp))
        )
    # A step may resample, after which values given per row no longer line up.
    per_row = {} if method.steps else _per_row_arguments(estimator, rows, confidence)
    arguments = {parameter_path(model, name): value for name, value in per_row.items()}
    if not method.grid:
        return model.fit(rows.features, rows.y, **arguments)
    search = GridSearchCV(
        model,
        {
            parameter_path(model, name): build_value(grid, seed)
            for name, grid in method.grid.items()
        },
        scoring=gmean_scorer,
        cv=inner_folds(rows, method.grid_folds, seed),
        error_score="raise",
    )
    return search.fit(rows.features, rows.y, **arguments).best_estimator_


def searched_values(method: Method, model: Any) -> dict[str, Any]:
    """What the search chose for each parameter of the method's grid."""
    values = model.get_params() if method.grid else {}
    return {name: values[parameter_path(model, name)] for name in method.grid}


def parameter_path(model: Any, name: str) -> str:
    """A parameter belongs to the classifier, unless it starts with the name of a step."""
    if not isinstance(model, Pipeline) or name.partition("__")[0] in model.named_steps:
        return name
    return f"{MODEL_STEP}__{name}"


def _per_row_arguments(estimator: Any, rows: Rows, confidence: np.ndarray | None) -> dict[str, Any]:
    arguments = row_costs(estimator.fit, rows)
    if rows.groups is not None and accepts(estimator.fit, "groups"):
        arguments["groups"] = rows.groups
    if confidence is not None:
        arguments["confidence"] = confidence
    return arguments
