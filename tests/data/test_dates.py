import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from ccsvm.data.dates import Dates, learn_dates, read_dates, read_times, time_dates
from ccsvm.data.table import Table
from ccsvm.errors import InputError

RANDOM = np.random.default_rng(0)
ROWS = np.arange(300)
DAYS = pd.Timestamp("1998-01-01") + pd.to_timedelta(RANDOM.integers(2000, size=300), "D")
RECENT = pd.Timestamp("2018-01-01") + pd.to_timedelta(RANDOM.integers(700, size=300), "D")
MOMENTS = DAYS + pd.to_timedelta(RANDOM.integers(86_400, size=300), "s")


def times_of(cells, name):
    return read_times(cells, name, time_dates(cells, name))


def table(cells, name="x"):
    return Table("a.csv", "text", pa.table({name: list(cells)}), 2 + np.arange(len(cells)))


def seconds(moments):
    return ((moments - pd.Timestamp(0)) / pd.Timedelta(1, "s")).tolist()


def starts(period):
    return DAYS.to_period(period).to_timestamp()


WORDED = ["%d%b%Y", "%d-%b-%y", "%A, %d %B %Y", "%b. %dth, %Y", "%d. %b %Y", "%Y年%m月%d日"]
CLOCKED = ["%d%b%Y:%H:%M:%S", "%m/%d/%Y %I:%M:%S\u202f%p", "%d.%m.%y, %H:%M:%S UTC"]


@pytest.mark.parametrize(
    ("moments", "spelling"),
    [
        *((DAYS, each) for each in [*WORDED, "%Y.%m.%d", "%d-%m-%Y", "%Y%m%d", " %d/%m/%y "]),
        *((MOMENTS, each) for each in CLOCKED),
        *((RECENT, each) for each in ["%y/%m/%d", "%d/%m/%y", "%m/%d/%y", "%y.%m.%d"]),
        *((starts("M"), each) for each in ["%b-%Y", "%Y-%m", "%m/%Y", "%B %Y", "%Y年%m月"]),
        (RECENT[RECENT.day < 13], "%d.%m.%y"),
        (RECENT[RECENT.day < 13], "%d-%b-%y"),
    ],
)
def test_spellings_are_found_unasked(moments, spelling):
    cells = table(moments.strftime(spelling))
    stored = json.dumps(asdict(learn_dates(cells, "x")))
    assert read_dates(cells, "x", Dates(**json.loads(stored))).tolist() == seconds(moments)


@pytest.mark.parametrize("spelling", ["%Y-Q%q", "%YQ%q", "Q%q %Y", "%qQ%y"])
def test_a_quarter_is_its_first_day(spelling):
    cells = table(DAYS.to_period("Q").strftime(spelling))
    assert times_of(cells, "x").tolist() == seconds(starts("Q"))


@pytest.mark.parametrize("stored", [str, float, lambda text: str(float(text))])
@pytest.mark.parametrize(
    ("moments", "spelling"),
    [
        *((DAYS, each) for each in ["%d%m%Y", "%m%d%Y", "%y%m%d", "%d%m%y"]),
        *((RECENT, each) for each in ["%y%m%d", "%d%m%y"]),
        *((starts("M"), each) for each in ["%m.%Y", "%Y.%m", "%Y%m"]),
    ],
)
def test_digits_are_dates_if_asked_or_named_so(moments, spelling, stored):
    cells = list(map(stored, moments.strftime(spelling)))
    assert learn_dates(table(cells), "x") is None
    assert time_dates(table(cells), "x")
    assert times_of(table(cells), "x").tolist() == seconds(moments)
    assert learn_dates(table(cells, "DueDate"), "DueDate") == learn_dates(table(cells), "x", True)


def test_a_spreadsheets_days_need_a_name_to_be_times():
    days = 45382.25 + ROWS
    assert times_of(table(days), "x").tolist() == days.tolist()
    expected = seconds(pd.date_range("2024-03-31 06:00", periods=300))
    assert times_of(table(days, "due date"), "due date").tolist() == expected
    assert learn_dates(table(days), "x", asked=True) == Dates("serial")


@pytest.mark.parametrize(
    "numbers",
    [ROWS, 1990 + ROWS % 30, 101 + ROWS % 12, 100_100 + ROWS, 17e8 + ROWS, 1.2 + ROWS % 9],
)
def test_plain_numbers_order_the_rows_as_they_are(numbers):
    assert not time_dates(table(numbers), "x")
    assert times_of(table(numbers), "x").tolist() == numbers.tolist()


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("date", 1990 + ROWS % 30),
        ("paid_to_date", 40_000 + 7 * ROWS),
        ("income per month", 40_000 + 7 * ROWS),
        ("order id", DAYS.strftime("%Y%m%d")),
        ("rate", 1.1950 + ROWS % 99 / 10_000),
        ("version", [f"4.{row % 3 + 1}.1{row % 4}" for row in ROWS]),
        ("part", [f"{2000 + row}-{row % 9 + 1}" for row in ROWS]),
        ("size", [f"{row % 9 + 1}-{row % 9 + 10}" for row in ROWS]),
        ("question", [f"Q{row % 4 + 1}.{row % 9 + 10}" for row in ROWS]),
        ("birthday", DAYS.strftime("%b %d")),
        ("remark", DAYS.strftime("rang on %Y-%m-%d")),
        ("date", ["", "NA", None]),
    ],
)
def test_what_is_no_date(name, cells):
    assert learn_dates(table(cells, name), name) is None


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (
            ["", "01/02/03", "04/05/06"],
            "'01/02/03' on line 3 could start with the day",
        ),
        (["01/01/2024", "01/02/2024"], "'01/02/2024' on line 3 could start with the day"),
        (["13/04/2024", "04/13/2024"], "could start with the day or with the month"),
        (["18/01/19", "19/02/20"], "could start with the day or with the year"),
        (["180119", "190220"], "could start with the day or with the year"),
    ],
)
def test_dates_with_several_readings_are_refused(cells, message):
    with pytest.raises(InputError, match=message):
        learn_dates(table(cells), "x", asked=True)


def test_gaps_and_strays_are_tolerated_except_in_times():
    odd = ["soon", "02/30/2001", "04/13/2001", "13/04/2001 25:00", "0/1/2001", *["", None] * 900]
    cells = table([*DAYS.strftime("%d/%m/%Y"), *odd])
    assert learn_dates(cells, "x") == Dates("dmy")
    expected = seconds(DAYS) + [np.nan] * len(odd)
    np.testing.assert_array_equal(read_dates(cells, "x", Dates("dmy")), expected)
    with pytest.raises(InputError, match=r"needs a date.* 'soon' on line 302"):
        times_of(cells, "x")


@pytest.mark.parametrize("order", ["", "dmy", "mdy", "ymd", "ddmmyyyy", "serial"])
def test_iso_text_is_always_understood(order):
    expected = {
        "1970-01-02": 86_400,
        "1970-01-01 00:00:01.250000000": 1.25,
        "1970-01-01T00:01:00Z": 60,
        "1970-01-01 06:00:00.000+0530": 1800,
        "1969-12-31T23:00-01:00": 0,
        "0001-01-01": -62_135_596_800,
        "9999-12-31 23:59:59": 253_402_300_799,
    }
    assert read_dates(table(expected), "x", Dates(order)).tolist() == list(expected.values())


def test_a_cell_is_read_as_in_training_whatever_the_other_rows():
    cells = ["02/01/1970", "13/01/1970", "01/13/1970"]
    for order, days in {"dmy": [1, 12, np.nan], "mdy": [31, np.nan, 12], "": [np.nan] * 3}.items():
        alone = [read_dates(table([cell]), "x", Dates(order))[0] for cell in cells]
        np.testing.assert_array_equal(alone, np.multiply(days, 86_400))
        np.testing.assert_array_equal(read_dates(table(cells), "x", Dates(order)), alone)
    assert learn_dates(table(["2024-03-31", "01/01/2024"]), "x") == Dates("")
