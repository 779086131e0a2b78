"""The library's operations beside their peers."""

import sys
import tempfile
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.metrics import make_scorer, roc_auc_score, roc_curve
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import ccsvm
from benchmarks import plain_methods
from benchmarks.inputs import amounts, generated
from benchmarks.timing import Timing, agreement, timed, timed_process
from ccsvm.benchmark.protocol import make_decider
from ccsvm.data.dataset import Dataset
from ccsvm.decision.goal import Goal
from ccsvm.learners.methods import Method
from ccsvm.metrics import cost_curve
from ccsvm.paths import read_project_yaml

SCALING_ROWS = (200, 1000, 3000, 10_000, 30_000, 100_000)
_MAX_SVC_ROWS = 10_000  # beyond this it is far behind intelex
_GRID = {"C": [0.25, 1, 4, 16, 64, 256], "gamma": [0.002, 0.008, 0.03, 0.125]}


def _fit_cases(kinds, seed, most_rows):
    yield kinds.small(2**15, seed)
    yield kinds.images(10, seed)
    for kind, rows, features, C in [
        *((kinds.noisy, rows, 20, 1) for rows in SCALING_ROWS),
        (kinds.easy, 200, 5, 1),
        (kinds.easy, 1000, 10, 1),
        (kinds.easy, 100_000, 10, 1),
        (kinds.noisy, 1000, 5, 2**15),
        (kinds.noisy, 5000, 10, 100),
        (kinds.discrete, 2000, 40, 10),
        (kinds.discrete, 6000, 200, 1),
        (kinds.wide, 500, 2000, 1),
        (kinds.wide, 3000, 1600, 1),
    ]:
        if rows <= most_rows:
            yield generated(kind, rows, features, C, seed)


def _ensemble_cases(kinds, seed):
    yield kinds.small(10, seed)
    yield kinds.images(10, seed)
    for shape in [
        (kinds.noisy, 200, 10, 1),
        (kinds.noisy, 1000, 8, 10),
        (kinds.noisy, 3000, 20, 1),
        (kinds.discrete, 1500, 40, 10),
        (kinds.wide, 1000, 300, 1),
    ]:
        yield generated(*shape, seed)


def _fit_and_score(kind, case):
    fit_seconds, model = timed(lambda: kind(**case.settings, tol=1e-3).fit(case.X, case.y))
    score_seconds, scores = timed(lambda: model.decision_function(case.X_test))
    return fit_seconds, score_seconds, scores


def single_fits(kinds, seed, most_rows=np.inf):
    from sklearnex.svm import SVC as IntelSVC

    for kind, C in product((ccsvm.WeightedSVC, SVC, IntelSVC), (1, 2**13)):
        _fit_and_score(kind, generated(amounts, 900, 5, C, seed))  # compiles for both precisions
    for case in _fit_cases(kinds, seed, most_rows):
        ours = _fit_and_score(ccsvm.WeightedSVC, case)
        peers = {"intelex": _fit_and_score(IntelSVC, case)}
        if len(case.y) <= _MAX_SVC_ROWS:
            peers["SVC"] = _fit_and_score(SVC, case)
        # At a large C the peers' own rounding moves their scores, so allow them more.
        gap = min(np.abs(ours[2] - peer[2]).mean() / ours[2].std() for peer in peers.values())
        note = agreement(gap, 0.05 if case.C > 1000 else 0.005)
        for index, work in enumerate(["fit", "decision_function"]):
            name = min(peers, key=lambda peer: peers[peer][index])
            yield Timing(work, str(case), ours[index], name, peers[name][index], note)


def _against_plain(work, estimator, plain, cases, limit):
    for case in cases:
        model = estimator(**case.settings, random_state=0)
        model.fit(case.X, case.y).decision_function(case.X_test)  # compiles what it needs
        seconds, ours = timed(
            partial(_scores, lambda X, y, m=model: m.fit(X, y).decision_function, case)
        )
        peer_seconds, peer = timed(partial(_scores, partial(plain, **case.settings, seed=0), case))
        gap = abs(roc_auc_score(case.y_test, ours) - roc_auc_score(case.y_test, peer))
        note = "AUC " + agreement(gap, limit)
        yield Timing(work, str(case), seconds, "SVC", peer_seconds, note)


def _scores(fit, case):
    return fit(case.X, case.y)(case.X_test)


def searches_and_ensembles(kinds, seed):
    cases = list(_ensemble_cases(kinds, seed))
    yield from _against_plain("search", ccsvm.ConfidenceCostSVC, plain_methods.ccs_svm, cases, 0.01)
    # The two sides draw different rows, so their AUCs differ as two seeds do.
    yield from _against_plain("BCS-SVM", ccsvm.BoostedCostSVC, plain_methods.bcs_svm, cases, 0.15)
    yield from _against_plain(
        "RAMOBoost", ccsvm.RAMOBoostClassifier, plain_methods.ramoboost, cases, 0.15
    )


def grids(kinds, seed):
    """The search and refit that a config's `grid` asks for. One core each, as in a job."""
    cases, balanced = list(_ensemble_cases(kinds, seed)), {"class_weight": "balanced"}
    yield from _grid("grid", {"params": balanced}, [SVC(**balanced)], cases, seed)
    sampled = {"steps": [{"estimator": "ccsvm.AdaptiveSMOTE"}]}
    yield from _grid("grid with SMOTE", sampled, [SMOTE(random_state=seed), SVC()], cases, seed)


def _grid(work, definition, peer_steps, cases, seed):
    method = Method("grid", "grid", "ccsvm.WeightedSVC", grid=_GRID, **definition)
    protocol = read_project_yaml("config/config.yaml")["protocol"] | {"scaling": "none"}
    folds = StratifiedKFold(method.grid_folds, shuffle=True, random_state=seed)
    estimator, prefix = (
        (make_pipeline(*peer_steps), "svc__") if peer_steps[1:] else (*peer_steps, "")
    )
    grid = {prefix + name: values for name, values in _GRID.items()}
    peer = GridSearchCV(estimator, grid, scoring=make_scorer(_gmean), cv=folds)
    for case in cases:
        decider = make_decider(method, protocol, Goal(), seed)
        fit = partial(decider.fit, Dataset(pd.DataFrame(case.X).add_prefix("x"), case.y))
        fit()  # compiles what it needs
        with ccsvm.limit_threads(1), threadpool_limits(1):
            seconds, peer_seconds = timed(fit)[0], timed(partial(peer.fit, case.X, case.y))[0]
        chosen = method.candidates(seed).index(decider.fitted_.attributes["best_params_"])
        gap = peer.best_score_ - peer.cv_results_["mean_test_score"][chosen]
        note = "the choice's G-mean " + agreement(gap, 0.02)
        yield Timing(work, str(case), seconds, "GridSearchCV", peer_seconds, note)


def _gmean(y, predicted):
    return plain_methods.gmean(y, predicted == 1)


def curves(seed):
    random = np.random.default_rng(seed)
    for rows in (1000, 10_000_000):
        y = (random.random(rows) < 0.1).astype(int)
        scores = random.normal(size=rows) + y
        seconds, _ = timed(partial(cost_curve, y, scores))
        peer_seconds, _ = timed(partial(roc_curve, y, scores))
        yield Timing("cost_curve", f"{rows:,} scores", seconds, "roc_curve", peer_seconds)


def start_up(seed):
    def python(code, **environment):
        return timed_process(sys.executable, "-c", code, **environment)

    first_fit = "import ccsvm, numpy as np; ccsvm.WeightedSVC().fit(np.eye(9), np.arange(9) % 2)"
    with tempfile.TemporaryDirectory() as cache:
        yield Timing("first fit", "nothing compiled", python(first_fit, NUMBA_CACHE_DIR=cache)[0])
        peer = min(python("import sklearn.svm")[0] for _ in range(3))
        for name, code in [
            ("import", "from ccsvm import WeightedSVC"),
            ("import and fit", first_fit),
        ]:
            seconds = min(python(code, NUMBA_CACHE_DIR=cache)[0] for _ in range(3))
            yield Timing(name, "compiled", seconds, "import sklearn.svm", peer)


def memory(seed):
    seconds, peak = timed_process(
        sys.executable,
        "-c",
        "import ccsvm; from benchmarks.inputs import clusters, generated; from pathlib import Path;"
        f"case = generated(clusters, 100_000, 20, 1, {seed});"
        "ccsvm.ConfidenceCostSVC().fit(case.X, case.y).decision_function(case.X);"
        "print(Path('/proc/self/status').read_text().split('VmHWM:')[1].split()[0])",
    )
    note = f"peak memory {int(peak) / 1024:.0f} MiB"
    yield Timing("large search", "clusters 100,000 x 20, defaults", seconds, note=note)
