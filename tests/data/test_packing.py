"""Compression, archives and pipes."""

import bz2
import gzip
import io
import lzma
import os
import sys
import zipfile
from functools import reduce
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

from ccsvm.data.formats import lines, packing, read_table
from ccsvm.errors import InputError


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, each in files.items():
            archive.writestr(name, each)
    return content.getvalue()


PACKED = {
    **{
        codec: lambda content, codec=codec: pa.compress(content, codec, asbytes=True)
        for codec in ("gzip", "zstd", "lz4")
    },
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda content: zipped({"rows": content}),
    "gzip in zip": lambda content: zipped({"rows.gz": gzip.compress(content)}),
}


@pytest.mark.parametrize("form", PACKED)
def test_a_packed_file_reads_like_the_plain_one_whatever_its_name(
    form, claims, save, read, assert_same_task
):
    (path := save("", "a.csv")).write_bytes(PACKED[form](save(claims).read_bytes()))
    assert_same_task(path, save(claims))
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="cannot be read"):
        read(path)


def test_a_plain_file_may_have_the_name_of_a_packed_one(claims, save, assert_same_task):
    assert_same_task(save(claims, "a.csv.gz"), save(claims))


def test_an_archive_must_hold_one_table(claims, save, read, tmp_path, assert_same_task):
    rows, path = save(claims).read_bytes(), tmp_path / "a.zip"
    others = {"data/": "", "__MACOSX/data/._a.csv": "\0", "README.txt": "Claims", "key.pdf": "%PDF"}
    path.write_bytes(zipped({**others, "data/a.csv": rows}))
    assert_same_task(path, save(claims))
    assert read(path).notes == ("read 'data/a.csv', of the archive's 3 files",)
    for content, message in [
        (zipped({"train.csv": rows, "test.csv": rows}), "holds 'train.csv', 'test.csv'; unpack"),
        (zipped({"data/": ""}), "holds no file"),
        (reduce(lambda inner, _: gzip.compress(inner), range(4), rows), "packed over 3 times"),
    ]:
        path.write_bytes(content)
        with pytest.raises(InputError, match=message):
            read(path)


@pytest.mark.parametrize("form", ["gzip", "xz", "zip"])
def test_unpacking_stops_at_a_limit(form, claims, tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "_BLOCK_CHARACTERS", 2000)
    rows = pd.concat([claims] * 300).to_csv().encode() + b"\xff is never reached"
    (path := tmp_path / "a").write_bytes(PACKED[form](rows))
    with pytest.raises(InputError, match="more than 100 rows"):
        read_table(path, max_rows=100)
    monkeypatch.setattr(packing, "MAX_HELD_BYTES", 1000)
    path.write_bytes(PACKED[form](claims.to_parquet()))
    with pytest.raises(InputError, match=r"past the limit .* give the plain file"):
        read_table(path)


@pytest.mark.parametrize("pack", [bytes, PACKED["gzip"], PACKED["xz"], PACKED["zip"]])
@pytest.mark.parametrize("write", ["to_csv", "to_parquet", "to_excel", "to_stata"])
def test_standard_input(write, pack, claims, save, monkeypatch, assert_same_task):
    claims = claims.rename(columns={"days late": "late"})
    index = {"write_index" if write == "to_stata" else "index": False}
    getattr(claims, write)(content := io.BytesIO(), **index)
    output, entrance = os.pipe()
    with os.fdopen(entrance, "wb") as pipe:
        pipe.write(pack(content.getvalue()))
    with os.fdopen(output) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert_same_task(Path("-"), save(claims))
