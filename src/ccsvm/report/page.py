"""The HTML report."""

import base64
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ccsvm.decision.segments import segment_verdicts
from ccsvm.files import atomic_path
from ccsvm.report import findings
from ccsvm.report.advice import Advice
from ccsvm.report.contents import (
    CAPTIONS,
    DECISION_CAPTIONS,
    FEW,
    PAGE_SEPARATOR,
    RANKS_CAPTION,
    compares_sets,
)
from ccsvm.report.decisions import Decision, decisions
from ccsvm.report.results import Results
from ccsvm.report.tables import decision_tables, experiment_tables
from ccsvm.report.tables.choices import winners_table
from ccsvm.report.tables.report_table import Bold, ReportTable
from ccsvm.report.tables.study import datasets_table
from ccsvm.telling import listed


def write_page(
    results: Results, further_tables: Sequence[ReportTable], further_captions: Mapping[str, str]
) -> None:
    """One page with its figures inside it, which loads nothing and runs no script.

    Further tables join the findings, and further captions name more figures of the overview.
    """
    own, chosen = results.own_sets, decisions(results)
    only_files = len(own) == len(results.clean_sets)
    is_study = compares_sets(len(results.datasets), len(own))
    # A file's own section tests its methods against each other, and one question gets one test.
    tables = experiment_tables(results, tests_within_sets=not own) if is_study else {}
    ranked = {m: results.measured[m].label for m in results.tested_metrics}
    captions = {
        f"critical_difference_{m}": RANKS_CAPTION.format(name) for m, name in ranked.items()
    }
    captions |= {**CAPTIONS, **further_captions}
    if own:
        del captions["cost_difference"]
    for name in results.measured if "all_metrics" in tables else ():
        del tables[name]
    if only_files:
        tables.pop("cost_error", None)  # the same as the cost at the tuned threshold
    environment = Environment(
        loader=PackageLoader("ccsvm.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["bold"] = lambda cell: isinstance(cell, Bold)
    titles = [results.titles[name] for name in own]
    page = environment.get_template("report.html").render(
        results=results,
        heading=listed(titles) if only_files and len(own) <= 3 else f"Experiment: {results.name}",
        compares_sets=is_study,
        winners=winners_table(chosen) if own else None,
        files=[_file(d, len(own) <= FEW) for d in chosen if d.dataset in own],
        other_advice=[Advice(d) for d in chosen if d.dataset not in own],
        rankings=findings.rankings(results),
        further_tables=further_tables,
        notes=findings.experiment_notes(results),
        tables=tables | {"datasets": datasets_table(results)},
        figures=_figures(results.folder / "figures/overview", captions) if is_study else {},
        protocols=_protocols(results),
        methods={name: _recipe(spec) for name, spec in results.specs.items()},
        credits=_credits(results),
    )
    with atomic_path(results.folder / "report.html") as path:
        path.write_bytes(page.encode())


def _file(decision: Decision, in_full: bool) -> dict[str, Any]:
    results, dataset = decision.results, decision.dataset
    folder = results.folder / "figures" / "decision" / dataset
    return {
        "advice": Advice(decision),
        "in_full": in_full,
        "notes": findings.data_notes(results, [dataset]),
        "segment_notes": segment_verdicts(decision.segments, decision.facts["by"])[1:],
        "rival_notes": findings.cautions(results, [dataset], decision.ranked[1:]),
        "tables": decision_tables(decision),
        "figures": _figures(folder, DECISION_CAPTIONS) if in_full else {},
    }


def _figures(folder: Path, captions: Mapping[str, str]) -> dict[str, list[str]]:
    """Each caption with its pages as base64."""
    figures = {}
    for name, caption in captions.items():
        paths = [*folder.glob(f"{name}.png"), *sorted(folder.glob(f"{name}{PAGE_SEPARATOR}*.png"))]
        if paths:
            figures[caption] = [base64.b64encode(path.read_bytes()).decode() for path in paths]
    return figures


def _protocols(results: Results) -> dict[str, dict[str, Any]]:
    used = {
        "Catalogued data sets": ("protocol", len(results.clean_sets) > len(results.own_sets)),
        "Your files": ("file_protocol", bool(results.own_sets)),
    }
    return {title: results.config[key] for title, (key, applies) in used.items() if applies}


def _recipe(spec: dict[str, Any]) -> tuple[str, str]:
    """A method's steps, and the settings that its definition gives."""
    steps = [step["estimator"] for step in [*(spec.get("steps") or []), spec]]
    settings = {key: spec[key] for key in ("params", "grid", "trials", "scaling") if spec.get(key)}
    return ", then ".join(steps), json.dumps(settings, ensure_ascii=False) if settings else ""


def _credits(results: Results) -> list[dict[str, str]]:
    catalogued = results.datasets.loc[results.clean_sets].drop(results.own_sets)
    titles = catalogued.groupby(["credit", "licence", "doi"], sort=False, dropna=False)["title"]
    return titles.agg(", ".join).reset_index().fillna("").to_dict("records")
