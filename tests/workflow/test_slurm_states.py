"""The Slurm plugin's status query, against stand-ins for `squeue` and `sacct`."""

import asyncio
import logging
import os
from types import SimpleNamespace

import pytest
import snakemake_executor_plugin_slurm as plugin
from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo

from ccsvm._workflow.slurm import mend_status_checks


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
