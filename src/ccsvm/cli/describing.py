"""`ccsvm inspect` on a model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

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
        names = ("method", "target", "positive", "negative", "costs", "goal", "provenance")
        facts = {name: getattr(model, name) for name in names}
        print_json(
            facts | {"threshold": model.threshold_, "promised": model.promise, "columns": columns}
        )
        return
    print(f"{path} is a model of the method {model.method}.", *rule_sentences(model), sep="\n")
    print(
        *promise_sentences(model),
        *_provenance(model.provenance),
        "",
        tabulate(columns, "keys", disable_numparse=True),
        sep="\n",
    )


def _provenance(made: dict[str, Any]) -> Iterator[str]:
    if not made:
        return
    checksum = f", whose SHA-256 is {made['sha256']}" if made.get("sha256") else ""
    yield f"\nIt was trained on {made['rows']:,} rows of {made.get('file', 'a table')}{checksum}."
    for name, span in made["dates"].items():
        yield f"Their column {name!r} runs {span}."
    yield f"It was made with {', '.join(map(' '.join, made['versions'].items()))}."
    yield f"To train it again: {made.get('command') or made['estimator']}"
    for words in made["adjustments"]:
        yield f"It was then adjusted with {words}."


def _described(column: Feature) -> dict[str, object]:
    if isinstance(column, Categories):
        return {"kind": "category", "values": len(column.values)}
    if isinstance(column, Notation):
        return {"kind": "number", "unit": column.unit or ""}
    return {"kind": "date" if isinstance(column, Dates) else "text"}
