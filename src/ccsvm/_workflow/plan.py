"""The plan of an experiment: its jobs, and the settings that each job's result depends on.

Snakemake reruns a job when its settings change, so each stage gets its own and no more.
"""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ccsvm._workflow.fingerprint import (
    file_checksum,
    import_path_hash,
    library_versions,
    source_hash,
)
from ccsvm.decision.methods import Method, load_methods
from ccsvm.errors import InputError
from ccsvm.evaluation.config import resolve_config, unknown
from ccsvm.evaluation.datasets import Dataset, list_datasets

ALL_FOLDS = "all"
_RESULT_KEYS = ("seed", "folds", "repeats", "protocol", "file_protocol", "noise")

Settings = dict[str, Any]


@dataclass(frozen=True)
class Study:
    config: dict[str, Any]
    datasets: dict[str, Dataset]
    methods: dict[str, Method]

    @property
    def name(self) -> str:
        return self.config["name"]

    @property
    def results(self) -> str:
        return "results" if self.name == "default" else f"results/{self.name}"

    @property
    def clean_datasets(self) -> list[str]:
        return [name for name, dataset in self.datasets.items() if dataset.base == name]

    def protocol(self, dataset: str) -> dict[str, Any]:
        return self.config["file_protocol" if self.datasets[dataset].path else "protocol"]

    def fold_blocks(self, dataset: str) -> list[str]:
        """The folds that share a job: each alone, or all of a repeat if they take moments."""
        if self.datasets[dataset].rows < self.config["job_per_fold_from_rows"]:
            return [ALL_FOLDS]
        return [str(fold) for fold in range(self.config["folds"])]

    def folds_in(self, block: str) -> list[int]:
        return list(range(self.config["folds"])) if block == ALL_FOLDS else [int(block)]

    def training_jobs(self) -> Iterator[dict[str, Any]]:
        """The wildcards of every training job, in the order of the result files."""
        for dataset in self.datasets:
            for method in self.methods:
                for repeat in range(self.config["repeats"]):
                    for block in self.fold_blocks(dataset):
                        yield {
                            "dataset": dataset,
                            "method": method,
                            "repeat": repeat,
                            "block": block,
                        }

    def load_settings(self, dataset: str) -> Settings:
        data = self.datasets[dataset]
        costs = {"cost_fn": data.cost_fn, "cost_fp": data.cost_fp}
        if data.source and data.task:
            origin = {
                "layout": asdict(data.source.layout),
                "task": {**asdict(data.task), **costs, "title": dataset},
                "checksums": [list(file.checksums.values()) for file in data.source.files],
            }
        else:
            # By content: a file that is replaced by an older one keeps that older date.
            origin = {
                "options": {**(data.columns or {}), **costs},
                "checksum": file_checksum(str(data.path)),
            }
        return {**origin, "code": _code("loading")}

    def split_settings(self, dataset: str, repeat: str, block: str) -> Settings:
        data = self.datasets[dataset]
        return {
            **self._seed_parts(dataset, repeat),
            "fold_count": self.config["folds"],
            "folds": self.folds_in(block),
            "scaling": self.protocol(dataset)["scaling"],
            "noise": data.noise,
            "noise_rate": data.noise_rate,
            "code": _code("splitting"),
        }

    def confidence_settings(self, dataset: str) -> Settings:
        svm = self.protocol(dataset)["svm"]
        return {
            "kernel": {key: svm[key] for key in svm.keys() - {"C"}},
            "code": _code("confidence"),
        }

    def train_settings(self, dataset: str, method: str, repeat: str) -> Settings:
        protocol = self.protocol(dataset)
        spec = self.methods[method].with_svm(protocol["svm"])
        return {
            **self._seed_parts(dataset, repeat),
            "method": {**vars(spec), "label": method, "effort": 1},
            "scaling": protocol["scaling"],
            "threshold_folds": protocol["threshold_folds"],
            "code": self._method_code[method],
        }

    def aggregate_settings(self) -> Settings:
        config = {key: self.config[key] for key in _RESULT_KEYS}
        config["datasets"] = [_without_folder(entry) for entry in self.config["datasets"]]
        return {
            "name": self.name,
            "config": {"name": self.name, **config, "methods": list(self.methods)},
            "datasets": [_description(dataset) for dataset in self.datasets.values()],
            "methods": {name: vars(method) for name, method in self.methods.items()},
            # So that an edit is noticed even after the work folder was deleted.
            "loading": [self.load_settings(name) for name in self.clean_datasets],
            "code": {
                "stages": _code("splitting", "confidence", "aggregation"),
                "methods": self._method_code,
            },
        }

    def _seed_parts(self, dataset: str, repeat: str) -> Settings:
        # Noisy copies share their base's seeds, so that noise is all that differs.
        base = self.datasets[dataset].base
        return {"seed": self.config["seed"], "base": base, "repeat": int(repeat)}

    @cached_property
    def _method_code(self) -> dict[str, list[str]]:
        return {
            name: [_code("training"), *map(import_path_hash, method.import_paths())]
            for name, method in self.methods.items()
        }


def load_study(overrides: Mapping[str, Any]) -> Study:
    """The study that a config describes. It reads no data and imports no estimator."""
    config = resolve_config(overrides)
    known = load_methods(config["definitions"])
    for name in config["methods"]:
        if name not in known:
            raise InputError(f"config.methods: {unknown('method', name, known)}")
        for import_path in known[name].import_paths():
            import_path_hash(import_path)
    return Study(config, list_datasets(config), {name: known[name] for name in config["methods"]})


def _code(*stages: str) -> str:
    code = source_hash(*(f"evaluation/{stage}.py" for stage in stages))
    return " ".join([code, *library_versions().values()])


def _without_folder(entry: Any) -> Any:
    """Results get shared, so they name a user's file but not where it was."""
    is_file = isinstance(entry, dict) and "path" in entry
    return {**entry, "path": Path(entry["path"]).name} if is_file else entry


def _description(dataset: Dataset) -> dict[str, Any]:
    source = dataset.source
    return {
        "dataset": dataset.id,
        "title": dataset.title,
        "source": source.family if source else dataset.base,
        "base": dataset.base,
        "noise": dataset.noise,
        "noise_rate": dataset.noise_rate,
        **{key: getattr(source, key, "") for key in ("credit", "licence", "doi")},
    }
