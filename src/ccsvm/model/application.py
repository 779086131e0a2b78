"""A model applied to a table a chunk at a time, which notes what is unlike its training rows."""

from ccsvm.data.schema import Parsed
from ccsvm.data.table import Table
from ccsvm.model.drift import Watch
from ccsvm.model.model import Model
from ccsvm.model.parts.decision import Decided


class Application:
    def __init__(self, model: Model) -> None:
        self.model, self.watch = model, Watch(model.histograms, model.promise)

    def __call__(self, chunk: Table, costs: bool = False) -> tuple[Parsed, Decided]:
        """`costs` asks for the model's columns of costs even if no decision needs them."""
        parsed = self.model.schema.parse(chunk, costs or self.model.by_row)
        decided = self.model.decision(parsed.features, self.model.row_costs(parsed))
        self.watch.add(parsed, decided.flagged)
        return parsed, decided
