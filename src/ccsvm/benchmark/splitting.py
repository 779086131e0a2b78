"""Stage: the row numbers of each fold."""

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from ccsvm.benchmark.artifacts import Arrays, read_arrays, read_dataset, write_arrays
from ccsvm.benchmark.noise import NOISE_KINDS
from ccsvm.classes import has_both_classes
from ccsvm.data.copies import copy_groups
from ccsvm.data.dataset import Dataset
from ccsvm.data.folds import Split, class_units, draw_folds
from ccsvm.errors import InputError

_FEWEST_SAMPLED = 10


def split_task(task: str, split: str, settings: dict[str, Any]) -> None:
    data, about = read_dataset(task)
    folds, parts = outer_folds(data, about, settings), {}
    for fold in settings["folds"]:
        train, test = folds[fold]
        seed = derive_seed(settings["seed"], settings["base"], settings["repeat"], fold)
        parts[str(fold)] = {
            "train": _sample(train, data.labels[train], settings["most_rows"], seed),
            "test": _sample(test, data.y[test], settings["most_test_rows"], seed),
        }
    write_arrays(split, parts)


def _sample(rows: np.ndarray, y: np.ndarray, count: int | None, seed: int) -> np.ndarray:
    """`count` of the rows with the classes in proportion, or more if a class would get too few."""
    if count is None:
        return rows
    classes = [rows[y == label] for label in np.unique(y)]
    share = max(count / len(rows), _FEWEST_SAMPLED / min(map(len, classes)))
    if share >= 1:
        return rows
    random = np.random.default_rng(seed)
    kept = (random.permutation(members)[: round(share * len(members))] for members in classes)
    return np.sort(np.concatenate(list(kept)))


def outer_folds(data: Dataset, about: dict[str, Any], settings: dict[str, Any]) -> list[Split]:
    """The folds of one repeat, or an InputError if one of them would lack a class."""
    if "ready_folds" in about:
        return [(np.arange(*train), np.arange(*test)) for train, test in about["ready_folds"]]
    return _drawn(data, _fold_groups(data, about, settings), settings)


def check_outer_folds(data: Dataset, about: dict[str, Any], settings: dict[str, Any]) -> None:
    """Raise what `outer_folds` would. Without groups or times, enough rows always fill them."""
    if "ready_folds" not in about:
        groups = _fold_groups(data, about, settings)
        if groups is not None or data.times is not None:
            _drawn(data, groups, settings)


def _fold_groups(
    data: Dataset, about: dict[str, Any], settings: dict[str, Any]
) -> np.ndarray | None:
    """Which rows stay together, if that leaves enough of each class."""
    count, name = settings["fold_count"], settings["base"]
    groups, unit = data.groups, "rows" if data.groups is None else "groups"
    if settings["copies_together"]:
        groups = copy_groups(data.features, data.labels, groups, data.dates)
        if groups is not data.groups:
            unit += " apart from copies"
    classes = ["negative class", f"positive class ({about['positive_label']})"]
    if data.matrix:
        classes = [f"class {label!r}" for label in data.matrix.labels]
    for label, which in reversed(list(enumerate(classes))):
        if (units := class_units(data.labels == label, groups)) < count:
            raise InputError(f"{name}: the {which} has {units} {unit}, too few for {count} folds")
    return groups


def _drawn(data: Dataset, groups: np.ndarray | None, settings: dict[str, Any]) -> list[Split]:
    count, name = settings["fold_count"], settings["base"]
    seed = derive_seed(settings["seed"], name, settings["repeat"])
    folds = draw_folds(count, data.labels, groups, data.times, seed)
    if len(folds) < count or not all(has_both_classes(data.y[test]) for _, test in folds):
        cause = "groups" if data.times is None else "times"
        advice = "" if data.times is None else ", as each needs both before it too, in other groups"
        raise InputError(
            f"{name}: its {cause} cannot fill {count} folds with both classes{advice}; use fewer"
        )
    return folds


def fold_rows(
    task: str, split: str, settings: dict[str, Any]
) -> Iterator[tuple[int, Dataset, Dataset, Arrays]]:
    """Each fold's number, its training rows with any noise, its test rows, and their numbers."""
    data, _ = read_dataset(task)
    for fold, rows in read_arrays(split).items():
        noisy = data
        if add_noise := NOISE_KINDS.get(settings["noise"]):
            seed = derive_seed(settings["seed"], settings["base"], settings["repeat"], fold)
            noisy = add_noise(data, rows["train"], settings["noise_rate"], seed)
        yield int(fold), noisy.take(rows["train"]), data.take(rows["test"]), rows


def derive_seed(*parts: object) -> int:
    """A seed that depends on nothing but `parts`, so job order and neighbours cannot change it."""
    digest = hashlib.sha256("\0".join(map(str, parts)).encode()).digest()
    return int.from_bytes(digest[:4]) >> 1
