"""The plan of an experiment: its jobs, and the settings that each job's result depends on.

Snakemake reruns a job when its settings change, so each stage gets its own and no more.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import chain, product
from pathlib import Path
from typing import Any

from ccsvm._workflow.fingerprint import (
    import_path_hash,
    library_versions,
    method_packages,
    source_hash,
)
from ccsvm._workflow.parsed import summary_of
from ccsvm.benchmark.config import PROTOCOL_KEYS, chosen_methods, resolve_config, stored_methods
from ccsvm.benchmark.entries import Entry, list_entries
from ccsvm.data.options import option_words
from ccsvm.errors import InputError
from ccsvm.learners.methods import Method
from ccsvm.report.contents import compares_sets

ALL_FOLDS = "all"
_RESULT_KEYS = (*PROTOCOL_KEYS, "file_protocol", "against")
_REPORT_KEYS = ("metrics", "report_time", "figures", "paper", "leaderboard")

_UNCONSTRAINED = "Methods that cannot guarantee the constraints were left out."

Settings = dict[str, Any]


@dataclass(frozen=True)
class Outline:
    """What decides which tables and figures an experiment has, and their jobs' memory."""

    config: dict[str, Any]
    clean_datasets: list[str]
    methods: list[str]
    own_sets: int
    all_sets: int  # with their noisy copies
    rows: int

    @property
    def has_own_files(self) -> bool:
        return self.own_sets > 0

    @property
    def compares_sets(self) -> bool:
        return compares_sets(self.all_sets, self.own_sets)


@dataclass(frozen=True)
class Study:
    config: dict[str, Any]
    datasets: dict[str, Entry]
    methods: dict[str, Method]
    # Where several experiments are built together: those before this one, and the names of all.
    lenders: tuple["Study", ...] = ()
    planned: tuple[str, ...] = ()
    # Results that are only to be shown. Such a study has no data sets or methods of its own.
    stored: Outline | None = None

    @property
    def name(self) -> str:
        return self.config["name"]

    @property
    def results(self) -> str:
        return results_folder(self.name)

    @property
    def clean_datasets(self) -> list[str]:
        return [name for name, entry in self.datasets.items() if entry.base == name]

    @cached_property
    def shapes(self) -> dict[str, tuple[int, int]]:
        """Each data set's rows and columns. A file is parsed for them, unless it has been."""
        clean = {name: _shape(self.datasets[name]) for name in self.clean_datasets}
        return {name: clean[entry.base] for name, entry in self.datasets.items()}

    @cached_property
    def outline(self) -> Outline:
        clean, rows = self.clean_datasets, sum(rows for rows, _ in self.shapes.values())
        counts = sum(bool(self.datasets[name].files) for name in clean), len(self.datasets)
        return self.stored or Outline(self.config, clean, list(self.methods), *counts, rows)

    def training_rows(self, dataset: str) -> int:
        rows = self.shapes[dataset][0]
        return min(rows, self.config["max_training_rows"] or rows)

    def protocol(self, dataset: str) -> dict[str, Any]:
        return self.config["file_protocol" if self.datasets[dataset].files else "protocol"]

    def split_counts(self, dataset: str) -> tuple[int, int]:
        return self.datasets[dataset].split_counts(self.config)

    def fold_blocks(self, dataset: str) -> list[str]:
        """The folds that share a job: each alone, or all of a repeat if they take moments."""
        if self.training_rows(dataset) < self.config["job_per_fold_from_rows"]:
            return [ALL_FOLDS]
        return list(map(str, self.folds_in(dataset, ALL_FOLDS)))

    def folds_in(self, dataset: str, block: str) -> list[int]:
        return list(range(self.split_counts(dataset)[1])) if block == ALL_FOLDS else [int(block)]

    def reads_confidence(self, dataset: str, method: str) -> bool:
        # A user's model computes its own, as it does in `fit`, so that the two agree to the digit.
        # So does any that picks a threshold, since it is fitted on rows whose copies are merged.
        shares = self.protocol(dataset)["own_cut"] and not self.datasets[dataset].files
        return shares and self.methods[method].reads_confidence

    def training_jobs(self) -> Iterator[dict[str, Any]]:
        """The wildcards of every training job, in the order of the result files."""
        for dataset in self.datasets:
            for method in self.methods:
                for repeat in range(self.split_counts(dataset)[0]):
                    for block in self.fold_blocks(dataset):
                        yield dict(dataset=dataset, method=method, repeat=repeat, block=block)  # noqa: C408

    def trainer(self, dataset: str, method: str, repeat: int) -> "Study":
        """The first experiment that has these very fits."""
        lenders = self._lenders_of[dataset, method] if self.lenders else []
        return next((study for study in lenders if repeat < study.split_counts(dataset)[0]), self)

    def load_settings(self, dataset: str) -> Settings:
        entry = self.datasets[dataset]
        if not (entry.source and entry.task):
            return {"parsed": summary_of(entry).checksum}
        return {
            "layout": asdict(entry.source.layout),
            "task": {**asdict(entry.task), "title": dataset},
            "costs": entry.options.amounts,
            "checksums": [list(file.checksums.values()) for file in entry.source.files],
            "code": _code("loading"),
        }

    def split_settings(self, dataset: str, repeat: str, block: str) -> Settings:
        return {
            **self._seed_parts(dataset, repeat),
            "fold_count": self.split_counts(dataset)[1],
            "folds": self.folds_in(dataset, block),
            "most_rows": self.config["max_training_rows"],
            "most_test_rows": self.config["max_test_rows"],
            "copies_together": self.protocol(dataset)["copies_together"],
            "code": _code("splitting"),
        }

    def confidence_settings(self, dataset: str, repeat: str) -> Settings:
        protocol = self.protocol(dataset)
        return {
            **self._fold_parts(dataset, repeat),
            **{key: protocol[key] for key in ("scaling", "gaps")},
            "kernel": {key: value for key, value in protocol["svm"].items() if key != "C"},
            "code": _code("confidence"),
        }

    def train_settings(self, dataset: str, method: str, repeat: str) -> Settings:
        protocol, entry = self.protocol(dataset), self.datasets[dataset]
        spec = self.methods[method].with_svm(protocol["svm"])
        return {
            **self._fold_parts(dataset, repeat),
            "method": {
                **vars(spec),
                "label": method,
                "effort": 1,
                "growth": "square",
                "monotone": False,
            },
            "protocol": {**protocol, "svm": {}},
            "goal": asdict(entry.goal),
            "own": bool(entry.files),
            "code": self._method_code[method],
        }

    def aggregate_settings(self) -> Settings:
        config = {key: self.config[key] for key in ("name", *_RESULT_KEYS, *_REPORT_KEYS)}
        config["datasets"] = [_without_folders(entry) for entry in self.config["datasets"]]
        usual = () if self.config["against"] else ("auto", "auto_svm", "ccs_svm")
        ours = (name for name in usual if name in self.methods)
        config["reference"] = self.config["reference"] or next(chain(ours, self.methods))
        paths = [path for method in self.methods.values() for path in method.import_paths()]
        return {
            "name": self.name,
            "config": {**config, "methods": list(self.methods)},
            "datasets": list(map(self._description, self.datasets.values())),
            "methods": {name: vars(method) for name, method in self.methods.items()},
            "packages": method_packages(paths),
            "stored": stored_methods(self.config, self.methods),
            # So that an edit is noticed even after the work folder was deleted.
            "loading": [self.load_settings(name) for name in self.clean_datasets],
            "code": {
                "stages": _code("splitting", "confidence", "aggregation"),
                "methods": self._method_code,
                "metrics": list(map(import_path_hash, self.config["metrics"].values())),
            },
        }

    @property
    def _leaves_methods_out(self) -> bool:
        return len(self.methods) < len(set(self.config["methods"]))

    def _seed_parts(self, dataset: str, repeat: str) -> Settings:
        # Noisy copies share their base's seeds, so that noise is all that differs.
        base = self.datasets[dataset].base
        return {"seed": self.config["seed"], "base": base, "repeat": int(repeat)}

    def _fold_parts(self, dataset: str, repeat: str) -> Settings:
        entry = self.datasets[dataset]
        noise = {"noise": entry.noise, "noise_rate": entry.noise_rate}
        return self._seed_parts(dataset, repeat) | noise

    def _description(self, entry: Entry) -> dict[str, Any]:
        repeats, folds = self.split_counts(entry.id)
        return {
            "dataset": entry.id,
            "source": entry.family,
            **{key: getattr(entry, key) for key in ("title", "base", "noise", "noise_rate")},
            **{key: getattr(entry.source, key, "") for key in ("credit", "licence", "doi")},
            **{"own": bool(entry.files), "repeats": repeats, "folds": folds},
            "validation": entry.validation,
            "goal": entry.goal.sentence(entry.options.amounts, bool(entry.options.costs)),
            **{
                name: math.nan if share is None else share
                for name, share in vars(entry.goal).items()
            },
            "notes": [*entry.notes, *([_UNCONSTRAINED] if self._leaves_methods_out else [])],
            "fit_arguments": _fit_arguments(entry),
        }

    def _behind_fits(self, dataset: str, method: str) -> list[Any] | None:
        if dataset not in self.datasets or method not in self.methods:
            return None
        base = self.datasets[dataset].base
        return [
            self.load_settings(base),
            [self.split_settings(base, "0", block) for block in self.fold_blocks(dataset)],
            self.train_settings(dataset, method, "0"),
            self.reads_confidence(dataset, method) and self.confidence_settings(dataset, "0"),
        ]

    @cached_property
    def _lenders_of(self) -> dict[tuple[str, str], list["Study"]]:
        own = {pair: self._behind_fits(*pair) for pair in product(self.datasets, self.methods)}
        return {
            pair: [study for study in self.lenders if study._behind_fits(*pair) == settings]
            for pair, settings in own.items()
        }

    @cached_property
    def _method_code(self) -> dict[str, list[str]]:
        return {
            name: [_code("training"), *map(import_path_hash, method.import_paths())]
            for name, method in self.methods.items()
        }


def results_folder(experiment: str) -> str:
    return "results" if experiment == "default" else f"results/{experiment}"


def plan_study(overrides: Mapping[str, Any]) -> Study:
    """The study that a config describes. It reads no data and imports no estimator."""
    config = resolve_config(overrides)
    methods, entries = chosen_methods(config), list_entries(config)
    if any(entry.options.is_constrained for entry in entries.values()):
        methods = {name: method for name, method in methods.items() if method.monotone}
        if not methods or config["reference"] not in (None, *methods):
            raise InputError("increasing and decreasing need the method auto, boosting or logistic")
    stored_methods(config, methods)
    for method in methods.values():
        for import_path in method.import_paths():
            import_path_hash(import_path)
    return Study(config, entries, methods)


def load_study(overrides: Mapping[str, Any]) -> Study:
    """The plan with the shape of every data set, which each method must be able to take."""
    study = plan_study(overrides)
    for name in study.clean_datasets:
        for method in study.methods.values():
            method.check_rows(study.training_rows(name), study.datasets[name].title)
    return study


def _shape(entry: Entry) -> tuple[int, int]:
    if entry.source and entry.task:
        return entry.task.positives + entry.task.negatives, entry.source.layout.features
    return summary_of(entry)[:2]


def _code(*stages: str) -> str:
    code = source_hash(*(f"benchmark/{stage}.py" for stage in stages))
    return " ".join([code, *library_versions().values()])


def _without_folders(entry: Any) -> Any:
    """Results get shared, so they name a user's file but not where it was."""
    if isinstance(entry, str):
        return entry
    entry = {key: value for key, value in entry.items() if not key.startswith("typed_")}
    return entry | {key: Path(entry[key]).name for key in ("path", "test", "costs") if key in entry}


def _fit_arguments(entry: Entry) -> list[str]:
    """What follows `ccsvm fit` to read this data set, and give it its goal."""
    if not entry.files:
        return []
    return [
        entry.typed_path,
        *option_words(
            vars(entry.options) | vars(entry.goal) | {"by": None, "costs": entry.typed_costs}
        ),
    ]
