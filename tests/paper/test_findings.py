"""Every number of docs/findings.md comes from the shipped results."""

import re
from dataclasses import astuple

import pytest

from ccsvm.benchmark.findings import findings_tables
from ccsvm.paper.claims import PAPERS_METHODS
from ccsvm.paper.verdicts import POINTS, SPREAD
from ccsvm.paths import project_root
from ccsvm.report.comparisons import ranks
from ccsvm.report.shipped import Shipped
from ccsvm.stats import ALPHA, signed_rank_test, t_test

SHOWN = ["readings", "paper_gmean", "leaderboard", "savings_leaderboard"]
# Claims by number, the years of papers, and the level of the intervals.
NO_RESULTS = r"Claims? \d( and \d)?|(?<= )\d\. \*\*|\(2010\)|95% intervals"


@pytest.fixture(scope="module")
def tables():
    return findings_tables()


def flat(text):
    return " ".join(text.split())


def lead(scores, first, second, test=t_test):
    numbers = (100 * x for x in astuple(test(scores[first] - scores[second]))[:3])
    return "{:+.1f} [{:+.1f}, {:+.1f}]".format(*numbers)


def on_the_claims(tables):
    claims, noise = Shipped("claims"), Shipped("suite_noise")
    effects = dict(list(tables["readings"].data.groupby("claim")))
    zero = claims.means("gmean") == 0
    ranged = [m + "_range" if m in ("ccs_svm", "fsvm") else m for m in PAPERS_METHODS]
    ablation = 100 * Shipped("ablation").means("gmean")
    ratio_gain = ablation["cs_svm"] - ablation["svm"]
    wide = effects[6]["on"].str.extract(r"(\d+) sources")[0].astype(int).to_numpy()
    (rate,), svm = noise.config["noise"]["rates"], claims.config["protocol"]["svm"]
    assert (effects[4]["effect"] > 0).all() and (effects[6]["effect"] < 0).all()
    assert (effects[5].query("reading.str.contains('subset')")["upper"] < 0).all()
    assert list(tables["wins"].data.iloc[0, 1:-1].astype(int).nlargest(2).index) == [
        "fsvm",
        "ccs_svm",
    ]
    return [
        f"on {effects[1].effect.min():.0%} to {effects[1].effect.max():.0%} of ours",
        f"that on {effects[2].effect.min():.0%} to {effects[2].effect.max():.0%}.",
        f"on {len(claims.datasets)} stand-in sources",
        f"gamma of {svm['gamma']} and `C` of {svm['C']}",
        f"zero on {zero['ccs_svm'].sum()} sources, or on {zero['ccs_svm_range'].sum()} with",
        f"on {zero[ranged].all(axis=1).sum()} of them",
        f"No interval reaches {100 * effects[3].upper.max() + 0.05:.1f} points",
        f"gains {ratio_gain['pima']:.1f} points",
        f"and {ratio_gain['vehicle-saab']:.1f} and {ratio_gain['vehicle-opel']:.1f} on",
        f"rests on {wide[-1]} sources when tuned",
        f"rests on {wide[:-1].min()} to {wide[:-1].max()},",
        f"when {rate:.0%} of the training labels are wrong, and when {rate:.0%} of",
        "with 50 features or more",
        f"a gain of {100 * POINTS.useful:g} point, or {100 * SPREAD.useful:g} points",
    ]


def on_the_suite():
    suite, screened = Shipped("suite"), Shipped("screening")
    gmean, auc, config = suite.means("gmean"), suite.means("auc"), suite.config
    developed = config["leaderboard"]["developed_on"]
    ratios, ranking = suite.datasets.eval("rows / positives - 1"), ranks(suite, "gmean")
    ours = ["auto", "auto_svm", "boosting", "logistic"]
    assert [s.drop(columns=ours).mean().idxmax() for s in (gmean, auc)] == [
        "cs_svm_wide",
        "catboost",
    ]
    assert (ranking.nemenyi("auto")[["lightgbm", "catboost"]] > ALPHA).all()
    left_out = screened.means("auc").mean(axis=1).drop(suite.datasets.index)
    sizes = [
        len(spec["grid"]["C"]) * len(spec["grid"]["gamma"])
        for spec in suite.specs.values()
        if "C" in spec["grid"]
    ]
    return [
        f"CS-SVM with {4 * min(sizes)} settings, by {lead(gmean, 'auto', 'cs_svm_wide')}",
        f"CatBoost, by {lead(auc, 'auto', 'catboost')}",
        f"by only {lead(auc, 'auto', 'catboost', signed_rank_test)}",
        f"on just {(gmean.idxmax(axis=1) == 'auto').sum()} sources",
        f"needs {ranking.critical_difference:.1f} ranks",
        f"that SVM by {lead(gmean, 'auto_svm', 'cs_svm_wide')}",
        f"in AUC: {lead(auc, 'auto_svm', 'catboost')}",
        f"CS-SVM by {lead(gmean, 'ccs_svm_tuned', 'cs_svm_tuned')}",
        f"XGBoost by {lead(Shipped('costs').means('savings'), 'auto', 'xgboost')}",
        f"developed on {len(developed)} of",
        f"LightGBM is {lead(gmean.drop(developed), 'auto', 'lightgbm')}",
        f"the {len(left_out)} on which three untuned methods "
        f"reach a mean AUC of {int(100 * left_out.min())},",
        f"has {ratios.median():.1f} negatives per positive, "
        f"and the rarest class has {ratios.max():.0f}",
        f"The {config['folds']} stratified folds are drawn {config['repeats']} times",
        f"to {config['max_training_rows']:,} rows and test parts to {config['max_test_rows']:,}",
        f"the same {config['protocol']['threshold_folds']} inner folds",
        f"tries {min(sizes)} settings",
    ]


def on_the_published_table(tables):
    data = tables["published"].data
    svm, hyp = (row for row in data[~data["matched"]].itertuples() if row.dataset == "yeast")
    return [
        f"allow {data.tolerance.min()} points, "
        f"or {data.tolerance.max()} for a set with at most 100",
        f"Of the {len(data)} G-means, {data['matched'].sum()} are",
        f"SVM has {svm.ours:.1f} against the published {svm.published:.1f}",
        f"`hyp-lin` {hyp.ours:.1f} against {hyp.published:.1f}",
    ]


def test_every_number_on_the_page_is_a_shipped_result(tables):
    page = flat((project_root() / "docs/findings.md").read_text("utf-8"))
    phrases = [*on_the_claims(tables), *on_the_suite(), *on_the_published_table(tables)]
    for text in map(flat, [*(tables[name].md() for name in SHOWN), *phrases]):
        assert text in page
        page = page.replace(text, "")
    assert not re.findall(r".{0,30}\d.{0,30}", re.sub(NO_RESULTS, "", page))


def test_the_readme_repeats_the_leaderboard():
    suite, readme = Shipped("suite"), flat((project_root() / "README.md").read_text("utf-8"))
    gmean, low, high = re.findall(r"[\d.]+", lead(suite.means("gmean"), "auto", "cs_svm_wide"))
    assert f"Among {len(suite.methods)} methods on {len(suite.datasets)} sources" in readme
    assert f"by {gmean} points of G-mean (95% interval {low} to {high})" in readme
