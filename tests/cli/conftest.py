import pytest

from ccsvm.cli import main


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
