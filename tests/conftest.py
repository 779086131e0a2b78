import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ccsvm.cli import main


@pytest.fixture
def claims():
    """A small table as a user would bring it, in which large, late claims tend to be fraud."""
    random, rows = np.random.default_rng(0), 150
    fraud = np.arange(rows) % 5 == 2
    return pd.DataFrame(
        {
            "claim": [f"C{number:04}" for number in range(rows)],
            "amount": np.round(random.lognormal(6.5 + fraud, 0.5), 2),
            "days late": np.round(random.normal(6 * fraud, 3), 1),
            "region": random.choice(["north", "south", "new town"], rows),
            "fraud": np.where(fraud, "yes", "no"),
        }
    )


@pytest.fixture
def save(tmp_path):
    """Write a frame as CSV, or text as it is, and give the path."""

    def write(content, name="my table.csv"):
        text = content if isinstance(content, str) else content.to_csv(index=False)
        (path := tmp_path / name).write_bytes(text.encode())
        return path

    return write


@pytest.fixture
def format_samples():
    if "CCSVM_SHARED_DATA" not in os.environ:
        pytest.skip("CCSVM_SHARED_DATA names no folder of real files")
    return Path(os.environ["CCSVM_SHARED_DATA"]) / "formats"


@pytest.fixture
def snakemake_options(monkeypatch):
    """What `ccsvm run` would give Snakemake, which does not run. Nor do its workers start."""
    options = []

    def record(words):
        options[:] = map(str, words)

    monkeypatch.setattr("ccsvm.cli.running.run_snakemake", record)
    monkeypatch.setattr("ccsvm.cli.running.prepare_workers", lambda _: None)
    monkeypatch.setenv("PYTHONSAFEPATH", "")  # so that it is restored
    return options


@pytest.fixture
def ccsvm(capsys):
    """Run a command that must succeed, and give what it printed."""

    def run(*arguments):
        capsys.readouterr()
        status = main(list(map(str, arguments)))
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return printed

    return run


@pytest.fixture
def refusal(capsys):
    """Run a command that must fail with one line and no other output, and give that line."""

    def run(*arguments):
        capsys.readouterr()
        assert main(list(map(str, arguments))) != 0
        printed = capsys.readouterr()
        [line] = printed.err.splitlines()
        assert not printed.out
        return line

    return run
