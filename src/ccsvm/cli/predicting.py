"""`ccsvm predict`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ccsvm.cli.applying import Application
from ccsvm.cli.outputs import check_writable
from ccsvm.data.text import distinct_texts, spreadsheet_text
from ccsvm.errors import InputError
from ccsvm.files import atomic_path
from ccsvm.model.storage import load

_OWN_COLUMNS = ("row", "score", "prediction")


def predict_file(
    model_path: Path, file: Path, keep: Sequence[str], output: Path | None, encoding: str | None
) -> None:
    if output is not None:
        check_writable(output, model_path, file)
    for name in set(keep) & set(_OWN_COLUMNS):
        raise InputError(f"--keep {name} would repeat a column of the output; rename it in {file}")
    model = load(model_path)
    application = Application(model)
    with _destination(output) as stream:
        for chunk, _, decided in application.chunks(file, encoding, model.by_row):
            kept = [distinct_texts(chunk.column(chunk.require(name))) for name in keep]
            # Arrow's CSV writer would quote every label, and Python's is five times slower.
            lines = pc.binary_join_element_wise(
                pa.array(application.watch.rows + np.arange(len(chunk))).cast(pa.string()),
                pa.array(decided.probability).cast(pa.string()),
                _cells([model.negative, model.positive]).take(decided.flagged.astype(np.int8)),
                *(_cells(texts.to_pylist()).take(index) for texts, index in kept),
                ",",
            )
            if (
                not application.watch.rows
            ):  # only now, so that a file that does not fit prints nothing
                print(*_cells([*_OWN_COLUMNS, *keep]).to_pylist(), sep=",", file=stream)
            print("\n".join(lines.to_pylist()), file=stream)
    application.remark()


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
