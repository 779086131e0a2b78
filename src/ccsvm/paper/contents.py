"""What the paper adds to a report. The workflow reads this, so it imports little."""

from collections.abc import Collection, Mapping
from pathlib import Path

CCS = "ccs_svm"

CAPTIONS = {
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

# What docs/findings.md shows, by the name of its file.
FINDINGS_TABLES = (
    *("readings", "wins", "claims", "paper_gmean", "paper_auc", "published"),
    *("leaderboard", "leaderboard_untouched", "savings_leaderboard"),
)
FINDINGS_FIGURES = ("readings", "quality_time", "ranks_by_data", "families")

_NO_EVIDENCE = ("published", "screening", "suite", "costs")
_EVIDENCE_FILES = ("manifest.json", "metrics.csv", "datasets.parquet", "predictions.parquet")


def sibling_results(
    experiment: str,
    parts: Mapping[str, str],
    folder: str = "results",
    planned: Collection[str] = (),
) -> list[str]:
    """The result files of other experiments, finished or `planned`, that the claims draw on.

    `parts` is the config's `paper`, and only its main study reads the others. `folder` is where
    `results` really is, since Snakemake adds a module's prefix to inputs itself.
    """
    if experiment != parts.get("main"):
        return []
    others = {name for part, name in parts.items() if part not in _NO_EVIDENCE} - {experiment}
    return [
        f"results/{name}/{file}"
        for name in sorted(others)
        if name in planned or all(Path(folder, name, one).exists() for one in _EVIDENCE_FILES)
        for file in _EVIDENCE_FILES
    ]
