"""The HTML report."""

import base64
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ccsvm.files import atomic_path
from ccsvm.reporting import findings
from ccsvm.reporting.claims import judge_claims
from ccsvm.reporting.contents import ALL_METRICS, CAPTIONS, PAGE_SEPARATOR
from ccsvm.reporting.results import Results
from ccsvm.reporting.tables import build_tables
from ccsvm.reporting.tables.table import Bold
from ccsvm.reporting.verdicts import RULES


def write_report(folder: str | Path, siblings: Iterable[str | Path] = ()) -> None:
    """One page with its figures inside it, which loads nothing and runs no script."""
    results = Results(folder)
    judgements = judge_claims(results, siblings)
    tables = build_tables(results, judgements)
    repeated = ALL_METRICS if "all_metrics" in tables else ()
    environment = Environment(
        loader=PackageLoader("ccsvm.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["bold"] = lambda cell: isinstance(cell, Bold)
    page = environment.get_template("report.html").render(
        results=results,
        decisions=findings.decisions(results),
        rankings=findings.rankings(results),
        cautions=findings.cautions(results),
        judgements=judgements,
        rules=RULES,
        tables={name: table for name, table in tables.items() if name not in repeated},
        figures=_figures(results.folder / "figures" / "overview"),
        protocols=_protocols(results),
        methods={name: _recipe(spec) for name, spec in results.manifest["methods"].items()},
        credits=_credits(results),
    )
    with atomic_path(results.folder / "report.html") as path:
        path.write_bytes(page.encode())


def _figures(folder: Path) -> dict[str, list[str]]:
    """Each caption with its pages as base64."""
    pages = {
        caption: [
            *folder.glob(f"{name}.png"),
            *sorted(folder.glob(f"{name}{PAGE_SEPARATOR}*.png")),
        ]
        for name, caption in CAPTIONS.items()
    }
    return {
        caption: [base64.b64encode(path.read_bytes()).decode() for path in paths]
        for caption, paths in pages.items()
        if paths
    }


def _protocols(results: Results) -> dict[str, dict[str, Any]]:
    used = {
        "Catalogued data sets": ("protocol", len(results.clean_sets) > len(results.own_sets)),
        "Your files": ("file_protocol", bool(results.own_sets)),
    }
    return {title: results.config[key] for title, (key, applies) in used.items() if applies}


def _recipe(spec: dict[str, Any]) -> tuple[str, str]:
    """A method's steps, and the settings that its definition gives."""
    steps = [step["estimator"] for step in [*(spec.get("steps") or []), spec]]
    settings = {key: spec[key] for key in ("params", "grid", "scaling") if spec.get(key)}
    return ", then ".join(steps), json.dumps(settings, ensure_ascii=False) if settings else ""


def _credits(results: Results) -> list[dict[str, str]]:
    catalogued = results.datasets.loc[results.clean_sets].drop(results.own_sets)
    titles = catalogued.groupby(["credit", "licence", "doi"], sort=False, dropna=False)["title"]
    return titles.agg(", ".join).reset_index().fillna("").to_dict("records")
