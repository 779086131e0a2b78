"""What a Snakefile needs to know of the run that is reading it."""

import inspect
from pathlib import Path
from typing import Any, NamedTuple

from ccsvm._workflow.internals import require


class Reading(NamedTuple):
    base: Path  # a module's prefix
    is_module: bool
    is_job: bool  # another Snakemake started this one, on a cluster for example
    targets: list[str]  # the rules and files that are asked for; none for the default target


def reading_of(workflow: Any) -> Reading:
    require(workflow, "is_main_process modifier.modify_path modifier.is_main_snakefile")
    targets = []
    if request := pending_request():
        require(request, "targets target_jobs forcerun until")
        if targets := [*request.targets, *(job.rulename for job in request.target_jobs or ())]:
            targets += [*request.forcerun, *request.until]
    return Reading(
        Path(workflow.modifier.modify_path("results")).parent,
        not workflow.modifier.is_main_snakefile(),
        not workflow.is_main_process,
        list(map(str, targets)),
    )


def pending_request() -> Any:
    """Snakemake gives a workflow its targets only once it is read. Until then a caller has them."""
    frame = inspect.currentframe()
    while frame:
        if (frame.f_globals.get("__name__"), frame.f_code.co_name) == ("snakemake.api", "dag"):
            return frame.f_locals.get("dag_settings")
        frame = frame.f_back
    return None
