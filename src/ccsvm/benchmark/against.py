"""A leaderboard's stored results, for the folds on which an experiment has trained its methods."""

from collections.abc import Collection
from typing import Any

import pandas as pd
import pyarrow as pa

from ccsvm.errors import InputError
from ccsvm.report.contents import KEY
from ccsvm.report.shipped import FIT_COLUMNS, Shipped


def with_stored(
    experiment: str,
    methods: Collection[str],
    datasets: list[dict[str, Any]],
    fits: pa.Table,
    metrics: pd.DataFrame,
) -> tuple[pa.Table, pd.DataFrame]:
    """The fits and metrics with those of the stored `methods`, if the rows and folds are theirs."""
    shipped = Shipped(experiment)
    _require_same_rows(shipped, datasets, fits)
    index = shipped.fits.index
    wanted = index.isin(metrics["dataset"], "dataset") & index.isin(methods, "method")
    empty = {field.name: () for field in fits.schema if pa.types.is_list(field.type)}
    records = shipped.fits.loc[wanted, FIT_COLUMNS].reset_index().to_dict("records")
    stored_fits = pa.Table.from_pylist([empty | record for record in records], fits.schema)
    stored = shipped.metrics[wanted].reset_index().assign(stored=True)
    return pa.concat_tables([fits, stored_fits]), pd.concat([metrics.assign(stored=False), stored])


def _require_same_rows(shipped: Shipped, datasets: list[dict[str, Any]], fits: pa.Table) -> None:
    columns = [*(name for name in KEY if name != "method"), "split_checksum"]
    own, theirs = (
        set(frame[columns].itertuples(index=False, name=None))
        for frame in (fits.select(columns).to_pandas(), shipped.fits.reset_index())
    )
    stored = shipped.datasets["checksum"]
    other_rows = [d["dataset"] for d in datasets if d["checksum"] != stored[d["dataset"]]]
    if other_rows or own - theirs:
        dataset, what = (other_rows[-1], "rows") if other_rows else (min(own - theirs)[0], "folds")
        raise InputError(
            f"the {what} of {dataset} are not those of the stored results of {shipped.name}, "
            "so the two cannot be compared; leave it out of `datasets`"
        )
