import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

from ccsvm.data import encoder
from ccsvm.data.dataset import Dataset
from ccsvm.model.parts.basic import Chain

SCALERS = {"unit": MinMaxScaler(), "standard": StandardScaler(), "none": "passthrough"}


def encode_training(frame, y, scaling, gaps, groups=None):
    codes, data = encoder.coded(
        Dataset(frame, np.zeros(len(frame)) if y is None else np.array(y), groups)
    )
    encoding, data = encoder.with_indicators(data, scaling, gaps)
    return Chain([codes, encoding]), data.features


def plain(frame, scaling):
    return encode_training(frame, None, scaling, gaps=False)[0]


@pytest.fixture
def frame(claims):
    claims.loc[::7, "amount"] = np.nan
    categories = dict.fromkeys(["region", "fraud"], "category")
    return claims.drop(columns="claim").astype(categories).assign(flat=0.1)


@pytest.mark.parametrize("scaling", SCALERS)
def test_agrees_with_scikit_learn(scaling, frame):
    numbers = make_pipeline(SimpleImputer(strategy="median"), SCALERS[scaling])
    oracle = make_column_transformer(
        (numbers, ["amount", "days late", "flat"]),
        (OneHotEncoder(drop="if_binary", sparse_output=False), ["region", "fraud"]),
    )
    expected = oracle.fit(frame[:100]).transform(frame[100:])
    encoded = plain(frame[:100], scaling)(frame[100:])
    np.testing.assert_allclose(encoded, expected, atol=1e-12)


def test_symmetric_spans_minus_one_to_one(frame):
    frame = frame.drop(columns="flat")
    unit, symmetric = (plain(frame, name)(frame) for name in ("unit", "symmetric"))
    np.testing.assert_allclose(symmetric, 2 * unit - 1, atol=1e-12)


def test_values_seen_only_in_test_rows_shape_nothing():
    frame = pd.DataFrame({"two": [*"ababab", "c", None], "three": [*"yzyzxx", "w", None]})
    frame = frame.astype("category").assign(late=[np.nan] * 6 + [2, np.nan])
    encoded = plain(frame[:6], "unit")(frame[5:])
    assert encoded.tolist() == [[0, 1, 1, 0, 0], [2, 0.5, 0, 0, 0], [0, 0.5, 0, 0, 0]]


def test_only_the_commonest_values_get_a_column():
    values = [*range(200), *range(200), *range(150, 200)]
    frame = pd.DataFrame({"a": pd.Categorical(values)})
    encoded = plain(frame, "unit")(frame)
    assert encoded.shape == (450, 50)
    assert encoded.sum(axis=1).tolist() == ([0] * 150 + [1] * 50) * 2 + [1] * 50


def test_a_gap_differs_from_the_median_and_from_a_new_value():
    frame = pd.DataFrame({"n": [0, 1, np.nan, 2], "c": pd.Categorical(["a", "b", None, "new"])})
    encoding, _ = encode_training(frame.iloc[[0, 1, 2] * 2], [0, 1, 1] * 2, "none", gaps=True)
    expected = [[0, 0, 0, 1, 0], [1, 0, 0, 0, 1], [0.5, 1, 1, 0, 0], [2, 0, 0, 0, 0]]
    assert encoding(frame).tolist() == expected


def many_valued(signal, rows=6000):
    random = np.random.default_rng(0)
    town = random.integers(600, size=rows)
    y = (random.random(rows) < np.where(town % 2, 0.3 + signal, 0.3 - signal)).astype(np.int8)
    return pd.DataFrame({"town": pd.Categorical(town.astype(str))}), y


@pytest.mark.parametrize(("signal", "auc"), [(0, 0.5), (0.25, 0.78)])
def test_effects_keep_the_signal_and_are_no_better_on_their_own_rows(signal, auc):
    frame, y = many_valued(signal)
    encoding, matrix = encode_training(frame[:4000], y[:4000], "standard", gaps=True)
    assert roc_auc_score(y[:4000], matrix[:, -1]) == pytest.approx(auc, abs=0.03)
    assert roc_auc_score(y[4000:], encoding(frame[4000:])[:, -1]) == pytest.approx(auc, abs=0.03)


def test_the_labels_of_a_group_do_not_reach_its_own_rows():
    frame, y = many_valued(0.2)
    groups = np.arange(6000) // 4
    before, after = (
        encode_training(frame, labels, "standard", gaps=True, groups=groups)[1][:, -1]
        for labels in (y, y ^ (groups == 7))
    )
    # Only the overall rate and the strength of the prior come from all rows.
    np.testing.assert_allclose(before[groups == 7], after[groups == 7], atol=0.02)
    assert np.abs(before - after).max() > 0.2


def test_a_long_table_gets_fewer_indicators(monkeypatch):
    monkeypatch.setattr(encoder, "_INDICATOR_CELLS", 30_000)
    _, matrix = encode_training(*many_valued(0), "standard", gaps=True)
    assert matrix.shape == (6000, 5 + 1)
    assert matrix.flags.c_contiguous
