"""Keeps files as they are, by leaving the rules that write them out of the graph of jobs."""

from pathlib import Path
from typing import Any

from ccsvm._workflow.console import errors_as_one_line
from ccsvm._workflow.internals import require, untested
from ccsvm._workflow.internals.reading import pending_request


def keep_files(workflow: Any, files: set[Path]) -> None:
    """Make these files plain inputs, so that nothing behind them is planned."""
    require(workflow, "_prepare_dag dag_settings scheduling_settings rules")
    prepare, request = workflow._prepare_dag, pending_request()

    def prepare_dag(*arguments: Any, **options: Any) -> None:
        with errors_as_one_line():
            if request is not workflow.dag_settings:  # with the targets unseen, drawing would train
                raise untested("dag_settings")
            if files:
                _leave_out_writers(workflow, files)
        prepare(*arguments, **options)

    workflow._prepare_dag = prepare_dag


def _leave_out_writers(workflow: Any, files: set[Path]) -> None:
    require(workflow, "dag_settings.allowed_rules")
    names = {rule.name for rule in workflow.rules if files & set(map(Path, rule.output))}
    request, scheduling = workflow.dag_settings, workflow.scheduling_settings
    others = {rule.name for rule in workflow.rules} - names
    request.allowed_rules = others & set(request.allowed_rules or ()) or others
    # Allowed or not, a rule is planned if it has priority or if another names it through `rules`.
    if scheduling:
        scheduling.prioritytargets = set(scheduling.prioritytargets) - names
    for rule in workflow.rules:
        require(rule, "dependencies")
        rule.dependencies = {file: r for file, r in rule.dependencies.items() if r not in names}
