"""Getting a catalogued file from the bundled copy, a mirror or its publisher, verified."""

import gzip
import hashlib
import io
import subprocess
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

import requests
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from ccsvm.benchmark.catalog import RawFile, Source
from ccsvm.errors import InputError
from ccsvm.files import atomic_path

_BACKOFF_FACTOR = 1.5  # pauses of 0, 3, 6, 12, ... seconds
_LONGEST_PAUSE = 300
_GZIP_START = b"\x1f\x8b"
_silent_hosts: set[str] = set()  # so that a firewall costs one timeout, and not one per file


class WrongContentError(Exception):
    """The bytes at an address are not the catalogued file."""


@dataclass(frozen=True)
class Download:
    """`mirror` is a folder or URL with <source>/<file>, or several. They replace the publisher."""

    source: Source
    file: RawFile
    mirror: str | list[str] | None
    timeout: float
    attempts: int

    def addresses(self) -> list[str]:
        source, file = self.source, self.file
        if self.mirror is None:
            return [f"{source.url}/{file.served_name}", *filter(None, [source.zip_url])]
        archives = [_base_name(source.zip_url)] if source.zip_url else []
        names = dict.fromkeys([*file.checksums, file.served_name, *archives])
        mirrors = [self.mirror] if isinstance(self.mirror, str) else self.mirror
        return [f"{top.rstrip('/')}/{source.name}/{name}" for top in mirrors for name in names]

    def is_reachable(self) -> bool:
        """Whether some address seems to have the file, without fetching it."""
        return any(_answers(address, self.timeout) for address in self.addresses())


def download_file(raw: str, download: Download) -> None:
    """Write the first copy that has the right checksum to `raw`."""
    problems = []
    for address in download.addresses():
        try:
            content = _fetch(address, download)
        except (OSError, WrongContentError) as error:
            problems.append(f"{_without_login(address)}: {_reason(error)}")
            continue
        with atomic_path(raw) as partial:
            partial.write_bytes(content)
        return
    raise InputError(
        f"cannot get {download.source.name}/{download.file.name} ({'; '.join(problems)}). "
        "Try again later, or set `mirror` to a folder or URL that holds it"
    )


def _fetch(address: str, download: Download) -> bytes:
    if not _is_url(address):
        return _verified(Path(address).expanduser().read_bytes(), address, download.file)

    # As an adapter of `requests` the policy would miss cut transfers and wrong checksums.
    policy = Retry(
        download.attempts - 1, backoff_factor=_BACKOFF_FACTOR, retry_after_max=_LONGEST_PAUSE
    )
    while True:
        try:
            with requests.get(address, timeout=download.timeout, stream=True) as response:
                response.raise_for_status()
                return _verified(_body(response, address), address, download.file)
        except (requests.RequestException, WrongContentError) as error:
            if not (policy.total and _may_pass(error)):
                raise
            policy = policy.increment("GET", address)
            try:
                policy.sleep(getattr(getattr(error, "response", None), "raw", None))
            except InvalidHeader:
                policy.sleep()


def _body(response: requests.Response, address: str) -> bytes:
    """Some servers call a .gz file's own compression an encoding, which `requests` would undo."""
    headers = response.raw.headers
    if not (address.endswith(".gz") and headers.get("Content-Encoding") in ("gzip", "x-gzip")):
        return response.content
    del headers["Content-Encoding"]
    try:
        inner = gzip.decompress(response.content)
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise WrongContentError(f"damaged gzip ({error})") from error
    return inner if inner.startswith(_GZIP_START) else response.content


def _answers(address: str, timeout: float) -> bool:
    if not _is_url(address):
        return Path(address).expanduser().is_file()
    if (host := urlsplit(address).netloc) in _silent_hosts:
        return False
    try:
        with requests.get(address, timeout=timeout, stream=True) as response:
            response.raise_for_status()
    except requests.HTTPError as error:
        return _may_pass(error)
    except requests.RequestException:
        _silent_hosts.add(host)
        return False
    return True


def _is_url(address: str) -> bool:
    return urlsplit(address).scheme in ("http", "https")


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code >= 500 or error.response.status_code in (408, 429)
    return True


def _verified(content: bytes, name: str, file: RawFile) -> bytes:
    try:
        if name.endswith(".zip"):
            content, name = _zip_member(content, file.served_name), file.served_name
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise WrongContentError(f"damaged zip ({error})") from error
    if file.packed and name.endswith(file.served_name):
        # Python's gzip module cannot read Unix `compress`. A bad stream fails the checksum below.
        content = subprocess.run(["gzip", "-dc"], input=content, capture_output=True).stdout
    if hashlib.sha256(content).hexdigest() not in file.checksums.values():
        raise WrongContentError("wrong checksum")
    return content


def _zip_member(content: bytes, name: str, nested: bool = False) -> bytes:
    """The member with this base name; some of UCI's zips keep it in a second zip."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.namelist():
            if _base_name(member) == name:
                return archive.read(member)
        for member in archive.namelist():
            if member.endswith(".zip") and not nested:
                try:
                    return _zip_member(archive.read(member), name, nested=True)
                except WrongContentError:
                    continue
    raise WrongContentError(f"the zip has no {name}")


def _base_name(path: str) -> str:
    return PurePosixPath(path).name


def _without_login(address: str) -> str:
    parts = urlsplit(address)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def _reason(error: Exception) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"HTTP {error.response.status_code}"
    if isinstance(error, requests.RequestException):
        return type(error).__name__
    return getattr(error, "strerror", None) or str(error)
