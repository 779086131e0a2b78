"""The decays of the confidence, against their formulas on scikit-learn's kernel and solver."""

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from ccsvm import ConfidenceCostSVC, FuzzySVC, kernel_confidence

X, Y = make_classification(200, 4, weights=[0.8], random_state=0)
FORMULAS = {
    "lin": lambda d: 1 - d / d.max(),
    "square": lambda d: 1 - d**2 / d.max() ** 2,
    "root": lambda d: np.sqrt(1 - d**2 / d.max() ** 2),
    "range": lambda d: (d.max() - d) / (d.max() - d.min()),
}


@pytest.mark.parametrize("decay", FORMULAS)
def test_each_decay_follows_its_formula(decay):
    expected = np.empty(len(Y))
    for label in (0, 1):
        K = rbf_kernel(X[label == Y], gamma=0.2)
        expected[label == Y] = FORMULAS[decay](np.sqrt(1 - 2 * K.mean(axis=1) + K.mean()))
    np.testing.assert_allclose(kernel_confidence(X, Y, gamma=0.2, decay=decay), expected, atol=2e-3)
    np.testing.assert_allclose(
        FuzzySVC(gamma=0.2, decay=decay).fit(X, Y).membership_, expected, atol=2e-3
    )
    ours = ConfidenceCostSVC(C=10, gamma=0.2, decay=decay).fit(X, Y)
    weights = (expected + 1e-9) * np.where(Y, ours.cost_factor_, 1)
    theirs = SVC(C=10, gamma=0.2, tol=1e-6).fit(X, Y, weights)
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=0.05)


def test_only_the_range_survives_a_narrow_kernel():
    medians = {d: np.median(kernel_confidence(X, Y, gamma=10, decay=d)) for d in ("lin", "range")}
    assert medians["range"] > 0.2 > 10 * medians["lin"]
    assert (kernel_confidence(X, Y, gamma=1e9, decay="range") == 1).all()
    with pytest.raises(ValueError, match="decay"):
        kernel_confidence(X, Y, decay="cubic")
