"""Results of format 1, converted to today's as they are read."""

from typing import Any

import numpy as np
import pandas as pd

from ccsvm.report.contents import KEY

_PAPER_PARTS = ("extended", "ablation", "noise", "highdim", "highdim_scale", "published")
_MEAN_COSTS = (
    "These results hold only the mean of costs that vary by row, so the decision is priced at "
    "those means. The tables of costs are exact."
)


def converted_manifest(manifest: dict[str, Any]) -> dict[str, Any]:
    """Format 1 chose the reference, the timings and the paper's evidence by name."""
    methods = manifest["methods"]
    implied = {
        "reference": next(name for name in ("auto_svm", "ccs_svm", *methods) if name in methods),
        "report_time": manifest["name"].startswith("modern"),
        "paper": {"main": "default", **{part: part for part in _PAPER_PARTS}},
        "metrics": {},
        "figures": {},
    }
    return {**manifest, "config": {**manifest["config"], **implied}}


def converted_files(
    config: dict[str, Any], datasets: pd.DataFrame, fits: pd.DataFrame, predictions: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    predictions = predictions.astype({"dataset": str, "method": str})
    probability = np.full(len(predictions), np.nan)
    flagged = predictions["y_pred"].to_numpy(bool, copy=True)
    scores, rows_of = predictions["score"].to_numpy(), predictions.groupby(KEY).indices
    for *key, threshold, stored in fits[[*KEY, "threshold", "probability"]].to_numpy():
        rows = rows_of.get(tuple(key), [])
        if len(stored):
            probability[rows] = stored
        if threshold:  # 0 stood for a method that had placed its own
            flagged[rows] = scores[rows] > threshold
    cases = predictions.drop_duplicates(["dataset", "row"]).merge(datasets, on="dataset")
    cases = cases[["dataset", "row"]].assign(
        group=cases["row"],
        weight=1.0,
        cost_flagged=cases["cost_fp"] * (1 - cases["y_true"]),
        cost_passed=cases["cost_fn"] * cases["y_true"],
    )
    # Thresholds were on each method's own scale, so they have no value as probabilities.
    fits = fits.drop(columns="probability").assign(threshold=np.nan, goal_met=True)
    return {
        "datasets": _datasets(config, datasets),
        "fits": _with_empty_lists(fits, "notes", "importance"),
        "predictions": predictions.assign(probability=probability, flagged=flagged),
        "cases": cases,
    }


def _datasets(config: dict[str, Any], datasets: pd.DataFrame) -> pd.DataFrame:
    goals = [
        "The goal is the best G-mean."
        if np.isnan(miss)
        else f"The goal is the least cost, where a missed positive costs {miss:,.6g} and a false "
        f"alarm costs {alarm:,.6g}."
        for miss, alarm in zip(datasets["cost_fn"], datasets["cost_fp"], strict=True)
    ]
    files = [entry for entry in config["datasets"] if isinstance(entry, dict)]
    by_row = any(
        isinstance(file.get(cost), str) for file in files for cost in ("cost_fn", "cost_fp")
    )
    return _with_empty_lists(datasets, "features_used", "fit_arguments", "periods").assign(
        own=datasets["credit"] == "",
        repeats=config["repeats"],
        folds=config["folds"],
        validation="folds",
        goal=goals,
        columns="[]",
        notes=[[_MEAN_COSTS] if by_row and cost else [] for cost in datasets["cost_fn"].notna()],
        negative_label="",
        **dict.fromkeys(("max_flagged", "min_recall", "min_precision"), np.nan),
    )


def _with_empty_lists(frame: pd.DataFrame, *names: str) -> pd.DataFrame:
    return frame.assign(**dict.fromkeys(names, [[]] * len(frame)))
