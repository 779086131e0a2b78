"""The names and captions of what is reported. The workflow reads this, so it imports little."""

from typing import NamedTuple


class Metric(NamedTuple):
    label: str
    higher_is_better: bool = True
    in_percent: bool = True

    @property
    def sign(self) -> int:
        return 1 if self.higher_is_better else -1

    @property
    def title(self) -> str:
        return f"{self.label} (%)" if self.in_percent else self.label


METRICS = {
    "gmean": Metric("G-mean"),
    "auc": Metric("AUC"),
    "sensitivity": Metric("Sensitivity"),
    "specificity": Metric("Specificity"),
    "f1": Metric("F1"),
    "mcc": Metric("MCC"),
    "average_precision": Metric("Average precision"),
    "cost_curve_area": Metric("Cost-curve area", higher_is_better=False),
}
COST_METRICS = {
    "tuned_cost_error": Metric("Cost per row, tuned threshold", False, False),
    "cost_error": Metric("Cost per row, own predictions", False, False),
    "savings": Metric("Savings over no model"),
}
HEADLINE_METRICS = ("gmean", "auc")

MAIN_TABLES = ("datasets", *METRICS)
SET_FIGURES = ("roc", "precision_recall", "cost_curve")
FIGURE_FORMATS = ("pdf", "png")
PAGE_SEPARATOR = "-page"

FORMAT = 3  # of a folder of results
KEY = ["dataset", "method", "repeat", "fold"]
CURVES_FILE = "curves.parquet"

# Up to this many methods or files are each shown in full; more are summed up.
FEW = 10

_BANDS = "Shading is a pointwise 95% bootstrap band; dotted lines are flagging none and all."
RANKS_CAPTION = (
    "Mean ranks by {}. 1 is best. Friedman's and Nemenyi's tests at 5% cannot separate methods "
    "that are joined by a bar, or whose bars overlap."
)
CAPTIONS = {
    "quality_time": "Mean G-mean and AUC against the geometric mean of the CPU seconds per fold.",
    "trained_cost_curve": "Normalised expected cost on test rows at thresholds chosen on training "
    f"data, averaged over folds. Lower is better. {_BANDS}",
    "hindsight_cost_curve": "Cost curves averaged over folds. Each threshold is chosen on the "
    f"test labels, so these are optimistic. {_BANDS}",
    "cost_curve": "Cost curves averaged over folds, with thresholds chosen first on the test "
    f"labels and then on training data. Lower is better. {_BANDS}",
    "cheapest": "The method with the least mean cost at each probability cost, at thresholds "
    "chosen on training data. A lead here need not be significant.",
    "cost_difference": "Paired difference in cost at thresholds chosen on training data, against "
    "the rival that costs least overall. The 95% bootstrap band holds at all points at once; a "
    "bar marks where it excludes zero.",
    "roc": "ROC curves, averaged vertically over folds.",
    "precision_recall": "Precision at each recall, averaged over folds. The dotted line is "
    "the share of positives.",
    "brier": "Brier curves of the methods' probabilities, averaged over folds. The area is the "
    "Brier score.",
    "ranks_by_data": "Mean ranks by G-mean in each third of the data sources, cut by negatives per "
    "positive, by rows and by features. 1 is best.",
    "families": "Normalised expected cost at thresholds chosen on training data, averaged over the "
    "data sources. Misses matter more to the right.",
    "noise": "G-mean on clean test rows as more training rows are spoiled, with the standard "
    "error of the change from no noise across data sources.",
}
DECISION_CAPTIONS = {
    "actions": "What happens to the held-out rows of each true label?",
    "operating_point": "What if the costs were different? To the right, misses matter more; to "
    "the left, false alarms do. Lower is better, and the dotted lines are flagging no row and "
    "every row. Shading is a 95% band. A budget, a floor or costs that vary by row can move the "
    "decision off the curve. Under a cost matrix, the background shows where each action is "
    "the cheapest.",
    "share_flagged": "What if more or fewer rows were flagged? The line flags the most probable "
    "rows first, and a dotted line is the budget. The decision can lie off the line, since each "
    "fold chose its own threshold, and costs that vary by row change which rows are worth a flag.",
    "calibration": "Can the probabilities be trusted? Each point is a band of held-out rows, with "
    "a 95% interval. On the dotted line, the rows are positive as often as predicted.",
    "importance": "Which columns matter? A bar is the fall in AUC on held-out rows when the "
    "column is shuffled, and its line spans the folds. Columns that say the same thing hide each "
    "other, and importance is not cause.",
}


def compares_sets(all_sets: int, own_sets: int) -> bool:
    """Whether the report has the tables and figures of a study, or is about one file alone."""
    return all_sets > 1 or not own_sets
