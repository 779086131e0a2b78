"""`ccsvm fit` and `ccsvm adjust`."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ccsvm.benchmark.config import resolve_config, unknown
from ccsvm.cli.configs import Config, checked_options, file_settings, spelled_as_options
from ccsvm.cli.console import introduce, progress, warnings_as_lines
from ccsvm.cli.options import Settings
from ccsvm.cli.outputs import check_writable
from ccsvm.data.options import option_words
from ccsvm.data.task import read_task
from ccsvm.decision.adjusting import adjust
from ccsvm.decision.goal import Goal
from ccsvm.decision.outcomes import promise_sentences, rule_sentences
from ccsvm.errors import InputError
from ccsvm.files import file_checksum, is_model
from ccsvm.importing import allow_modules_in
from ccsvm.learners.methods import Method, config_words, is_saveable, load_methods
from ccsvm.model.model import Model
from ccsvm.model.storage import load, save

if TYPE_CHECKING:
    from ccsvm.decision.decider import Decider


def fit_file(file: Path, destination: Path, name: str, settings: Settings, given: Config) -> None:
    _check_destination(destination, file)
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
    with progress(f"training {methods[name].label}"), warnings_as_lines():
        decider.fit(task.data)
    from ccsvm.decision.shipping import fitted_model

    words = [file.name, *option_words(vars(options) | vars(goal) | {"by": None}), "--method", name]
    words += [*config_words(vars(methods[name]), config), "--model", destination.name]
    checksum = file_checksum(file) if file.is_file() else None
    command = shlex.join(["ccsvm", "fit", *words])
    model = fitted_model(decider, task, name, file=file.name, sha256=checksum, command=command)
    model = replace(model, group=options.group, weight=options.weight)
    _save(model, methods[name].label, destination)


def adjust_file(source: Path, destination: Path, settings: Settings, reset: bool) -> None:
    _check_destination(destination)
    with warnings_as_lines(), spelled_as_options():
        model = adjust(load(source), reset=reset, **settings)
    _save(model, "the adjusted model", destination)


def _check_destination(destination: Path, *inputs: Path) -> None:
    check_writable(destination, *inputs)
    if destination.exists() and destination.stat().st_size and not is_model(destination):
        raise InputError(f"{destination} exists and is not a ccsvm model; choose another --model")


def _save(model: Model, title: str, destination: Path) -> None:
    save(model, destination)
    print(f"Saved {title} to {destination}.", *rule_sentences(model), sep="\n")
    print(*promise_sentences(model), sep="\n")


def _decider(method: Method, config: Config, goal: Goal) -> "Decider":
    # Only now, so that a bad file is refused without waiting for scikit-learn to load.
    from ccsvm.benchmark.protocol import check_method, make_decider

    allow_modules_in(Path.cwd())
    check_method(method, config["file_protocol"])
    if not is_saveable(method):
        raise InputError(
            f"{method.name} is only for comparison: a model file holds no other library's "
            "classifiers or transformers. Choose one such as auto, boosting, logistic or ccs_svm"
        )
    return make_decider(method, config["file_protocol"], goal, config["seed"])
