"""Every curve that figures and tables show, averaged over folds and stored once."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from ccsvm.files import atomic_path
from ccsvm.metrics import brier_curve, error_rates, segment_values
from ccsvm.reporting.contents import CURVES_FILE
from ccsvm.reporting.results import KEY, Results, read_parquet
from ccsvm.stats import Band, Fold, cheapest_ranges, compare_costs

_GRID = np.linspace(0, 1, 201)

Curve = tuple[str, str, dict[str, np.ndarray]]


def write_curves(folder: str | Path, threads: int = 1) -> None:
    """Add `curves.parquet` to a folder of results."""
    results = Results(folder)
    scored = results.predictions.groupby(KEY, observed=True).indices
    fits = {dataset: results.fits.loc[[dataset]] for dataset in results.clean_sets}

    def frames(dataset: str) -> list[pd.DataFrame]:
        return [
            pd.DataFrame({"kind": kind, "dataset": dataset, "method": method, **points})
            for kind, method, points in _curves_of_set(results, fits[dataset], scored)
        ]

    with ThreadPoolExecutor(threads) as pool:
        curves = pd.concat(chain.from_iterable(pool.map(frames, fits)))
    with atomic_path(results.folder / CURVES_FILE) as path:
        curves.to_parquet(path, index=False, write_page_checksum=True)


def _curves_of_set(
    results: Results, fits_of_set: pd.DataFrame, scored: dict[tuple, np.ndarray]
) -> Iterator[Curve]:
    columns = [results.predictions[name].to_numpy() for name in ("y_true", "score", "row")]
    hindsight: dict[str, list[Fold]] = {}
    trained: dict[str, list[Fold]] = {}
    for method, fits in fits_of_set.groupby("method", sort=False):
        tests = [tuple(column[scored[key]] for column in columns) for key in fits.index]
        rules = zip(fits["train_probability_cost"], fits["train_thresholds"], strict=True)
        hindsight[method] = [Fold(y, score, rows) for y, score, rows in tests]
        trained[method] = [
            Fold(y, score, rows, partial(segment_values, *rule))
            for (y, score, rows), rule in zip(tests, rules, strict=True)
        ]
        yield from _ranking_curves(method, hindsight[method])
        yield from _brier_curves(method, hindsight[method], fits["probability"].tolist())
    yield from _cost_curves(results, hindsight, trained)


def _ranking_curves(method: str, folds: list[Fold]) -> Iterator[Curve]:
    tprs, precisions = [], []
    for fold in folds:
        fpr, fnr = error_rates(fold.y_true, fold.y_score)
        tpr, prior = 1 - fnr, np.asarray(fold.y_true).mean()
        tprs.append(np.interp(_GRID, fpr, tpr))
        # Precision is not linear between thresholds: take the first one that reaches each recall.
        reached = np.searchsorted(tpr, _GRID[1:] - 1e-12)
        hits, alarms = tpr[reached] * prior, fpr[reached] * (1 - prior)
        precisions.append(hits / (hits + alarms))
    yield "roc", method, {"x": np.append(0, _GRID), "y": np.append(0, np.mean(tprs, axis=0))}
    yield "precision_recall", method, {"x": _GRID[1:], "y": np.mean(precisions, axis=0)}


def _brier_curves(
    method: str, folds: list[Fold], probabilities: list[np.ndarray]
) -> Iterator[Curve]:
    if all(len(probability) for probability in probabilities):
        losses = [
            brier_curve(fold.y_true, probability).loss_at(_GRID)
            for fold, probability in zip(folds, probabilities, strict=True)
        ]
        yield "brier", method, {"x": _GRID, "y": np.mean(losses, axis=0)}


def _cost_curves(
    results: Results, hindsight: dict[str, list[Fold]], trained: dict[str, list[Fold]]
) -> Iterator[Curve]:
    optimistic, achieved = (
        compare_costs(folds, random_state=results.config["seed"]) for folds in (hindsight, trained)
    )
    for method in results.methods:
        yield "hindsight_cost_curve", method, _points(optimistic.band(method))
        yield "trained_cost_curve", method, _points(achieved.band(method))
    for rival in results.rivals:
        yield "cost_difference", rival, _points(achieved.difference(results.reference, rival))


def _points(band: Band) -> dict[str, np.ndarray]:
    return {"x": band.x, "y": band.mean, "lower": band.lower, "upper": band.upper}


class Curves:
    """The stored curves of one experiment."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._stored = read_parquet(results.folder / CURVES_FILE)
        self._rows = self._stored.groupby(["kind", "dataset", "method"]).indices
        self._points = self._stored[["x", "y", "lower", "upper"]].to_numpy()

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
