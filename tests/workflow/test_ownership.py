"""ccsvm replaces and removes only what it wrote."""

import shutil
from pathlib import Path

import pytest

from ccsvm._workflow.ledger import Ledger, remove_partial_files
from ccsvm.errors import InputError

FORMAT_1 = Path(__file__).parents[1] / "report/saved/format-1"
KILL_AFTER_ONE_TABLE = """
import os, pathlib

def replace(source, target, replace=pathlib.Path.replace):
    replace(source, target)
    if "tables" in target.parts and target.suffix == ".csv":
        os.killpg(0, 9)

pathlib.Path.replace = replace
"""


def put(folder, *names, text="mine"):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def claim(folder, *names, inputs=()):
    ledger = Ledger(folder)
    ledger.claim([folder / name for name in names], inputs)
    return ledger


def test_a_users_own_results_are_refused_before_any_job(empty):
    put(empty.results, "metrics.csv", "report.html", "figures/overview/plot.png", "notes.txt")
    before = contents(empty.results)
    line = empty.run(succeeds=False, target="all").splitlines()[-1]
    assert "would replace results/figures/overview/plot.png and 2 more" in line
    assert contents(empty.results) == before


def test_the_input_is_safe_in_results(empty, claims):
    put(empty.results, "metrics.csv", text=claims.to_csv(index=False))
    empty.config["datasets"] = [{"path": "results/metrics.csv", "target": "fraud"}]
    assert "its own input" in empty.run(succeeds=False, target="all")
    assert empty.metrics().decode() == claims.to_csv(index=False)


def test_outdated_figures_go_and_a_users_files_stay(finished):
    mine = ["notes.txt", "figures/roc/mine.png", "tables/mine.csv", ".partial-draft"]
    put(finished.results, *mine)
    finished.run(target="all")
    assert (finished.results / "figures/roc/ecoli.png").exists()
    finished.config["datasets"] = ["glass"]
    finished.run(target="all")
    assert not list((finished.results / "figures").rglob("ecoli.*"))
    assert (finished.results / "figures/roc/glass.png").exists()
    assert all((finished.results / name).read_text() == "mine" for name in mine)


@pytest.mark.parametrize("name", ["gmean.tex", "overview/roc.png", "overview/added.png"])
def test_what_a_user_edits_or_adds_is_theirs(tmp_path, name):
    ledger = claim(tmp_path, "gmean.tex", "overview")
    put(tmp_path, "gmean.tex", "overview/roc.png", text="ours")
    ledger.settle()
    put(tmp_path, "overview/.DS_Store")
    claim(tmp_path, "gmean.tex", "overview").settle()
    put(tmp_path, name)
    with pytest.raises(InputError, match=f"{name}, which"):
        claim(tmp_path, "gmean.tex", "overview")


def test_an_outdated_figure_that_was_edited_stays(tmp_path):
    names = ["figures/old.pdf", "figures/edited.pdf"]
    ledger = claim(tmp_path, *names)
    put(tmp_path, *names, text="ours")
    ledger.settle()
    put(tmp_path, names[1])
    ledger.remove_outdated([], [])
    assert [path.name for path in (tmp_path / "figures").iterdir()] == ["edited.pdf"]


def test_a_failed_run_keeps_no_claim_on_what_it_never_wrote(tmp_path):
    claim(tmp_path, "report.html").settle()
    put(tmp_path, "report.html")
    with pytest.raises(InputError, match=r"report\.html"):
        claim(tmp_path, "report.html")


def test_only_our_partial_files_are_cleared(tmp_path):
    put(tmp_path, ".partial-draft", f".partial-{'0' * 32}.csv")
    remove_partial_files(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [".partial-draft"]


def test_a_folder_of_format_1_is_ours_but_not_what_was_added_to_it(empty):
    shutil.copytree(FORMAT_1, empty.results)
    put(empty.results, "tables/gmean.tex", "figures/overview/roc-page02.pdf", "logs/aggregate.log")
    put(empty.results, "figures/overview/mine.png")
    assert "overview/mine.png, which" in empty.run(succeeds=False, target="all")
    before = empty.metrics()
    empty.run("--force")
    assert empty.metrics() != before
    assert (empty.results / "expected-gmean.csv").exists()


def test_a_killed_run_keeps_what_it_wrote_and_no_claim_on_the_rest(finished, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(KILL_AFTER_ONE_TABLE)
    killing = ["env", f"PYTHONPATH={tmp_path}", "setsid", "--wait"]
    finished.run(target="all", cores=1, prefix=killing, succeeds=False)
    assert list((finished.results / "tables").rglob("*.csv"))
    put(finished.results, "summary.txt")
    refusal = finished.run(target="all", succeeds=False)
    assert "would replace results/summary.txt, which" in refusal
    assert (finished.results / "summary.txt").read_text() == "mine"
    (finished.results / "summary.txt").unlink()
    assert "Results:" in finished.run(target="tables")
