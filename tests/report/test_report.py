import re
from html import unescape

import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.image import imread

from ccsvm.benchmark.outputs import write_report
from ccsvm.benchmark.overview import draw_overview
from ccsvm.errors import InputError
from ccsvm.paper import contents as paper
from ccsvm.paper.boundary import fit_boundary_example
from ccsvm.plotting import print_style
from ccsvm.report.contents import CAPTIONS
from ccsvm.report.curves import write_curves
from ccsvm.report.figures import draw_set_figures
from ccsvm.report.figures.canvas import Canvas, pages
from ccsvm.report.figures.curves import set_figures
from ccsvm.report.figures.rankings import critical_difference, quality_against_time
from ccsvm.report.figures.styles import line_styles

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
    experiment(tmp_path, sets, methods, lambda _, m: len(m) / 4, report_time=True)
    write_curves(tmp_path)
    fit_boundary_example(tmp_path / "boundary.parquet")
    draw_overview(tmp_path, tmp_path / "boundary.parquet")
    write_report(tmp_path)
    of_the_suite = {"ranks_by_data", "families"}
    ranks = {"critical_difference_gmean", "critical_difference_auc"}
    kinds = {*CAPTIONS, *paper.CAPTIONS, *ranks} - {"cost_curve", *of_the_suite}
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


def test_figures_keep_names_as_text_and_their_bytes_on_a_rerun(own):
    runs = []
    for _ in range(2):
        draw_set_figures(own.folder)
        runs.append({path: path.read_bytes() for path in own.folder.glob("figures/*/claims.*")})
    assert len(runs[0]) == 6
    assert runs[0] == runs[1]
    ((_, figure),) = set_figures(Canvas(own), "roc")
    assert figure.axes[0].get_title() == TITLE
    assert [text.get_text() for text in figure.legends[0].get_texts()] == [LABEL]


def test_timings_appear_only_if_the_config_asks(own):
    assert quality_against_time(Canvas(own)) == []


def test_a_method_keeps_its_colour_and_a_new_one_takes_a_free_colour():
    alone, together = line_styles(["grid_svc"]), line_styles(["mine", "ccs_svm", "grid_svc"])
    assert alone["grid_svc"] == together["grid_svc"]
    assert len({to_hex(style["color"]) for style in together.values()}) == 3


def test_many_data_sets_spread_evenly_over_pages():
    assert [len(page) for page in pages(list(map(str, range(42))), 20)] == [14, 14, 14]


def test_a_set_has_the_same_figures_whatever_was_drawn_before_it(experiment, tmp_path):
    drawn = []
    for sets in (["a", "b"], ["b"]):
        folder = experiment(
            tmp_path / sets[0], sets, ["svm"], lambda d, _: 1 + 2 * (d == "b")
        ).folder
        write_curves(folder)
        draw_set_figures(folder)
        drawn.append([path.read_bytes() for path in sorted(folder.glob("figures/*/b.png"))])
    assert len(drawn[0]) == 3
    assert drawn[0] == drawn[1]


def test_the_config_sets_width_font_and_style(experiment, tmp_path):
    (style := tmp_path / "journal.mplstyle").write_text("axes.facecolor: ff0000")
    options = {"width": 5.5, "font": "DejaVu Serif", "font_size": 7, "style": str(style)}
    write_curves(experiment(tmp_path, ["a"], ["svm"], lambda *_: 1, figures=options).folder)
    draw_set_figures(tmp_path)
    image = imread(tmp_path / "figures/cost_curve/a.png")
    assert image.shape[1] == 5.5 * 200
    assert (image[..., :3] == [1, 0, 0]).all(axis=2).mean() > 0.2
    assert b"DejaVuSerif" in (tmp_path / "figures/cost_curve/a.pdf").read_bytes()


@pytest.mark.parametrize("option", ["font", "style"])
def test_an_unknown_font_or_style_is_named(option):
    with pytest.raises(InputError, match="'nonesuch'"), print_style(**{option: "nonesuch"}):
        pass


def test_of_many_methods_the_reference_and_the_best_are_named(experiment, tmp_path):
    methods = [f"m{number}" for number in range(12)]
    results = experiment(tmp_path, ["a", "b"], methods, lambda _, m: int(m[1:]) / 3, reference="m0")
    write_curves(tmp_path)
    canvas = Canvas(results)
    _, figure = next(set_figures(canvas, "roc"))
    names = [text.get_text() for text in figure.legends[0].get_texts()]
    assert names == ["m0", *methods[-5:], "Other methods"]
    (ranks,) = critical_difference(canvas, "auc")
    assert [label.get_text() for label in ranks.axes[0].get_yticklabels()] == methods[::-1]


def test_a_later_page_is_scaled_to_its_own_data(own):
    canvas, heights, tops = Canvas(own), iter([100] * 15 + [1] * 15), []

    def draw(ax, _):
        ax.axvline(0)
        ax.plot([0, next(heights)])

    with canvas.style():
        for figure in canvas.panels(["claims"] * 30, draw, ("", ""), []):
            tops.append(figure.axes[0].get_ylim()[1])
    assert tops == pytest.approx([105, 1.05])
