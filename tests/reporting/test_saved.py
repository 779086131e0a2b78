import shutil
from pathlib import Path

import pandas as pd
import pytest

from ccsvm._workflow.plan import load_study
from ccsvm.reporting.figures import draw_set_figures
from ccsvm.reporting.results import Results
from ccsvm.reporting.summary import write_tables_and_summary

SAVED = sorted((Path(__file__).parent / "saved").iterdir())


@pytest.mark.parametrize("saved", SAVED, ids=lambda path: path.name)
def test_results_of_earlier_releases_give_the_same_table(saved, tmp_path):
    shutil.copytree(saved, tmp_path, dirs_exist_ok=True)
    write_tables_and_summary(tmp_path)
    draw_set_figures(tmp_path)
    pd.testing.assert_frame_equal(
        pd.read_csv(tmp_path / "tables/gmean.csv"), pd.read_csv(saved / "expected-gmean.csv")
    )
    results = Results(tmp_path)
    assert len(results.predictions) == results.datasets["rows"].sum() * len(results.methods)
    assert len(results.confidences)
    assert list(load_study(results.config).methods) == results.methods
