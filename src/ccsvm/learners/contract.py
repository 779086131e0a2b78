"""What the one estimator asks of a method."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from ccsvm.data.dataset import Dataset
from ccsvm.data.folds import Split
from ccsvm.model.parts.part import Part


class Fitted(NamedTuple):
    """Attributes:
    scorer: the model of all rows. Its scores rise with the positive class.
    fold_scorers: for each fold, the model of its training rows; made only when it is asked for.
    attributes: what the fit found, under the names that the public estimators give it.
    is_tuned: whether the folds' test rows chose any of the settings.
    own_cut: the method's own decisions on rows and their scores, if it makes any.
    """

    scorer: Part
    fold_scorers: Iterable[Part]
    attributes: dict[str, object]
    is_tuned: bool = True
    own_cut: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None


@runtime_checkable
class Learner(Protocol):
    def fit_scorer(self, data: Dataset, folds: list[Split], importance: np.ndarray) -> Fitted:
        """Fit to rows from `encoder.coded`. `importance` is what an error on each row costs."""
