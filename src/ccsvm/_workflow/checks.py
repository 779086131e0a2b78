"""Faults that can be found before any training: methods that do not build, folds left empty."""

from typing import Any

import numpy as np

from ccsvm._workflow.parsed import waiting_rows
from ccsvm._workflow.plan import ALL_FOLDS, Study
from ccsvm.benchmark.artifacts import read_dataset
from ccsvm.benchmark.splitting import check_outer_folds
from ccsvm.data.dataset import Dataset


def check_study(study: Study) -> None:
    """Raise an InputError for the first method or data set that cannot run."""
    # These need scikit-learn, which the command that calls `check_folds` can do without.
    from ccsvm.benchmark.fold_metrics import check_metrics
    from ccsvm.benchmark.protocol import check_method

    for name in study.clean_datasets:
        entry = study.datasets[name]
        if entry.task is not None:
            y = np.repeat([0, 1], [entry.task.negatives, entry.task.positives])
            rows = Dataset(np.arange(len(y))[:, None], y)
            check_folds(study, name, rows, {"positive_label": ", ".join(entry.task.positive)})
        elif (waiting := waiting_rows(entry)).exists():  # or else its `split` job is the first
            check_folds(study, name, *read_dataset(str(waiting)))
    for method in study.methods.values():
        check_method(method, study.config["protocol"])
    check_metrics(study.config["metrics"])


def check_folds(study: Study, name: str, data: Dataset, about: dict[str, Any]) -> None:
    for repeat in range(1 if data.groups is None else study.split_counts(name)[0]):
        check_outer_folds(data, about, study.split_settings(name, str(repeat), ALL_FOLDS))
