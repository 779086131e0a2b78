"""A file and a data frame are the same table, and give the same model."""

import io
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
import yaml
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

import ccsvm as library
from ccsvm import AutoCostClassifier
from ccsvm.errors import DataWarning
from ccsvm.scoring import savings_scorer

pytestmark = pytest.mark.filterwarnings("ignore::ccsvm.errors.DataWarning")

ROWS = 160
COLUMNS = {
    "fraction": lambda z: z.round(3),
    "count": lambda z: (3 * z).round().astype(int),
    "gaps": lambda z: z.round(3).where(z.index % 5 > 0),
    "words": lambda z: pd.Series(np.select([z > 0.5, z > -0.5], ["high", "mid"], "low")),
    "words with gaps": lambda z: pd.Series(np.where(z > 0, "up", "down")).where(z.index % 7 > 0),
    "truth": lambda z: z > 0.3,
    "unit": lambda z: z.map("{:.1f} kg".format),
    "identifier": lambda z: pd.Series([f"K{number:05}" for number in z.index]),
    "note": lambda z: z.map(lambda v: f"was seen {'late' if v > 0.5 else 'early'} at {v:.2f}"),
    "date": lambda z: (pd.Timestamp("2024-06-01") + pd.to_timedelta((40 * z).round(), "D")).dt.date,
}


def table(seed, kinds, rows=ROWS):
    random = np.random.default_rng(seed)
    y = (np.arange(rows) % 4 == 0).astype(int)
    columns = {kind: COLUMNS[kind](pd.Series(random.normal(size=rows) + y)) for kind in kinds}
    return pd.DataFrame(columns), pd.Series(y, name="y")


def scores(model, frame):
    return model.predict_proba(frame)[:, 1]


@pytest.fixture
def by_command(ccsvm, tmp_path):
    def fit_and_predict(path, *options):
        ccsvm("fit", path, "--target", "y", "--model", tmp_path / "m", *options)
        printed = io.StringIO(ccsvm("predict", tmp_path / "m", path).out)
        return pd.read_csv(printed, float_precision="round_trip").score

    return fit_and_predict


@settings(
    max_examples=5,
    phases=[Phase.generate],
    deadline=None,
    derandomize=True,
    suppress_health_check=list(HealthCheck),
)
@given(st.integers(0, 999), st.lists(st.sampled_from(list(COLUMNS)), min_size=3, unique=True))
def test_csv_parquet_pandas_and_polars_give_the_same_scores(by_command, tmp_path, seed, kinds):
    X, y = table(seed, kinds)
    X.assign(y=y).to_csv(tmp_path / "t.csv", index=False)
    X.assign(y=y).to_parquet(tmp_path / "t.parquet")
    expected = by_command(tmp_path / "t.csv")
    frames = [
        X,
        pd.read_csv(tmp_path / "t.csv")[kinds],
        pl.read_parquet(tmp_path / "t.parquet")[kinds],
    ]
    models = [library.load(tmp_path / "m"), *(AutoCostClassifier().fit(f, y) for f in frames)]
    np.testing.assert_allclose(by_command(tmp_path / "t.parquet"), expected, atol=1e-9)
    for model in models:
        for frame in frames:
            np.testing.assert_allclose(scores(model, frame), expected, atol=1e-9)


def test_a_question_mark_among_numbers_is_a_gap(by_command, save):
    X, y = table(0, ["fraction"])
    path = save(X.astype(object).mask(X.iloc[7] == X, "?").assign(y=y))
    frame = pd.read_csv(path)[["fraction"]]
    np.testing.assert_allclose(scores(AutoCostClassifier().fit(frame, y), frame), by_command(path))


@pytest.mark.parametrize(
    ("trained", "retyped"),
    [
        (lambda z: np.where(z > 0.5, "011", "022"), lambda column: column.astype(int)),
        (lambda z: z > 0.5, lambda column: column.astype(float)),
        (
            lambda z: pd.to_timedelta((99 * z).round(), "s").dt.as_unit("ns"),
            lambda column: column.dt.as_unit("ms"),
        ),
        (COLUMNS["date"], lambda column: column.astype(str)),
    ],
    ids=["codes as numbers", "booleans as floats", "another unit of time", "dates as text"],
)
def test_another_type_at_predict_gives_the_same_scores(trained, retyped):
    X, y = table(0, ["fraction", "gaps"])
    X["fraction"] = trained(X.fraction)
    model = AutoCostClassifier().fit(X, y)
    found = scores(model, X.assign(fraction=retyped(X.fraction)))
    np.testing.assert_allclose(found, scores(model, X))


def test_a_column_that_was_empty_is_left_out():
    X, y = table(0, ["fraction"])
    with pytest.warns(DataWarning, match="note: left out"):
        model = AutoCostClassifier().fit(X.assign(note=np.nan), y)
    np.testing.assert_array_equal(scores(model, X.assign(note="late")), scores(model, X))


def test_a_declared_category_is_respected():
    X, y = table(0, ["count"])
    assert AutoCostClassifier().fit(X.astype("category"), y).columns_[0].kind == "category"


def test_new_categories_warn_in_python_too(tmp_path):
    X, y = table(0, ["fraction", "words"])
    library.save(fitted := AutoCostClassifier().fit(X, y), tmp_path / "m")
    for model in (fitted, library.load(tmp_path / "m")):
        with warnings.catch_warnings(action="error"):
            model.predict(X)
        with pytest.warns(DataWarning, match="'words': 160 cells with a value new to the model"):
            model.predict(X.assign(words="other"))


def test_a_leak_stops_the_estimator():
    X, y = table(0, ["fraction"])
    X["paid"] = np.where(y, "paid", "unpaid")
    with pytest.raises(ValueError, match=r"'paid' give the label away.*`allow`"):
        AutoCostClassifier().fit(X, y)
    assert (AutoCostClassifier(allow=["paid"]).fit(X, y).predict(X) == y).all()


def test_genotypes_stay_apart_and_words_do_not():
    X, y = table(0, ["words"], 400)
    X["gene"] = X.pop("words").map({"high": "AA", "mid": "Aa", "low": "aa"})
    model = AutoCostClassifier().fit(X.assign(seen=np.resize(["Yes", "yes", "no"], 400)), y)
    assert [column.distinct for column in model.columns_] == [3, 2]


@pytest.mark.filterwarnings("ignore::ccsvm.errors.ConstantModelWarning")
def test_near_even_classes_are_no_guide(refusal, save, tmp_path):
    X, _ = table(0, ["fraction"], 600)
    y = (np.arange(600) <= 300).astype(int)
    assert AutoCostClassifier(5, 1).fit(X, y).pos_label_ == 1
    pets = np.where(y, "cat", "dog")
    with pytest.raises(ValueError, match="give pos_label"):
        AutoCostClassifier(5, 1).fit(X, pets)
    options = ["--target", "y", "--model", tmp_path / "m"]
    assert "--positive" in refusal("fit", save(X.assign(y=pets)), *options)


def test_the_scorer_counts_all_four_costs():
    X, y = table(0, ["fraction"])
    model = AutoCostClassifier(10, 2, cost_tp=3, cost_tn=0.5).fit(X, y)
    flagged, passed = np.where(y, 3, 2), np.where(y, 10, 0.5)
    paid = np.where(model.predict(X), flagged, passed).sum()
    assert savings_scorer(model, X, y) == pytest.approx(1 - paid / min(flagged.sum(), passed.sum()))


def test_drop_among_a_methods_parameters_is_obeyed(by_command, save):
    X, y = table(0, ["fraction", "count"])
    mine = {"estimator": "ccsvm.AutoCostClassifier", "params": {"drop": ["fraction"]}}
    config, path = (
        save(yaml.safe_dump({"definitions": {"mine": mine}}), "c.yaml"),
        save(X.assign(y=y)),
    )
    found = by_command(path, "--method", "mine", "--configfile", config)
    assert found.groupby(X["count"]).nunique().max() == 1


def test_evaluate_refuses_a_label_that_training_never_saw(by_command, refusal, save, tmp_path):
    X, y = table(0, ["fraction"])
    rows = X.assign(y=np.where(y, "fraud", "not fraud"))
    by_command(save(rows))
    rows.loc[9, "y"] = "pending"
    assert "'pending' on line 11" in refusal("evaluate", tmp_path / "m", save(rows))


def test_infinity_far_dates_and_nullable_labels_fit(tmp_path):
    X, y = table(0, ["fraction", "count", "date"])
    X.loc[3, "fraction"], X.loc[4, "date"] = np.inf, pd.Timestamp.max.date().max
    model = AutoCostClassifier().fit(X, y.astype("boolean"))
    assert roc_auc_score(y, scores(model, X)) > 0.8
    library.save(model, tmp_path / "m")
    assert model.predict(X).dtype == library.load(tmp_path / "m").predict(X).dtype == bool


def test_a_model_from_python_is_the_file_that_the_command_reads(ccsvm, save, tmp_path):
    X, y = table(0, ["fraction", "words"])
    library.save(model := AutoCostClassifier(6, 1).fit(X, y), tmp_path / "m")
    found = pd.read_csv(io.StringIO(ccsvm("predict", tmp_path / "m", save(X)).out))
    np.testing.assert_array_equal(found.prediction, model.predict(X))
    assert "savings" in ccsvm("evaluate", tmp_path / "m", save(X.assign(y=y))).out
