"""What a method that validates itself hands back."""

from typing import Any, NamedTuple

import numpy as np

from ccsvm.model.parts.part import Part


class Fitted(NamedTuple):
    """Attributes:
    scorer: gives each row of features a score that is about linear in the log-odds.
    rows: the training rows that were held out at some time.
    scores: what those rows scored while they were held out.
    facts: fitted attributes for the public estimator, by name.
    """

    scorer: Part
    rows: np.ndarray
    scores: np.ndarray
    facts: dict[str, Any]
