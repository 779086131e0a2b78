"""`ccsvm predict`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccsvm.cli.applying import chunks_for
from ccsvm.cli.outputs import check_writable
from ccsvm.data.text import distinct_texts, spreadsheet_text
from ccsvm.errors import InputError
from ccsvm.files import atomic_path
from ccsvm.model.application import Application
from ccsvm.model.storage import load


def predict_file(
    model_path: Path,
    file: Path,
    keep: Sequence[str],
    output: Path | None,
    encoding: str | None,
    reasons: int,
) -> None:
    if output is not None:
        check_writable(output, model_path, file)
    numbered = (f"{kind}_{n + 1}" for n in range(reasons) for kind in ("reason", "effect"))
    model = load(model_path)
    labels, actions = [], [model.negative, model.positive]
    if model.matrix:
        labels, actions = model.matrix.labels, list(map(str, model.matrix.actions))
    scored = ["score"] if len(labels) <= 2 else []
    header = [
        "row",
        *scored,
        "prediction",
        *(f"probability_{label}" for label in labels),
        *numbered,
    ]
    for name in set(keep) & set(header):
        raise InputError(f"--keep {name} would repeat a column of the output; rename it in {file}")
    applied = Application(model)
    with _destination(output) as stream:
        for chunk in chunks_for(applied, file, encoding):
            done, (parsed, decided) = applied.watch.rows, applied(chunk)
            why = (
                [column for _, column in model.reasons_of(parsed, reasons).items()]
                if reasons
                else []
            )
            why = [pa.array(c.round(3) if c.dtype == float else c, from_pandas=True) for c in why]
            further = [*why, *(chunk.column(chunk.require(name)) for name in keep)]
            # Arrow's CSV writer would quote every label, and Python's is five times slower.
            lines = pc.binary_join_element_wise(
                pa.array(done + np.arange(len(chunk))).cast(pa.string()),
                *(pa.array(decided.probability).cast(pa.string()) for _ in scored),
                _cells(actions).take(decided.action),
                *(pa.array(p).cast(pa.string()) for p in decided.probabilities.T[: len(labels)]),
                *(_cells(texts.to_pylist()).take(i) for texts, i in map(distinct_texts, further)),
                ",",
            )
            if not done:  # only now, so that a file that does not fit prints nothing
                print(*_cells([*header, *keep]).to_pylist(), sep=",", file=stream)
            print("\n".join(lines.to_pylist()), file=stream)


def _cells(texts: list[str]) -> pa.Array:
    """The texts as fields of CSV that a spreadsheet will not run."""
    safe = pa.array(map(spreadsheet_text, texts), pa.string())
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(safe, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(safe, '[",\r\n]'), quoted, safe)


@contextmanager
def _destination(output: Path | None) -> Iterator[TextIO]:
    if output is None:
        yield sys.stdout
        sys.stdout.flush()
        return
    with atomic_path(output) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        yield file
