"""An experiment's result files, checked for damage and for missing folds."""

import hashlib
import json
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ccsvm.errors import InputError
from ccsvm.tables.text import tidy

FORMAT = 1
SPLIT = ["repeat", "fold"]
KEY = ["dataset", "method", *SPLIT]


def _damaged(path: Path, cause: object) -> InputError:
    return InputError(f"{path} is missing or damaged ({cause}): delete it and run again")


def read_parquet(path: Path) -> pd.DataFrame:
    try:
        return pq.read_table(path, page_checksum_verification=True).to_pandas()
    except (OSError, pa.ArrowException) as error:
        raise _damaged(path, error) from error


class Results:
    """The files that aggregation wrote in one folder, each read when first needed."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)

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
        return manifest

    @cached_property
    def datasets(self) -> pd.DataFrame:
        """A row per data set, indexed by its id, in the experiment's order."""
        datasets = read_parquet(self.folder / "datasets.parquet").set_index("dataset")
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
        return self._complete(metrics, path)

    @cached_property
    def fits(self) -> pd.DataFrame:
        path = self.folder / "fits.parquet"
        return self._complete(read_parquet(path), path)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        path = self.folder / "predictions.parquet"
        predictions = read_parquet(path)
        self._complete(predictions[KEY].drop_duplicates(), path)
        return predictions

    @cached_property
    def confidences(self) -> pd.DataFrame:
        return read_parquet(self.folder / "confidences.parquet")

    def _complete(self, frame: pd.DataFrame, path: Path) -> pd.DataFrame:
        """The frame by data set, method and split, so that no mean can skip a fold."""
        levels = [self.datasets.index, self.methods, *map(range, self.split_counts)]
        expected = pd.MultiIndex.from_product(levels, names=KEY)
        indexed = frame.astype({"dataset": str, "method": str}).set_index(KEY)
        if len(missing := expected.difference(indexed.index)):
            dataset, method, repeat, fold = missing[0]
            raise InputError(
                f"{path} lacks {len(missing)} of {len(expected)} results, the first being {method} "
                f"on {dataset}, repeat {repeat}, fold {fold}: delete it and run again"
            )
        return indexed.reindex(expected)

    @property
    def name(self) -> str:
        return self.manifest["name"]

    @property
    def config(self) -> dict[str, Any]:
        return self.manifest["config"]

    @property
    def split_counts(self) -> tuple[int, int]:
        return self.config["repeats"], self.config["folds"]

    @cached_property
    def labels(self) -> dict[str, str]:
        return {name: tidy(spec["label"]) for name, spec in self.manifest["methods"].items()}

    @property
    def methods(self) -> list[str]:
        return list(self.labels)

    @cached_property
    def titles(self) -> dict[str, str]:
        return self.datasets["title"].to_dict()

    @property
    def reference(self) -> str:
        """The method that the others are compared with."""
        return next(m for m in ("auto_svm", "ccs_svm", *self.methods) if m in self.labels)

    @property
    def rivals(self) -> list[str]:
        return [method for method in self.methods if method != self.reference]

    @property
    def clean_sets(self) -> list[str]:
        return list(self.datasets.index[self.datasets["noise"] == "none"])

    @property
    def own_sets(self) -> list[str]:
        """The user's files, which have no credit from the catalogue."""
        return [name for name in self.clean_sets if not self.datasets.at[name, "credit"]]

    @property
    def costed_sets(self) -> list[str]:
        return list(self.datasets.index[self.datasets["cost_fn"].notna()])

    @property
    def compares_time(self) -> bool:
        """Timings differ on every run, so only the experiments about speed report them."""
        return self.name.startswith("modern")

    def folds(self, metric: str) -> pd.DataFrame:
        """A row per data set and split, and a column per method."""
        values = (self.metrics if metric in self.metrics else self.fits)[metric].to_numpy()
        by_split = values.reshape(len(self.datasets), len(self.methods), -1).swapaxes(1, 2)
        index = pd.MultiIndex.from_product([self.datasets.index, range(by_split.shape[1])])
        return pd.DataFrame(by_split.reshape(len(index), -1), index, self.methods)

    def means(self, metric: str) -> pd.DataFrame:
        """A row per data set and a column per method; missing if any fold's value is."""
        return self._over_folds(metric, "mean")

    def spreads(self, metric: str) -> pd.DataFrame:
        """Standard deviations over folds, shaped as `means`."""
        return self._over_folds(metric, "std")

    def _over_folds(self, metric: str, statistic: str) -> pd.DataFrame:
        groups = self.folds(metric).groupby(level=0, sort=False)
        repeats, folds = self.split_counts
        return groups.agg(statistic).where(groups.count() == repeats * folds)

    def by_source(self, per_set: pd.DataFrame) -> pd.DataFrame:
        """Tasks cut from one source are not independent, so tests across sets take their mean."""
        return per_set.groupby(self.datasets["source"][per_set.index], sort=False).mean()
