"""What the paper adds to a report. The workflow reads this, so it imports little."""

from collections.abc import Mapping
from pathlib import Path

CCS = "ccs_svm"

CAPTIONS = {
    "noise": "G-mean on clean test rows as more training rows are spoiled, with the standard "
    "error of the change from no noise across data sources.",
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

_EVIDENCE_FILES = ("manifest.json", "metrics.csv", "datasets.parquet")


def sibling_results(
    experiment: str, parts: Mapping[str, str], folder: str = "results"
) -> list[str]:
    """The result files of other finished experiments that this one's claims may draw on.

    `parts` is the config's `paper`. The main study reads the others, and is read by none.
    `folder` is where `results` really is, since Snakemake adds a module's prefix to inputs itself.
    """
    if experiment not in parts.values():
        return []
    others = {name for part, name in parts.items() if part not in ("main", "published")}
    return [
        f"results/{name}/{file}"
        for name in sorted(others - {experiment})
        if all(Path(folder, name, needed).exists() for needed in _EVIDENCE_FILES)
        for file in _EVIDENCE_FILES
    ]
