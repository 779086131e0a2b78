"""Trying learners on folds, side by side."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from typing import NamedTuple, TypeVar

import numpy as np
from sklearn.utils import check_random_state

from ccsvm import progress
from ccsvm.data.dataset import Dataset
from ccsvm.data.folds import Seed
from ccsvm.model.parts.part import Part
from ccsvm.svm.solver.threads import allowed_threads, limit_threads, one_blas_thread

Pairs = list[tuple[Dataset, Dataset]]  # each fold's training and test rows, encoded
Result = TypeVar("Result")

_SECONDS_PER_REPORT = 0.2


class Trial(NamedTuple):
    """The scores of the folds' test rows, each fold's model, and how to fit one to all rows."""

    scores: np.ndarray
    fold_scorer: Callable[[int], Part]
    refit: Callable[[Dataset], Part]


def trial_of(fit: Callable[[Dataset, int], Part], pairs: Pairs) -> Trial:
    """The trial of a learner that takes nothing from the test rows.

    `fit` is told the number of the fold, or -1 for all rows.
    """
    scorers, scores = [], []
    for fold, (train, test) in enumerate(pairs):
        with progress.part(fold / len(pairs), (fold + 1) / len(pairs)):
            scorers.append(fit(train, fold))
        scores.append(scorers[-1](test.features))
    return Trial(np.concatenate(scores), scorers.__getitem__, lambda data: fit(data, -1))


def log_loss(log_odds: np.ndarray, pairs: Pairs) -> float:
    """The summed, weighted loss of the scores of the test rows."""
    y = np.concatenate([test.y for _, test in pairs])
    weights = np.concatenate([test.row_weights() for _, test in pairs])
    return float((weights * (np.logaddexp(0, log_odds) - y * log_odds)).sum())


def class_sample(
    data: Dataset, most: int, random: np.random.Generator, ratio: float = np.inf
) -> tuple[Dataset, float]:
    """Up to `most` rows of each class, and what to add to log-odds that are learnt from them.

    A class is also cut to `ratio` times the other, though not below a third of `most`.
    """
    sides = [np.flatnonzero(data.y == label) for label in (0, 1)]
    limit = int(np.clip(ratio * min(map(len, sides)), most // 3, most))
    kept = [random.permutation(side)[:limit] for side in sides]
    shift = np.log(len(sides[1]) / len(kept[1]) * len(kept[0]) / len(sides[0]))
    return data.take(np.sort(np.concatenate(kept))), float(shift)


def seed_of(random_state: Seed) -> int:
    return int(check_random_state(random_state).randint(1 << 30))


def side_by_side(jobs: Sequence[Callable[[], Result]]) -> list[Result]:
    """The jobs' results, from as many threads as are allowed. Their progress is averaged."""
    threads = allowed_threads()

    if threads == 1:  # starting a thread takes as long as some jobs do
        results = []
        with one_blas_thread():
            for index, job in enumerate(jobs):
                with progress.part(index / len(jobs), (index + 1) / len(jobs)):
                    results.append(job())
        return results
    shares, stopped = [0.0] * len(jobs), threading.Event()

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
