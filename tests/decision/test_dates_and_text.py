"""Dates and text become features, through the command and in Python."""

import io
import json
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

import ccsvm as library
from ccsvm import AutoCostClassifier
from ccsvm.data.dataset import Dataset
from ccsvm.data.words import fit_word_score
from ccsvm.model.parts.derived import BUCKETS, term_counts

pytestmark = pytest.mark.filterwarnings("ignore::ccsvm.errors.DataWarning")

WORDS = {
    "latin": ("the van was seen near our old yard on a wet day last week by staff", " "),
    "greek": ("το όχημα βρέθηκε κοντά στην παλιά αυλή μια βροχερή μέρα χθες βράδυ", " "),
    "chinese": ("车辆 昨天 在 附近 院子 被 发现 下雨 员工 报告 上周 门口", ""),
}


def notes(random, y, script="latin"):
    """The first word of the script comes up in most positive rows, and in few others."""
    (sign, *words), space = WORDS[script][0].split(), WORDS[script][1]
    signed = random.random(len(y)) < np.where(y, 0.85, 0.05)
    return [space.join([*random.choice(words, 6), *[sign][: int(s)]]) for s in signed]


def labels(rows=900, seed=0):
    random = np.random.default_rng(seed)
    return random, (random.random(rows) < 0.2).astype(int)


def days(random, rows):
    return pd.Timestamp("2022-01-03") + pd.to_timedelta(random.integers(1000, size=rows), "D")


def auc(X, y, **parameters):
    model = AutoCostClassifier(**parameters).fit(X[:600], y[:600])
    return roc_auc_score(y[600:], model.predict_proba(X[600:])[:, 1])


@pytest.mark.parametrize("script", WORDS)
def test_a_table_with_only_text_in_any_script(script):
    random, y = labels()
    assert auc(pd.DataFrame({"note": notes(random, y, script)}), y) > 0.85


@pytest.mark.parametrize("signal", ["weekday", "hour", "month", "position", "wait"])
def test_each_part_of_a_date_is_found(signal):
    random = np.random.default_rng(0)
    booked = days(random, 900) + pd.to_timedelta(random.integers(24, size=900), "h")
    wait = random.integers(30, size=900)
    risky = {
        "weekday": booked.weekday >= 5,
        "hour": booked.hour < 6,
        "month": booked.month.isin([12, 1, 2]),
        "position": booked > "2024-02-01",
        "wait": wait > 21,
    }[signal]
    y = (random.random(900) < np.where(risky, 0.7, 0.05)).astype(int)
    X = pd.DataFrame({"booked": booked, "due": booked + pd.to_timedelta(wait, "D")})
    assert auc(X, y) > roc_auc_score(y[600:], risky[600:]) - 0.05


def test_noise_in_a_date_or_a_text_changes_nothing_and_is_not_asked_for_again():
    random, y = labels()
    X = pd.DataFrame({"x": random.normal(size=900) + y})
    noisy = X.assign(day=days(random, 900), note=notes(random, np.zeros(900)))
    found, expected = (AutoCostClassifier().fit(rows, y).predict_proba(X) for rows in (noisy, X))
    np.testing.assert_array_equal(found, expected)


@pytest.fixture
def appointments():
    random, y = labels(500)
    booked = days(random, 500)
    due = booked + pd.to_timedelta(random.poisson(6 + 4 * y), "D")
    return pd.DataFrame({"booked": booked, "due": due, "note": notes(random, y), "y": y})


@pytest.fixture
def scored(ccsvm, save, tmp_path):
    def predict(frame):
        return pd.read_csv(io.StringIO(ccsvm("predict", tmp_path / "m", save(frame)).out)).score

    return predict


@pytest.mark.parametrize("method", ["auto", "auto_svm", "boosting", "logistic", "ccs_svm"])
def test_every_method_learns_them_and_scores_a_row_alone(
    method, appointments, scored, ccsvm, save, tmp_path
):
    options = ["--target", "y", "--method", method, "--model", tmp_path / "m"]
    ccsvm("fit", save(appointments[:300]), *options)
    new = appointments[300:]
    scores = scored(new)
    assert roc_auc_score(new.y, scores) > 0.92
    model = library.load(tmp_path / "m")
    alone = [model.predict_proba(new[row : row + 1])[0, 1] for row in range(5)]
    np.testing.assert_allclose(alone, scores[:5], atol=1e-5)
    for spelling in ("%d.%m.%Y", "%m/%d/%Y", "%d %b %Y"):
        resaved = new.assign(due=new.due.dt.strftime(spelling), note=new.note.str.upper())
        np.testing.assert_array_equal(scored(resaved), scores)


def test_the_column_of_time_gives_all_but_its_position(appointments, ccsvm, save, tmp_path):
    random = np.random.default_rng(1)
    rows = appointments[["booked"]].assign(x=random.normal(size=500))
    rows["y"] = random.random(500) < np.where(rows.booked.dt.weekday == 0, 0.9, 0.05)
    said = ccsvm("fit", save(rows), "--target", "y", "--time", "booked", "--model", tmp_path / "m")
    assert f"from {rows.booked.min():%F} to {rows.booked.max():%F}" in said.err
    [derived, _] = library.load(tmp_path / "m").decision.scorer.steps[0].steps
    assert [part.unit for part in derived.features] == ["weekday"]


@pytest.mark.parametrize("kind", ["sorted", "blocks", "filled in", "closed later", "text"])
def test_what_follows_from_the_label_is_left_out(kind, read_columns):
    random, y = labels(600)
    y = {"sorted": np.sort(y), "blocks": np.arange(600) // 60 % 5 == 2}.get(kind, y)
    opened = days(random, 600)
    late = {
        "filled in": opened.where(y == 1),
        "closed later": opened + pd.to_timedelta(random.integers(9, size=600) + 30 * y, "D"),
        "text": np.where(y, notes(random, y), ""),
    }.get(kind, pd.date_range("2024-01-01", periods=600, freq="h"))
    frame = pd.DataFrame({"opened": opened, "late": late, "y": y})
    assert "left out: its" in read_columns(frame)["late"]["notes"][-1]
    assert "left out" not in str(read_columns(frame)["opened"])
    assert "left out" not in str(read_columns(frame, "--allow", "late"))


@pytest.fixture
def read_columns(ccsvm, save):
    def inspect(frame, *options):
        found = json.loads(ccsvm("inspect", save(frame), "--target", "y", "--json", *options).out)
        return {column["name"]: column for column in found["columns"]}

    return inspect


def test_options_settle_doubtful_columns(appointments, read_columns, refusal, save):
    rows = appointments.assign(due=45000 + np.arange(500) // 3, note=np.arange(500).astype(str))
    rows["note"] = "ab" + rows.note
    assert [read_columns(rows)[name]["kind"] for name in ("due", "note")] == [
        "number",
        "identifier",
    ]
    settled = read_columns(rows, "--date", "due", "--text", "note")
    assert [settled[name]["kind"] for name in ("due", "note")] == ["date", "text"]
    assert "holds no dates" in refusal("inspect", save(rows), "--date", "note")


def test_an_ambiguous_date_is_left_out_unless_it_is_asked_for(read_columns, refusal, save):
    rows = pd.DataFrame({"day": ["01/02/03", "04/05/06"] * 9, "x": range(18), "y": [0, 0, 1] * 6})
    assert "could start with the day" in read_columns(rows)["day"]["notes"][0]
    assert "could start with the day" in refusal("inspect", save(rows), "--date", "day")


def test_a_cell_that_is_no_date_is_reported(appointments, ccsvm, refusal, save, tmp_path):
    ccsvm("fit", save(appointments), "--target", "y", "--model", tmp_path / "m")
    new = appointments.astype(str)
    new.loc[3, "due"] = "soon"
    said = ccsvm("predict", tmp_path / "m", save(new)).err
    assert "1 cell with no date read as missing, such as 'soon' on line 5" in said
    assert "held dates" in refusal("predict", tmp_path / "m", save(new.assign(due="soon")))


def test_copies_on_other_dates_are_still_copies():
    random, y = labels(300)
    X = pd.concat([pd.DataFrame(random.normal(size=(300, 4))).add_prefix("x")] * 4)
    model = AutoCostClassifier().fit(X.assign(day=days(random, 1200)), np.tile(y, 4))
    assert model.model_.promise["rows"] == 300


def test_a_model_keeps_only_what_several_rows_say(tmp_path):
    random, y = labels()
    said = np.where(np.arange(900) % 3, notes(random, y), "no remarks made")
    X = pd.DataFrame({"note": ["ask zygmunt qvist", "ask zygmunt qvist", *said[2:]]})
    library.save(AutoCostClassifier().fit(X, y), tmp_path / "m")
    with ZipFile(tmp_path / "m") as archive:
        assert b"zygmunt" not in archive.read("ccsvm-model.json")
    words = library.load(tmp_path / "m").decision.scorer.steps[0].steps[0].features[-1]
    [counts] = term_counts(["zygmunt"])
    assert not np.isin(counts.indices, words.buckets).any()


def test_terms_are_those_that_scikit_learn_counts():
    texts = ["the van, the old van!", "", "véhicule 42 près d'ici", "a"]
    [counts] = term_counts(texts)
    words = CountVectorizer(token_pattern=r"\w+", ngram_range=(1, 2)).fit_transform(texts)
    runs = CountVectorizer(analyzer="char", ngram_range=(3, 4))
    runs = runs.fit_transform([f" {text} " for text in texts])
    for ours, theirs in ((counts[:, : BUCKETS // 2], words), (counts[:, BUCKETS // 2 :], runs)):
        for row in range(len(texts)):
            assert sorted(ours[[row]].data) == sorted(theirs[[row]].data)


def test_the_word_score_is_ridge_regression_and_no_better_on_its_own_rows():
    random, y = labels(1800)
    X = pd.DataFrame({"note": pd.Categorical(notes(random, y))})
    part, held_out, tells = fit_word_score(X[:900], Dataset(None, y[:900]))
    [counts] = term_counts(list(X.note))
    features = part.tf_idf(counts).toarray()
    fits = (Ridge(alpha, fit_intercept=False) for alpha in (20, 5, 1.25, 0.3))
    expected = [f.fit(features[:900], y[:900] - y[:900].mean()).predict(features) for f in fits]
    assert tells and max(np.corrcoef(part(X), expected)[0, 1:]) > 0.999
    new = roc_auc_score(y[900:], part(X[900:]))
    assert roc_auc_score(y[:900], held_out) == pytest.approx(new, abs=0.04)
