"""The model file, and the model that it gives in Python."""

import io
import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

import ccsvm as library
from ccsvm.errors import InputError
from ccsvm.model.parts.decision import Rule
from ccsvm.model.storage import save as save_model

SAVED = Path(__file__).parent / "saved"


@pytest.fixture
def stored(ccsvm, claims, save, tmp_path):
    costs = ("--cost-fn", 5, "--cost-fp", 1, "--method", "svm")
    ccsvm("fit", save(claims), "--target", "fraud", *costs, "--model", tmp_path / "m.ccsvm")
    return tmp_path / "m.ccsvm"


def rewrite(path, change):
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["ccsvm-model.json"] = change(members["ccsvm-model.json"].decode())
    with ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


@pytest.mark.filterwarnings("ignore::ccsvm.errors.DataWarning")
@pytest.mark.parametrize("path", sorted(SAVED.glob("*.ccsvm")), ids=lambda path: path.stem)
def test_models_of_every_format_still_decide_alike(path, ccsvm):
    expected = pd.read_csv(path.with_suffix(".csv"))
    rows = (
        SAVED
        / {"1": "rows.csv", "2": "rows-with-costs.csv", "3": "rows-with-text.csv"}[path.name[7]]
    )
    found = pd.read_csv(io.StringIO(ccsvm("predict", path, rows).out))
    scores = expected.filter(regex="^score|^probability")
    np.testing.assert_allclose(found[scores.columns], scores, atol=1e-4)
    assert found.prediction.tolist() == expected.prediction.tolist()
    assert library.load(path).predict(pd.read_csv(rows)).tolist() == list(found.prediction)
    assert re.search("[Tt]he model (predicts|chooses)", ccsvm("inspect", path).out)


def test_a_model_of_format_3_still_gives_reasons_and_takes_another_goal():
    model, rows = (
        library.load(SAVED / "format-3-auto.ccsvm"),
        pd.read_csv(SAVED / "rows-with-text.csv"),
    )
    expected = pd.read_csv(SAVED / "format-3-auto.csv")
    np.testing.assert_allclose(model.reasons(rows, 1).effect_1, expected.effect_1, atol=2e-3)
    assert 0.09 < library.adjust(model, max_flagged=0.1).promise["flagged_share"] <= 0.1


@pytest.mark.parametrize("labels", [("no", "yes"), (0, 1), (False, True), (1.5, -2.0)])
def test_a_loaded_model_scores_a_frame_as_the_command_scores_its_file(
    labels, ccsvm, claims, save, tmp_path
):
    table = claims.assign(fraud=np.array(labels)[(claims.fraud == "yes").to_numpy(int)])
    table.loc[::7, "days late"], table.loc[::11, "region"] = np.nan, None
    path, costs = save(table), ("--cost-fn", "amount", "--cost-fp", 900)
    ccsvm("fit", path, "--target", "fraud", *costs, "--model", tmp_path / "m")
    printed = io.StringIO(ccsvm("predict", tmp_path / "m", path).out)
    expected = pd.read_csv(printed, float_precision="round_trip")
    model, frame = library.load(tmp_path / "m"), pd.read_csv(path, float_precision="round_trip")
    assert model.classes_.tolist() == list(labels)
    np.testing.assert_array_equal(model.predict_proba(frame)[:, 1], expected.score)
    np.testing.assert_array_equal(model.predict(frame), expected.prediction)
    assert model.predict_proba(frame[3:4])[0, 1] == pytest.approx(expected.score[3], abs=1e-6)


def test_the_file_names_no_code_and_loads_without_scikit_learn(stored, claims, save):
    with ZipFile(stored) as archive:
        assert all(name.endswith((".json", ".npy")) for name in archive.namelist())
        assert not any(word in archive.read("ccsvm-model.json") for word in (b"ccsvm.", b"sklearn"))
    arguments = ["predict", str(stored), str(save(claims))]
    code = (
        f"import sys, ccsvm.cli; sys.exit(ccsvm.cli.main({arguments}) or 'sklearn' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_an_array_may_pass_the_size_of_a_plain_zip_member(stored, monkeypatch):
    model, before = library.load(stored), stored.read_bytes()
    with monkeypatch.context() as patched:
        patched.setattr("zipfile.ZIP64_LIMIT", 100)  # in place of 2 GiB
        save_model(model, stored)
    save_model(library.load(stored), stored)
    assert stored.read_bytes() == before


def test_an_infinite_threshold_survives(stored):
    model = library.load(stored)
    save_model(replace(model, decision=replace(model.decision, rule=Rule(-np.inf))), stored)
    assert library.load(stored).threshold_ == -np.inf


def test_damage_anywhere_is_refused_or_harmless(stored, claims):
    intact, expected, refused = stored.read_bytes(), library.load(stored).predict_proba(claims), 0
    for position in range(0, len(intact), len(intact) // 80):
        flipped = intact[:position] + bytes([intact[position] ^ 0x10]) + intact[position + 1 :]
        for damaged in (flipped, intact[:position]):
            stored.write_bytes(damaged)
            try:
                loaded = library.load(stored)
            except InputError as error:
                refused += "damaged" in str(error)
            else:
                np.testing.assert_array_equal(loaded.predict_proba(claims), expected)
    assert refused > 130


@pytest.mark.parametrize(
    "change",
    [
        lambda text: json.dumps({"format": 99}),
        lambda text: text.replace("part:kernel_expansion", "part:os.system"),
        lambda text: text.replace('"least_gain"', '"temperature"'),
    ],
    ids=["format", "part", "field"],
)
def test_a_file_from_a_newer_release_says_so(change, stored):
    rewrite(stored, change)
    with pytest.raises(InputError, match=r"newer release.*upgrade"):
        library.load(stored)


def test_a_failed_save_keeps_the_earlier_model(stored, monkeypatch):
    before, model = stored.read_bytes(), library.load(stored)

    def full_disk(*arguments, **options):
        raise OSError("No space left on device")

    monkeypatch.setattr("numpy.save", full_disk)
    with pytest.raises(OSError, match="No space"):
        save_model(model, stored)
    assert stored.read_bytes() == before
    assert not list(stored.parent.glob(".partial*"))
