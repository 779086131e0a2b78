import numpy as np
import pandas as pd
import pytest

from ccsvm.data.leaks import find_leaks
from ccsvm.errors import InputError

ROWS = np.arange(1000)
Y = (ROWS % 5 == 2).astype(np.int8)
NOISE = np.random.default_rng(0).normal(size=1000)
SLIPPED = Y ^ (ROWS < 3)


@pytest.mark.parametrize(
    ("values", "clue"),
    [
        (pd.Categorical(SLIPPED), "values"),
        (pd.Categorical(ROWS % 40 + 40 * Y), "values"),
        (NOISE - 20 * SLIPPED, "values"),
        (np.where(Y, 2.0, 1 + 2 * (ROWS % 2)), "values"),
        (np.where(SLIPPED, NOISE, 0), "zeros"),
        (np.where(Y & (ROWS < 700), NOISE, 0), "zeros"),
        (np.where(Y, np.nan, NOISE), "gaps"),
        (pd.Categorical.from_codes(np.where(Y, ROWS % 3, -1), list("abc")), "gaps"),
        (np.where(Y, 100 + np.exp(3 * NOISE), ROWS % 10 / 3), "values"),
        (NOISE + 4 * Y, None),
        (np.where(Y | (ROWS % 5 == 0), NOISE, 0), None),
        (1.0 * (Y & (ROWS < 700)), None),
        (pd.Categorical(ROWS), None),
        (np.full(1000, np.nan), None),
    ],
)
def test_what_gives_the_label_away(values, clue):
    assert find_leaks({"x": values}, Y, None).get("x") == clue
    assert find_leaks({"x": values}, 1 - Y, None).get("x") == clue


def test_a_perfect_split_of_few_rows_or_few_groups_may_be_chance():
    assert not find_leaks({"x": Y[:25] + NOISE[:25] / 9}, Y[:25], None)
    assert find_leaks({"x": Y + NOISE / 9}, Y, None)
    assert not find_leaks({"x": Y + NOISE / 9}, Y, ROWS % 20)


def test_a_label_cut_from_a_measurement_is_noted_but_one_from_a_count_stops(claims, read):
    late = claims.assign(fraud=claims["days late"] > 4)
    assert read(late).columns[2].notes[0].startswith("one threshold on it gives the label")
    with pytest.raises(InputError, match="the values of 'days late' give the label away"):
        read(late.assign(**{"days late": (10 * late["days late"]).round()}))


def test_useless_columns_are_never_leaks():
    random = np.random.default_rng(0)
    for rows in (12, 30, 100):
        columns = {f"n{i}": random.poisson(i % 3 + 0.2, rows).astype(float) for i in range(100)}
        columns |= {f"c{i}": pd.Categorical(random.integers(i + 2, size=rows)) for i in range(50)}
        assert not find_leaks(columns, Y[:rows], None)


def test_every_leak_is_named_until_it_is_dropped_or_allowed(claims, read):
    frame = claims.assign(left=claims.fraud, payout=claims.amount.where(claims.fraud == "yes", 0))
    with pytest.raises(InputError, match=r"'left', the zeros of 'payout' .*--drop.*--allow"):
        read(frame)
    with pytest.raises(InputError, match=r": the zeros of 'payout' give .* a cost must be known"):
        read(frame, drop=("left", "payout"), cost_fn=5, cost_fp=1, cost_tp="payout")
    task = read(frame, drop=("left",), allow=("Payout",))
    assert task.schema.features == ["amount", "days late", "region", "payout"]


CAUSES = {
    "worn": 1.0 * Y * (ROWS % 4 == 0),
    "burnt": pd.Categorical(np.where(Y & (ROWS % 4 == 1), "yes", "no")),
    "refund": np.where(Y & (ROWS % 4 == 2), NOISE, np.nan),
    "fine": np.where(Y & (ROWS % 4 == 3) & (ROWS > 100), NOISE, 0),  # five cases have no cause
}


@pytest.mark.parametrize("y", [Y, 1 - Y])
def test_causes_that_together_give_the_label_away_are_all_named(y):
    honest = {"noise": NOISE, "hint": 1.0 * (NOISE + Y > 2), "once": 1.0 * (ROWS == 2)}
    assert find_leaks(CAUSES | honest, y, None) == dict.fromkeys(CAUSES, "values")


def test_causes_of_part_of_a_class_or_of_few_groups_are_just_good_features():
    some = {name: CAUSES[name] for name in ("worn", "burnt", "refund")}
    assert not find_leaks(some, Y, None)
    assert find_leaks(some | {"copy": 1.0 * Y}, Y, None) == {"copy": "values"}
    assert not find_leaks(CAUSES, Y, ROWS % 20)
    assert not find_leaks({f"word {row}": 1.0 * (row == ROWS) for row in ROWS}, Y, None)


def test_a_rare_class_that_lacks_every_symptom_is_no_leak():
    symptoms = {f"s{k}": 1.0 * (1 - Y) * (k == ROWS % 3) for k in range(3)}
    assert not find_leaks(symptoms, Y, None)


def test_causes_stop_training(claims, read):
    causes = {f"mode {k}": (claims.fraud == "yes") * (claims.index % 3 == k) for k in range(3)}
    with pytest.raises(InputError, match=r"'mode 0', .*'mode 1', .*'mode 2' give the label away"):
        read(claims.assign(**causes))
