"""The solver as a citizen of its process: threads, memory and Ctrl-C."""

import signal
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from joblib import Parallel, delayed, parallel_config
from sklearn.metrics.pairwise import rbf_kernel
from threadpoolctl import threadpool_limits

from ccsvm import ConfidenceCostSVC, WeightedSVC, limit_threads
from ccsvm.svm.solver.kernels import Kernel
from ccsvm.svm.solver.products import product
from ccsvm.svm.solver.threads import allowed_threads, spread


def test_limits_from_outside_are_kept():
    with threadpool_limits(1):
        assert allowed_threads() == 1
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(allowed_threads).result() == 1
    with parallel_config("loky", inner_max_num_threads=1):
        assert Parallel(2)(delayed(allowed_threads)() for _ in range(2)) == [1, 1]


@pytest.mark.parametrize("threads", [1, 3])
def test_work_is_covered_once_by_the_allowed_threads(threads):
    parts = []
    with limit_threads(threads):
        spread(lambda *part: parts.append(range(*part)), 10, work=1e9)
    assert len(parts) == threads
    assert sorted(item for part in parts for item in part) == list(range(10))


def test_kernel_values_are_exact_over_the_range_of_exp():
    X = np.linspace(0, 30, 500)[:, None]
    values = product(Kernel("rbf", 1.0), X[:1], np.ones((1, 1)), X)
    np.testing.assert_allclose(values + 1, rbf_kernel(X[:1], X, gamma=1), rtol=0, atol=1e-14)


def test_memory_follows_the_cache_and_not_the_square_of_the_rows():
    X = np.random.default_rng(0).normal(size=(12_000, 4))
    y = X[:, 0] > 1.3
    model = ConfidenceCostSVC(cache_size=5, cost_factors=[2, 8]).fit(X[:200], y[:200])
    tracemalloc.start()
    model.fit(X, y).decision_function(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * len(X) ** 2 / 15


def test_ctrl_c_stops_a_fit():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(20_000, 3)), random.random(20_000) < 0.5
    model = WeightedSVC(C=1e9, gamma=30)
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            model.fit(X, y)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
    assert not hasattr(model, "converged_")
