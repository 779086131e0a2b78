"""`ccsvm fit`."""

import warnings
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from ccsvm.benchmark.config import resolve_config, unknown
from ccsvm.cli.configs import Config, checked_options, file_settings
from ccsvm.cli.console import introduce, progress, say
from ccsvm.cli.options import Settings
from ccsvm.cli.outcomes import outcome_facts, promise_sentence
from ccsvm.cli.outputs import check_writable, is_model
from ccsvm.data import Task, read_task
from ccsvm.decision.goal import Goal
from ccsvm.errors import InputError
from ccsvm.importing import allow_modules_in
from ccsvm.learners.methods import Method, load_methods
from ccsvm.model.drift import histograms
from ccsvm.model.model import Model
from ccsvm.model.storage import save_model

if TYPE_CHECKING:
    from ccsvm.decision.decider import Decider


def fit_file(file: Path, destination: Path, name: str, settings: Settings, given: Config) -> None:
    check_writable(destination, file)
    if destination.exists() and destination.stat().st_size and not is_model(destination):
        raise InputError(f"{destination} exists and is not a ccsvm model; choose another --model")
    config, settings = resolve_config(given), file_settings(file, settings, given)
    options, goal = checked_options(settings), Goal.within(settings)
    methods = load_methods(config["definitions"])
    if name not in methods:
        raise InputError(unknown("method", name, methods))
    with progress(f"reading {file}"):
        task = read_task(file, options)
    methods[name].check_rows(len(task.data), str(file))
    decider = _decider(methods[name], config, goal)
    introduce(str(file), task)
    with (
        progress(f"training {methods[name].label}"),
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always", UserWarning)
        decider.fit_dataset(task.data)
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        say(f"Warning: {message}")
    model = _model(decider, task, name, options.group)
    save_model(model, destination)
    print(f"Saved {methods[name].label} to {destination}.", *model.describe(), sep="\n")
    print(promise_sentence(model))


def _decider(method: Method, config: Config, goal: Goal) -> "Decider":
    # Only now, so that a bad file is refused without waiting for scikit-learn to load.
    from ccsvm.benchmark.protocol import check_method, is_saveable, make_decider

    allow_modules_in(Path.cwd())
    check_method(method, config["file_protocol"])
    if not is_saveable(method):
        raise InputError(
            f"{method.name} is only for comparison: a model file holds no other library's "
            "classifiers or transformers. Choose one such as auto, boosting, logistic or ccs_svm"
        )
    return make_decider(method, config["file_protocol"], goal, config["seed"])


def _model(decider: "Decider", task: Task, method: str, group: str | None) -> Model:
    held_out, goal = decider.held_out_, Goal.within(vars(decider))
    return Model(
        task.schema,
        decider.decision_,
        method,
        task.positive,
        task.negative,
        costs=held_out.costs | task.cost_columns,
        by_row=bool(task.cost_columns),
        goal=asdict(goal),
        target=task.target,
        group=group,
        promise=outcome_facts(held_out, decider.choice_.flagged, goal.prevalence),
        histograms=histograms(task.data.features),
    )
