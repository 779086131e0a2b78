from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np
import pytest

from ccsvm.benchmark.leaderboard import standings_tables
from ccsvm.paper.claims import PAPERS_METHODS, judge_claims
from ccsvm.paper.contents import CCS, sibling_results
from ccsvm.paper.effects import lead
from ccsvm.paper.published import published_table
from ccsvm.paper.readings import overall_verdict
from ccsvm.paper.verdicts import POINTS, Role, Verdict
from ccsvm.report.curves import write_curves
from ccsvm.report.results import Results
from ccsvm.stats import Estimate, t_test

SETS = list("abcdef")
RIVALS = PAPERS_METHODS[1:]


def typical(differences):
    return np.median([(a + b) / 2 for a, b in combinations_with_replacement(differences, 2)])


def finished(parts):
    return [
        Results(folder) for folder in {Path(f).parent for f in sibling_results("default", parts)}
    ]


def verdicts(results, siblings=()):
    return {claim.number: claim.verdict() for claim in judge_claims(results, siblings)}


def deciding(claim, role=Role.CONSTANTS):
    return [item.measured for item in claim.evidence if item.test.role == role]


@pytest.mark.parametrize(
    ("lower", "upper", "verdict"),
    [
        (0.001, 0.05, Verdict.SUPPORTED),
        (-0.01, 0.05, Verdict.INCONCLUSIVE),
        (-0.004, 0.004, Verdict.NEGLIGIBLE),
        (0.001, 0.009, Verdict.NEGLIGIBLE),
        (-0.02, 0.004, Verdict.NOT_SUPPORTED),
        (-0.05, -0.01, Verdict.NOT_SUPPORTED),
    ],
)
def test_a_verdict_follows_the_interval(lower, upper, verdict):
    assert POINTS.judge(Estimate((lower + upper) / 2, lower, upper, 1)) == verdict


@pytest.mark.parametrize(
    ("wins_on", "verdict"),
    [("abcdef", Verdict.SUPPORTED), ("abc", Verdict.INCONCLUSIVE), ("", Verdict.NOT_SUPPORTED)],
)
def test_best_on_most_sets(experiment, tmp_path, wins_on, verdict):
    def separation(dataset, method):
        return 1.5 if method != CCS else 2.5 if dataset in wins_on else 0.5

    found = verdicts(experiment(tmp_path, SETS, [*RIVALS, CCS], separation))
    assert (found[1], found[2]) == (verdict, verdict)


def test_a_claim_without_its_experiment_gives_the_command(experiment, tmp_path):
    claims = judge_claims(experiment(tmp_path, ["a"], ["svm", CCS], lambda *_: 1))
    assert [claim.verdict() for claim in claims] == [Verdict.NOT_RUN] * 6
    assert "snakemake --cores 2 --configfile config/noise.yaml" in claims[3].summary.split("\n    ")


def test_a_finished_sibling_decides_its_claim(experiment, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    default = experiment(tmp_path / "results", ["a"], [CCS], lambda *_: 1)
    parts = default.config["paper"]
    assert sibling_results("default", parts) == []
    ablation = experiment(
        tmp_path / "results/ablation",
        [*SETS, "a-second-task"],
        ["confidence_only", CCS],
        lambda _, method: 2 if method == CCS else 1,
        name="ablation",
    )
    claim = judge_claims(default, finished(parts))[2]
    assert claim.verdict() == Verdict.SUPPORTED
    gain = ablation.metrics["gmean"].groupby(["method", "dataset"]).mean()
    gain = gain[CCS] - gain["confidence_only"]
    per_source = [gain[["a", "a-second-task"]].mean(), *gain[SETS[1:]]]
    assert deciding(claim)[0].estimate.value == pytest.approx(typical(per_source))
    assert verdicts(ablation) == {3: Verdict.SUPPORTED}


@pytest.mark.parametrize(("loss", "verdict"), [(0, Verdict.SUPPORTED), (2, Verdict.NOT_SUPPORTED)])
def test_noise_is_judged_by_the_loss_and_not_the_level(experiment, tmp_path, loss, verdict):
    def separation(dataset, method):
        noisy = "--" in dataset
        return 3 - loss * noisy if method == CCS else 1 - 0.5 * noisy

    sets = [name + noise for name in SETS for noise in ("", "--labels-10", "--outliers-10")]
    results = experiment(tmp_path, sets, ["uniform_search", CCS], separation, name="noise")
    assert verdicts(results) == {4: verdict}


def test_stability_is_the_spread_over_seeds_and_not_over_folds(experiment, tmp_path):
    def separation(dataset, method):
        return -50 if dataset == "g" else 2 if method.startswith(CCS) else 1 + ("seeded" in method)

    methods = [name + seed for name in ("smote", "ramoboost", CCS) for seed in ("", "_reseeded")]
    results = experiment(
        tmp_path, [*SETS, "g"], methods, separation, "claims", paper={"claims": "claims"}
    )
    claim = next(claim for claim in judge_claims(results) if claim.number == 5)
    pairs = results.folds("gmean")[["smote", "smote_reseeded"]].drop("g")
    spreads = pairs.var(axis=1).groupby("dataset").mean() ** 0.5
    assert deciding(claim)[0].estimate.value == pytest.approx(typical(spreads))
    assert deciding(claim)[0].remark == "6 sources"  # always failing is not stability
    assert claim.verdict() == Verdict.SUPPORTED


def test_a_few_extreme_sources_decide_nothing(experiment, tmp_path):
    def separation(dataset, method):
        return -3 if method == CCS and dataset < "s02" else 1 + 0.4 * (method == CCS)

    sets, pair = [f"s{number:02}" for number in range(20)], [CCS, "confidence_only"]
    results = experiment(tmp_path, sets, pair, separation)
    means = results.means("gmean")
    assert t_test(means[CCS] - means["confidence_only"]).lower < 0
    assert POINTS.judge(lead(pair, "gmean", results).estimate) == Verdict.SUPPORTED


@pytest.mark.parametrize(
    ("counts", "verdict"),
    [
        ((6, 0, 0, 3), "supported"),
        ((5, 0, 0, 4), "inconclusive"),
        ((0, 2, 4, 3), "too small to matter"),
        ((0, 4, 2, 3), "not supported"),
        ((1, 8, 0, 0), "depends on the reading"),
    ],
)
def test_a_verdict_needs_two_thirds_of_the_readings(counts, verdict):
    kinds = [Verdict.SUPPORTED, Verdict.NOT_SUPPORTED, Verdict.NEGLIGIBLE, Verdict.INCONCLUSIVE]
    assert overall_verdict([kinds[k] for k in np.repeat(range(4), counts)]) == verdict


def test_the_suite_overrules_the_bundled_data_and_judges_tuning_apart(
    experiment, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    seven, parts = [*RIVALS, CCS], {"main": "default", "claims": "suite"}
    default = experiment(
        tmp_path / "results", SETS, seven, lambda _, m: 1 + (m == CCS), paper=parts
    )
    assert verdicts(default)[1] == Verdict.SUPPORTED

    def separation(dataset, method):
        return {CCS: 3 if dataset < "c" else 0.5, f"{CCS}_tuned": 3}.get(method, 1.5)

    sets = [{"dataset": name, "features": 50 if name < "c" else 49} for name in "abcdefghijklmno"]
    methods = [*seven, *(f"{name}_tuned" for name in seven)]
    suite = experiment(tmp_path / "results/suite", sets, methods, separation, "suite", paper=parts)
    first, *_, last = judge_claims(default, finished(parts))
    assert first.verdicts == "not supported; tuned, supported"
    assert [measured.remark for measured in deciding(first)] == ["2 of 15 sources"]
    wide = suite.means("gmean").loc[["a", "b"]].mean()
    assert deciding(last)[0].estimate.value == pytest.approx(wide[CCS] - wide["smote"])


def test_claims_take_the_own_cut_when_the_metrics_do_not(experiment, tmp_path):
    methods, parts = ["confidence_only", CCS], {"claims": "suite"}

    def gain(name, own_cut):
        # A user's file is measured at another threshold than zero.
        sets = [{"dataset": name, "own": not own_cut} for name in SETS]
        settings = {"paper": parts, "protocol": {"own_cut": own_cut}}
        results = experiment(tmp_path / name, sets, methods, lambda _, m: len(m) / 9, **settings)
        means = results.means("gmean")
        gaps = means[methods[0]] - means[CCS]
        return lead(methods, "gmean", results).estimate.value, typical(gaps)

    (own, stored), (recovered, calibrated) = gain("own", True), gain("calibrated", False)
    assert own == pytest.approx(stored) == recovered
    assert calibrated != pytest.approx(own)


def test_the_config_and_not_a_name_says_what_is_evidence(experiment, tmp_path):
    def run(name, **config):
        methods = ["confidence_only", CCS]
        return experiment(
            tmp_path / name, SETS, methods, lambda _, m: 1 + (m == CCS), name, **config
        )

    assert verdicts(run("ablation", paper={})) == {}
    assert verdicts(run("mine", paper={"ablation": "mine"})) == {3: Verdict.SUPPORTED}


def test_published_gmean_comes_from_mean_rates(experiment, tmp_path):
    results = experiment(tmp_path, ["yeast"], ["svm", "smote"], lambda *_: 2, name="published")
    rates = results.metrics.query("method == 'svm'")[["sensitivity", "specificity"]].mean()
    data = published_table(results).data
    assert data["ours"][0] == pytest.approx(100 * np.sqrt(rates.prod()))
    assert list(data["published"]) == [58.68, 83.23]
    assert list(data["matched"]) == [False, True]


def test_standings_split_the_sources_and_the_costs(experiment, tmp_path):
    def separation(dataset, method):
        return 3 if method == ("svm" if dataset < "c" else "forest") else 1

    sets = [{"dataset": name, "features": 10 * place} for place, name in enumerate(SETS, 1)]
    board = {"developed_on": ["c", "d", "e"], "families": {"SVMs": ["svm", "smote", "absent"]}}
    results = experiment(tmp_path, sets, ["svm", "smote", "forest"], separation, leaderboard=board)
    write_curves(tmp_path)
    tables = {name: table.data for name, table in standings_tables(results).items()}
    by_data = tables["ranks_by_data"].set_index("method").filter(like="Features")
    assert by_data.loc["svm"].to_dict() == {
        "Features 10 to 20": 1,
        "Features 30 to 40": 2.5,
        "Features 50 to 60": 2.5,
    }
    untouched = tables["leaderboard_untouched"].set_index("method")["gmean"]
    assert untouched.to_dict() == pytest.approx(
        results.means("gmean").loc[[*"abf"]].mean().to_dict()
    )
    assert list(tables["sources"].query("developed_on")["source"]) == ["c", "d", "e"]
    even = tables["families"].query("probability_cost == 0.5")
    assert list(even["method"]) == ["svm", "forest"]
    assert even["cost"].iloc[0] > even["cost"].iloc[1]
