"""The names and captions of what is reported. The workflow reads this, so it imports little."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Metric(NamedTuple):
    label: str
    higher_is_better: bool = True
    in_percent: bool = True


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
ALL_METRICS = COST_METRICS | METRICS
HEADLINE_METRICS = ("gmean", "auc")

MAIN_TABLES = ("datasets", *METRICS)
TABLE_FORMATS = ("csv", "md", "tex")
SET_FIGURES = ("roc", "precision_recall", "cost_curve")
FIGURE_FORMATS = ("pdf", "png")
PAGE_SEPARATOR = "-page"

CURVES_FILE = "curves.parquet"

_CLAIM_FILES = ("manifest.json", "metrics.csv", "datasets.parquet")
_CLAIM_EXPERIMENTS = ("ablation", "noise", "highdim", "highdim_scale", "extended")

_BANDS = "Shading is a pointwise 95% bootstrap band; dotted lines are flagging none and all."
_RANKS = "1 is best. A bar joins methods that Friedman's and Nemenyi's tests cannot separate at 5%."
CAPTIONS = {
    "critical_difference_gmean": f"Mean ranks by G-mean. {_RANKS}",
    "critical_difference_auc": f"Mean ranks by AUC. {_RANKS}",
    "quality_time": "Mean G-mean and AUC against the geometric mean of the seconds per fold.",
    "noise": "G-mean on clean test rows as more training rows are spoiled, with the standard "
    "error of the change from no noise across data sources.",
    "trained_cost_curve": "Normalised expected cost on test rows at thresholds chosen on training "
    f"data, averaged over folds. Lower is better. {_BANDS}",
    "hindsight_cost_curve": "Cost curves averaged over folds. Each threshold is chosen on the "
    f"test labels, so these are optimistic. {_BANDS}",
    "cost_curve": "Cost curves averaged over folds, with thresholds chosen on the test labels "
    f"(left) and on training data (right). Lower is better. {_BANDS}",
    "cheapest": "The method with the least mean cost at each probability cost, at thresholds "
    "chosen on training data. A lead here need not be significant.",
    "cost_difference": "Paired difference in cost at thresholds chosen on training data, against "
    "the rival that costs least overall. The 95% bootstrap band holds at all points at once; a "
    "bar marks where it excludes zero.",
    "roc": "ROC curves, averaged vertically over folds.",
    "precision_recall": "Precision at each recall, averaged over folds. The dotted line is "
    "the share of positives.",
    "brier": "Brier curves of the methods that give probabilities, averaged over folds. The area "
    "is the Brier score.",
    "cost_factor": "Validation G-mean against the cost factor, averaged over the training parts. "
    "The dotted line is the class ratio; ticks below mark the factor that each fold chose.",
    "confidence": "Kernel-space confidences of the first split's training rows, by class.",
    "boundary": "After the paper's figure 1: each method's boundary on generated data with three "
    "stray positives. In the last panel, point size shows confidence. An illustration, "
    "not evidence.",
    "cost_lines": "How a cost curve is built, on generated scores. Each point of the ROC curve "
    "is one threshold and becomes one line; their lower envelope is the cost curve, and the "
    "shaded area is the expected cost.",
}


def sibling_results(experiment: str) -> list[str]:
    """The result files of other finished experiments that this one's claims may draw on."""
    if experiment not in ("default", *_CLAIM_EXPERIMENTS):
        return []
    others = (name for name in _CLAIM_EXPERIMENTS if name != experiment)
    files = ([f"results/{name}/{file}" for file in _CLAIM_FILES] for name in others)
    return [path for paths in files if all(Path(p).exists() for p in paths) for path in paths]


def folders_of(files: Iterable[str]) -> list[Path]:
    return sorted({Path(file).parent for file in files})
