"""Every curve that figures and tables show, averaged over folds and stored once."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from ccsvm.files import atomic_path
from ccsvm.metrics import brier_curve, error_rates, segment_values
from ccsvm.metrics._weights import in_proportion
from ccsvm.paths import shipped_results
from ccsvm.report.contents import CURVES_FILE
from ccsvm.report.results import HeldOut, Results, pooled, read_parquet
from ccsvm.stats import Band, Fold, cheapest_ranges, compare_costs

_GRID = np.linspace(0, 1, 201)
_POINT_COLUMNS = ["x", "y", "lower", "upper"]

Curve = tuple[str, str, Band]


def write_curves(folder: str | Path, threads: int = 1) -> None:
    """Add `curves.parquet` to a folder of results."""
    everything = Results(folder)
    results = everything.trained
    results.held_out(results.clean_sets[0], results.reference)  # read once, before threads start
    fits = results.fits[["train_probability_cost", "train_thresholds"]]
    rules = {key: frame.to_numpy() for key, frame in fits.groupby(level=[0, 1])}

    def frame(dataset: str) -> pd.DataFrame:
        kinds, methods, bands = zip(*_curves_of_set(results, dataset, rules), strict=True)
        points = [(band.x, band.mean, band.lower, band.upper) for band in bands]
        kind, method = np.repeat([kinds, methods], [len(band.x) for band in bands], axis=1)
        columns = dict(zip(_POINT_COLUMNS, np.hstack(points), strict=True))
        return pd.DataFrame({"kind": kind, "dataset": dataset, "method": method, **columns})

    with ThreadPoolExecutor(threads) as pool:
        curves = pd.concat(pool.map(frame, results.clean_sets))
    if everything.stored_methods:
        stored = read_parquet(shipped_results(results.config["against"]) / CURVES_FILE)
        wanted = stored["method"].isin(everything.stored_methods)
        curves = pd.concat([curves, stored[wanted & stored["dataset"].isin(results.clean_sets)]])
    with atomic_path(results.folder / CURVES_FILE) as path:
        curves.to_parquet(path, index=False, write_page_checksum=True)


def _curves_of_set(
    results: Results, dataset: str, rules: dict[tuple[str, str], np.ndarray]
) -> Iterator[Curve]:
    hindsight: dict[str, list[Fold]] = {}
    trained: dict[str, list[Fold]] = {}
    for method in results.methods:
        splits = list(zip(results.held_out(dataset, method), rules[dataset, method], strict=True))
        # A period of time can hold one class, and then has no curve of its own.
        usable = [(rows, rule) for rows, rule in splits if np.ptp(rows.y_true.astype(int))]
        usable = usable or [(pooled(rows for rows, _ in splits), splits[-1][1])]
        trained[method] = [
            Fold(
                rows.y_true,
                rows.score,
                rows.row,
                partial(segment_values, *rule),
                rows.group,
                rows.weight,
            )
            for rows, rule in usable
        ]
        hindsight[method] = [replace(fold, threshold_at=None) for fold in trained[method]]
        yield from _ranking_curves(
            method, [rows.take(in_proportion(rows.weight)) for rows, _ in usable]
        )
    optimistic, achieved = (
        compare_costs(folds, random_state=results.config["seed"]) for folds in (hindsight, trained)
    )
    for method in results.methods:
        yield "hindsight_cost_curve", method, optimistic.band(method)
        yield "trained_cost_curve", method, achieved.band(method)
    for rival in results.rivals:
        yield "cost_difference", rival, achieved.difference(results.reference, rival)


def _ranking_curves(method: str, folds: list[HeldOut]) -> Iterator[Curve]:
    tprs, precisions = [], []
    for fold in folds:
        fpr, fnr = error_rates(fold.y_true, fold.score)
        tpr, prior = 1 - fnr, fold.y_true.mean()
        tprs.append(np.append(0, np.interp(_GRID, fpr, tpr)))
        # Precision is not linear between thresholds: take the first one that reaches each recall.
        reached = np.searchsorted(tpr, _GRID[1:] - 1e-12)
        hits, alarms = tpr[reached] * prior, fpr[reached] * (1 - prior)
        precisions.append(hits / (hits + alarms))
    yield "roc", method, _mean_curve(np.append(0, _GRID), tprs)
    yield "precision_recall", method, _mean_curve(_GRID[1:], precisions)
    if not np.isnan(folds[0].probability).any():
        losses = [brier_curve(fold.y_true, fold.probability).loss_at(_GRID) for fold in folds]
        yield "brier", method, _mean_curve(_GRID, losses)


def _mean_curve(x: np.ndarray, folds: list[np.ndarray]) -> Band:
    return Band(x, np.mean(folds, axis=0), *np.full((2, len(x)), np.nan))


class Curves:
    """The stored curves of one experiment."""

    def __init__(self, results: Results) -> None:
        self._results = results
        names = ["kind", "dataset", "method"]
        stored = read_parquet(results.folder / CURVES_FILE, names)
        self._rows = stored.groupby(names, observed=True).indices
        self._points = stored[_POINT_COLUMNS].to_numpy()

    def of(self, kind: str, dataset: str) -> dict[str, Band]:
        """Each method's curve; limits are NaN for the kinds that have no band."""
        keys = {method: (kind, dataset, method) for method in self._results.methods}
        return {
            method: Band(*self._points[self._rows[key]].T)
            for method, key in keys.items()
            if key in self._rows
        }

    def areas(self, kind: str) -> pd.DataFrame:
        """A row per data set and a column per method."""
        sets = self._results.clean_sets
        return pd.DataFrame(
            [{method: band.area for method, band in self.of(kind, name).items()} for name in sets],
            index=sets,
        )

    def cheapest(self, dataset: str) -> list[tuple[float, float, str | None]]:
        bands = self.of("trained_cost_curve", dataset)
        x = bands[self._results.reference].x
        return cheapest_ranges(x, {method: band.mean for method, band in bands.items()})
