import gzip
import tarfile
import zipfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.io import arff
from sklearn.datasets import dump_svmlight_file

from ccsvm.data import limits
from ccsvm.data.formats import libsvm, read_table
from ccsvm.data.options import TableOptions
from ccsvm.data.task import build_task
from ccsvm.errors import InputError

ARFF = """% a comment
@RELATION 'two words'
@attribute 'body mass' numeric
@attribute visits integer
@attribute ward {1, 2, 3}
@attribute note string
@attribute outcome {'not well', well}
@DATA
70.5,1,1,'a, b','not well'
% between rows
?,2.5,2,x,well
{0 61, 1 4, 2 3, 3 x, 4 well}
"""
KEEL = """@relation keel data
@attribute Class {positive, negative}
@attribute A real[0.0,1.0]
@attribute B integer [1, 9]
@attribute C{x,y}
@inputs A, C
@outputs Class
@data
positive, 0.5, 1, x
negative, <null>, 2, y
negative, 0.25, 9, y
"""


@pytest.fixture
def typed(claims):
    """With a gap, dates, booleans, integers, and identifiers too long for a float."""
    claims.loc[3, "amount"] = np.nan
    return claims.assign(
        filed=pd.date_range("2024-01-01", periods=150),
        urgent=np.arange(150) % 3 == 0,
        visits=np.arange(150) % 7,
    )


def test_parquet_reads_like_csv(typed, save, tmp_path, assert_same_task):
    shuffled_index = typed.astype({"region": "category"}).set_axis(np.arange(150) ** 2)
    shuffled_index.to_parquet(path := tmp_path / "no suffix")
    assert_same_task(path, save(typed))


def test_parquet_keeps_long_integers_apart_and_reports_lists(claims, tmp_path, read):
    frame = claims.assign(patient=2**60 + np.arange(150) // 2, tags=[[1]] * 150)
    frame.to_parquet(path := tmp_path / "a.parquet")
    task = read(path, group="patient")
    assert len(set(task.data.groups)) == 75
    assert "tags" in task.notes[0]


def test_workbook_reads_like_csv_from_the_sheet_with_the_target(
    typed, save, tmp_path, assert_same_task
):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        pd.DataFrame({"name": ["fraud"] * 200, "use": "label"}).to_excel(book, sheet_name="Key")
        typed.to_excel(book, sheet_name="数据", index=False, startrow=3, startcol=1)
        book.sheets["数据"]["A1"] = "Claims of 2024"
    assert_same_task(path, save(typed))
    assert read_table(path, ["fraud"]).place(0) == "row 5"


def test_two_sheets_that_fit_are_ambiguous_until_one_is_hidden(claims, tmp_path, read):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        claims.to_excel(book, sheet_name="train")
        claims[:20].to_excel(book, sheet_name="test")
    with pytest.raises(InputError, match="'train', 'test' all have 'fraud'"):
        read(path)
    book = openpyxl.load_workbook(path)
    book["test"].sheet_state = "hidden"
    book.save(path)
    assert len(read(path).data.y) == 150


def test_a_workbook_tells_numbers_from_ambiguous_text(claims, tmp_path, read):
    values = np.arange(150) % 9 + 1.125
    claims.assign(x=values).to_excel(path := tmp_path / "a.xlsx")
    assert read(path).data.features.x.tolist() == values.tolist()
    claims.assign(x=values.astype(str)).to_excel(path)
    with pytest.raises(InputError, match="thousands separator"):
        read(path)


def test_merged_cells_hold_for_each_row(claims, tmp_path, read):
    claims = claims.sort_values("region")
    claims.set_index(["region", "claim"]).to_excel(path := tmp_path / "merged.xlsx")
    assert read(path).data.features.region.tolist() == claims.region.tolist()


@pytest.mark.parametrize("write", ["to_excel", "to_parquet", "to_stata"])
def test_a_cut_file_is_called_damaged(write, claims, tmp_path):
    getattr(claims.drop(columns="days late"), write)(path := tmp_path / "a.xlsx")
    path.write_bytes(path.read_bytes()[:-300])
    with pytest.raises(InputError, match="damaged"):
        read_table(path)


def test_arff(save):
    task = build_task(read_table(save(ARFF)), TableOptions())
    np.testing.assert_array_equal(task.data.features["body mass"], [70.5, np.nan, 61])
    assert task.data.features.visits.tolist() == [1, 2.5, 4]
    assert task.data.features.ward.tolist() == ["1", "2", "3"]
    assert (task.labels.positive, task.data.y.tolist()) == ("not well", [1, 0, 0])


def test_keel_follows_its_inputs_and_outputs(save):
    task = build_task(table := read_table(save(KEEL)), TableOptions())
    assert (table.format, list(task.data.features), task.data.y.tolist()) == (
        "KEEL",
        ["A", "C"],
        [1, 0, 0],
    )
    np.testing.assert_array_equal(task.data.features.A, [0.5, np.nan, 0.25])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1,1,1,x", "line 13 does not have one value for each"),
        ("1,1,4,x,well", "line 13 has a value that its attribute does not declare"),
        ("heavy,1,1,x,well", "line 13 has text where"),
        ("1,1,1,'x,well", "line 13 has a quote that is not closed"),
        ("1,1,1,x,well, {5}", "line 13 has an instance weight"),
        ("{0 1, 4 well}, {0.5}", "line 13 has an instance weight"),
        ("{0 1, 9 well}", "line 13 is not a valid sparse row"),
        ("1,1,1,x,?", "missing in 1 row, first on line 13"),
    ],
)
def test_a_bad_arff_line_is_named(line, message, save, read):
    with pytest.raises(InputError, match=message):
        read(ARFF + line, None)


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_reads_what_scikit_learn_writes(zero_based, tmp_path, monkeypatch, read):
    monkeypatch.setattr(libsvm, "_LINES_AT_ONCE", 8)
    random = np.random.default_rng(0)
    X, y = random.random((30, 5)).round(4) * (random.random((30, 5)) < 0.6), np.arange(30) % 3 == 0
    X[:10, [0, 4]] = 0  # so that the first chunk has fewer columns
    dump_svmlight_file(X, 2 * y - 1, str(path := tmp_path / "a"), zero_based=zero_based, comment="")
    task = read(path, None)
    np.testing.assert_allclose(task.data.features, X, rtol=1e-15)
    assert (task.data.features.columns[0], task.data.y.tolist()) == ("10"[zero_based], y.tolist())


@pytest.mark.parametrize(
    ("line", "message"),
    [("+1 2:x", "line 4 is not valid"), ("+1 900000000:1", "past the limit")],
)
def test_a_bad_libsvm_line_is_refused(line, message, save):
    with pytest.raises(InputError, match=message):
        read_table(save(f"+1 1:1\n\n-1 2:3\n{line}\n-1 1:2\n"))


def test_real_arff_agrees_with_scipy(format_samples, read):
    expected = pd.DataFrame(arff.loadarff(format_samples / "diabetes.arff")[0])
    task = read(format_samples / "diabetes.arff", None)
    pd.testing.assert_frame_equal(task.data.features, expected.drop(columns="class"))


def test_arff_is_split_and_unescaped_as_in_weka(save):
    text = r"""@relation r
@attribute	'driver\'s age'	numeric % in years
@attribute "seen" date "yyyy-MM-dd HH:mm"
@attribute mark {'?', "a\\b", 'x\ty'}
@data
1	"2024-01-31 09:00"	'?'
2 ? "a\\b" % a comment
3,?,'x\ty', {1}
{}
"""
    assert read_table(save(text)).cells.to_pydict() == {
        "driver's age": [1, 2, 3, 0],
        "seen": ["2024-01-31 09:00", None, None, None],
        "mark": ["?", "a\\b", "x\ty", "?"],
    }
    with pytest.raises(InputError, match="line 2 declares a type that cannot be read"):
        read_table(save("@relation r\n@attribute bag relational\n"))


def test_parquet_decimals_are_numbers_and_its_categories_stay_so(claims, read, tmp_path):
    prices = [Decimal(1000 + 37 * row) / 1000 for row in range(150)]
    frame = claims.assign(price=prices, ward=pd.Categorical(np.arange(150) % 7))
    frame.to_parquet(path := tmp_path / "a.parquet")
    features = read(path).data.features
    assert features.price.tolist() == list(map(float, prices))
    assert features.ward.tolist() == [str(row % 7) for row in range(150)]


def test_xls_with_a_merged_cell():
    table = read_table(Path(__file__).parent / "files/claims.xls")
    assert table.cells["region"].to_pylist() == ["north", "north", "south"]
    features = build_task(table, TableOptions("fraud")).data.features
    assert features.amount.tolist() == [1.125, 20, 3.5]


def test_ods_reads_like_csv(claims, save, tmp_path, assert_same_task):
    def cell(value):
        if isinstance(value, str):
            content = f'office:value-type="string"><text:p>{value}</text:p>'
        else:
            content = f'office:value-type="float" office:value="{value}">'
        return f"<table:table-cell {content}</table:table-cell>"

    rows = "".join(
        f"<table:table-row>{''.join(map(cell, row))}</table:table-row>"
        for row in [claims.columns, *claims.values]
    )
    with zipfile.ZipFile(path := tmp_path / "no suffix", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr(
            "content.xml",
            "<office:document-content><office:body><office:spreadsheet>"
            f'<table:table table:name="claims">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert_same_task(path, save(claims))


@pytest.mark.parametrize("wanted", [["fraud"], []])
@pytest.mark.parametrize("rows", [3, 150])
def test_a_sheet_that_describes_the_columns_is_passed_over(rows, wanted, claims, tmp_path):
    about = pd.DataFrame({"column": ["amount", "fraud", "region", "Days_late"], "is": list("abcd")})
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        about.to_excel(book, sheet_name="About", index=False)
        claims[:rows].to_excel(book, sheet_name="Rows", index=False)
    assert read_table(path, wanted).cells["claim"].to_pylist() == claims.claim[:rows].tolist()


def test_a_sheet_may_close_with_text(claims, save, read, tmp_path, assert_same_task):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        claims.to_excel(book, index=False, startcol=1)
        book.sheets["Sheet1"]["A153"] = "Provisional"
    assert_same_task(path, save(claims))
    assert read(path).notes == ("skipped 1 closing row of text, from row 153",)


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_has_labels_dates_and_gaps(version, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "_CHUNK_CELLS", 20)
    frame = pd.DataFrame(
        {
            "mass": np.float32([0.1, 2, np.nan]),
            "ward": [1, 2, 7],
            "town": ["Köln", "", "Rome"],
            "seen": pd.to_datetime(["2024-03-31", "1950-01-02", None]),
        }
    )
    options = {"convert_dates": {"seen": "td"}, "value_labels": {"ward": {1: "east", 2: "west"}}}
    frame.to_stata(path := tmp_path / "a", write_index=False, version=version, **options)
    table = read_table(path)
    assert (table.format, table.nominal, table.place(2)) == ("Stata", {"ward"}, "row 3")
    cells = table.cells.to_pydict()
    # Older pandas adds nanoseconds.
    assert cells | {"seen": [cell and cell[:19] for cell in cells["seen"]]} == {
        "mass": [0.1, 2, None],
        "ward": ["east", "west", "7"],
        "town": ["Köln", "", "Rome"],
        "seen": ["2024-03-31 00:00:00", "1950-01-02 00:00:00", None],
    }


@pytest.mark.parametrize("kind", ["sas7bdat", "xpt"])
def test_sas_has_zeros_dates_and_gaps(kind, tmp_path):
    table = read_table(packed := Path(__file__).parent / f"files/claims.{kind}.gz")
    assert table.format == "SAS"
    assert table.cells.to_pydict() == {
        "amount": [1.125, None, 0],
        "region": ["north", "Köln", "south"],
        "filed": ["2024-03-31 00:00:00", "1960-01-01 00:00:00", None],
        "fraud": [0, 1, 0],
    }
    (path := tmp_path / "cut").write_bytes(gzip.decompress(packed.read_bytes())[:-100])
    with pytest.raises(InputError, match="SAS file is damaged"):
        read_table(path)


def test_other_binary_files_get_no_advice_about_encodings(claims, save, tmp_path):
    claims.to_pickle(tmp_path / "a.pkl")
    claims.to_feather(tmp_path / "a.feather")
    with tarfile.open(tmp_path / "a.tgz", "w:gz") as archive:
        archive.add(save(claims), "a.csv")
    for name in ("a.pkl", "a.feather", "a.tgz"):
        with pytest.raises(InputError, match=r"this is not text, .*; save the table as CSV$"):
            read_table(tmp_path / name)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(encoding, claims, read, tmp_path):
    claims.replace("north", "Köln").to_csv(path := tmp_path / "a.csv", encoding=encoding)
    with pytest.raises(InputError, match=r"not UTF-8.*--encoding"):
        read(path)
    assert "köln" in read(path, encoding=encoding).data.features.region.tolist()
    with pytest.raises(InputError, match="--encoding klingon is unknown"):
        read(path, encoding="klingon")
