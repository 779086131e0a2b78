"""Stage: stratified folds, noise in their training rows, and the encoding fitted on those."""

from typing import Any

from ccsvm.errors import InputError
from ccsvm.evaluation.artifacts import Arrays, as_frame, read_arrays, stored_rows, write_arrays
from ccsvm.evaluation.folds import (
    Fold,
    class_units,
    derive_seed,
    has_both_classes,
    stratified_folds,
)
from ccsvm.evaluation.rows import Rows
from ccsvm.paper.noise import add_outliers, swap_labels
from ccsvm.tables import make_encoder


def split_task(task: str, split: str, settings: dict[str, Any]) -> None:
    stored = read_arrays(task)
    folds = outer_folds(stored_rows(stored["rows"]), stored["about"]["positive_label"], settings)
    parts = {
        str(fold): _prepare_fold(stored["rows"], fold, folds[fold], settings)
        for fold in settings["folds"]
    }
    write_arrays(split, parts)


def outer_folds(rows: Rows, positive_label: str, settings: dict[str, Any]) -> list[Fold]:
    """The folds of one repeat, or an InputError if one of them would lack a class."""
    count, name = settings["fold_count"], settings["base"]
    unit = "rows" if rows.groups is None else "groups"
    for label, which in ((1, f"positive class ({positive_label})"), (0, "negative class")):
        if (units := class_units(rows, label)) < count:
            raise InputError(f"{name}: the {which} has {units} {unit}, too few for {count} folds")
    folds = stratified_folds(rows, count, derive_seed(settings["seed"], name, settings["repeat"]))
    if not has_both_classes(rows, folds):
        raise InputError(f"{name}: its groups leave one of {count} folds with one class; use fewer")
    return folds


def _prepare_fold(task: Arrays, fold: int, indices: Fold, settings: dict[str, Any]) -> Arrays:
    train, test = indices
    rows, categorical = stored_rows(task), task["categorical"]
    seed = derive_seed(settings["seed"], settings["base"], settings["repeat"], fold)
    if settings["noise"] == "labels":
        rows = swap_labels(rows, train, settings["noise_rate"], seed)
    elif settings["noise"] == "outliers":
        rows = add_outliers(rows, train, settings["noise_rate"], seed, categorical)
    frame = as_frame(rows.features, categorical)
    encoded = make_encoder(settings["scaling"]).fit(frame.iloc[train]).transform(frame)
    return {**task, **vars(rows), "encoded": encoded, "train": train, "test": test}
