"""The folder's lock and the compiler's on a filesystem without `flock`."""

import errno
import signal
import subprocess
import sys

import pytest

WITHOUT_FLOCK = """
import contextlib, fcntl, os, pathlib, socket, sys

def flock(*_):
    raise OSError({error}, os.strerror({error}))

fcntl.flock, socket.gethostname = flock, lambda: {host!r}
from ccsvm import locking

locking._LEASE_SECONDS = 2
"""
TAKE_LOCK = """
from ccsvm._workflow.session import lock_folder

lock_folder(pathlib.Path.cwd(), held := contextlib.ExitStack())
print("locked", flush=True)
sys.stdin.read()
"""
COMPILE = """
import numba, numpy
from ccsvm.svm.solver.compiling import compiled

@compiled
def first(values):
    return values[0]

if "die" in sys.argv:
    numba.core.dispatcher.Dispatcher.compile = lambda *_: os.kill(os.getpid(), 9)
print(first(numpy.ones(1)))
"""


@pytest.mark.parametrize(("error", "host"), [(errno.ENOSYS, "login2"), (errno.ENOLCK, "login1")])
def test_it_refuses_a_second_run_and_frees_itself_after_a_kill(tmp_path, error, host):
    def command(host):
        return [sys.executable, "-c", WITHOUT_FLOCK.format(error=error, host=host) + TAKE_LOCK]

    def second_run():
        return subprocess.run(command(host), cwd=tmp_path, input="", capture_output=True, text=True)

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command("login1"), cwd=tmp_path, **pipes) as first:
        assert first.stdout.readline() == b"locked\n"
        assert "another run is working" in second_run().stderr
        first.send_signal(signal.SIGKILL)
    assert second_run().stdout == "locked\n"


@pytest.mark.parametrize("error", [errno.ENOSYS, errno.ENOLCK])
def test_a_node_that_dies_while_compiling_holds_up_no_other(tmp_path, error):
    def run(host, *arguments):
        (tmp_path / "job.py").write_text(WITHOUT_FLOCK.format(error=error, host=host) + COMPILE)
        command = [sys.executable, tmp_path / "job.py", *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=120)

    assert run("node1", "die").returncode == -signal.SIGKILL
    assert run("node2").stdout == "1.0\n"
