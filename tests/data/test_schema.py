import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from ccsvm.data import limits
from ccsvm.data.formats import read_chunks, read_table
from ccsvm.data.frames import frame_table
from ccsvm.data.schema import Schema, Unusable
from ccsvm.errors import InputError

ROWS = np.arange(150)
AS_TEXT = {"dtype": str, "keep_default_na": False}


def cells(parsed):
    return parsed.features.astype(object).fillna("gap").values.tolist()


@pytest.fixture
def replay(read, save):
    """The values of column x in a new file, after training on these cells."""

    def values(trained, new, separator=",", then=None):
        frame = pd.DataFrame({"x": np.resize(trained, 150), "y": ROWS % 7 == 0})
        schema = read(frame.assign(z=ROWS % 4).to_csv(sep=separator, index=False), "y").schema
        schema = Schema.from_json(json.loads(json.dumps(schema.to_json())))
        text = pd.DataFrame({"x": new, "z": 1}).to_csv(sep=then or separator, index=False)
        return [row[0] for row in cells(schema.parse(read_table(save(text), ["x", "z"])))]

    return values


@pytest.mark.parametrize(
    ("trained", "new", "separators", "values"),
    [
        (["4.311", "5,5"], ["8.500"], "\t", [8500]),
        (["4.311", "5.5"], ["8.500"], "\t", [8.5]),
        (["4.311", "5.5"], ["8,500", "0,25"], ",;", [8.5, 0.25]),
        (["4.311", "5.5"], ["8,500", "1,200.5"], ",", [8500, 1200.5]),
        (["4311", "5"], ["8,500"], ",", [8500]),
        (["4,311", "5"], ["8.500", "2,5"], ",;", [8500, 2.5]),
        (["110 kg", "80 kg"], ["70", "110kg"], ",", [70, 110]),
        (["110", "80"], ["$70", "-", "soon"], ",", [70, "gap", "gap"]),
        (["EU", "NA", ""], ["NA", "", "?", "AS"], ",", ["na", "gap", "gap", "as"]),
        (["EU", "NA", "SA"], ["NA", "", "eu"], ",", ["gap", "gap", "eu"]),
        (["0414", "414", "V45"], ["414", "0414"], ",", ["414", "0414"]),
        (["5", "6", "7", "8"] * 37 + ["refused"], ["refused"] * 3, ",", ["gap"] * 3),
    ],
)
def test_a_cell_means_what_it_meant_in_training(trained, new, separators, values, replay):
    assert replay(trained, new, *separators) == values


@pytest.mark.parametrize(
    ("trained", "new", "separator", "message"),
    [
        (["4 months", "9 months"], ["5 years"], ",", "'x' have the unit 'month', but '5 years'"),
        (["$4", "$9"], ["$1", "€5"], ",", "'€5' on line 3 has the unit 'eur'"),
        (["4%", "9%"], ["10"], ",", "'10' on line 2 has no unit"),
        (["0.4", "0.9"], ["10%"], ",", "have no unit, but '10%'"),
        (["4311", "5"], ["8.500"], "\t", "could have a decimal mark"),
        (["4.311", "5,5"], ["8.500", "2.5"], "\t", "could have a decimal mark"),
        (["4.311", "5.5"], ["8,500"], ",", "could have a decimal mark"),
        (["4", "5"], ["a", "b", "c"], ",", "held numbers in training"),
    ],
)
def test_a_cell_that_may_mean_something_else_is_refused(trained, new, separator, message, replay):
    with pytest.raises(InputError, match=message):
        replay(trained, new, separator)


@pytest.fixture
def mixed(claims):
    return claims.assign(
        price=[f"${value:,.2f}" for value in claims.amount * 3],
        mass=np.where(ROWS % 9, [f"{50 + row % 40} kg" for row in ROWS], "70"),
        visits=pd.array(np.where(ROWS % 6, ROWS % 4, None), "Int64"),
        urgent=ROWS % 3 == 0,
        checked=pd.array(np.where(ROWS % 4, ROWS % 3 == 1, None), "boolean"),
        shop_id=pd.array(np.where(ROWS % 8, ROWS % 7, None), "Int64"),
    )


@pytest.mark.parametrize("format", ["csv", "parquet", "excel"])
def test_a_frame_gives_what_its_file_gives(format, mixed, read, tmp_path):
    path = tmp_path / ("a.xlsx" if format == "excel" else "a")
    getattr(mixed, f"to_{format}")(path, index=False)
    task = read(path, cost_fn="price", cost_fp=1)
    frame = getattr(pd, f"read_{format}")(path)
    expected = task.schema.parse(read_table(path))
    pd.testing.assert_frame_equal(expected.features, task.data.features)
    for rows in (slice(None), *(slice(row, row + 1) for row in range(9))):
        parsed = task.schema.parse(frame_table(frame[rows][frame.columns[::-1]]))
        assert cells(parsed) == cells(expected)[rows]
        assert parsed.costs["price"].tolist() == expected.costs["price"][rows].tolist()


@pytest.mark.parametrize(
    ("trained", "new", "value"),
    [
        (["0414", "414", "509"], "0414", "0414"),
        (["EU", "NA", ""], "NA", "na"),
        (["Brick", "None"], "None", "none"),
        (["4.311", "5,5"], "8.500", 8500),
    ],
)
def test_what_pandas_has_changed_is_refused_with_a_way_out(trained, new, value, claims, read, save):
    schema = read(claims.assign(x=np.resize(trained, 150))).schema
    path = save(claims[:1].assign(x=new))
    with pytest.raises(InputError, match="dtype=str and keep_default_na=False"):
        schema.parse(frame_table(pd.read_csv(path)))
    assert schema.parse(frame_table(pd.read_csv(path, **AS_TEXT))).features.x.tolist() == [value]


def test_notes_add_up_over_chunks(claims, read, save, monkeypatch):
    schema = read(claims).schema
    monkeypatch.setattr(limits, "_CHUNK_CELLS", 400)
    amounts = np.where(ROWS % 50 == 45, "soon", claims.amount.astype(str))
    path = save(claims.assign(amount=amounts, region=claims.region.where(ROWS < 148, "west")))
    total = sum((schema.parse(chunk).unusable for chunk in read_chunks(path)), Unusable())
    assert total.notes() == [
        "column 'amount': 3 cells with no number read as missing, such as 'soon' on line 47",
        "column 'region': 2 cells with a value new to the model, such as 'west' on line 150",
    ]


def test_columns_are_matched_by_name_and_costs_only_when_needed(claims, read):
    schema = read(claims, cost_fn="amount", cost_fp=1, drop=("amount",)).schema
    frame = claims.drop(columns="amount").rename(columns={"days late": "Days_Late"})
    assert list(schema.parse(frame_table(frame), costs=False).features) == ["days late", "region"]
    with pytest.raises(InputError, match="the model needs 'amount'"):
        schema.parse(frame_table(frame))
    with pytest.raises(InputError, match="negative cost"):
        schema.parse(frame_table(claims.assign(amount=-1)))


def test_the_stored_form_keeps_its_meaning(save):
    stored = {
        "columns": [
            {"name": "a", "mark": ",", "signs": ",.", "unit": "eur", "words": ["refused"]},
            {"name": "b", "values": ["eu", "na"]},
        ],
        "costs": [{"name": "c", "mark": "", "signs": "", "unit": None, "words": []}],
        "gains": ["c"],
        "sparse": False,
    }
    schema = Schema.from_json(stored)
    parsed = schema.parse(read_table(save("a;b;c\n1.200 €;NA;-5%\n")))
    assert (cells(parsed), parsed.costs["c"].tolist()) == ([[1200, "na"]], [-0.05])
    assert Schema.from_json(schema.to_json()) == schema


def test_format_1_reads_each_file_in_its_own_notation(save):
    schema = Schema.of_format_1(["a", "b"], {"c": ["x"]}, "ARFF")
    parsed = schema.parse(read_table(save("a\tb\tc\n1.234\t70 kg\tNA\n")))
    assert cells(parsed) == [[1.234, 70, "gap"]]
    parsed = schema.parse(read_table(save("a,b,c\n1,2,x\n3,4,x\n5 or so,6 approx,x\n")))
    assert cells(parsed)[2] == ["gap", "gap", "x"]
    sparse = Schema.of_format_1(["1", "2", "3"], {}, "LIBSVM")
    assert cells(sparse.parse(read_table(save("1 2:5\n")))) == [[0, 5, 0]]


def test_reading_and_encoding_need_no_scikit_learn():
    code = "import sys, ccsvm.data.task, ccsvm.data.encoder; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
