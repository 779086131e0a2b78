"""The folder's lock on a filesystem without `flock`."""

import errno
import signal
import subprocess
import sys

import pytest

TAKE_LOCK = """
import fcntl, os, pathlib, socket, sys

def flock(*_):
    raise OSError({error}, os.strerror({error}))

fcntl.flock, socket.gethostname = flock, lambda: {host!r}
from ccsvm._workflow import lock

lock._LEASE_SECONDS = 2
held = lock.lock_folder(pathlib.Path.cwd())
print("locked", flush=True)
sys.stdin.read()
"""


@pytest.mark.parametrize(("error", "host"), [(errno.ENOSYS, "login2"), (errno.ENOLCK, "login1")])
def test_it_refuses_a_second_run_and_frees_itself_after_a_kill(tmp_path, error, host):
    def command(host):
        return [sys.executable, "-c", TAKE_LOCK.format(error=error, host=host)]

    def second_run():
        return subprocess.run(command(host), cwd=tmp_path, input="", capture_output=True, text=True)

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command("login1"), cwd=tmp_path, **pipes) as first:
        assert first.stdout.readline() == b"locked\n"
        assert "another run is working" in second_run().stderr
        first.send_signal(signal.SIGKILL)
    assert second_run().stdout == "locked\n"
