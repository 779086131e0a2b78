"""With a constraint, a score never moves the other way, for any row."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

import ccsvm as library
from ccsvm._workflow.plan import plan_study
from ccsvm.cli import main

NUMBERS = st.floats(-3, 3) | st.floats(-1e25, 1e25)
CELLS = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["x", "y", "z", "new", None]),
        **dict.fromkeys(["up", "other", "down"], NUMBERS | st.just(np.nan)),
        "day": st.dates(pd.Timestamp("1990").date(), pd.Timestamp("2050").date()) | st.none(),
    }
)


def table(rows, seed):
    """The truth breaks both constraints: alone, in a ratio, and in a pair with the category."""
    random = np.random.default_rng(seed)
    kind, up = random.choice(["x", "y", "z"], rows), random.integers(-3, 4, rows)
    other, down = random.normal(size=(2, rows)).round(3)
    day = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(400, size=rows), "D")
    risk = up * np.where(kind == "z", -1, 1) + 2 * np.tanh(down / (other + 1e-4)) + 0.5 * down
    y = random.logistic(size=rows) < risk + 2 * (day.weekday > 4) - 2
    down = np.where(random.random(rows) < 0.1, np.nan, down)
    return pd.DataFrame({"kind": kind, "day": day, "up": up, "other": other, "down": down, "y": y})


@pytest.fixture(scope="module", params=["auto", "boosting", "logistic"])
def model(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("constrained")
    table(2000, 0).to_csv(folder / "rows.csv", index=False)
    options = f"--target y --increasing up --decreasing down --method {request.param}".split()
    assert not main(["fit", str(folder / "rows.csv"), *options, "--model", str(folder / "m")])
    return library.load(folder / "m")


@pytest.mark.filterwarnings("ignore::ccsvm.errors.DataWarning")
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(CELLS, st.lists(NUMBERS, min_size=1))
def test_scores_never_move_the_other_way(model, row, values):
    values = np.sort([*values, *np.linspace(-3, 3, 25)])
    for name, sign in (("up", 1), ("down", -1)):
        scores = model.predict_proba(pd.DataFrame([row | {name: value} for value in values]))
        assert (sign * np.diff(scores[:, 1])).min() > -1e-12


def test_the_model_still_learns(model):
    new = table(2000, 1)
    assert roc_auc_score(new.y, model.predict_proba(new)[:, 1]) > 0.66


def test_in_python_only_trees_are_blended():
    X = table(600, 0)
    fitted = library.AutoCostClassifier(increasing=["up"]).fit(X, y := X.pop("y"))
    assert set(fitted.weights_) == {"deep_trees", "shallow_trees"}
    with pytest.raises(ValueError, match="cannot guarantee"):
        library.AutoCostSVC(increasing=["up"]).fit(X, y)
    with pytest.raises(ValueError, match="needs a number to learn from, but 'kind' is category"):
        library.AutoCostClassifier(increasing=["kind"]).fit(X, y)


def test_a_run_leaves_out_the_methods_that_cannot_keep_them_and_says_so(save):
    entry = {"path": str(save(table(200, 0))), "target": "y", "increasing": "up"}
    study = plan_study({"datasets": [entry], "methods": ["svm", "logistic", "auto_svm", "auto"]})
    assert list(study.methods) == ["logistic", "auto"]
    assert "were left out" in study._description(*study.datasets.values())["notes"][0]
