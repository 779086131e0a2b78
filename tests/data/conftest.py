import pandas as pd
import pytest

from ccsvm.data.options import TableOptions
from ccsvm.data.task import read_task


@pytest.fixture
def read(save):
    """The task of a frame, some text or a file."""

    def task(content, target="fraud", test=None, **options):
        path = content if hasattr(content, "suffix") else save(content)
        test = None if test is None else save(test, "test.csv")
        return read_task(path, TableOptions(target, **options), test)

    return task


@pytest.fixture
def assert_same_task(read):
    def check(path, expected):
        task, expected = read(path), read(expected)
        pd.testing.assert_frame_equal(task.data.features, expected.data.features)
        assert task.data.y.tolist() == expected.data.y.tolist()
        assert task.columns == expected.columns

    return check
