"""The order of jobs, and the scheduler's own work."""

import re
import threading
from types import SimpleNamespace

from snakemake.scheduling.job_scheduler import JobScheduler

from ccsvm._workflow.internals.hooks import keep_one_timer


def test_many_rounds_wake_the_scheduler_once():
    scheduler = SimpleNamespace(_open_jobs=threading.Semaphore(0))
    keep_one_timer(scheduler)
    assert vars(scheduler).keys() - {"_open_jobs"} <= vars(JobScheduler).keys()
    for _ in range(2):
        for _ in range(5):
            scheduler._schedule_reevalutation(0.2)
        assert scheduler._open_jobs.acquire(timeout=30)
        assert not scheduler._open_jobs.acquire(timeout=0.1)


def test_longer_fits_have_the_higher_priority(empty):
    empty.config |= {"methods": ["svm", "ramoboost"], "datasets": ["glass", "pima"]}
    plan = empty.run("--dry-run")
    found = re.findall(r"dataset=(\w+), method=(\w+).*\n\s*priority: (\S+)", plan)
    priority = {(dataset, method): float(value) for dataset, method, value in found}
    assert priority["pima", "ramoboost"] > priority["pima", "svm"] > priority["glass", "svm"]
