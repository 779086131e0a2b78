"""`ccsvm fit`."""

import math
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from ccsvm.cli.console import progress, say
from ccsvm.cli.options import TaskOptions
from ccsvm.cli.outputs import check_writable
from ccsvm.cli.tasks import introduce, trainable_task

if TYPE_CHECKING:
    from ccsvm.model import Model


def fit_file(file: Path, destination: Path, method_name: str, options: TaskOptions) -> None:
    check_writable(destination, file)
    task = trainable_task(file, options)
    # Only now, so that a bad file is refused without waiting for scikit-learn to load.
    from ccsvm.model import check_replaceable, save_model, saveable_method, train_model

    check_replaceable(destination)
    method = saveable_method(method_name)
    introduce(file, task)
    with progress("training") as announce, warnings.catch_warnings(record=True) as caught:
        model = train_model(task, method, options.cost_fn, options.cost_fp, announce)
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        say(f"Warning: {message}")
    save_model(model, destination)
    print(f"Saved {method.label} to {destination}. {_rule(model)}")


def _rule(model: "Model") -> str:
    if model.has_row_thresholds:
        return f"It predicts {model.positive!r} where that costs less, given the row's own costs."
    if math.isinf(model.threshold):
        label = model.negative if model.threshold > 0 else model.positive
        return f"It predicts {label!r} for every row: no threshold did better on held-out rows."
    goal = "G-mean" if model.cost_fn is None else "cost"
    return (
        f"It predicts {model.positive!r} for scores above {model.threshold:.4g}, "
        f"a threshold chosen for {goal}."
    )
