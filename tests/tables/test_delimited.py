import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ccsvm.errors import InputError
from ccsvm.tables import formats, limits, read_chunks, read_table, read_task


def plain(frame, **options):
    return frame.to_csv(index=False, **options)


def with_line(frame, position, line):
    lines = plain(frame).splitlines()
    lines.insert(position, line)
    return "\n".join(lines) + "\n"


def grouped_digits(frame, marks):
    amounts = [f"{value:,.2f}".translate(str.maketrans(",.", marks)) for value in frame.amount]
    return frame.assign(amount=amounts)


RESAVED = {
    "semicolons and decimal commas": lambda f: plain(f, sep=";", decimal=","),
    "tabs": lambda f: plain(f, sep="\t"),
    "bars": lambda f: plain(f, sep="|"),
    "spaces": lambda f: plain(f, sep=" "),
    "quoted decimal commas": lambda f: plain(f, decimal=","),
    "BOM": lambda f: "\ufeff" + plain(f[f.columns[::-1]]),
    "CRLF": lambda f: plain(f, lineterminator="\r\n"),
    "CR": lambda f: plain(f, lineterminator="\r"),
    "all quoted": lambda f: plain(f, quoting=csv.QUOTE_ALL),
    "space after separator": lambda f: plain(f, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "separator at each end": lambda f: plain(f).replace("\n", ",\n"),
    "separator after data only": lambda f: plain(f).replace("\n", ",\n").replace(",\n", "\n", 1),
    "row numbers": lambda f: f.to_csv(),
    "title": lambda f: "Claims; first quarter, 2024\n\n" + plain(f),
    "padded title": lambda f: "Claims,,,,\nRows:,150,,,\n,,,,\n" + plain(f),
    "title with commas": lambda f: "Claims, all, of, the, first, quarter\n" + plain(f),
    "comment": lambda f: "# by Ann, Bo, Cy, Di, Ed\n" + plain(f),
    "sep line": lambda f: "sep=;\n" + plain(f, sep=";"),
    "group names": lambda f: ",money,time,,outcome\n" + plain(f),
    "units": lambda f: with_line(f, 1, ",EUR,days,,"),
    "empty rows": lambda f: with_line(f, 9, "\n  \n,,,,") + ",,,,\n\n",
    "repeated header": lambda f: with_line(f, 70, ",".join(f.columns)),
    "totals": lambda f: plain(f) + "Total,99999,12,,\n",
    "spaces in header": lambda f: plain(f.rename(columns=lambda name: f" {name} ")),
    "label spellings": lambda f: plain(f).replace("yes", " YES ", 3).replace(",no\n", ",No.\n", 4),
    "category spellings": lambda f: plain(f).replace("new town", "New\u00a0 Town", 5),
    "thousands commas": lambda f: plain(grouped_digits(f, ",.")),
    "thousands points": lambda f: plain(grouped_digits(f, ".,"), sep=";", decimal=","),
    "thousands spaces": lambda f: plain(grouped_digits(f, "\u202f,"), sep=";"),
    "currency": lambda f: plain(f.assign(amount=[f"${value:,}" for value in f.amount])),
    "unit in cells": lambda f: plain(f.assign(amount=[f"{value} EUR" for value in f.amount])),
    "minus sign": lambda f: plain(f).replace("-", "\u2212"),
}


@pytest.mark.parametrize("form", RESAVED)
def test_resaved_forms_give_the_values_that_were_saved(form, claims, save):
    task = read_task(save(RESAVED[form](claims)), "fraud")
    assert set(task.features) == {"amount", "days late", "region"}
    for name in task.features:
        assert task.features[name].tolist() == claims[name].tolist()
    assert task.y.tolist() == (claims.fraud == "yes").tolist()
    assert (task.positive, task.negative) == ("yes", "no")


@pytest.mark.parametrize("form", ["title", "units", "repeated header", "totals"])
def test_every_skipped_line_is_reported(form, claims, save):
    assert len(read_table(save(RESAVED[form](claims))).notes) == 1
    assert read_table(save(claims)).notes == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("C1,5,1,north", "line 8 has 4 fields, but the header has 5"),
        ("C1,5,1,2,north,no", "line 8 has 6 fields"),
        ("C1,5,1,2,north,", "line 8 has 6 fields"),
        ('C1,5,1,north,"no', "line 8 has a quote that is not closed"),
        ("C1,-inf,1,north,no", "'amount', '-inf' on line 8 is infinite"),
        ("C1,1e400,1,north,no", "'1e400' on line 8 is infinite"),
    ],
)
def test_a_bad_line_is_named(line, message, claims, save):
    with pytest.raises(InputError, match=message):
        read_task(save(with_line(claims, 7, line)), "fraud")


def test_line_numbers_count_breaks_inside_quotes(save):
    table = read_table(save('a,b\n1,"x\ny"\n\n2,z\n'))
    assert table.positions.tolist() == [2, 5]
    assert table.cells["b"].to_pylist() == ["x\ny", "z"]


def test_files_that_are_no_table(claims, save, tmp_path):
    (latin := tmp_path / "latin.csv").write_bytes(plain(claims).encode().replace(b"w", b"\xe9"))
    for path, message in [
        (latin, "not UTF-8"),
        (tmp_path / "absent.csv", "No such file"),
        (tmp_path, "folder"),
        (save("", "empty.csv"), "no rows"),
        (save("a,b\n", "header.csv"), "no rows"),
        (save(plain(claims, header=False), "bare.csv"), "line 1 looks like data"),
        (save("a,a,y\n1,2,x\n3,4,z\n", "twice.csv"), "several columns are named 'a'"),
    ]:
        with pytest.raises(InputError, match=message):
            read_table(path)


def test_numbers_can_name_columns(save):
    frame = pd.DataFrame(np.random.default_rng(0).random((30, 4))).assign(y=["a", "b", "b"] * 10)
    assert read_table(save("Spectra\n" + plain(frame))).names == ["0", "1", "2", "3", "y"]


@pytest.mark.parametrize("cell", ["n/a", "unknown", "?"])
def test_a_first_row_of_missing_values_is_not_units(cell, save):
    assert len(read_table(save(f"a,b\n{cell},{cell}\n1,2\n3,4\n5,6\n"))) == 4


CELLS = st.sampled_from(["", "1", "2.5", "-3", "red", "a, b", "x;y", 'say "hi"', "two\nlines", "é"])


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(
    rows=st.lists(st.tuples(st.sampled_from("017"), CELLS, CELLS), min_size=1, max_size=12),
    separator=st.sampled_from(",;\t"),
)
def test_whatever_the_csv_module_writes_is_read_back(rows, separator, tmp_path_factory):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("p", "q", "r"), *rows])
    (path := tmp_path_factory.getbasetemp() / "written.csv").write_bytes(text.getvalue().encode())
    assert [tuple(row.values()) for row in read_table(path).cells.to_pylist()] == rows


@pytest.mark.parametrize("rows", [1, 2, 3])
def test_a_record_may_run_over_the_end_of_a_chunk(rows, save, monkeypatch):
    monkeypatch.setattr(limits, "_CHUNK_CELLS", 10 * rows)
    table = read_table(save('a,b\n1,w\n2,"x\n3,y"\n4,"z"\n,\n5,w\nTotal,\n'))
    assert table.cells["b"].to_pylist() == ["w", "x\n3,y", "z", "w"]
    assert table.positions.tolist() == [2, 3, 5, 7]


def test_chunks_are_bounded_and_add_up(claims, save, monkeypatch):
    whole = read_table(path := save(claims))
    monkeypatch.setattr(limits, "_CHUNK_CELLS", 400)
    assert [len(chunk) for chunk in read_chunks(path)] == [40, 40, 40, 30]
    assert read_table(path).cells.equals(whole.cells)


def test_reading_stops_at_a_limit(claims, save, monkeypatch):
    monkeypatch.setattr(limits, "_CHUNK_CELLS", 400)
    path = save(plain(pd.concat([claims] * 3)) + "a ragged line that is never reached\n")
    with pytest.raises(InputError, match="more than 100 rows"):
        read_table(path, max_rows=100)
    monkeypatch.setattr(formats, "MAX_CELLS", 500)
    with pytest.raises(InputError, match="more than 500 cells"):
        read_table(path)
    with pytest.raises(InputError, match="20,001 columns are past the limit"):
        read_table(save(("1," * 20_000 + "1\n") * 2))
