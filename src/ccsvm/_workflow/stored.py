"""Drawing and tabulating stored results as they are, whatever would be trained today."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ccsvm._workflow.console import show_stored
from ccsvm._workflow.internals.reading import Reading
from ccsvm._workflow.plan import Outline, Study, load_study, results_folder
from ccsvm._workflow.workers import call_in_worker
from ccsvm.benchmark.config import experiment_name, resolve_config
from ccsvm.report.contents import CURVES_FILE

# A module's rules and files can have a prefix.
_SHOWS_RESULTS = re.compile(
    r"""(\w+_)?(figures|tables|html_report|draw_(set_figures|decisions|overview)|average_curves)
    | (.*/)?results/([\w-]+/)?((figures|tables)/.+|report\.html|summary\.txt)""",
    re.VERBOSE,
)


def open_study(overrides: Mapping[str, Any], reading: Reading) -> Study:
    """The study to run. It has nothing to train if all targets only show results that it has."""
    targets = [Path(target).as_posix() for target in reading.targets]
    if targets and all(map(_SHOWS_RESULTS.fullmatch, targets)):
        # The data, the methods' modules and some of the config's keys may be long gone.
        config = resolve_config({"name": experiment_name(overrides)})
        folder = reading.base / results_folder(config["name"])
        if (folder / "manifest.json").exists():
            if not reading.is_job:
                show_stored(folder)
            return Study(config, {}, {}, stored=call_in_worker(f"{__name__}.read_outline", folder))
    return load_study(overrides)


def kept_files(study: Study, reading: Reading) -> set[Path]:
    """The stored files that this run must read as they are. A job does what it was sent to do."""
    if not study.stored or reading.is_job:
        return set()
    files = (reading.base / study.results / name for name in ("manifest.json", CURVES_FILE))
    return {file for file in files if file.exists()}


def read_outline(folder: Path) -> Outline:
    from ccsvm.report.results import Results

    results = Results(folder)
    rows = int(results.datasets["rows"].sum())
    counts = len(results.own_sets), len(results.datasets)
    return Outline(results.config, results.clean_sets, results.methods, *counts, rows)
