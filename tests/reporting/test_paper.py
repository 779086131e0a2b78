import numpy as np
import pytest

from ccsvm.paper.claims import RIVALS, judge_claims
from ccsvm.paper.contents import CCS, sibling_results
from ccsvm.paper.published import published_table
from ccsvm.paper.verdicts import POINTS, Verdict
from ccsvm.stats import Estimate

SETS = list("abcdef")


def verdicts(results, siblings=()):
    return {claim.number: claim.verdict for claim in judge_claims(results, siblings)}


@pytest.mark.parametrize(
    ("lower", "upper", "verdict"),
    [
        (0.001, 0.05, Verdict.SUPPORTED),
        (-0.01, 0.05, Verdict.INCONCLUSIVE),
        (-0.004, 0.004, Verdict.NOT_SUPPORTED),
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
    assert [claim.verdict for claim in claims] == [Verdict.NOT_RUN] * 6
    assert "snakemake --cores 2 --configfile config/noise.yaml" in claims[3].commands()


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
    claim = judge_claims(default, sibling_results("default", parts))[2]
    assert claim.verdict == Verdict.SUPPORTED
    gain = ablation.metrics["gmean"].groupby(["method", "dataset"]).mean()
    gain = gain[CCS] - gain["confidence_only"]
    per_source = [gain[["a", "a-second-task"]].mean(), *gain[SETS[1:]]]
    assert claim.evidence[0].estimate.value == pytest.approx(sum(per_source) / 6)
    assert verdicts(ablation) == {3: Verdict.SUPPORTED}


@pytest.mark.parametrize(("loss", "verdict"), [(0, Verdict.SUPPORTED), (2, Verdict.NOT_SUPPORTED)])
def test_noise_is_judged_by_the_loss_and_not_the_level(experiment, tmp_path, loss, verdict):
    def separation(dataset, method):
        noisy = "--" in dataset
        return 3 - loss * noisy if method == CCS else 1 - 0.5 * noisy

    sets = [name + noise for name in "abc" for noise in ("", "--labels-10", "--outliers-10")]
    results = experiment(tmp_path, sets, ["uniform_search", CCS], separation, name="noise")
    assert verdicts(results) == {4: verdict}


def test_stability_is_the_oversamplers_spread_minus_ours(experiment, tmp_path):
    results = experiment(
        tmp_path, SETS, ["smote", "ramoboost", CCS], lambda _, m: 1 + 9 * (m == CCS)
    )
    claim = judge_claims(results)[4]
    spread = results.metrics["gmean"].groupby(["method", "dataset"]).std()
    assert claim.evidence[0].estimate.value == pytest.approx((spread["smote"] - spread[CCS]).mean())
    assert claim.verdict == Verdict.SUPPORTED


def test_one_high_dimensional_loss_is_against_the_claim(experiment, tmp_path):
    def separation(dataset, method):
        return 4 if method == (CCS if dataset == "libras" else "fsvm") else 1

    sets = ["arrhythmia", "libras"]
    (claim,) = judge_claims(experiment(tmp_path, sets, [*RIVALS, CCS], separation, name="highdim"))
    assert [item.verdict for item in claim.evidence[:2]] == ["not supported", "supported"]
    assert claim.verdict == Verdict.NOT_SUPPORTED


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
