"""The examples in the docs run as they are written, and their links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
import yaml

from ccsvm.paths import project_root

ROOT = project_root()
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")])
PAGES = [page for page in PAGES if not page.parent.name.startswith(".")]
TUTORIAL, LENDING, MATRICES = (
    ROOT / f"docs/{n}.md" for n in ("tutorial", "lending", "cost-matrices")
)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def name(page):
    return str(page.relative_to(ROOT))


@pytest.fixture
def shell(claims, tmp_path):
    """Runs a script in a folder that holds the claims.csv of the examples."""
    claims.assign(customer=np.arange(len(claims)) // 3).to_csv(tmp_path / "claims.csv", index=False)
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

    def run(script):
        subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, check=True)

    return run


@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if blocks(p, "python") and p not in (TUTORIAL, LENDING, MATRICES)],
    ids=name,
)
def test_python_examples(page):
    mpl.use("agg")
    exec("\n".join(blocks(page, "python")), {})


def test_the_tutorial_goes_from_dates_to_an_evaluated_model(shell, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    (making, checking), names = blocks(TUTORIAL, "python"), {}
    exec(making, names)
    shell("\n".join(blocks(TUTORIAL, "sh")))
    exec(checking, names)
    later, flagged = names["later"], pd.read_csv("decisions.csv").prediction == "yes"
    paid = np.where(flagged, 150, later.amount * (later.fraud == "yes")).mean()
    assert re.search(rf"cost per row +{paid:.1f} ", capfd.readouterr().out)
    assert flagged.mean() < 0.13
    fits = pd.read_parquet("results/fits.parquet").query("method == 'auto'")
    [columns] = pd.read_parquet("results/datasets.parquet").features_used
    importance = dict(zip(columns, np.mean(list(fits.importance), axis=0), strict=True))
    assert min(importance["happened"], importance["account"]) > 0.01
    [printed] = re.findall(r"ccsvm fit .*", Path("results/summary.txt").read_text("utf-8"))
    shell(printed)
    assert (tmp_path / "past.ccsvm").exists() and (tmp_path / "results/report.html").exists()


def test_a_lending_table_goes_to_reasons_segments_and_a_budget(shell, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    (making, checking), names = blocks(LENDING, "python"), {}
    exec(making, names)
    shell("\n".join(blocks(LENDING, "sh")))
    exec(checking, names)
    said, decided = capfd.readouterr().out, pd.read_csv("decisions.csv")
    assert re.search("Where 'age' is 'under 2.', the recall is clearly worse", said)
    reasons = decided.reason_1[decided.prediction == "yes"]
    assert reasons.isin(["debt_ratio", "missed_payments"]).mean() > 0.9
    assert names["figures"]["flagged_share"] == pytest.approx(0.1, abs=0.02)
    [again] = re.findall("To train it again: (.*)", said)
    before = Path("loans.ccsvm").read_bytes()
    shell(again)
    assert Path("loans.ccsvm").read_bytes() == before


def test_the_examples_of_cost_matrices(shell, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(MATRICES, "python")), names := {})
    shell("\n".join(blocks(MATRICES, "sh")))
    assert set(names["model"].predict(names["X"])) == set(names["costs"])
    assert set(pd.read_csv("actions.csv").prediction) == {"approve", "review", "decline"}
    page = Path("results/report.html").read_text("utf-8")
    assert "for choosing &#39;review&#39; for every row" in page and page.count("<img") == 3
    shell(*re.findall(r"ccsvm fit .*--costs costs.csv.*", Path("results/summary.txt").read_text()))


def test_commands_on_a_table(shell, tmp_path):
    shell("\n".join(blocks(ROOT / "docs/own-data.md", "sh")))
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert (scores.prediction[scores.fraud == "yes"] == "yes").mean() > 0.9
    assert (tmp_path / "curves.png").exists() and (tmp_path / "results/report.html").exists()


@pytest.mark.parametrize(
    "text", blocks(ROOT / "docs/configuration.md", "yaml")[:2], ids=["data", "method"]
)
def test_configs(text, shell, tmp_path):
    (tmp_path / "mine.yaml").write_text(text)
    config = yaml.safe_load(text)
    metrics = f"results/{config['name']}/metrics.csv"
    shell(f"ccsvm run --configfile mine.yaml --config folds=3 repeats=1 -- {metrics}")
    found = pd.read_csv(tmp_path / metrics)
    assert found.dataset.nunique() == len(config["datasets"])
    assert set(found.method) == set(config["methods"])


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
