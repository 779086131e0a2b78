import numpy as np
import pandas as pd
import pytest

from ccsvm.errors import InputError
from ccsvm.tables import limits, read_chunks, read_table, read_task
from ccsvm.tables.numbers import NumberReader, complete_values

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
        ("same", 7, "constant"),
        ("same", "x", "constant"),
        ("void", "?", "empty"),
        ("ticked", np.where(ROWS % 4, "", "1"), "category"),
        ("doors", np.array(["2", "3", "4", "5more"])[ROWS % 4], "category"),
        ("doors", ["two", *(ROWS[1:] % 4)], "number"),
        ("income", np.where(ROWS % 3, "refused", SCATTERED.astype(str)), "number"),
    ],
)
def test_kind_of_column(name, values, kind, claims, save):
    task = read_task(save(claims.assign(**{name: values})), "fraud")
    assert (task.columns[-1].name, task.columns[-1].kind) == (name, kind)
    assert (name in task.features) == (kind in ("number", "category"))
    assert name in task.features or task.columns[-1].notes[0].startswith("left out")


def test_a_stray_word_is_missing_and_reported_but_a_marker_is_just_missing(claims, save):
    amounts = ["?", "NA", "#DIV/0!", "see note", *claims.amount[4:]]
    task = read_task(save(claims.assign(amount=amounts)), "fraud")
    np.testing.assert_array_equal(task.features.amount, [np.nan] * 4 + list(claims.amount[4:]))
    [note] = task.columns[1].notes
    assert note == "1 cell with no number read as missing, such as 'see note' on line 5"


def numbers(save, cells, beside="1", separator=";"):
    text = pd.DataFrame({"x": cells, "other": beside}).to_csv(sep=separator, index=False)
    return complete_values(read_table(save(text)), "x", "a number").tolist()


def test_numbers_as_people_write_them(save):
    cells = [
        "(3)",
        "4-",
        "+5",
        "40%",
        "1'200.50",
        "1,23,456.7",
        "\uff11\uff12",
        "1E3",
        ".5",
        "€ 2,5",
    ]
    assert numbers(save, cells) == [-3, -4, 5, 0.4, 1200.5, 123456.7, 12, 1000, 0.5, 2.5]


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
        (["$5", "€6"], "currencies"),
        (["5 kg", "600 g"], "needs a number"),
    ],
)
def test_ambiguous_numbers_are_refused(cells, message, save):
    with pytest.raises(InputError, match=message):
        numbers(save, cells)


def test_a_mark_carries_over_to_later_chunks(save, monkeypatch):
    monkeypatch.setattr(limits, "_CHUNK_CELLS", 10)
    reader, chunks = NumberReader(), read_chunks(save("x;y\n2,5;1\n1,234;1\n"))
    assert [reader.read(chunk, "x").values[0] for chunk in chunks] == [2.5, 1.234]
