"""Training on all rows of a task, by the protocol that `ccsvm run` evaluates."""

from collections.abc import Callable
from typing import Any

from ccsvm.decision.methods import Method, load_methods
from ccsvm.errors import InputError
from ccsvm.evaluation.config import resolve_config, unknown
from ccsvm.evaluation.fitting import fit_method
from ccsvm.evaluation.rows import Rows
from ccsvm.evaluation.scores import choose_threshold, out_of_fold_scores, picks_threshold
from ccsvm.model.model import Model
from ccsvm.tables import Task, make_encoder


def saveable_method(name: str) -> Method:
    """Only ccsvm's own classifiers are saved, since no promise covers other libraries' state."""
    methods = load_methods()
    own = [key for key, method in methods.items() if method.estimator.startswith("ccsvm.")]
    if name not in methods:
        raise InputError(unknown("method", name, own))
    if name not in own:
        raise InputError(f"{name} is only for comparison; a model can be one of {', '.join(own)}")
    return methods[name]


def train_model(
    task: Task,
    method: Method,
    cost_fn: float | str | None = None,
    cost_fp: float | str | None = None,
    announce: Callable[[str], None] = lambda stage: None,
) -> Model:
    """A cost is a number, or the name of the column that `task` read it from."""
    config = resolve_config({})
    protocol, seed = config["file_protocol"], config["seed"]
    rows = Rows(
        task.features,
        task.y,
        task.groups,
        cost_fn if task.cost_fn is None else task.cost_fn,
        cost_fp if task.cost_fp is None else task.cost_fp,
    )

    def fit(part: Rows) -> Any:
        encoder = make_encoder(method.scaling or protocol["scaling"])
        return fit_method(method.with_svm(protocol["svm"]), part, seed, encoder)

    announce(f"training {method.label}")
    pipeline = fit(rows)
    if picks_threshold(pipeline):
        threshold = pipeline[-1].threshold_
    else:
        announce("choosing the threshold on held-out rows")
        scores = out_of_fold_scores(fit, rows, protocol["threshold_folds"], seed)
        threshold = choose_threshold(rows, scores)
    # Samplers between the two ends of the pipeline act only in training.
    return Model(
        encoder=pipeline[0],
        classifier=pipeline[-1],
        method=method.name,
        threshold=float(threshold),
        positive=task.positive,
        negative=task.negative,
        cost_fn=cost_fn,
        cost_fp=cost_fp,
        format=task.format,
    )
