"""Compression and zip archives, which are known by their first bytes."""

import io
import lzma
import re
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa

from ccsvm.data.text import counted, listing
from ccsvm.errors import InputError

# What unpacking a damaged file raises, besides OSError.
ERRORS = (EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, pa.ArrowInvalid)
MAX_HELD_BYTES = 2_000_000_000

_SIGNATURE = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh\d1AY&SY)|(?P<zstd>\x28\xb5\x2f\xfd)|(?P<lz4>\x04\x22\x4d\x18)"
    rb"|(?P<xz>\xfd7zXZ\0)|(?P<zip>PK\x03\x04)"
)
_WORKBOOK_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml"}
_DOCUMENT = re.compile(r"readme|licen[cs]e|\.(md|pdf|html?|docx?|rtf|names|json|png|jpe?g)$", re.I)
_MOST_LAYERS = 4  # an archive can be made to hold itself


def unpacked(source: str, stream: Any, notes: list[str]) -> io.BufferedReader:
    """The content inside all layers, which is unpacked only as far as it is read."""
    for _ in range(_MOST_LAYERS):
        stream = io.BufferedReader(stream)
        if not (found := _SIGNATURE.match(stream.peek())):
            return stream
        if found.lastgroup == "xz":
            stream = lzma.LZMAFile(stream)  # noqa: SIM115 (the caller closes the file beneath)
        elif found.lastgroup != "zip":
            stream = pa.input_stream(stream, compression=found.lastgroup)
        else:
            stream = io.BufferedReader(seekable(source, stream))
            archive = zipfile.ZipFile(stream)
            if _WORKBOOK_PARTS.intersection(archive.namelist()):
                stream.seek(0)
                return stream
            stream = _only_table(source, archive, notes)
    raise InputError(f"{source}: it is packed over {_MOST_LAYERS - 1} times; unpack it")


def seekable(source: str, stream: io.BufferedReader) -> pa.NativeFile:
    """For formats that are not read from start to end: the plain file, or else a copy."""
    if isinstance(stream.raw, pa.OSFile):
        stream.raw.seek(0)
        return stream.detach()
    copy = pa.BufferOutputStream()
    while block := stream.read(2**20):
        copy.write(block)
        if copy.tell() > MAX_HELD_BYTES:
            raise InputError(
                f"{source}: past the limit of {MAX_HELD_BYTES / 10**9:g} GB for this format "
                "when it is packed or piped; give the plain file"
            )
    return pa.BufferReader(copy.getvalue())


def _only_table(source: str, archive: zipfile.ZipFile, notes: list[str]) -> Any:
    files = [
        name
        for name in archive.namelist()
        if not name.endswith("/") and not PurePosixPath(name).name.startswith(".")
    ]
    tables = [name for name in files if not _DOCUMENT.search(PurePosixPath(name).name)] or files
    if len(tables) != 1:
        held = f"{listing(tables)}; unpack it and give one table" if tables else "no file"
        raise InputError(f"{source}: this archive holds {held}")
    if len(files) > 1:
        notes.append(f"read {tables[0]!r}, of the archive's {counted(len(files), 'file')}")
    try:
        return archive.open(tables[0])
    except RuntimeError as error:  # a password, or a rare method of compression
        raise InputError(f"{source}: cannot be read: {error}") from error
