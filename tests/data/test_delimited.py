import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ccsvm.data import formats, limits
from ccsvm.data.formats import lines, read_chunks, read_table
from ccsvm.errors import InputError


def plain(frame, **options):
    return frame.to_csv(index=False, **options)


def with_line(frame, position, line):
    rows = plain(frame).splitlines()
    rows.insert(position, line)
    return "\n".join(rows) + "\n"


def grouped_digits(frame, marks):
    amounts = [f"{value:,.2f}".translate(str.maketrans(",.", marks)) for value in frame.amount]
    return frame.assign(amount=amounts)


RESAVED = {
    "semicolons and decimal commas": lambda f: plain(f, sep=";", decimal=","),
    "tabs": lambda f: plain(f, sep="\t"),
    "bars": lambda f: plain(f, sep="|"),
    "spaces": lambda f: plain(f, sep=" "),
    "aligned": lambda f: " " + plain(f, sep=" ").replace("\nC", "  \n  C"),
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
    "closing line": lambda f: plain(f) + "(150 rows)\n",
    "closing lines": lambda f: plain(f) + "\n\nSum in group 1: 4,602\n\nBy Ann, Bo, Cy\n",
    "closing rule": lambda f: plain(f) + "-----\nEnd\n",
    "Markdown fence": lambda f: "```csv\n" + plain(f) + "```\n",
    "padded closing line": lambda f: plain(f) + "Source: head office,,,,\n",
    "totals and closing line": lambda f: plain(f) + "Total,99999,12,,\nEnd of report\n",
    "closing line after separators": lambda f: RESAVED["separator after data only"](f) + "End\n",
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
def test_resaved_forms_give_the_values_that_were_saved(form, claims, save, read):
    task = read(save(RESAVED[form](claims)))
    assert set(task.data.features) == {"amount", "days late", "region"}
    for name in task.data.features:
        assert task.data.features[name].tolist() == claims[name].tolist()
    assert task.data.y.tolist() == (claims.fraud == "yes").tolist()
    assert (task.labels.positive, task.labels.negative) == ("yes", "no")


@pytest.mark.parametrize("form", ["title", "units", "empty rows", "repeated header", "totals"])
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
    ],
)
def test_a_bad_line_is_named(line, message, claims, save, read):
    with pytest.raises(InputError, match=message):
        read(save(with_line(claims, 7, line)))


@pytest.mark.parametrize("characters", [1000, *range(20, 50, 7)])
def test_closing_text_is_skipped_with_a_note(characters, save, monkeypatch):
    monkeypatch.setattr(lines, "_BLOCK_CHARACTERS", characters)
    table = read_table(save("a,b\nred car,1\nbus,2\nvan,3\n\nSource: us\nAll rights reserved\n"))
    assert table.cells["b"].to_pylist() == ["1", "2", "3"]
    assert table.notes[-1] == "skipped 2 closing lines of text, from line 6"


@pytest.mark.parametrize(
    ("first", "end"),
    [
        ("claim", "C01"),
        ("claim", "C0150,12.5,3"),
        ("claim", "C0150,12.5\n\nSource: head office"),
        ("claim", "\nSource: head office\nC0150,12.5,3,north,no"),
        ("amount", "12"),
        ("amount", "NA,C0150"),
        ("region", "new to"),
        ("region", "new town,C0150"),
        ("remark", "rang twice and then wrote to the head off"),
    ],
)
def test_a_cut_off_row_is_no_closing_text(first, end, claims, save):
    frame = claims.assign(remark="rang twice about it") if first == "remark" else claims
    with pytest.raises(InputError, match=r"line 15[23] has \d fields?, but the header has"):
        read_table(save(frame.set_index(first).to_csv() + end))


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


@pytest.mark.parametrize("characters", range(7, 30, 2))
def test_a_record_may_run_over_the_end_of_a_block(characters, save, monkeypatch):
    monkeypatch.setattr(lines, "_BLOCK_CHARACTERS", characters)
    table = read_table(save('a,b\n1,w\n2,"x\n\n3"\n4,"z"\n,\n \n5,"w\n"'))
    assert table.cells["b"].to_pylist() == ["w", "x\n\n3", "z", "w\n"]
    assert table.positions.tolist() == [2, 3, 6, 9]


@pytest.mark.parametrize("apart", [1, 100])
@pytest.mark.parametrize("closing", ['7" pipe', 'pipe 7"', '"pipe'])
def test_two_stray_quotes_swallow_no_rows(closing, apart, claims, save):
    claims.loc[20, "region"], claims.loc[20 + apart, "region"] = '"big', closing
    with pytest.raises(InputError, match="line 22 has a quote that is not closed"):
        read_table(save(plain(claims, sep="\t", quoting=csv.QUOTE_NONE)))


@pytest.mark.parametrize("line", [9, 401])
def test_a_row_shifted_into_the_margin_is_refused(line, claims, save):
    rows = plain(pd.concat([claims] * 3)).replace("\n", ",\n").splitlines()
    for index in (line - 1, 440):
        rows[index] = rows[index].replace(",", ",,", 1)[:-1]
    with pytest.raises(InputError, match=f"may have shifted.* line {line}, 441;"):
        read_table(save("\n".join(rows)))


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        (["x,-,-", "a,1,2", "b,3,4"], 3),
        (["x,pending,refused", "a,1,2", "b,3,4"], 3),
        ([",kg,(years)", "a,1,2", "b,3,4"], 2),
        (["partial,5,2", "partial,3,4", "total,6,"], 3),
        (["partial,5,2", "partial,3,4", "not yet known,,"], 3),
        (["partial,5,2", "partial,3,4", "total,8,6"], 2),
    ],
)
def test_only_units_and_totals_are_taken_from_rows_to_predict(rows, count, save):
    path = save("\n".join(["loss,mass,age", *rows]))
    assert len(read_table(path, ["loss", "mass", "age"])) == count


def test_one_column_with_decimal_commas(save):
    assert read_table(save("x\n1,5\n2,5\n"), ["x"]).cells["x"].to_pylist() == ["1,5", "2,5"]


def test_chunks_are_bounded_and_add_up(claims, save, monkeypatch):
    whole = read_table(path := save(claims))
    monkeypatch.setattr(limits, "_CHUNK_CELLS", 400)
    assert [len(chunk) for chunk in read_chunks(path)] == [40, 40, 40, 30]
    assert read_table(path).cells.equals(whole.cells)


def test_reading_stops_at_a_limit(claims, save, monkeypatch):
    monkeypatch.setattr(limits, "_CHUNK_CELLS", 400)
    monkeypatch.setattr(lines, "_BLOCK_CHARACTERS", 2000)
    path = save(plain(pd.concat([claims] * 3)) + "a ragged line that is never reached\n")
    with pytest.raises(InputError, match="more than 100 rows"):
        read_table(path, max_rows=100)
    monkeypatch.setattr(formats, "MAX_COLUMN_BYTES", 1000)
    with pytest.raises(InputError, match="column 'claim' holds over"):
        read_table(save(claims, "short.csv"))
    monkeypatch.setattr(formats, "MAX_CELLS", 500)
    with pytest.raises(InputError, match="more than 500 cells"):
        read_table(path)
    with pytest.raises(InputError, match="20,001 columns are past the limit"):
        read_table(save(("1," * 20_000 + "1\n") * 2))


@pytest.mark.parametrize("cell", ["-inf", "1e400"])
def test_infinity_is_a_gap_with_a_note(cell, claims, read):
    task = read(claims.assign(amount=[cell, *claims.amount[1:]]))
    assert task.data.features.amount.isna().tolist() == [True] + [False] * 149
    assert any(f"'{cell}' on line 2" in note for note in task.column_notes())
