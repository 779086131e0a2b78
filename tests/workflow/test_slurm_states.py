"""The Slurm plugin's status query, against stand-ins for `squeue` and `sacct`."""

import asyncio
import logging
import os
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
import snakemake_executor_plugin_slurm as plugin
from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo

from ccsvm._workflow.internals.slurm import mend_status_checks


@pytest.mark.parametrize(
    ("squeue", "sacct", "expected"),
    [
        ("echo '1|RUNNING'", "echo '2|CANCELLED by 0'", {"1": "RUNNING", "2": "CANCELLED"}),
        ("echo '1|RUNNING'", "exit 1", {"1": "RUNNING", "2": "FAILED"}),  # no accounting
        ("echo '1|RUNNING'", "true", {"1": "RUNNING"}),  # the accounts lag behind
        ("exit 1", "exit 1", {}),  # the controller is down, and no job is given up
    ],
)
def test_a_job_that_left_the_queue_gets_an_end(squeue, sacct, expected, tmp_path, monkeypatch):
    for name, script in {"squeue": squeue, "sacct": sacct}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(plugin, "query_job_status", plugin.query_job_status)
    seen = {}

    async def record_states(jobs):
        seen.update((await plugin.query_job_status("", logging.getLogger()))[0])
        yield jobs[0]

    async def check():
        jobs = [SubmittedJobInfo(None, external_jobid=job) for job in "12"]
        return [job async for job in executor.check_active_jobs(jobs)]

    executor = object.__new__(plugin.Executor)
    executor.run_uuid, executor.check_active_jobs = "run", record_states
    executor.workflow = SimpleNamespace(executor_settings=plugin.ExecutorSettings())
    mend_status_checks(executor)
    asyncio.run(check())
    assert seen == expected


# Slurm's final states, and the flags that it shows in their place.
FAILURES = ["BOOT_FAIL", "CANCELLED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY"]
FAILURES += ["PREEMPTED", "TIMEOUT"]
FLAGS = ["LAUNCH_FAILED", "RECONFIG_FAIL", "REVOKED", "SPECIAL_EXIT"]


@pytest.mark.parametrize(
    ("queue", "accounts", "expected"),
    [
        *(([state] * 2, None, "error") for state in FAILURES),
        *(([None] * 2, state, "error") for state in FAILURES + FLAGS),
        ([None], "COMPLETED", "success"),
        ([None] * 3, "RUNNING", None),
        (["PREEMPTED", "PENDING", "PREEMPTED", "RUNNING", "COMPLETED"], None, "success"),
        (["SUSPENDED"] * 2 + ["REQUEUE_HOLD"] * 2 + ["REVOKED"] * 2, None, None),
    ],
    ids=str,
)
def test_the_plugin_reports_every_final_state(queue, accounts, expected, monkeypatch):
    async def query(command, logger):
        state = queued if command.startswith("squeue") else accounts
        return {"1": state} if state else {}, 0.1

    async def check(jobs):
        return [job async for job in executor.check_active_jobs(jobs)]

    settings = plugin.ExecutorSettings(requeue=True, keep_successful_logs=True)
    monkeypatch.setattr(plugin, "query_job_status", query)
    monkeypatch.setattr(plugin, "get_min_job_age", lambda: 300)
    monkeypatch.setattr(plugin, "is_query_tool_available", lambda _: False)
    outcomes, executor = [], object.__new__(plugin.Executor)
    vars(executor).update(
        workflow=SimpleNamespace(executor_settings=settings),
        run_uuid="run",
        logger=logging.getLogger(),
        status_rate_limiter=nullcontext(),
        get_status_command=lambda: "squeue",
        report_job_success=lambda *_: outcomes.append("success"),
        report_job_error=lambda *_, **__: outcomes.append("error"),
        _preemption_warning=False,
        _status_query_cycle_rows=[],
        _next_seconds_between_status_checks=1,
        **{f"_status_query_{name}_seconds": 0 for name in ("total", "min", "max")},
        _status_query_calls=0,
    )
    mend_status_checks(executor)
    jobs = [SubmittedJobInfo(None, external_jobid="1", aux={})]
    for queued in queue:  # noqa: B007
        jobs = asyncio.run(check(jobs))
    assert (outcomes, len(jobs)) == (([expected], 0) if expected else ([], 1))
