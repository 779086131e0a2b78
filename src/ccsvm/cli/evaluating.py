"""`ccsvm evaluate`."""

from pathlib import Path

import numpy as np
from tabulate import tabulate

from ccsvm.cli.applying import chunks_for
from ccsvm.cli.configs import checked_options
from ccsvm.cli.console import print_json
from ccsvm.cli.options import Settings
from ccsvm.decision.evaluation import evaluation
from ccsvm.decision.goal import trivial_rule
from ccsvm.decision.outcomes import MEASURES, RANKING, Figures, measure_text, rule_sentences
from ccsvm.decision.segments import segment_cells
from ccsvm.model.application import Application
from ccsvm.model.storage import load


def evaluate_file(models: list[Path], file: Path, settings: Settings, as_json: bool) -> None:
    """Costs among the settings replace the model's in the accounts, and change no decision."""
    applied, options = [Application(load(path)) for path in models], checked_options(settings)
    figures = evaluation(applied, chunks_for(applied[0], file, options.encoding), options)
    if as_json:
        print_json(figures)
    else:
        lines = [*rule_sentences(applied[0].model), "", *_lines(file, models, figures)]
        print(*lines, *figures["verdicts"], sep="\n")


def _counts(file: Path, figures: Figures) -> list[str]:
    if "counts" in figures:
        rows = (
            [label, *row] for label, row in zip(figures["labels"], figures["counts"], strict=True)
        )
        table = tabulate(rows, ["", *figures["actions"]], disable_numparse=[0])
        return [f"{file} has {figures['rows']:,} rows, here by label and action.", "", table]
    tp, fp, fn = figures["tp"], figures["fp"], figures["fn"]
    return [
        f"{file} has {figures['rows']:,} rows, of which {tp + fn:,} are {figures['positive']!r}.",
        f"The model flags {tp + fp:,}: it catches {tp:,}, misses {fn:,} "
        f"and raises {fp:,} false alarms.",
    ]


def _lines(file: Path, models: list[Path], figures: Figures) -> list[str]:
    columns = {"on this file": figures, "promised in training": figures["promised"]}
    if "against" in figures:
        columns = {f"first: {models[0]}": figures, f"other: {models[1]}": figures["against"]}
        columns["first less other"] = figures["difference"]
    rows = [
        [label, *(measure_text(column, name) for column in columns.values())]
        for name, label in (MEASURES | RANKING).items()
        if not np.isnan(figures[name])
        and not (name in RANKING and len(figures.get("labels", ())) > 2)
    ]
    lines = [*_counts(file, figures), "", tabulate(rows, ["", *columns], disable_numparse=True), ""]
    if "segments" in figures:
        cells = map(segment_cells, figures["segments"])
        lines += [tabulate(cells, "keys", disable_numparse=True), ""]
    lines.append("Brackets hold 95% intervals.")
    if not np.isnan(figures["cost_per_row"]):
        lines[-1] += (
            f" Savings are over {trivial_rule(figures)}, "
            f"which costs {figures['baseline']:,.4g} per row."
        )
    return lines
