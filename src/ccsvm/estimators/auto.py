"""AutoCostSVC: an ensemble of SVMs that chooses its own settings and threshold."""

from dataclasses import asdict
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import expit, logit
from sklearn.utils import check_random_state

from ccsvm.estimators.auto_search import Search, Setting
from ccsvm.estimators.base import BinaryClassifier
from ccsvm.estimators.calibration import fit_sigmoids
from ccsvm.estimators.folds import Fold, checked_groups, stratified_folds
from ccsvm.estimators.validation import positive, row_values, scoring_data, training_data
from ccsvm.estimators.views import quantile_table, ranks, unit_scales, weighted
from ccsvm.estimators.weighted import WeightedSVC

_MEMBERS = 6
_ROWS_TO_VALIDATE, _MAX_REPEATS = 4500, 3
_MAX_DENSIFIED_VALUES = 1 << 26
_NEAR_CERTAIN = 1e-12  # keeps scores finite where a cost is zero


class AutoCostSVC(BinaryClassifier):
    """A classifier for imbalanced tables that needs no tuning and no scaling.

    It compares up to 42 settings on `cv` inner folds, averages the best six, and calibrates that
    average on out-of-fold scores. `predict` gives `pos_label` (by default the minority) where its
    probability exceeds `threshold_`, and `decision_function` is zero there. The threshold aims at
    G-mean or, given `cost_fn` and `cost_fp`, is `cost_fp / (cost_fn + cost_fp)`. `fit`, `predict`
    and `decision_function` also take costs per row.

    Fitted: `threshold_`, `pos_label_`, `estimators_`, and the members' `settings_`.
    """

    def __init__(
        self,
        *,
        cost_fn: float | None = None,
        cost_fp: float | None = None,
        pos_label: Any = None,
        cv: int = 3,
        cache_size: float = 200,
        random_state: Any = 0,
    ) -> None:
        self.cost_fn = cost_fn
        self.cost_fp = cost_fp
        self.pos_label = pos_label
        self.cv = cv
        self.cache_size = cache_size
        self.random_state = random_state

    def fit(
        self, X: Any, y: Any, groups: Any = None, cost_fn: Any = None, cost_fp: Any = None
    ) -> Self:
        """Fit to rows X with two labels y. Inner folds keep the rows of a group together."""
        X, second = training_data(self, X, y)
        self._find_minority(second)
        X, is_positive = _dense(X), self._positive_rows(second)
        costs = self._costs(cost_fn, cost_fp, len(X))
        importance = _importance(is_positive, costs)
        groups = None if groups is None else checked_groups(groups, len(X))
        folds = self._folds(is_positive, groups)
        self.quantiles_ = quantile_table(X)
        views = [X, ranks(X, self.quantiles_)]
        scales = [unit_scales(view) for view in views]
        views = [view * scale for view, scale in zip(views, scales, strict=True)]
        search = Search(
            views, is_positive, importance, folds, positive(self.cache_size, "cache_size")
        )
        search.run()
        chosen = np.argsort(search.losses, kind="stable")[:_MEMBERS]
        self._refit(search, [search.candidates[index] for index in chosen], scales, is_positive)
        rows, scores = search.mean_scores(chosen)
        calibration = fit_sigmoids(scores[None], is_positive[rows], np.ones(len(rows)))
        self.slope_, self.offset_ = float(calibration.slope[0]), float(calibration.offset[0])
        if costs is None:
            # Where the classes are equally likely once balanced: steadier than the best G-mean.
            even = fit_sigmoids(scores[None], is_positive[rows], importance[rows])
            threshold = expit(self.offset_ - self.slope_ * even.offset[0] / even.slope[0])
        else:
            threshold = _break_even(costs[0][is_positive].mean(), costs[1][~is_positive].mean())
        self.threshold_ = float(np.clip(threshold, _NEAR_CERTAIN, 1 - _NEAR_CERTAIN))
        self._record_convergence(search.converged and all(m.converged_ for m in self.estimators_))
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """The calibrated probability of each class."""
        return expit(np.outer(self._log_odds(X) * self._direction(), [-1, 1]))

    def decision_function(self, X: Any, cost_fn: Any = None, cost_fp: Any = None) -> np.ndarray:
        """The log-odds beyond the threshold, which rise with `classes_[1]`."""
        log_odds, threshold = self._log_odds(X), self.threshold_
        if cost_fn is not None or cost_fp is not None:
            threshold = _break_even(*self._costs(cost_fn, cost_fp, len(log_odds)))
        return (log_odds - logit(threshold)) * self._direction()

    def predict(self, X: Any, cost_fn: Any = None, cost_fp: Any = None) -> np.ndarray:
        """The predicted label of each row; with costs, the one that is expected to cost less."""
        return self._labels(self.decision_function(X, cost_fn, cost_fp))

    def _folds(self, is_positive: np.ndarray, groups: Any) -> list[Fold]:
        """A small table is divided several times, since one division judges it by chance."""
        repeats = np.clip(_ROWS_TO_VALIDATE // len(is_positive), 1, _MAX_REPEATS)
        random = check_random_state(self.random_state)
        divisions = (stratified_folds(self.cv, is_positive, groups, random) for _ in range(repeats))
        return [fold for division in divisions for fold in division]

    def _positive_rows(self, second: np.ndarray) -> np.ndarray:
        if self.pos_label is None:
            self.pos_label_ = self.minority_class_
        elif self.pos_label in self.classes_.tolist():
            self.pos_label_ = self.pos_label
        else:
            raise ValueError(
                f"pos_label={self.pos_label!r} is not one of {self.classes_.tolist()}."
            )
        return second if self._direction() > 0 else ~second

    def _direction(self) -> int:
        return 1 if self.pos_label_ == self.classes_[1] else -1

    def _costs(self, cost_fn: Any, cost_fp: Any, count: int) -> Any:
        """Both costs for every row, from the arguments or else the parameters; or None."""
        cost_fn = self.cost_fn if cost_fn is None else cost_fn
        cost_fp = self.cost_fp if cost_fp is None else cost_fp
        if cost_fn is None and cost_fp is None:
            return None
        if cost_fn is None or cost_fp is None:
            raise ValueError("Give both cost_fn and cost_fp, or neither.")
        return row_values(cost_fn, count, "cost_fn"), row_values(cost_fp, count, "cost_fp")

    def _refit(
        self,
        search: Search,
        chosen: list[tuple[Setting, float]],
        scales: list[np.ndarray],
        y: np.ndarray,
    ) -> None:
        self.estimators_, self.settings_, self.feature_weights_ = [], [], []
        for setting, C in chosen:
            weights, Z, kernel = search.space(setting)
            bounds = search.bounds(setting, Z, kernel)
            member = WeightedSVC(
                C=C, kernel=kernel.name, gamma=kernel.gamma, cache_size=self.cache_size
            )
            self.estimators_.append(member.fit(Z, y, sample_weight=bounds))
            self.settings_.append({**asdict(setting), "C": C})
            self.feature_weights_.append((weights.T * scales[setting.ranked]).T)

    def _log_odds(self, X: Any) -> np.ndarray:
        X = _dense(scoring_data(self, X))
        ranked = [setting["ranked"] for setting in self.settings_]
        views = [X, ranks(X, self.quantiles_) if any(ranked) else X]
        members = zip(self.estimators_, ranked, self.feature_weights_, strict=True)
        scores = [svm.decision_function(weighted(views[view], w)) for svm, view, w in members]
        return self.slope_ * np.mean(scores, axis=0) + self.offset_


def _importance(is_positive: np.ndarray, costs: Any) -> np.ndarray:
    """What an error on each row costs; without costs, each class counts equally."""
    if costs is None:
        return np.where(is_positive, 1 / is_positive.sum(), 1 / (~is_positive).sum())
    for name, own in (("cost_fn", costs[0][is_positive]), ("cost_fp", costs[1][~is_positive])):
        if not own.any():
            raise ValueError(f"{name} is zero for every row that it applies to.")
    return np.where(is_positive, *costs)


def _break_even(cost_fn: Any, cost_fp: Any) -> Any:
    """The probability at which flagging a row costs as much as passing it."""
    total = np.maximum(cost_fn + cost_fp, np.finfo(float).tiny)
    return np.clip(1 - cost_fn / total, _NEAR_CERTAIN, 1 - _NEAR_CERTAIN)


def _dense(X: Any) -> np.ndarray:
    if not sparse.issparse(X):
        return X
    if X.shape[0] * X.shape[1] > _MAX_DENSIFIED_VALUES:
        raise ValueError(
            f"AutoCostSVC makes sparse input dense, up to {_MAX_DENSIFIED_VALUES:,} values, but X "
            f"has shape {X.shape}. ConfidenceCostSVC keeps it sparse."
        )
    return X.toarray()
