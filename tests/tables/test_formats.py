import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.io import arff
from sklearn.datasets import dump_svmlight_file

from ccsvm.errors import InputError
from ccsvm.tables import read_table, read_task
from ccsvm.tables.formats import libsvm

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


def assert_same_task(path, expected):
    task, expected = read_task(path, "fraud"), read_task(expected, "fraud")
    pd.testing.assert_frame_equal(task.features, expected.features)
    assert task.y.tolist() == expected.y.tolist()
    assert task.columns == expected.columns


@pytest.fixture
def typed(claims):
    """With a gap, dates, booleans, integers, and identifiers too long for a float."""
    claims.loc[3, "amount"] = np.nan
    return claims.assign(
        filed=pd.date_range("2024-01-01", periods=150),
        urgent=np.arange(150) % 3 == 0,
        visits=np.arange(150) % 7,
    )


def test_parquet_reads_like_csv(typed, save, tmp_path):
    shuffled_index = typed.astype({"region": "category"}).set_axis(np.arange(150) ** 2)
    shuffled_index.to_parquet(path := tmp_path / "no suffix")
    assert_same_task(path, save(typed))


def test_parquet_keeps_long_integers_apart_and_reports_lists(claims, tmp_path):
    frame = claims.assign(patient=2**60 + np.arange(150) // 2, tags=[[1]] * 150)
    frame.to_parquet(path := tmp_path / "a.parquet")
    task = read_task(path, "fraud", group="patient")
    assert len(set(task.groups)) == 75
    assert "tags" in task.notes[0]


def test_workbook_reads_like_csv_from_the_sheet_with_the_target(typed, save, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        pd.DataFrame({"name": ["fraud"] * 200, "use": "label"}).to_excel(book, sheet_name="Key")
        typed.to_excel(book, sheet_name="数据", index=False, startrow=3, startcol=1)
        book.sheets["数据"]["A1"] = "Claims of 2024"
    assert_same_task(path, save(typed))
    assert read_table(path, ["fraud"]).place(0) == "row 5"


def test_two_sheets_that_fit_are_ambiguous_until_one_is_hidden(claims, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        claims.to_excel(book, sheet_name="train")
        claims[:20].to_excel(book, sheet_name="test")
    with pytest.raises(InputError, match="'train', 'test' all have 'fraud'"):
        read_task(path, "fraud")
    book = openpyxl.load_workbook(path)
    book["test"].sheet_state = "hidden"
    book.save(path)
    assert len(read_task(path, "fraud").y) == 150


def test_a_workbook_tells_numbers_from_ambiguous_text(claims, tmp_path):
    values = np.arange(150) % 9 + 1.125
    claims.assign(x=values).to_excel(path := tmp_path / "a.xlsx")
    assert read_task(path, "fraud").features.x.tolist() == values.tolist()
    claims.assign(x=values.astype(str)).to_excel(path)
    with pytest.raises(InputError, match="thousands separator"):
        read_task(path, "fraud")


def test_merged_cells_hold_for_each_row(claims, tmp_path):
    claims = claims.sort_values("region")
    claims.set_index(["region", "claim"]).to_excel(path := tmp_path / "merged.xlsx")
    assert read_task(path, "fraud").features.region.tolist() == claims.region.tolist()


@pytest.mark.parametrize(("write", "name"), [("to_excel", "a.xlsx"), ("to_parquet", "a.parquet")])
def test_a_cut_file_is_called_damaged(write, name, claims, tmp_path):
    getattr(claims, write)(path := tmp_path / name)
    path.write_bytes(path.read_bytes()[:-300])
    with pytest.raises(InputError, match="damaged"):
        read_table(path)


def test_arff(save):
    task = read_task(save(ARFF, "a.arff"))
    np.testing.assert_array_equal(task.features["body mass"], [70.5, np.nan, 61])
    assert task.features.visits.tolist() == [1, 2.5, 4]
    assert task.features.ward.tolist() == ["1", "2", "3"]
    assert (task.positive, task.y.tolist()) == ("not well", [1, 0, 0])


def test_keel_follows_its_inputs_and_outputs(save):
    task = read_task(save(KEEL, "a.dat"))
    assert (task.format, list(task.features), task.y.tolist()) == ("KEEL", ["A", "C"], [1, 0, 0])
    np.testing.assert_array_equal(task.features.A, [0.5, np.nan, 0.25])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1,1,1,x", "line 13 does not have one value for each"),
        ("1,1,4,x,well", "line 13 has a value that its attribute does not declare"),
        ("heavy,1,1,x,well", "line 13 has text where"),
        ("1,1,1,x,?", "missing in 1 row, first on line 13"),
    ],
)
def test_a_bad_arff_line_is_named(line, message, save):
    with pytest.raises(InputError, match=message):
        read_task(save(ARFF + line))


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_reads_what_scikit_learn_writes(zero_based, tmp_path, monkeypatch):
    monkeypatch.setattr(libsvm, "_LINES_AT_ONCE", 8)
    random = np.random.default_rng(0)
    X, y = random.random((30, 5)).round(4) * (random.random((30, 5)) < 0.6), np.arange(30) % 3 == 0
    X[:10, [0, 4]] = 0  # so that the first chunk has fewer columns
    dump_svmlight_file(X, 2 * y - 1, str(path := tmp_path / "a"), zero_based=zero_based, comment="")
    task = read_task(path)
    np.testing.assert_allclose(task.features, X, rtol=1e-15)
    assert (task.features.columns[0], task.y.tolist()) == ("10"[zero_based], y.tolist())


@pytest.mark.parametrize(
    ("line", "message"),
    [("+1 2:x", "line 4 is not valid"), ("+1 900000000:1", "past the limit")],
)
def test_a_bad_libsvm_line_is_refused(line, message, save):
    with pytest.raises(InputError, match=message):
        read_table(save(f"+1 1:1\n\n-1 2:3\n{line}\n-1 1:2\n"))


def test_real_arff_agrees_with_scipy(format_samples):
    expected = pd.DataFrame(arff.loadarff(format_samples / "diabetes.arff")[0])
    task = read_task(format_samples / "diabetes.arff")
    pd.testing.assert_frame_equal(task.features, expected.drop(columns="class"))
