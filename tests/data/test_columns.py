import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ccsvm.data.formats import read_table
from ccsvm.data.notation import complete_values
from ccsvm.data.numbers import read_numbers
from ccsvm.errors import InputError

ROWS = np.arange(150)
SCATTERED = np.random.default_rng(1).permutation(100_000)[:150]


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("n", ROWS[::-1] + 1000, "identifier"),
        ("PatientId", SCATTERED[ROWS // 3], "identifier"),
        ("policy no", SCATTERED, "identifier"),
        ("token", [f"x{value:x}" for value in SCATTERED], "identifier"),
        ("paid", np.sort(SCATTERED), "number"),
        ("shop_id", ROWS % 4, "category"),
        ("remark", [f"called back on day {value}" for value in ROWS], "text"),
        ("when", [f"{value % 28 + 1}.03.2024" for value in ROWS], "date"),
        ("when", [f"2024年{value % 12 + 1}月3日" for value in ROWS], "date"),
        ("when", 20240101 + ROWS % 28, "date"),
        ("due date", 45000 + ROWS // 2, "date"),
        ("Unnamed: 0", SCATTERED, "identifier"),
        ("WardID", ROWS % 24, "category"),
        ("valid_id", ROWS % 2, "number"),
        ("paid_to_date", SCATTERED, "number"),
        ("version", [f"4.{value % 3}.1{value % 4}" for value in ROWS], "category"),
        ("call", [f"{value % 31}:{value % 60:02}" for value in ROWS], "number"),
        ("price", [f"USD {value / 100:.2f}" for value in SCATTERED], "number"),
        ("mass", [f"{value / 1000:.1f}kg" for value in SCATTERED], "number"),
        ("age", np.where(ROWS % 7, (ROWS % 60).astype(str), "> 89"), "number"),
        ("postcode", [f"{value % 37 * 900:05}" for value in ROWS], "category"),
        ("diagnosis", np.where(ROWS % 11, (ROWS % 37 + 400).astype(str), "V45"), "category"),
        ("seat", [f"{value % 23 + 1}{'ABCDEF'[value % 23 % 6]}" for value in ROWS], "category"),
        ("town", [f"t{value % 71}" for value in ROWS], "category"),
        ("job", np.where(ROWS % 3, [f"j{value}" for value in ROWS], "nurse"), "category"),
        ("PatientId", np.where(ROWS == 0, 93779.529, 9e9 + SCATTERED[ROWS * 5 // 6]), "identifier"),
        ("mail", [f"user.{value:x}@example.org" for value in SCATTERED], "identifier"),
        ("who", [f"Customer {value}" for value in SCATTERED], "identifier"),
        ("title", [f"senior {'abcdefghi'[v % 9]}er {'xyzuvwt'[v % 7]}ist" for v in ROWS], "text"),
        ("备注", [f"客户第{value}天来电投诉" for value in ROWS], "text"),
        ("same", 7, "constant"),
        ("same", "x", "constant"),
        ("void", "?", "empty"),
        ("ticked", np.where(ROWS % 4, "", "1"), "category"),
        ("doors", np.array(["2", "3", "4", "5more"])[ROWS % 4], "category"),
        ("doors", ["two", *(ROWS[1:] % 4)], "number"),
        ("income", np.where(ROWS % 3, "refused", SCATTERED.astype(str)), "number"),
    ],
)
def test_kind_of_column(name, values, kind, claims, save, read):
    task = read(save(claims.assign(**{name: values})))
    assert (task.columns[-1].name, task.columns[-1].kind) == (name, kind)
    assert (name in task.data.features) == (kind in ("number", "category", "date", "text"))
    assert name in task.data.features or task.columns[-1].notes[0].startswith("left out")


def test_a_stray_word_is_missing_and_reported_but_a_marker_is_just_missing(claims, save, read):
    amounts = ["?", "NA", "#DIV/0!", "see note", *claims.amount[4:]]
    task = read(save(claims.assign(amount=amounts)))
    np.testing.assert_array_equal(task.data.features.amount, [np.nan] * 4 + list(claims.amount[4:]))
    [note] = task.columns[1].notes
    assert note == "1 cell with no number read as missing, such as 'see note' on line 5"


def numbers(save, cells, beside="1", separator=";"):
    text = pd.DataFrame({"x": cells, "other": beside}).to_csv(sep=separator, index=False)
    return complete_values(read_table(save(text)), "x", "a number")[0].tolist()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["(3)", "4-", "+5", "\u22122.0", "\uff11\uff12", "1E3"], [-3, -4, 5, -2, 12, 1000]),
        (["1'200.50", "1,23,456.7", ".5", "2,5"], [1200.5, 123456.7, 0.5, 2.5]),
        (["40%", "2,5 %", "0"], [0.4, 0.025, 0]),
        ([" $-   ", " -   ", "($1,400.00)", "$ (2)", "-$3", "4"], [0, 0, -1400, -2, -3, 4]),
        (["€ 2,5", "3 EUR", "1.200,- €"], [2.5, 3, 1200]),
        (["> 89", "<0.5", "≥ 7", "65+", "< -2"], [89.5, 0.45, 7, 65, -2.5]),
        (["1 year", "2 Years", "3years", "4"], [1, 2, 3, 4]),
        (["70 m²", "8 m2"], [70, 8]),
        (["9:30", "10:15:00", "0:00:36"], [9.5, 10.25, 0.01]),
    ],
)
def test_numbers_as_people_write_them(cells, values, save):
    assert numbers(save, cells) == values


@given(st.lists(st.decimals(-(10**9), 10**9, places=2), min_size=1), st.sampled_from([",.", ".,"]))
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
def test_amounts_have_exactly_the_value_that_python_gives(amounts, marks):
    texts = [f"${amount:,}".translate(str.maketrans(",.", marks)) for amount in amounts]
    assert read_numbers(pa.array(texts)).values.tolist() == list(map(float, amounts))


def test_the_user_settles_the_rest(claims, read):
    frame = claims.assign(n=ROWS, postcode=ROWS % 31, padded=[f"{row % 9:02}" for row in ROWS])
    task = read(frame, drop=("Amount",), numeric=("n", "padded"), categorical=("postcode", "claim"))
    kinds = {column.name: column.kind for column in task.columns}
    expected = ["dropped", "number", "number", "category", "category"]
    assert [kinds[name] for name in ("amount", "n", "padded", "postcode", "claim")] == expected
    assert "amount" not in task.schema.features
    assert task.data.features.padded.tolist() == (ROWS % 9).tolist()


def test_a_saved_index_is_left_out_though_it_is_scattered(claims, read):
    [index, *_] = read(claims.set_axis(SCATTERED).to_csv()).columns
    assert (index.kind, index.notes) == ("identifier", ("left out: it is a saved row index",))


@pytest.mark.parametrize(
    ("cells", "beside", "separator", "first"),
    [
        (["1.234", "5,5"], "1", ";", 1234),
        (["1,234", "0,125"], "1", ";", 1.234),
        (["1.234", "5"], "2,5", ";", 1234),
        (["1.234", "5"], "2.5", ";", 1.234),
        (["1,234", "5"], "2,5", ",", 1.234),
        (["1,234", "5"], "1", ",", 1234),
        (["1.234", "5"], "1", "\t", 1.234),
    ],
)
def test_the_file_settles_a_mark_before_three_digits(cells, beside, separator, first, save):
    assert numbers(save, cells, beside, separator)[0] == first


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["5", "1.234"], r"'1\.234' on line 3 could have a decimal mark"),
        (["1.5", "2,5", "1,234"], "'1,234' on line 4"),
        (["$5", "€6"], r"the unit '\$', but '€6' on line 3"),
        (["5 kg", "600 g"], "the unit 'kg', but '600 g' on line 3"),
        (["5", "7", "6 months"], "no unit, but '6 months' on line 4"),
        (["5%", "7%", "0", "6"], "the unit '%', but '6' on line 5"),
        (["5k", "7k", "600"], "the unit 'k', but '600' on line 4"),
        (["5", "\u0663"], "needs a number"),
    ],
)
def test_ambiguous_numbers_are_refused(cells, message, save):
    with pytest.raises(InputError, match=message):
        numbers(save, cells)
