"""The two estimators that need no tuning."""

from dataclasses import dataclass

from ccsvm.decision.classifiers import TableClassifier
from ccsvm.learners import Blend, KernelEnsemble


@dataclass(eq=False, repr=False)
class AutoCostClassifier(TableClassifier):
    """The cheapest decision for a data frame as it comes, or for an array of numbers.

    It blends kernel machines with trees, and calibrates the blend on held-out rows. `predict`
    gives `pos_label` (by default the clearly rarer class) where that serves the goal.

    Args:
        cost_fn, cost_fp: the cost of a missed positive and of a false alarm, each a number or the
            name of a column of X. Without costs or limits, the goal is the best G-mean.
        cost_tp, cost_tn: the cost of a catch and of a passed negative; a gain is negative.
        costs: in place of those four, a frame with a row for each of up to 20 labels and a column
            for each action. `predict` then gives the action of least expected cost.
        max_flagged, min_recall, min_precision: limits on the decisions, as shares.
        prevalence: the share of positives where the model will be used, if not that of y.
        drop, numeric, categorical, date, text: columns to leave out, or to read as that kind.
        allow: columns to keep although they give the label away.
        increasing, decreasing: columns in which a larger number never lowers, or never raises,
            the probability of `pos_label`.
        cv: the number of inner folds.

    Fitted: `pos_label_`; `threshold_`, the probability above which a row is flagged unless it has
    costs of its own; `columns_`, how each column was read; and `model_.promise`.
    """

    method = "auto"

    def learner(self) -> Blend:
        return Blend(self.random_state)


@dataclass(eq=False, repr=False, kw_only=True)
class AutoCostSVC(TableClassifier):
    """An ensemble of SVMs, which needs no tuning and no scaling.

    It compares SVMs on `cv` inner folds and averages the best, whose `settings_` it lists.
    `cache_size` is in MiB. The other parameters are those of `AutoCostClassifier`.
    """

    method = "auto_svm"
    cache_size: float = 200

    def learner(self) -> KernelEnsemble:
        return KernelEnsemble(self.cache_size)
