"""Faults that can be found before any training: methods that do not build, folds left empty."""

import numpy as np

from ccsvm._workflow.plan import ALL_FOLDS, Study
from ccsvm.decision.methods import Method, build_estimator, build_value
from ccsvm.errors import InputError
from ccsvm.evaluation.datasets import Dataset
from ccsvm.evaluation.fitting import parameter_path
from ccsvm.evaluation.loading import read_file
from ccsvm.evaluation.rows import Rows
from ccsvm.evaluation.splitting import outer_folds


def check_study(study: Study) -> None:
    """Raise an InputError for the first method or data set that cannot run."""
    for name in study.clean_datasets:
        rows, positive_label = _labels(study, study.datasets[name])
        for repeat in range(study.config["repeats"] if rows.groups is not None else 1):
            outer_folds(rows, positive_label, study.split_settings(name, str(repeat), ALL_FOLDS))
    for method in study.methods.values():
        _check_method(method.with_svm(study.config["protocol"]["svm"]))


def _labels(study: Study, dataset: Dataset) -> tuple[Rows, str]:
    if dataset.task is None:
        return read_file(str(dataset.path), study.load_settings(dataset.id)["options"])
    y = np.repeat([0, 1], [dataset.task.negatives, dataset.task.positives])
    return Rows(None, y), ", ".join(dataset.task.positive)


def _check_method(method: Method) -> None:
    try:
        model = build_estimator(method, seed=0)
        for name, values in method.grid.items():
            model.set_params(**{parameter_path(model, name): build_value(values[0], seed=0)})
        if not hasattr(model, "fit"):
            raise InputError(f"{method.estimator} has no fit method")
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"method {method.name}: {error}") from error
