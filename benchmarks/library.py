"""The library's operations beside their peers."""

import sys
import tempfile
from functools import partial

import numpy as np
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.svm import SVC

import ccsvm
from benchmarks import plain_methods
from benchmarks.inputs import bundled, generated
from benchmarks.timing import Timing, require_agreement, timed, timed_process
from ccsvm.metrics import cost_curve

SCALING_ROWS = (200, 1000, 3000, 10_000, 30_000, 100_000)
_MAX_SVC_ROWS = 30_000  # beyond this it needs many minutes, and is far behind intelex


def _fit_cases(seed):
    for name, C in [("vehicle", 10), ("pima", 2**15), ("cmc", 1), ("hypothyroid", 100)]:
        yield bundled(name, C, seed)
    for rows in SCALING_ROWS:
        yield generated("noisy", rows, 20, 1, seed)
    for shape in [
        ("easy", 200, 5, 1),
        ("easy", 5000, 50, 10),
        ("easy", 100_000, 10, 1),
        ("noisy", 2000, 5, 2**15),
        ("noisy", 8000, 10, 100),
        ("noisy", 8000, 200, 1),
        ("easy", 500, 2000, 1),
        ("noisy", 3000, 2000, 1),
    ]:
        yield generated(*shape, seed)


def _fit_and_score(kind, case):
    fit_seconds, model = timed(lambda: kind(**case.settings, tol=1e-3).fit(case.X, case.y))
    score_seconds, scores = timed(lambda: model.decision_function(case.X_test))
    return fit_seconds, score_seconds, scores


def single_fits(seed):
    from sklearnex.svm import SVC as IntelSVC

    for kind in (ccsvm.WeightedSVC, SVC, IntelSVC):
        _fit_and_score(kind, generated("noisy", 300, 5, 2**15, seed))
    for case in _fit_cases(seed):
        ours = _fit_and_score(ccsvm.WeightedSVC, case)
        peers = {"intelex": _fit_and_score(IntelSVC, case)}
        if len(case.y) <= _MAX_SVC_ROWS:
            peers["SVC"] = _fit_and_score(SVC, case)
        # At a large C the peers' own rounding moves their scores, so allow them more.
        gap = min(np.abs(ours[2] - peer[2]).mean() / ours[2].std() for peer in peers.values())
        note = require_agreement(case, gap, 0.05 if case.C > 1000 else 0.005)
        for index, work in enumerate(["fit", "decision_function"]):
            name = min(peers, key=lambda peer: peers[peer][index])
            yield Timing(work, str(case), ours[index], name, peers[name][index], note)


def _against_plain(work, estimator, plain, cases, limit):
    for case in cases:
        model = estimator(**case.settings, random_state=0)
        model.fit(case.X[:150], case.y[:150]).decision_function(case.X_test)
        seconds, ours = timed(
            partial(_scores, lambda X, y, m=model: m.fit(X, y).decision_function, case)
        )
        peer_seconds, peer = timed(partial(_scores, partial(plain, **case.settings, seed=0), case))
        gap = abs(roc_auc_score(case.y_test, ours) - roc_auc_score(case.y_test, peer))
        note = "AUC " + require_agreement(f"{work} on {case}", gap, limit)
        yield Timing(work, str(case), seconds, "SVC", peer_seconds, note)


def _scores(fit, case):
    return fit(case.X, case.y)(case.X_test)


def searches_and_ensembles(seed):
    cases = [bundled(name, 10, seed) for name in ("pima", "yeast", "cmc", "hypothyroid")]
    cases += [
        generated("noisy", *shape, seed) for shape in [(200, 10, 1), (3000, 20, 1), (1000, 300, 1)]
    ]
    yield from _against_plain("search", ccsvm.ConfidenceCostSVC, plain_methods.ccs_svm, cases, 0.01)
    # The two sides draw different rows, so their AUCs differ as two seeds do.
    yield from _against_plain("BCS-SVM", ccsvm.BoostedCostSVC, plain_methods.bcs_svm, cases, 0.15)
    yield from _against_plain(
        "RAMOBoost", ccsvm.RAMOBoostClassifier, plain_methods.ramoboost, cases, 0.15
    )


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
        "import ccsvm; from benchmarks.inputs import generated; from pathlib import Path;"
        f"case = generated('noisy', 100_000, 20, 1, {seed});"
        "ccsvm.ConfidenceCostSVC().fit(case.X, case.y).decision_function(case.X);"
        "print(Path('/proc/self/status').read_text().split('VmHWM:')[1].split()[0])",
    )
    note = f"peak memory {int(peak) / 1024:.0f} MiB"
    yield Timing("large search", "noisy 100,000 x 20, defaults", seconds, note=note)
