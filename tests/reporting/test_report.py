import re
from html import unescape

import pandas as pd
import pytest
from matplotlib.colors import to_hex

from ccsvm.reporting.boundary import fit_boundary_example
from ccsvm.reporting.contents import CAPTIONS
from ccsvm.reporting.curves import write_curves
from ccsvm.reporting.figures import draw_overview, draw_set_figures
from ccsvm.reporting.figures.canvas import Canvas, pages
from ccsvm.reporting.figures.curves import set_figure
from ccsvm.reporting.figures.rankings import quality_against_time
from ccsvm.reporting.figures.styles import line_styles
from ccsvm.reporting.report import write_report

TITLE = r"<script>$\x$</script>"
LABEL = r"_mine $\x$"


@pytest.fixture(scope="module")
def own(experiment, own_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    sets = [{**own_file, "title": TITLE}]
    results = experiment(folder, sets, ["mine"], lambda *_: 2, labels={"mine": LABEL})
    write_curves(folder)
    return results


def test_every_kind_of_figure_is_drawn_and_reported(experiment, tmp_path):
    methods = ["svm", "ccs_svm", "auto_svm"]
    sets = ["a", "b", "a--labels-10", "b--labels-10"]
    experiment(tmp_path, sets, methods, lambda _, m: len(m) / 4, name="modern")
    write_curves(tmp_path)
    fit_boundary_example(tmp_path / "boundary.parquet")
    draw_overview(tmp_path, tmp_path / "boundary.parquet")
    write_report(tmp_path)
    kinds = set(CAPTIONS) - {"cost_curve"}
    assert {path.stem for path in tmp_path.glob("figures/overview/*.pdf")} == kinds
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.count('src="data:image/png') == len(kinds)
    assert not re.search(r'(src|href)="(?!data:|#)|url\(|<script', page)
    flagged = (pd.read_parquet(tmp_path / "boundary.parquet")[["svm", "cs_svm"]] > 0).sum()
    assert flagged["cs_svm"] > flagged["svm"]


def test_a_users_report_leads_with_the_decision_and_keeps_names_as_text(own):
    write_report(own.folder)
    page = (own.folder / "report.html").read_text("utf-8")
    assert "<script" not in page
    assert TITLE in unescape(page)
    assert page.index(f"{LABEL} costs least") < page.index("<table")
    assert "paper" not in page


def test_figures_keep_names_as_text_and_their_bytes_on_a_rerun(own):
    runs = []
    for _ in range(2):
        draw_set_figures(own.folder)
        runs.append({path: path.read_bytes() for path in own.folder.glob("figures/*/claims.*")})
    assert len(runs[0]) == 6
    assert runs[0] == runs[1]
    figure = set_figure(Canvas(own), "roc", "claims")
    assert figure.axes[0].get_title() == TITLE
    assert [text.get_text() for text in figure.legends[0].get_texts()] == [LABEL]


def test_timings_appear_only_in_the_experiment_about_speed(own):
    assert quality_against_time(Canvas(own)) == []


def test_a_method_keeps_its_colour_and_a_new_one_takes_a_free_colour():
    alone, together = line_styles(["grid_svc"]), line_styles(["mine", "ccs_svm", "grid_svc"])
    assert alone["grid_svc"] == together["grid_svc"]
    assert len({to_hex(style["color"]) for style in together.values()}) == 3


def test_many_data_sets_spread_evenly_over_pages():
    assert [len(page) for page in pages(list(map(str, range(42))))] == [14, 14, 14]
