"""Stage: each training row's confidence, shared by the methods that weight rows with it."""

from typing import Any

from ccsvm.decision.classifiers import encode
from ccsvm.estimators.confidence import kernel_confidence
from ccsvm.evaluation.artifacts import write_arrays
from ccsvm.evaluation.splitting import fold_rows


def compute_confidence(task: str, split: str, confidence: str, settings: dict[str, Any]) -> None:
    parts = {}
    for fold, train, *_ in fold_rows(task, split, settings):
        X = encode(train, settings["scaling"], settings["gaps"])[1].features
        values = kernel_confidence(X, train.y, **settings["kernel"])
        parts[str(fold)] = {"y": train.y, "confidence": values}
    write_arrays(confidence, parts)
