import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
from sklearn.naive_bayes import GaussianNB

from ccsvm.errors import InputError
from ccsvm.metrics import cost_curve
from ccsvm.plotting import CostCurveDisplay, print_style, save_figure

Y, SCORE = [0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.fixture
def patients():
    sick = np.arange(200) < 40
    features = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)) + sick[:, None])
    return features, np.where(sick, "cancer", "healthy")


def test_textbook_picture_has_a_line_per_threshold_the_envelope_and_the_area():
    plt.switch_backend("agg")
    display = CostCurveDisplay.from_predictions(Y, SCORE, cost_lines=True, shade_area=True)
    plt.close(display.figure_)
    assert_allclose(display.line_.get_xydata(), [(0, 0), (0.5, 0.25), (1, 0)])
    ends = [tuple(segment[:, 1]) for segment in display.cost_lines_.get_segments()]
    assert ends == [(0, 1), (0, 0.5), (0.5, 0.5), (0.5, 0), (1, 0)]
    assert display.area_.get_paths()[0].contains_point((0.5, 0.2))
    assert display.line_.get_label() == "Classifier (area = 0.125)"


@pytest.mark.parametrize("estimator", [LogisticRegression(), GaussianNB()])
def test_the_minority_is_positive_even_when_it_sorts_first(estimator, patients, ax):
    X, y = patients
    display = CostCurveDisplay.from_estimator(estimator.fit(X, y), X, y, ax=ax)
    expected = cost_curve(y == "cancer", estimator.predict_proba(X)[:, 0])
    assert_allclose(display.line_.get_xdata(), expected.probability_cost)
    assert_allclose(display.line_.get_ydata(), expected.normalized_cost)


def test_cross_validation_gives_a_mean_inside_its_band(patients, ax):
    X, y = patients
    cv = RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=0)
    results = cross_validate(GaussianNB(), X, y, cv=cv, return_estimator=True, return_indices=True)
    band = CostCurveDisplay.from_cv_results(results, X, y, ax=ax).curve
    assert 0 < band.lower[50] < band.mean[50] < band.upper[50] < 0.4
    with pytest.raises(InputError, match="return_indices"):
        CostCurveDisplay.from_cv_results({"estimator": []}, X, y, ax=ax)


def test_names_stay_text_in_the_legend(ax):
    names = ["_hidden", r"$\nosuchmacro$"]
    for name in names:
        CostCurveDisplay.from_predictions(Y, SCORE, name=name, ax=ax)
    ax.figure.draw_without_rendering()
    assert [text.get_text().split()[0] for text in ax.get_legend().get_texts()] == names


def test_saved_figures_embed_their_font_and_carry_no_date(tmp_path):
    with print_style():
        display = CostCurveDisplay.from_predictions(Y, SCORE, ax=Figure().subplots())
        for name in ("first.pdf", "second.pdf"):
            save_figure(display.figure_, tmp_path / name)
    pdf = (tmp_path / "first.pdf").read_bytes()
    assert pdf == (tmp_path / "second.pdf").read_bytes()
    assert b"/FontFile2" in pdf
    assert b"CreationDate" not in pdf


@pytest.mark.filterwarnings("error:Glyph")
def test_chinese_names_find_a_font_that_the_default_lacks(tmp_path):
    if not any("CJK" in family for family in get_font_names()):
        pytest.skip("no CJK font is installed")
    with print_style(["欺诈"]):
        display = CostCurveDisplay.from_predictions(Y, SCORE, name="欺诈", ax=Figure().subplots())
        save_figure(display.figure_, tmp_path / "curve.pdf")
    with print_style(), pytest.raises(UserWarning, match="Glyph"):
        display = CostCurveDisplay.from_predictions(Y, SCORE, name="欺诈", ax=Figure().subplots())
        save_figure(display.figure_, tmp_path / "curve.pdf")
