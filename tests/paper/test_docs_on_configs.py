import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ccsvm.paths import project_root, read_project_yaml

KEEL_HEADER = (
    "@relation made\n@attribute a real [-9, 9]\n@attribute b real [-9, 9]\n"
    "@attribute Class {positive, negative}\n@data\n"
)


def example(language):
    page = (project_root() / "docs/configuration.md").read_text("utf-8")
    return re.search(rf"^```{language}\n(.*?)^```", page, re.S | re.M)[1]


def cases(seed):
    labels = np.where(np.arange(120) % 4 == 0, "positive", "negative")
    values = np.random.default_rng(seed).normal(size=(120, 2)) + (labels == "positive")[:, None]
    return pd.DataFrame(values, columns=["a", "b"]).assign(fraud=labels)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_someone_elses_paper_compiles_unedited(tmp_path):
    for folder in ("keel", "sites"):
        (tmp_path / folder).mkdir()
    for seed, name in enumerate(["north", "south"]):
        cases(seed).to_csv(tmp_path / f"sites/{name}.csv", index=False)
    for fold in range(3):
        for part, rows in cases(2).groupby(np.where(np.arange(120) % 3 == fold, "tst", "tra")):
            text = KEEL_HEADER + rows.to_csv(index=False, header=False)
            (tmp_path / f"keel/made-3-{fold + 1}{part}.dat").write_text(text)
    (tmp_path / "study.yaml").write_text(example("yml"))
    (tmp_path / "paper.tex").write_text(example("latex"))

    run = [Path(sys.executable).with_name("ccsvm"), "run", "--configfile", "study.yaml"]
    latex = ["pdflatex", "-halt-on-error", "paper.tex"]
    for command in ([*run, "--config", "folds=3", "repeats=1"], latex, latex):
        subprocess.run(command, cwd=tmp_path, check=True, stdin=subprocess.DEVNULL)
    assert not re.search("undefined|Overfull", (tmp_path / "paper.log").read_text("latin-1"))
    tables = tmp_path / "results/study/tables"
    assert list(pd.read_csv(tables / "kappa.csv")["dataset"]) == ["made", "north", "south"]
    assert "over 2 data sources" in (tables / "analysis/leaderboard.md").read_text("utf-8")


def keys(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
        for part in schema.values():
            yield from keys(part)


def test_every_key_of_the_schema_is_explained():
    page = (project_root() / "config/README.md").read_text("utf-8")
    explained = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`", page))))
    assert set(keys(read_project_yaml("workflow/schemas/config.schema.yaml"))) <= explained
