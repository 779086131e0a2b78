"""`ccsvm inspect` on a model."""

from pathlib import Path

from tabulate import tabulate

from ccsvm.cli.console import print_json
from ccsvm.data.dates import Dates
from ccsvm.data.notation import Notation
from ccsvm.data.schema import Categories, Feature
from ccsvm.decision.outcomes import promise_sentences, rule_sentences
from ccsvm.model.storage import load


def describe_model(path: Path, as_json: bool) -> None:
    model = load(path)
    columns = [
        {"name": name, **_described(column)} for name, column in model.schema.columns.items()
    ]
    if as_json:
        names = ("method", "target", "positive", "negative", "costs", "goal")
        facts = {name: getattr(model, name) for name in names}
        print_json(
            facts | {"threshold": model.threshold_, "promised": model.promise, "columns": columns}
        )
        return
    print(f"{path} is a model of the method {model.method}.", *rule_sentences(model), sep="\n")
    print(*promise_sentences(model), "", tabulate(columns, "keys", disable_numparse=True), sep="\n")


def _described(column: Feature) -> dict[str, object]:
    if isinstance(column, Categories):
        return {"kind": "category", "values": len(column.values)}
    if isinstance(column, Notation):
        return {"kind": "number", "unit": column.unit or ""}
    return {"kind": "date" if isinstance(column, Dates) else "text"}
