"""A model applied to a file a chunk at a time, with notes on what is unlike its training rows."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ccsvm.cli.console import progress
from ccsvm.data import Parsed, Table, Unusable, read_chunks
from ccsvm.model.drift import flags_moved
from ccsvm.model.model import Model
from ccsvm.model.parts.decision import Decided


class Application:
    def __init__(self, model: Model) -> None:
        self._model, self.rows, self._flags = model, 0, 0
        self._counts = [np.zeros_like(histogram.counts) for histogram in model.histograms]
        self._unusable, self._skipped = Unusable(), list[str]()

    def chunks(
        self, file: Path, encoding: str | None, costs: bool
    ) -> Iterator[tuple[Table, Parsed, Decided]]:
        model = self._model
        with progress(f"reading {file}") as announce:
            for chunk in read_chunks(file, model.schema.features, encoding):
                parsed = model.schema.parse(chunk, costs)
                decided = model.decide(parsed)
                yield chunk, parsed, decided
                self.rows, self._flags = self.rows + len(chunk), self._flags + decided.flagged.sum()
                self._unusable, self._skipped = self._unusable + parsed.unusable, chunk.notes
                for counts, histogram in zip(self._counts, model.histograms, strict=True):
                    counts += histogram(parsed.features)
                announce(f"{self.rows:,} rows scored")

    def notes(self) -> list[str]:
        return [*self._skipped, *self._unusable.notes()]

    def drift(self) -> list[str]:
        pairs = zip(self._model.histograms, self._counts, strict=True)
        moves = [histogram.move(counts) for histogram, counts in pairs]
        if promise := self._model.promise:
            share = self._flags / self.rows
            moves.insert(
                0, flags_moved(promise["flagged_share"], promise["rows"], share, self.rows)
            )
        return [move for move in moves if move]

    def remarks(self, most: int = 8) -> list[str]:
        """The lines for standard error."""
        drift = self.drift()
        more = [f"{len(drift) - most} more columns have moved"] * (len(drift) > most)
        warned = [f"Warning: {move}" for move in drift[:most] + more]
        return [*(f"Note: {note}" for note in self.notes()), *warned]
