"""Scoring new rows, whose columns are matched to the model's by name."""

from collections import Counter

import numpy as np
import pandas as pd

from ccsvm.evaluation.scores import picks_threshold, positive_score
from ccsvm.model.model import Model
from ccsvm.tables import Table
from ccsvm.tables.columns import as_categories, stray_note
from ccsvm.tables.formats import libsvm
from ccsvm.tables.numbers import NumberReader, usable_values
from ccsvm.tables.task import read_costs
from ccsvm.tables.text import counted, listing, read_levels

_FEWEST_STRAYS_TO_REFUSE = 3


class Scorer:
    """Scores the chunks of one file, and counts the cells that it had to treat as missing."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._numbers = NumberReader()
        self._unusable: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def decide(self, table: Table) -> tuple[np.ndarray, np.ndarray]:
        """Each row's score, which rises with the positive class, and whether it is flagged."""
        model = self.model
        X = model.encoder.transform(self._features(table))
        if not picks_threshold(model.classifier):
            scores = positive_score(model.classifier, X)
            return scores, scores > model.threshold
        scores = model.classifier.predict_proba(X)[:, 1]
        if not model.has_row_thresholds:
            return scores, scores > model.threshold
        cost_fn, cost_fp = (
            read_costs(table, cost) if isinstance(cost, str) else cost
            for cost in (model.cost_fn, model.cost_fp)
        )
        return scores, scores * cost_fn > (1 - scores) * cost_fp

    def notes(self) -> list[str]:
        return [f"column {name!r}: {self._note(name, n)}" for name, n in self._unusable.items()]

    def _note(self, name: str, count: int) -> str:
        example = self._examples[name]
        if name in self.model.encoder.numbers_:
            return stray_note(count, example)
        return (
            f"{counted(count, 'cell')} with a rare or new value read as missing, such as {example}"
        )

    def _features(self, table: Table) -> pd.DataFrame:
        if table.format == self.model.format == libsvm.NAME:
            table = libsvm.with_zeros(table, self.model.features)
        encoder, source = self.model.encoder, _match_columns(table, self.model.features)
        columns = {name: self._number(table, name, source[name]) for name in encoder.numbers_}
        for name, known in zip(encoder.categories_, encoder.values_, strict=True):
            levels = read_levels(table.column(source[name]))
            unseen = np.append(~np.isin(levels.keys, known), False)[levels.codes]
            self._count(table, name, source[name], unseen)
            columns[name] = as_categories(levels)
        return pd.DataFrame(columns)

    def _number(self, table: Table, name: str, source: str) -> np.ndarray:
        numbers = self._numbers.read(table, source)
        if numbers.stray.sum() >= _FEWEST_STRAYS_TO_REFUSE and np.isnan(numbers.values).all():
            raise table.error(
                f"column {source!r} held numbers in training, but here it holds text, "
                f"such as {table.quote(source, int(numbers.stray.argmax()))}"
            )
        self._count(table, name, source, numbers.stray)
        return usable_values(table, source, numbers)

    def _count(self, table: Table, name: str, source: str, unusable: np.ndarray) -> None:
        if unusable.any():
            self._unusable[name] += int(unusable.sum())
            self._examples.setdefault(name, table.quote(source, int(unusable.argmax())))


def _match_columns(table: Table, features: list[str]) -> dict[str, str]:
    """The file's name for each feature."""
    if absent := [name for name in features if table.find(name) is None]:
        table.require(absent[0], f"the model needs {listing(absent)}, which the file lacks")
    source = {name: table.require(name) for name in features}
    for column, count in Counter(source.values()).items():
        if count > 1:
            rivals = [name for name in features if source[name] == column]
            raise table.error(f"column {column!r} could be any of the model's {listing(rivals)}")
    return source
