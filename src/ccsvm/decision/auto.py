"""The two estimators that need no tuning: the one estimator around a method that tunes itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from ccsvm.data import as_features
from ccsvm.decision.decider import Decider
from ccsvm.decision.inputs import checked_labels
from ccsvm.learners import Blend, KernelEnsemble
from ccsvm.learners.any_classifier import Encoded
from ccsvm.svm.validation import ARRAY_FORMAT, training_data, two_classes

_MAX_DENSIFIED_VALUES = 1 << 26


@dataclass(eq=False, repr=False, kw_only=True)
class AutoCostClassifier(Decider):
    """The cheapest decision for a table as it comes, with text and gaps.

    It blends kernel machines with boosted trees, and calibrates the blend on held-out rows.
    `predict` gives `pos_label` (by default the minority) where that serves the goal.

    Args:
        cost_fn, cost_fp: the cost of a missed positive and of a false alarm, each a number or the
            name of a column of X. Without costs or limits, the goal is the best G-mean.
        cost_tp, cost_tn: the cost of a catch and of a passed negative; a gain is negative.
        max_flagged, min_recall, min_precision: limits on the decisions, as shares.
        prevalence: the share of positives where the model will be used, if not that of y.
        drop: columns of X that are no features, such as one that only carries a cost.
        cv: the number of inner folds.

    Fitted: `pos_label_`, and `threshold_`, the probability above which a row is flagged unless
    it has costs of its own.
    """

    drop: Sequence[str] = ()

    def learner(self) -> Any:
        return Blend(random_state=self.random_state)

    def _training_features(self, X: Any, y: Any) -> tuple[Any, np.ndarray]:
        X = self._table(X, reset=True)
        y = checked_labels(self, X, y)
        self.classes_ = two_classes(y)
        dropped = [self.drop] if isinstance(self.drop, str) else list(self.drop)
        features = as_features(X.drop(columns=dropped) if dropped else X)
        self.features_ = features.iloc[:0].copy()
        return features, y == self.classes_[1]

    def _scoring_features(self, X: Any) -> Any:
        return as_features(self._table(X, reset=False), self.features_)

    def _table(self, X: Any, reset: bool) -> Any:
        if isinstance(X, pd.DataFrame) and X.size:
            return validate_data(self, X, reset=reset, skip_check_array=True)
        return validate_data(self, X, reset=reset, ensure_all_finite="allow-nan")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


@dataclass(eq=False, repr=False, kw_only=True)
class AutoCostSVC(Decider):
    """An ensemble of SVMs for a table of numbers, which needs no tuning and no scaling.

    It compares SVMs on `cv` inner folds and averages the best, whose `settings_` it lists.
    `cache_size` is in MiB. The other parameters are those of `AutoCostClassifier`.
    """

    cache_size: float = 200

    def learner(self) -> Any:
        return Encoded(KernelEnsemble(self.cache_size, self.random_state))

    def _training_features(self, X: Any, y: Any) -> tuple[Any, np.ndarray]:
        X, second = training_data(self, X, y)
        return _dense(X), second

    def _scoring_features(self, X: Any) -> Any:
        return _dense(validate_data(self, X, reset=False, **ARRAY_FORMAT))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _dense(X: Any) -> np.ndarray:
    if not sparse.issparse(X):
        return X
    if X.shape[0] * X.shape[1] > _MAX_DENSIFIED_VALUES:
        raise ValueError(
            f"AutoCostSVC makes sparse input dense, up to {_MAX_DENSIFIED_VALUES:,} values, but X "
            f"has shape {X.shape}. ConfidenceCostSVC keeps it sparse."
        )
    return X.toarray()
