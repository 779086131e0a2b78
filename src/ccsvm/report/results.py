"""An experiment's result files, checked for damage and for missing folds."""

import hashlib
import json
from collections.abc import Iterable
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ccsvm.data.text import tidy
from ccsvm.errors import InputError
from ccsvm.importing import names_a_loss
from ccsvm.report import format1
from ccsvm.report.contents import COST_METRICS, FORMAT, HEADLINE_METRICS, KEY, METRICS, Metric

# Formats 1 and 2 had no segments and no cost matrices.
_ADDED_IN_FORMAT_3: dict[str, dict[str, object]] = {
    "cases": {"segment": -1, "label": -1},
    "predictions": {"action": -1},
    "datasets": {"by": "", "segments": "[]", "matrix": "null"},
}


class HeldOut(NamedTuple):
    """One method's predictions on test rows, and what is known of those rows."""

    row: np.ndarray
    y_true: np.ndarray
    score: np.ndarray
    probability: np.ndarray
    flagged: np.ndarray
    action: np.ndarray
    group: np.ndarray
    weight: np.ndarray
    cost_flagged: np.ndarray
    cost_passed: np.ndarray
    segment: np.ndarray
    label: np.ndarray

    def take(self, rows: np.ndarray | slice) -> "HeldOut":
        return HeldOut(*(column[rows] for column in self))


def pooled(folds: Iterable[HeldOut]) -> HeldOut:
    return HeldOut(*map(np.concatenate, zip(*folds, strict=True)))


def _damaged(path: Path, cause: object) -> InputError:
    return InputError(f"{path} is missing or damaged ({cause}): delete it and run again")


def read_parquet(path: Path, categories: list[str] | None = None) -> pd.DataFrame:
    try:
        stored = pq.ParquetFile(path, read_dictionary=categories, page_checksum_verification=True)
        with stored:
            return stored.read().to_pandas()
    except (OSError, pa.ArrowException) as error:
        raise _damaged(path, error) from error


class Results:
    """The files that aggregation wrote in one folder, each read when first needed."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self._by_fold: dict[str, pd.DataFrame] = {}

    @cached_property
    def manifest(self) -> dict[str, Any]:
        path = self.folder / "manifest.json"
        try:
            manifest = json.loads(path.read_bytes())
            version = manifest["format"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise _damaged(path, error) from error
        if version > FORMAT:
            raise InputError(f"{path} has format {version}, which needs a newer ccsvm")
        if version > 1 and "suite" in (parts := manifest["config"]["paper"]):
            parts.setdefault("claims", parts["suite"])  # without a part of their own
        return format1.converted_manifest(manifest) if version == 1 else manifest

    def _read(self, name: str, categories: list[str] | None = None) -> pd.DataFrame:
        version, path = self.manifest["format"], self.folder / f"{name}.parquet"
        frame = self._converted[name] if version == 1 else read_parquet(path, categories)
        return frame.assign(**_ADDED_IN_FORMAT_3.get(name, {})) if version < 3 else frame

    @cached_property
    def _converted(self) -> dict[str, pd.DataFrame]:
        paths = (self.folder / f"{name}.parquet" for name in ("datasets", "fits", "predictions"))
        return format1.converted_files(self.config, *map(read_parquet, paths))

    @cached_property
    def datasets(self) -> pd.DataFrame:
        """A row per data set, indexed by its id, in the experiment's order."""
        datasets = self._read("datasets").set_index("dataset")
        names = {name: datasets[name].map(tidy) for name in ("title", "positive_label")}
        return datasets.assign(**names)

    @cached_property
    def metrics(self) -> pd.DataFrame:
        path = self.folder / "metrics.csv"
        if hashlib.sha256(path.read_bytes()).hexdigest() != self.manifest["metrics_sha256"]:
            raise _damaged(path, "its checksum is not the manifest's")
        # A data set may be called 2024 or NA.
        names = {"dataset": str, "method": str}
        metrics = pd.read_csv(path, dtype=names, keep_default_na=False, na_values=[""])
        return self._complete(metrics, path.name)

    @cached_property
    def fits(self) -> pd.DataFrame:
        return self._complete(self._read("fits"), "fits.parquet")

    @cached_property
    def predictions(self) -> pd.DataFrame:
        return self._read("predictions", KEY[:2])

    @cached_property
    def confidences(self) -> pd.DataFrame:
        return read_parquet(self.folder / "confidences.parquet")

    def held_out(self, dataset: str, method: str) -> list[HeldOut]:
        """The test rows of each split of a data set without noise."""
        rows_of, predicted = self._prediction_columns
        ids, *attributes = self._cases[dataset]
        folds = []
        for split in self._splits(dataset):
            row, *rest = (column[rows_of[dataset, method, *split]] for column in predicted)
            known = ids.searchsorted(row)
            folds.append(HeldOut(row, *rest, *(column[known] for column in attributes)))
        return folds

    @cached_property
    def _prediction_columns(
        self,
    ) -> tuple[dict[tuple[str | int, ...], np.ndarray], list[np.ndarray]]:
        rows_of = self.predictions.groupby(KEY, observed=True).indices
        self._complete(pd.DataFrame(list(rows_of), columns=KEY), "predictions.parquet")
        return rows_of, [self.predictions[name].to_numpy() for name in HeldOut._fields[:6]]

    @cached_property
    def _cases(self) -> dict[str, list[np.ndarray]]:
        cases = self._read("cases", KEY[:1]).sort_values("row", kind="stable")
        return {
            dataset: [rows[name].to_numpy() for name in ("row", *HeldOut._fields[6:])]
            for dataset, rows in cases.groupby("dataset", observed=True)
        }

    def _splits(self, dataset: str) -> Iterable[tuple[int, ...]]:
        return product(*(range(self.datasets.at[dataset, count]) for count in ("repeats", "folds")))

    def _complete(self, frame: pd.DataFrame, file: str) -> pd.DataFrame:
        """The frame by data set, method and split, so that no mean can skip a fold."""
        keys = [
            (dataset, method, *split)
            for dataset in self.datasets.index
            for method, split in product(self.methods, self._splits(dataset))
        ]
        expected = pd.MultiIndex.from_tuples(keys, names=KEY)
        indexed = frame.astype({"dataset": str, "method": str}).set_index(KEY)
        if len(missing := expected.difference(indexed.index)):
            dataset, method, repeat, fold = missing[0]
            raise InputError(
                f"{self.folder / file} lacks {len(missing)} of {len(expected)} results, the first "
                f"being {method} on {dataset}, repeat {repeat}, fold {fold}: "
                "delete it and run again"
            )
        return indexed.reindex(expected)

    @property
    def name(self) -> str:
        return self.manifest["name"]

    @property
    def config(self) -> dict[str, Any]:
        return self.manifest["config"]

    @cached_property
    def labels(self) -> dict[str, str]:
        labels = {name: tidy(spec["label"]) for name, spec in self.specs.items()}
        return labels | {name: f"{labels[name]} (stored)" for name in self.stored_methods}

    @property
    def stored_methods(self) -> dict[str, dict[str, Any]]:
        """Those that `against` took from a shipped experiment. They have metrics, but no scores."""
        return self.manifest.get("stored", {}).get("methods", {})

    @property
    def specs(self) -> dict[str, dict[str, Any]]:
        return self.manifest["methods"] | self.stored_methods

    @cached_property
    def trained(self) -> "Results":
        """These results without the stored methods."""
        if not self.stored_methods:
            return self
        trained = Results(self.folder)
        trained.manifest = self.manifest | {"stored": {}}
        return trained

    def having(self, metric: str) -> "Results":
        """The results of the methods for which this metric could be computed."""
        return self.trained if metric in self.config["metrics"] else self

    @property
    def methods(self) -> list[str]:
        return list(self.labels)

    @cached_property
    def titles(self) -> dict[str, str]:
        return self.datasets["title"].to_dict()

    @property
    def reference(self) -> str:
        """The method that the others are compared with."""
        return self.config["reference"]

    @property
    def rivals(self) -> list[str]:
        return [method for method in self.methods if method != self.reference]

    @cached_property
    def measured(self) -> dict[str, Metric]:
        """The metrics of these results: of cost if any set has costs, the usual, the config's."""
        costs = COST_METRICS if self.costed_sets else {}
        paths = self.config["metrics"]
        own = {n: Metric(n, not names_a_loss(path), in_percent=False) for n, path in paths.items()}
        return costs | METRICS | own

    @property
    def tested_metrics(self) -> list[str]:
        """Those on which the methods are tested against each other, and ranked in a figure."""
        return [*HEADLINE_METRICS, *self.config["metrics"]]

    @cached_property
    def clean_sets(self) -> list[str]:
        return list(self.datasets.index[self.datasets["noise"] == "none"])

    @cached_property
    def own_sets(self) -> list[str]:
        """The user's files."""
        return [name for name in self.clean_sets if self.datasets.at[name, "own"]]

    @cached_property
    def costed_sets(self) -> list[str]:
        return list(self.datasets.index[self.datasets["cost_flag_all"].notna()])

    @property
    def has_related_sets(self) -> bool:
        return not self.datasets["source"].is_unique

    @property
    def sources_noun(self) -> str:
        """What a test across data sets counts."""
        return "data sources" if self.has_related_sets else "data sets"

    def folds(self, metric: str) -> pd.DataFrame:
        """A row per data set and split, and a column per method."""
        if metric not in self._by_fold:
            values = (self.metrics if metric in self.metrics else self.fits)[metric]
            self._by_fold[metric] = values.unstack("method")[self.methods].rename_axis(columns=None)
        return self._by_fold[metric]

    def means(self, metric: str) -> pd.DataFrame:
        """A row per data set and a column per method, over the folds where the metric is defined.

        A period of time with one class has no AUC, for example.
        """
        return self.folds(metric).groupby(level=0).mean().reindex(list(self.titles))

    def spreads(self, metric: str) -> pd.DataFrame:
        """Standard deviations over folds, shaped as `means`."""
        return self.folds(metric).groupby(level=0).std().reindex(list(self.titles))

    def by_source(self, per_set: pd.DataFrame) -> pd.DataFrame:
        """Tasks cut from one source are not independent, so tests across sets take their mean."""
        return per_set.groupby(self.datasets["source"][per_set.index], sort=False).mean()
