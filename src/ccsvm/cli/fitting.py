"""`ccsvm fit`."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from ccsvm.benchmark.config import resolve_config, unknown
from ccsvm.cli.configs import Config, checked_options, file_settings
from ccsvm.cli.console import introduce, progress, say
from ccsvm.cli.options import Settings
from ccsvm.cli.outputs import check_writable
from ccsvm.data.task import read_task
from ccsvm.decision.goal import Goal
from ccsvm.decision.outcomes import promise_sentences, rule_sentences
from ccsvm.errors import InputError
from ccsvm.files import is_model
from ccsvm.importing import allow_modules_in
from ccsvm.learners.methods import Method, is_saveable, load_methods
from ccsvm.model.storage import save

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
        decider.fit(task.data)
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        say(f"Warning: {message}")
    from ccsvm.decision.promise import fitted_model

    model = fitted_model(decider, task, name, options.group)
    save(model, destination)
    print(f"Saved {methods[name].label} to {destination}.", *rule_sentences(model), sep="\n")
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
