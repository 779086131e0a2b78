"""Stage: each training row's confidence, shared by the methods that weight rows with it."""

from typing import Any

from ccsvm.benchmark.artifacts import write_arrays
from ccsvm.benchmark.splitting import fold_rows
from ccsvm.data.encoder import coded, with_indicators
from ccsvm.svm.confidence import kernel_confidence


def compute_confidence(task: str, split: str, confidence: str, settings: dict[str, Any]) -> None:
    parts = {}
    for fold, train, *_ in fold_rows(task, split, settings):
        X = with_indicators(coded(train)[1], settings["scaling"], settings["gaps"])[1].features
        values = kernel_confidence(X, train.y, **settings["kernel"])
        parts[str(fold)] = {"y": train.y, "confidence": values}
    write_arrays(confidence, parts)
