"""The six claims of Zhao et al. (2015), and the tests that judge each."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from ccsvm.paper.contents import CCS
from ccsvm.paper.verdicts import (
    POINTS,
    SHARE,
    SPREAD,
    Experiments,
    Judgement,
    NotRunError,
    Test,
    weigh,
)
from ccsvm.reporting.comparisons import across_sets, within_set
from ccsvm.reporting.results import Results
from ccsvm.stats import Estimate, share_estimate

RIVALS = ["svm", "smote", "ramoboost", "cs_svm", "bcs_svm", "fsvm"]
Measured = tuple[Estimate, str]


def _share_of_wins(per_source: pd.DataFrame) -> Measured:
    leads = (per_source[CCS] - per_source[RIVALS].max(axis=1)).round(12)
    wins, ties = int((leads > 0).sum()), int((leads == 0).sum())
    remark = f"{wins} of {len(leads)}" + f", and {ties} tied" * bool(ties)
    return share_estimate(wins, len(leads)), remark


def _best_on_most(metric: str, experiments: Experiments, part: str) -> Measured:
    results = experiments.get(part, [CCS, *RIVALS])
    return _share_of_wins(results.by_source(results.means(metric)))


def _best_auc_with_margins(experiments: Experiments, part: str) -> Measured:
    results = experiments.get("main", [CCS, *RIVALS])
    auc = results.means("auc")
    other = experiments.get(part, [CCS, "bcs_svm_margin"], list(auc.index)).means("auc")
    # Columns of two experiments compare only if they had the same splits and settings.
    if not np.allclose(other.loc[auc.index, CCS], auc[CCS], rtol=0, atol=1e-4):
        raise NotRunError(part)
    return _share_of_wins(results.by_source(auc.assign(bcs_svm=other["bcs_svm_margin"])))


def _lead(metric: str, experiments: Experiments, part: str) -> Measured:
    results = experiments.get(part, [CCS, *RIVALS])
    means = results.means(metric)
    rival = results.by_source(means)[RIVALS].mean().idxmax()
    return across_sets(results, means, CCS, rival), results.labels[rival]


def _lead_on_set(dataset: str, experiments: Experiments, part: str) -> Measured:
    results = experiments.get(part, [CCS, *RIVALS], [dataset])
    means = results.means("gmean").loc[dataset]
    rival = means[RIVALS].idxmax()
    scores = f"{100 * means[CCS]:.1f} against {100 * means[rival]:.1f} for {results.labels[rival]}"
    return within_set(results, "gmean", dataset, CCS)[rival], scores


def _gain(first: str, second: str, experiments: Experiments, part: str) -> Measured:
    results = experiments.get(part, [first, second])
    return across_sets(results, results.means("gmean"), first, second), ""


def _gain_on_set(
    pair: tuple[str, str], dataset: str, experiments: Experiments, part: str
) -> Measured:
    results = experiments.get(part, pair, [dataset])
    return within_set(results, "gmean", dataset, pair[0])[pair[1]], ""


def _loss_avoided(noise: str, control: str, experiments: Experiments, part: str) -> Measured:
    """How much less G-mean CCS-SVM loses to the noise than the control, over all its rates."""
    results = experiments.get(part, [CCS, control])
    if not (results.datasets["noise"] == noise).any():
        raise NotRunError(part)
    return across_sets(results, change_under_noise(results, noise), CCS, control), ""


def change_under_noise(results: Results, noise: str) -> pd.DataFrame:
    """Each noisy set's mean G-mean minus that of its clean original, by method."""
    bases = results.datasets.loc[results.datasets["noise"] == noise, "base"]
    gmean = results.means("gmean")
    return gmean.loc[bases.index] - gmean.loc[bases].to_numpy()


def _less_spread(rival: str, experiments: Experiments, part: str) -> Measured:
    results = experiments.get(part, [CCS, rival])
    return across_sets(results, results.spreads("gmean"), rival, CCS), ""


def _best_metric_tests(metric: str, label: str) -> list[Test]:
    share, lead = partial(_best_on_most, metric), partial(_lead, metric)
    return [
        Test(f"Sources where its {label} is best", "main", share, SHARE),
        Test(f"Mean {label} over the strongest rival", "main", lead, POINTS, False),
        Test("Further sources where it is best", "extended", share, SHARE, False),
    ]


def _search_tests() -> list[Test]:
    with_confidence = partial(_gain, CCS, "confidence_only")
    without = partial(_gain, "search_only", "cs_svm")
    per_set = {
        "Gained by the search": (CCS, "confidence_only"),
        "Harm of the fixed ratio (SVM minus CS-SVM)": ("svm", "cs_svm"),
    }
    return [
        Test("G-mean gained by the search, with confidences", "ablation", with_confidence, POINTS),
        Test("Gained without confidences", "ablation", without, POINTS, False),
        *(
            Test(f"{what} on {name}", "ablation", partial(_gain_on_set, pair, name), POINTS, False)
            for what, pair in per_set.items()
            for name in ("pima", "vehicle", "vehicle-saab", "vehicle-bus", "vehicle-opel")
        ),
    ]


def _noise_tests() -> list[Test]:
    controls = {"uniform_search": "uniform weights of the same mean", "search_only": "no weights"}
    clean = partial(_gain, CCS, "uniform_search")
    return [
        *(
            Test(
                f"Less G-mean lost to {noise_label} than with {control_label}",
                "noise",
                partial(_loss_avoided, noise, control),
                POINTS,
                deciding=control == "uniform_search",
            )
            for control, control_label in controls.items()
            for noise, noise_label in {"labels": "wrong labels", "outliers": "outliers"}.items()
        ),
        Test("G-mean over uniform weights, with no noise added", "ablation", clean, POINTS, False),
    ]


def _stability_tests() -> list[Test]:
    return [
        Test(
            f"Smaller standard deviation of G-mean over folds than {label}",
            "main",
            partial(_less_spread, rival),
            SPREAD,
        )
        for rival, label in {"smote": "SMOTE", "ramoboost": "RAMOBoost"}.items()
    ]


def _high_dimension_tests() -> list[Test]:
    return [
        Test(
            f"G-mean over the strongest rival on {dataset} at gamma {gamma}",
            experiment,
            partial(_lead_on_set, dataset),
            POINTS,
        )
        for experiment, gamma in {"highdim": "1", "highdim_scale": "scale"}.items()
        for dataset in ("arrhythmia", "libras")
    ]


CLAIMS = {
    "CCS-SVM has the best G-mean on most data sets.": _best_metric_tests("gmean", "G-mean"),
    "CCS-SVM has the best AUC on most data sets.": [
        *_best_metric_tests("auc", "AUC"),
        Test("Best when BCS-SVM sums margins", "ablation", _best_auc_with_margins, SHARE, False),
    ],
    "Searching the cost factor beats fixing it at the class ratio.": _search_tests(),
    "Confidence weights reduce the effect of noise and outliers.": _noise_tests(),
    "CCS-SVM is more stable than the oversamplers.": _stability_tests(),
    "CCS-SVM also does better on high-dimensional data sets.": _high_dimension_tests(),
}


def judge_claims(results: Results, siblings: Iterable[str] = ()) -> list[Judgement]:
    """All six for the main study; for another experiment, those that it helps to decide."""
    names = results.config["paper"]
    parts = {part for part, name in names.items() if name == results.name}
    if results.own_sets or CCS not in results.methods:
        return []
    others = map(Results, {Path(file).parent for file in siblings})
    finished = {other.name: other for other in [*others, results]}
    experiments = Experiments(names, finished)
    judgements = []
    for number, (statement, tests) in enumerate(CLAIMS.items(), start=1):
        if "main" not in parts:
            tests = [test for test in tests if test.deciding or test.part in parts]
            if not any(test.deciding and test.part in parts for test in tests):
                continue
        evidence = [weigh(test, experiments) for test in tests]
        judgements.append(Judgement(number, statement, evidence))
    return judgements
