"""A table means the same at `fit` and at `predict`, with the default method."""

import csv
import gzip
import io
import json
import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ccsvm.cli import main
from ccsvm.data import limits
from ccsvm.data.formats import lines


def customers(rows, seed):
    """Each column but the first has one kind of cell that raises the risk from 3% to 90%."""
    random = np.random.default_rng(seed)

    def column(usual, risky):
        chosen = random.random(rows) < 0.05
        causes.append(chosen)
        return np.where(chosen, random.choice(risky, rows), random.choice(usual, rows))

    causes = []
    frame = pd.DataFrame(
        {
            "noise": random.normal(size=rows).round(3),
            "balance": column([f"${amount:,}.50" for amount in range(900, 2000)], [" $-   "]),
            "visits": column(["0", "0", "0", "1", "2"], [""]),
            "age": column([str(age) for age in range(20, 80)], ["> 89"]),
            "mass": column([f"{kg} kg" for kg in range(50, 90)], ["110 kg"]),
            "continent": column(["EU", "AS", ""], ["NA"]),
            "diagnosis": column(["414", "V58", *map(str, range(500, 510))], ["0414", "V45"]),
        }
    )
    return frame.assign(y=random.random(rows) < np.where(np.any(causes, axis=0), 0.9, 0.03))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("customers")
    customers(1500, seed=0).to_csv(file := folder / "a.csv", index=False)
    assert main(["fit", str(file), "--target", "y", "--model", str(folder / "m")]) == 0
    return folder / "m"


@pytest.fixture
def scores(ccsvm, model, save):
    def predict(content):
        printed = ccsvm("predict", model, save(content)).out
        return pd.read_csv(io.StringIO(printed), float_precision="round_trip").score.to_numpy()

    return predict


def test_each_kind_of_cell_carries_its_risk(scores):
    usual = customers(1, seed=0).assign(
        noise=0, balance="$1,400", visits=0, age=60, mass="70", continent="", diagnosis="414"
    )
    risky = [
        {"balance": " $-   "},
        {"balance": 0},
        {"visits": ""},
        {"age": "> 89"},
        {"mass": "110"},
        {"continent": "NA"},
        {"diagnosis": "0414"},
        {"diagnosis": "V45"},
    ]
    first, *others = scores(pd.concat([usual.assign(**cell) for cell in [{}, *risky]]))
    assert first < 0.1
    assert min(others) > 0.6


@pytest.mark.parametrize("seed", range(3))
def test_shuffling_splitting_or_adding_rows_changes_no_score(seed, scores, monkeypatch):
    random, frame = np.random.default_rng(seed), customers(40, seed).astype(str)
    odd = ["", "-", "?", "NA", "70", "1,234.5", "1.234", "> 7", "(3)"]
    for row in range(40):
        frame.iloc[row, random.integers(7)] = random.choice(odd)
    frame.loc[frame.balance == "1.234", "balance"] = "1,234"
    frame = frame.mask((frame == "1,234.5") & (frame.columns != "balance"), "word")
    whole, order = scores(frame), random.permutation(40)
    assert scores(frame.iloc[order]).tolist() == whole[order].tolist()
    for rows in np.split(order, [1, 2, 3, 5, 9]):
        assert scores(frame.iloc[rows]).tolist() == whole[rows].tolist()
    monkeypatch.setattr(limits, "_CHUNK_CELLS", 70)
    monkeypatch.setattr(lines, "_BLOCK_CHARACTERS", 900)
    assert scores(pd.concat([customers(25, 9), frame]))[25:].tolist() == whole.tolist()


def test_a_file_saved_again_gets_the_same_scores(scores):
    frame = customers(60, seed=1)
    german = frame.assign(balance=frame.balance.str.translate(str.maketrans(",.", ".,")))
    assert scores(german.to_csv(sep=";", decimal=",")).tolist() == scores(frame).tolist()


def test_another_unit_is_refused_by_name(refusal, model, save):
    line = refusal("predict", model, save(customers(1, seed=0).assign(mass="150 lb")))
    assert "'mass' have the unit 'kg', but '150 lb' on line 2" in line


def test_standard_input_in_another_encoding(ccsvm, model, save, monkeypatch):
    path = save(customers(5, seed=0).assign(town="Köln"))
    content = io.BytesIO(path.read_text(encoding="utf-8").encode("cp1252"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(content))
    piped = ccsvm("predict", model, "-", "--keep", "town", "--encoding", "cp1252").out
    assert piped == ccsvm("predict", model, path, "--keep", "town").out


def test_a_leak_stops_training_and_inspect_shows_it(
    ccsvm, refusal, claims, save, tmp_path, snakemake_options
):
    paid = claims.amount.where(claims.fraud == "yes", 0)
    task = (save(claims.assign(left=claims.fraud, payout=paid)), "--target", "fraud")
    for command in (("fit", "--model", tmp_path / "m"), ("run", "--dir", tmp_path / "run")):
        line = refusal(command[0], *task, *command[1:])
        assert all(word in line for word in ("'left'", "'payout'", "--drop", "--allow"))
    assert json.loads(ccsvm("inspect", *task, "--json").out)["leaks"] == ["left", "payout"]
    settled = ("--drop", "left", "--allow", "payout")
    assert "its zeros give the label away" in ccsvm("inspect", *task, *settled).out
    ccsvm("fit", *task, *settled, "--method", "logistic", "--model", tmp_path / "m")


def test_curve_calls_its_threshold_hindsight(ccsvm, claims, save):
    arguments = ("curve", save(claims), "--target", "fraud", "--drop", "amount")
    assert "hindsight threshold" in ccsvm(*arguments).out
    facts = json.loads(ccsvm(*arguments, "--json").out)
    assert (facts["hindsight"], list(facts["scores"])) == (True, ["days late"])


@pytest.mark.skipif("CCSVM_SHARED_DATA" not in os.environ, reason="no folder of real files")
def test_real_tables_keep_their_rows_and_only_one_leaks(ccsvm, refusal, tmp_path):
    folder, leaks = Path(os.environ["CCSVM_SHARED_DATA"]) / "tables", {}
    for entry in csv.DictReader(io.StringIO((folder / "catalog.tsv").read_text()), delimiter="\t"):
        [path], rows = folder.glob(entry["name"] + "*"), int(entry["rows"])
        if entry["name"] == "creditscoring2.csv":
            line = refusal("inspect", path)
            shifted = set(map(int, line.split(" on line ")[1].split(";")[0].split(",")))
            assert len(shifted) == 12
            text = enumerate(gzip.decompress(path.read_bytes()).splitlines(), 1)
            kept = (content for number, content in text if number not in shifted)
            (path := tmp_path / "mended").write_bytes(b"\n".join(kept))
            rows -= 12
        facts = json.loads(ccsvm("inspect", path, "--target", entry["target"], "--json").out)
        assert facts["rows"] == rows
        assert abs(facts["positives"] - int(entry["positives"])) <= int(entry["rows"]) - rows
        leaks |= dict.fromkeys(facts["leaks"], entry["name"])
    assert leaks == {"CLAIM_AMOUNT": "car_insurance_claim.csv"}
