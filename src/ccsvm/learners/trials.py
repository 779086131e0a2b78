"""Trying learners on folds, side by side."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from typing import NamedTuple, TypeVar

import numpy as np

from ccsvm import progress
from ccsvm.data.dataset import Dataset
from ccsvm.model.parts.part import Part
from ccsvm.svm.solver.threads import allowed_threads, limit_threads, one_blas_thread

Folds = list[tuple[np.ndarray, np.ndarray]]
Halves = list[tuple[Dataset, Dataset]]  # each fold's training and test rows, encoded
Result = TypeVar("Result")

_ENOUGH_RARE_ROWS, _ENOUGH_ROWS = 1000, 100_000
_SECONDS_PER_REPORT = 0.2


class Trial(NamedTuple):
    """The scores of the folds' test rows, and how to fit the same learner to all rows."""

    scores: np.ndarray
    refit: Callable[[Dataset], Part]


def enough_folds(folds: Folds, y: np.ndarray) -> Folds:
    """The last folds that hold out enough rows to choose and calibrate by."""
    for count in range(1, len(folds)):
        labels = y[held_out_rows(folds[-count:])]
        rare = np.bincount(labels, minlength=2).min()
        if rare >= _ENOUGH_RARE_ROWS or (
            len(labels) >= _ENOUGH_ROWS and 5 * rare >= _ENOUGH_RARE_ROWS
        ):
            return folds[-count:]
    return folds


def held_out_rows(folds: Folds) -> np.ndarray:
    return np.concatenate([test for _, test in folds])


def trial_of(fit: Callable[[Dataset], Part], halves: Halves) -> Trial:
    """The trial of a learner that takes nothing from the test rows."""
    scores = []
    for done, (train, test) in enumerate(halves):
        progress.report(done / len(halves))
        scores.append(fit(train)(test.features))
    return Trial(np.concatenate(scores), fit)


def log_loss(log_odds: np.ndarray, halves: Halves) -> float:
    """The summed, weighted loss of the scores of the test rows."""
    y = np.concatenate([test.y for _, test in halves])
    weights = np.hstack([test.weights for _, test in halves])  # type: ignore[misc]
    return float((weights * (np.logaddexp(0, log_odds) - y * log_odds)).sum())


def side_by_side(jobs: Sequence[Callable[[], Result]]) -> list[Result]:
    """The jobs' results, from as many threads as are allowed. Their progress is averaged."""
    threads, shares, stopped = allowed_threads(), [0.0] * len(jobs), threading.Event()

    def run(index: int) -> Result:
        def note(share: float) -> None:
            if stopped.is_set():  # by Ctrl-C, or another job's error
                raise CancelledError
            shares[index] = share

        with progress.listening(note), limit_threads(max(1, threads // len(jobs))):
            note(0.0)
            result = jobs[index]()
        shares[index] = 1.0
        return result

    with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        try:
            futures = [pool.submit(run, index) for index in range(len(jobs))]
            pending = set(futures)
            while pending:
                done, pending = wait(pending, _SECONDS_PER_REPORT, FIRST_EXCEPTION)
                for future in done:
                    future.result()
                progress.report(sum(shares) / len(shares))
        finally:
            stopped.set()
    return [future.result() for future in futures]
