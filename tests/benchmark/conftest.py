import os
from pathlib import Path

import pytest
from threadpoolctl import threadpool_limits

from ccsvm.benchmark.catalog import load_catalog


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """As in a job. OpenMP's threads crawl when other tests hold the cores."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def catalog():
    return load_catalog()


@pytest.fixture(scope="session")
def shared_data():
    if "CCSVM_SHARED_DATA" not in os.environ:
        pytest.skip("CCSVM_SHARED_DATA does not name a folder of real data files")
    return Path(os.environ["CCSVM_SHARED_DATA"])
