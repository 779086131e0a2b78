"""Stage: each training row's confidence, shared by the methods that weight rows with it."""

from typing import Any

from ccsvm import kernel_confidence
from ccsvm.evaluation.artifacts import read_arrays, write_arrays


def compute_confidence(split: str, confidence: str, settings: dict[str, Any]) -> None:
    parts = {}
    for fold, arrays in read_arrays(split).items():
        features, y = (arrays[name][arrays["train"]] for name in ("encoded", "y"))
        parts[fold] = {"y": y, "confidence": kernel_confidence(features, y, **settings["kernel"])}
    write_arrays(confidence, parts)
