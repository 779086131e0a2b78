import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

from ccsvm.tables import make_encoder

SCALERS = {"unit": MinMaxScaler(), "standard": StandardScaler(), "none": "passthrough"}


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
    encoded = make_encoder(scaling).fit(frame[:100]).transform(frame[100:][frame.columns[::-1]])
    np.testing.assert_allclose(encoded, expected, atol=1e-12)


def test_symmetric_spans_minus_one_to_one(frame):
    frame = frame.drop(columns="flat")
    unit, symmetric = (make_encoder(name).fit_transform(frame) for name in ("unit", "symmetric"))
    np.testing.assert_allclose(symmetric, 2 * unit - 1, atol=1e-12)


def test_values_seen_only_in_test_rows_shape_nothing():
    frame = pd.DataFrame({"two": [*"abab", "c", None], "three": [*"xyzx", "w", None]})
    frame = frame.astype("category").assign(late=[np.nan] * 4 + [2, np.nan])
    encoded = make_encoder("unit").fit(frame[:4]).transform(frame[3:])
    assert encoded.tolist() == [[0, 1, 1, 0, 0], [2, 0.5, 0, 0, 0], [0, 0.5, 0, 0, 0]]


def test_only_the_commonest_values_get_a_column():
    values = [*range(200), *range(150, 200)]
    encoded = make_encoder("unit").fit_transform(pd.DataFrame({"a": pd.Categorical(values)}))
    assert encoded.shape == (250, 50)
    assert encoded.sum(axis=1).tolist() == [0] * 150 + [1] * 100
