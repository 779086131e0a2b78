import numpy as np
import pytest
from imblearn.ensemble import RUSBoostClassifier
from imblearn.over_sampling import ADASYN
from imblearn.under_sampling import EditedNearestNeighbours
from sklearn.datasets import make_classification
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from ccsvm.benchmark.rivals import OrUnsampled, RedrawnRUSBoost, SelfPacedEnsemble, sampling_chances

X, Y = make_classification(1200, 6, n_informative=4, weights=[0.9], random_state=0)


def test_a_sampler_that_works_is_left_to_it():
    sampler = ADASYN(random_state=0)
    np.testing.assert_array_equal(
        OrUnsampled(sampler).fit_resample(X, Y)[0], sampler.fit_resample(X, Y)[0]
    )


def test_a_sampler_that_fails_or_empties_a_class_changes_nothing():
    apart = X + 100 * Y[:, None]
    assert OrUnsampled(ADASYN()).fit_resample(apart, Y)[0] is apart
    line, alternating = np.arange(21.0)[:, None], np.arange(21) % 2
    assert OrUnsampled(EditedNearestNeighbours()).fit_resample(line, alternating)[0] is line
    with pytest.raises(ValueError, match="n_neighbors"):
        OrUnsampled(ADASYN(n_neighbors=-1)).fit_resample(X, Y)


def test_rusboost_fits_all_its_members_where_the_library_stops():
    tree = DecisionTreeClassifier(max_depth=3)
    models = [
        kind(tree, n_estimators=50, random_state=1)
        for kind in (RedrawnRUSBoost, RUSBoostClassifier)
    ]
    noisy = np.where(np.random.default_rng(0).random(len(Y)) < 0.1, 1 - Y, Y)
    ours, theirs = (model.fit(X[:600], noisy[:600]) for model in models)
    assert len(ours.estimators_) == 50 > len(theirs.estimators_)
    assert {member.tree_.n_node_samples[0] for member in ours.estimators_} == {
        2 * noisy[:600].sum()
    }
    aucs = [roc_auc_score(Y[600:], model.predict_proba(X[600:])[:, 1]) for model in (ours, theirs)]
    assert aucs[0] > aucs[1]


def test_rusboost_survives_a_best_stump_that_is_wrong_on_most_rows():
    rows = np.arange(1000)
    wide, rare = (rows < 800).astype(float)[:, None], (rows < 100).astype(int)
    with pytest.raises(ValueError, match="worse than random"):
        RUSBoostClassifier(random_state=0).fit(wide, rare)
    assert RedrawnRUSBoost(n_estimators=1, random_state=0).fit(wide, rare).predict(wide)[:100].all()


def test_the_pace_moves_from_equal_hardness_per_bin_to_equal_rows():
    hardness = np.array([0.1, 0.1, 0.1, 0.9])
    assert sampling_chances(hardness, 2, 0) == pytest.approx([0.3, 0.3, 0.3, 0.1])
    assert sampling_chances(hardness, 2, 1e16) == pytest.approx([1 / 6, 1 / 6, 1 / 6, 0.5])


def test_the_self_paced_ensemble_beats_its_tree_on_balanced_samples():
    ensemble, tree = SelfPacedEnsemble(random_state=0), DecisionTreeClassifier(random_state=0)
    ours, single = (
        roc_auc_score(Y[600:], model.fit(X[:600], Y[:600]).predict_proba(X[600:])[:, 1])
        for model in (ensemble, tree)
    )
    assert ours > single + 0.05
    assert {member.tree_.n_node_samples[0] for member in ensemble.estimators_} == {
        2 * Y[:600].sum()
    }
