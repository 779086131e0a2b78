"""Status checks that end. Left alone, the Slurm plugin (2.8) waits for ever in these cases.

With `squeue` it takes a job that was purged between two checks for a running one; with `sacct` it
does not know the state "CANCELLED by <uid>"; it expects a requeue that may never come; it takes any
state that it does not know for a running job's; and it forgets all jobs when a query fails.
"""

import sys
import time
from collections.abc import AsyncIterator
from typing import Any

from ccsvm._workflow.internals import require

_PLUGIN = "snakemake_executor_plugin_slurm"
_LONGEST_PAUSE = 180
_MAY_BE_REQUEUED = {"PREEMPTED", "NODE_FAIL"}
# The accounts can lag behind the queue, and then still show one of these.
_UNDER_WAY = {"PENDING", "RUNNING", "SUSPENDED", "COMPLETING", "REQUEUED", "RESIZING"}


def mend_status_checks(executor: Any) -> None:
    if type(executor).__module__ != _PLUGIN:
        return
    plugin: Any = sys.modules[_PLUGIN]
    require(plugin, "query_job_status query_job_status_squeue query_job_status_sacct")
    require(executor, "check_active_jobs run_uuid workflow.executor_settings")
    query, check = plugin.query_job_status, executor.check_active_jobs
    active: list[str] = []
    failed: set[str] = set()
    last_change = time.monotonic()

    async def check_active_jobs(jobs: list[Any]) -> AsyncIterator[Any]:
        nonlocal last_change
        active[:] = [job.external_jobid for job in jobs]
        running = [job async for job in check(jobs)]
        if not running or len(running) < len(jobs):
            last_change = time.monotonic()
        # The plugin's own pauses grow so fast that a short job is noticed after twice its time.
        pause = min((time.monotonic() - last_change) / 10, _LONGEST_PAUSE)
        shortest = executor.workflow.executor_settings.init_seconds_before_status_checks
        executor.next_seconds_between_status_checks = max(shortest, pause)
        for job in running:
            yield job

    async def query_job_status(_: str, logger: Any) -> tuple[dict[str, str], float]:
        nonlocal failed
        states, seconds = await query(plugin.query_job_status_squeue(executor.run_uuid), logger)
        if states is None:
            return {}, 0.0
        queued = set(map(_array_of, states))
        if purged := [job for job in active if _array_of(job) not in queued]:
            past, _ = await query(plugin.query_job_status_sacct(executor.run_uuid), logger)
            # Without accounts the outcome is unknown, and outputs on disk may be an older run's.
            past = dict.fromkeys(purged, "FAILED") if past is None else past
            states = {job: state.partition(" ")[0] for job, state in past.items()} | states
        # The plugin gets one check to act on a failure, and Slurm gets as long to requeue the job.
        now = {job for job, state in states.items() if _has_failed(state, _array_of(job) in queued)}
        states |= dict.fromkeys(now & failed, "FAILED")
        failed = now
        return states, seconds

    executor.check_active_jobs, plugin.query_job_status = check_active_jobs, query_job_status


def _has_failed(state: str, is_queued: bool) -> bool:
    return state in _MAY_BE_REQUEUED if is_queued else state not in (*_UNDER_WAY, "COMPLETED")


def _array_of(job: str) -> str:
    return job.partition("_")[0]
