"""A model applied to a file a chunk at a time, with notes on what is unlike its training rows."""

from collections.abc import Iterator
from pathlib import Path

from ccsvm.cli.console import progress, say
from ccsvm.data.formats import read_chunks
from ccsvm.data.schema import Parsed
from ccsvm.data.table import Table
from ccsvm.model.drift import Watch
from ccsvm.model.model import Model
from ccsvm.model.parts.decision import Decided


class Application:
    def __init__(self, model: Model) -> None:
        self._model, self._skipped = model, list[str]()
        self.watch = Watch(model.histograms, model.promise)

    def chunks(
        self, file: Path, encoding: str | None, costs: bool
    ) -> Iterator[tuple[Table, Parsed, Decided]]:
        model = self._model
        with progress(f"reading {file}") as announce:
            for chunk in read_chunks(file, model.schema.features, encoding):
                parsed = model.schema.parse(chunk, costs)
                decided = model.decision(parsed.features, model.row_costs(parsed))
                yield chunk, parsed, decided
                self.watch.add(parsed, decided.flagged)
                self._skipped = chunk.notes
                announce(f"{self.watch.rows:,} rows scored")

    def remark(self) -> None:
        for note in [*self._skipped, *self.watch.notes()]:
            say(f"Note: {note}")
        for move in self.watch.drift(most=8):
            say(f"Warning: {move}")
