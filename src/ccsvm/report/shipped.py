"""The results that come with ccsvm: each fold's metrics and mean cost curves, but no scores."""

import shutil
from functools import cached_property
from pathlib import Path

import pandas as pd

from ccsvm.paths import shipped_results
from ccsvm.report.contents import CURVES_FILE
from ccsvm.report.results import Results, read_parquet

FIT_COLUMNS = ["n_train", "split_checksum", "converged", "constant", "goal_met", "seconds"]
_COST_CURVES = ["hindsight_cost_curve", "trained_cost_curve"]


class Shipped(Results):
    def __init__(self, experiment: str) -> None:
        super().__init__(shipped_results(experiment))

    @cached_property
    def fits(self) -> pd.DataFrame:
        folds = self._complete(self._read("folds"), "folds.parquet")
        return folds.astype(dict.fromkeys(folds.select_dtypes("float32"), float))

    @cached_property
    def metrics(self) -> pd.DataFrame:
        return self.fits.drop(columns=FIT_COLUMNS)


def ship(folders: list[Path], destination: str) -> None:
    """Write what `Shipped` reads of each finished experiment, under its name."""
    for results in map(Results, folders):
        (folder := Path(destination, results.name)).mkdir(parents=True, exist_ok=True)
        for name in ("manifest.json", "datasets.parquet"):
            shutil.copyfile(results.folder / name, folder / name)
        folds = results.metrics.join(results.fits[FIT_COLUMNS]).round({"seconds": 4})
        _write(folds.reset_index(), folder / "folds.parquet")
        if (results.folder / CURVES_FILE).exists() and results.config["leaderboard"]:
            curves = read_parquet(results.folder / CURVES_FILE)
            means = curves[curves["kind"].isin(_COST_CURVES)].round({"y": 4})
            _write(means.assign(lower=float("nan"), upper=float("nan")), folder / CURVES_FILE)


def _write(frame: pd.DataFrame, path: Path) -> None:
    single = dict.fromkeys(frame.select_dtypes(float).columns.difference(["x"]), "float32")
    frame.astype(single).to_parquet(
        path, compression="zstd", compression_level=19, index=False, write_page_checksum=True
    )
