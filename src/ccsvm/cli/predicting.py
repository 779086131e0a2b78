"""`ccsvm predict`."""

import csv
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from ccsvm.cli.console import progress, say
from ccsvm.cli.outputs import check_writable
from ccsvm.errors import InputError
from ccsvm.files import atomic_path
from ccsvm.model import Scorer, load_model
from ccsvm.tables import Table, read_chunks
from ccsvm.tables.text import as_text, spreadsheet_text

_OWN_COLUMNS = ("row", "score", "prediction")


def predict_file(model_path: Path, file: Path, keep: Sequence[str], output: Path | None) -> None:
    if output is not None:
        check_writable(output, model_path, file)
    for name in set(keep) & set(_OWN_COLUMNS):
        raise InputError(f"--keep {name} would repeat a column of the output; rename it in {file}")
    scorer, done, skipped = Scorer(load_model(model_path)), 0, []
    with _destination(output) as stream, progress(f"reading {file}") as announce:
        writer = csv.writer(stream, lineterminator="\n")
        for chunk in read_chunks(file, scorer.model.features):
            rows = _output_rows(scorer, chunk, keep, done)
            if not done:  # only now, so that a file that does not fit the model prints nothing
                writer.writerow([*_OWN_COLUMNS, *map(spreadsheet_text, keep)])
            writer.writerows(rows)
            done, skipped = done + len(chunk), chunk.notes
            announce(f"{done:,} rows scored")
    for note in [*skipped, *scorer.notes()]:
        say(f"Note: {note}")


def _output_rows(scorer: Scorer, chunk: Table, keep: Sequence[str], first: int) -> Iterator[Any]:
    kept = [as_text(chunk.column(chunk.require(name))) for name in keep]
    scores, flagged = scorer.decide(chunk)
    labels = np.array([spreadsheet_text(x) for x in (scorer.model.negative, scorer.model.positive)])
    return zip(
        range(first, first + len(chunk)),
        scores.tolist(),
        labels[flagged.astype(int)].tolist(),
        *(map(spreadsheet_text, column.to_pylist()) for column in kept),
        strict=True,
    )


@contextmanager
def _destination(output: Path | None) -> Iterator[TextIO]:
    if output is None:
        yield sys.stdout
        sys.stdout.flush()
        return
    with atomic_path(output) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        yield file
