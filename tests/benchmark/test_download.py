"""Downloads from a loopback server that misbehaves as told."""

import gzip
import hashlib
import io
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ccsvm.benchmark.catalog import RawFile
from ccsvm.benchmark.download import Download, download_file
from ccsvm.errors import InputError
from ccsvm.paths import project_root

GLASS = (project_root() / "resources/data/glass/glass.data").read_bytes()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path not in self.server.files:
            return self.send_error(404)
        content = self.server.files[self.path]
        fault = self.server.faults.pop(0) if self.server.faults else None
        if fault == "502":
            return self.send_error(502)
        if isinstance(fault, tuple):
            self.send_response(fault[0])
            self.send_header("Retry-After", fault[1])
            return self.end_headers()
        if fault == "silence":
            return self.server.closing.wait()
        self.send_response(200)
        if self.server.encoding:
            self.send_header("Content-Encoding", self.server.encoding)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write({"cut": content[:100], "wrong": content[::-1]}.get(fault, content))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.faults, server.requests, server.encoding = {}, [], [], None
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.closing = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr("time.sleep", (seconds := []).append)
    return seconds


@pytest.fixture
def fetch(catalog, server, tmp_path, pauses):
    """Download glass, whose publisher is now the loopback server."""
    source = replace(catalog["glass"], url=f"{server.url}/legacy", zip_url=f"{server.url}/all.zip")

    def fetch(file=source.files[0], mirror=None, attempts=3, timeout=5):
        download_file(str(tmp_path / "raw"), Download(source, file, mirror, timeout, attempts))
        return (tmp_path / "raw").read_bytes()

    return fetch


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def compressed(content):
    """Unix `compress` output with only 9-bit literal codes, which holds for under 256 bytes."""
    codes = sum(byte << 9 * position for position, byte in enumerate(content))
    return b"\x1f\x9d\x90" + codes.to_bytes((9 * len(content) + 7) // 8, "little")


@pytest.mark.parametrize("fault", ["502", "cut", "wrong", "silence"])
def test_a_passing_fault_is_retried(server, fetch, fault):
    server.files["/legacy/glass.data"], server.faults = GLASS, [fault]
    assert fetch(timeout=1) == GLASS
    assert set(server.requests) == {"/legacy/glass.data"}


def test_a_short_outage_is_waited_out(server, fetch, pauses):
    server.files["/legacy/glass.data"], server.faults = GLASS, ["502", "cut", "502", "wrong"]
    assert fetch(attempts=5) == GLASS
    assert pauses == [3, 6, 12]


@pytest.mark.parametrize(
    ("status", "header", "expected"),
    [(429, "40", [40]), (503, "7", [7]), (503, "86400", [300]), (503, "soon", [])],
)
def test_a_server_says_how_long_to_wait(server, fetch, pauses, status, header, expected):
    server.files["/legacy/glass.data"], server.faults = GLASS, [(status, header)]
    assert fetch() == GLASS
    assert pauses == expected


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("502", "HTTP 502"), ("cut", "ChunkedEncodingError"), ("wrong", "wrong checksum")],
)
def test_a_lasting_fault_is_named_and_leaves_no_file(server, fetch, tmp_path, fault, cause):
    server.files["/legacy/glass.data"], server.faults = GLASS, [fault] * 2
    with pytest.raises(InputError, match=f"glass.data: {cause}.*all.zip: HTTP 404.*mirror"):
        fetch(attempts=2)
    assert server.requests == ["/legacy/glass.data"] * 2 + ["/all.zip"]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "members",
    [
        {"folder/glass.data": GLASS},
        {"other.zip": zipped({"notes": b""}), "inner.zip": zipped({"glass.data": GLASS})},
    ],
)
def test_the_zip_serves_when_the_plain_file_is_gone(server, fetch, members):
    server.files["/all.zip"] = zipped(members)
    assert fetch() == GLASS


@pytest.mark.parametrize("in_zip", [False, True])
def test_compressed_files_are_unpacked(server, fetch, in_zip):
    content = GLASS[:200]
    packed = compressed(content)
    server.files = {"/all.zip": zipped({"a.Z": packed})} if in_zip else {"/legacy/a.Z": packed}
    assert fetch(RawFile("a", hashlib.sha256(content).hexdigest(), packed=True)) == content


@pytest.mark.parametrize(
    ("name", "packed", "layers"),
    [("a.gz", False, 0), ("a.gz", False, 1), ("a", ".gz", 0), ("a", ".gz", 1), ("a", False, 1)],
)
def test_a_gzip_encoding_may_be_the_files_own_or_the_servers(server, fetch, name, packed, layers):
    archive = gzip.compress(GLASS)
    wanted = archive if name == "a.gz" else GLASS
    file = RawFile(name, hashlib.sha256(wanted).hexdigest(), packed)
    served = archive if file.served_name == "a.gz" else GLASS
    server.files[f"/mirror/glass/{file.served_name}"] = gzip.compress(served) if layers else served
    server.encoding, server.faults = "gzip", ["wrong"]
    assert fetch(file, mirror=f"{server.url}/mirror") == wanted


def test_a_real_compressed_file(server, fetch, catalog, shared_data):
    folder = shared_data / "uci/shuttle"
    server.files["/legacy/shuttle.trn.Z"] = (folder / "shuttle.trn.Z").read_bytes()
    assert fetch(catalog["shuttle"].files[0]) == (folder / "shuttle.trn").read_bytes()


def test_a_mirror_replaces_the_publisher(server, fetch):
    server.files = {"/legacy/glass.data": GLASS, "/mirror/glass/glass.data": GLASS}
    assert fetch(mirror=f"{server.url}/mirror/") == GLASS
    with pytest.raises(InputError, match="HTTP 404"):
        fetch(mirror=f"{server.url}/empty")
    assert "/legacy/glass.data" not in server.requests


def test_a_mirrors_password_stays_out_of_messages(server, fetch):
    with pytest.raises(InputError) as error:
        fetch(mirror=server.url.replace("//", "//user:secret@"))
    assert "secret" not in str(error.value)
