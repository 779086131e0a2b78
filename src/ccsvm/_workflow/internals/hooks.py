"""Wraps Snakemake's execution of a workflow that has our rules.

`onstart` and its kin would not do: Snakemake ignores those of a module.
"""

import gc
import logging
import signal
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from ccsvm._workflow import console
from ccsvm._workflow.internals import require
from ccsvm._workflow.internals.log_filter import BriefConsole
from ccsvm._workflow.internals.reading import reading_of
from ccsvm._workflow.internals.slurm import mend_status_checks
from ccsvm._workflow.plan import Study
from ccsvm._workflow.session import Session, lock_folder
from ccsvm._workflow.workers import stop_workers

_READ = "execute _onstart remote_exec rules current_basedir.get_path_or_uri"
_EXECUTED = """dag_settings.allowed_rules execution_settings.use_threads
    scheduling_settings.max_jobs_per_timespan"""
_STARTED = """dag.needrun_jobs
    scheduler._executor scheduler._open_jobs scheduler._schedule_reevalutation"""
_OF_RULES = "basedir is_run shadow_depth has_wildcards output"


def attach(workflow: Any, study: Study, logger: logging.Logger) -> None:
    """Call this from a file in the folder of our rules, once for each use of them."""
    require(workflow, _READ)
    gc.freeze()  # else collections, the one at exit above all, walk all that Snakemake imported
    if not isinstance(workflow.execute, _Execution):
        workflow.execute = _Execution(workflow, logger)
    workflow.execute.add(study)


class _Execution:
    def __init__(self, workflow: Any, logger: logging.Logger) -> None:
        self._workflow, self._logger = workflow, logger
        self._execute = workflow.execute
        self._is_main = False
        self._rule_folders: set[str] = set()
        self._studies: dict[Path, tuple[Study, Path]] = {}
        self._sessions: list[Session] = []
        self._cleanup = ExitStack()
        self._interrupted = False

    def add(self, study: Study) -> None:
        reading = reading_of(self._workflow)
        self._is_main |= not reading.is_module or bool(study.planned)
        self._rule_folders.add(_folder(self._workflow.current_basedir))
        self._studies[reading.base / study.results] = study, reading.base

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        def start(log: Any) -> None:
            self._start()
            their_start(log)

        workflow = self._workflow
        their_start, workflow._onstart = workflow._onstart, start
        try:
            with console.errors_as_one_line(), self._cleanup:
                self._adjust_settings()
                self._catch_interrupts()
                return self._execute(*arguments, **options)
        except (KeyboardInterrupt, Exception):
            if self._interrupted:
                console.exit_interrupted()
            if self._sessions and self._is_main:
                console.show_incomplete()
            raise

    def _adjust_settings(self) -> None:
        workflow = self._workflow
        require(workflow, _EXECUTED)
        for rule in workflow.rules:
            require(rule, _OF_RULES)
        self._share_workers()
        if workflow.remote_exec:
            # Nothing is submitted from here, and the limiter's timer holds the node for a second.
            workflow.scheduling_settings.max_jobs_per_timespan = None

    def _is_ours(self, rule: Any) -> bool:
        return _folder(rule.basedir) in self._rule_folders

    def _share_workers(self) -> None:
        """Run jobs in threads; else each starts Snakemake again, even inside one submission."""
        workflow = self._workflow
        allowed = workflow.dag_settings.allowed_rules
        rules = [rule for rule in workflow.rules if not allowed or rule.name in allowed]
        # Another workflow's rule may rely on having a process of its own.
        if not any(rule.is_run or rule.shadow_depth for rule in rules if not self._is_ours(rule)):
            workflow.execution_settings.use_threads = True

    def _catch_interrupts(self) -> None:
        def interrupt(*_: Any) -> None:
            self._interrupted = self._logger.disabled = True  # the jobs that we stop did not fail
            stop_workers()
            raise KeyboardInterrupt

        previous = signal.getsignal(signal.SIGINT)
        if previous != signal.SIG_IGN and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, interrupt)
            self._cleanup.callback(signal.signal, signal.SIGINT, previous)

    def _start(self) -> None:
        workflow = self._workflow
        require(workflow, _STARTED)
        jobs = [job for job in workflow.dag.needrun_jobs() if self._is_ours(job.rule)]
        if not jobs:
            return
        lock_folder(Path.cwd(), self._cleanup)
        mend_status_checks(workflow.scheduler._executor)
        keep_one_timer(workflow.scheduler)
        paths = [Path(path) for job in jobs for path in (*job.output, *job.log)]
        for results, outputs in self._by_study(paths).items():
            self._sessions.append(session := Session(*self._studies[results], outputs))
            self._cleanup.push(lambda failure, *_, s=session: self._end(s, failure is None))
        if self._is_main:
            BriefConsole().apply_to(self._logger)

    def _by_study(self, paths: list[Path]) -> dict[Path, list[Path]]:
        """A named experiment's folder lies inside the default one's, so the longest match wins."""
        folders = sorted(self._studies, reverse=True)
        shares: dict[Path, list[Path]] = {}
        for path in paths:
            if folder := next((f for f in folders if path.is_relative_to(f)), None):
                shares.setdefault(folder, []).append(path)
        return shares

    def _end(self, session: Session, succeeded: bool) -> None:
        # On a full disk the claims stay, as after a kill.
        with suppress(OSError):
            session.end()
        if succeeded:
            rules = [rule for rule in self._workflow.rules if not rule.has_wildcards()]
            session.succeed(Path(path) for rule in rules for path in rule.output)


def keep_one_timer(scheduler: Any) -> None:
    """Each scheduling round sets a timer for another, so every job would add a round per second."""
    pending = threading.Lock()

    def wake() -> None:
        pending.release()
        scheduler._open_jobs.release()

    def set_timer(delay: float) -> None:
        if pending.acquire(blocking=False):
            timer = threading.Timer(delay, wake)
            timer.daemon = True  # or the run would wait for it at the end
            timer.start()

    scheduler._schedule_reevalutation = set_timer


def _folder(source: Any) -> str:
    return source.get_path_or_uri(secret_free=True)
