"""The independent units that a bootstrap reweighs: groups of rows, pooled if there are many."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike, NDArray

from ccsvm.errors import InputError
from ccsvm.stats._estimates import ALPHA

# Groups pooled at random keep the variance of their sum, and this many pools give its root to 3%.
# So resampling takes the same time for any number of rows.
_MOST_UNITS = 600


@dataclass(frozen=True, eq=False)
class Units:
    """Each row's group and unit, both numbered from 0."""

    group: NDArray[np.intp]
    unit: NDArray[np.intp]
    count: int

    @property
    def widening(self) -> float:
        """Student's interval over the bootstrap's, which few units make too narrow."""
        if self.count < 2:
            return np.nan
        level = 1 - ALPHA / 2
        ratio = scipy.special.stdtrit(self.count - 1, level) / scipy.special.ndtri(level)
        return float(ratio * np.sqrt((self.count + 1) / (self.count - 1)))


def independent_units(groups: ArrayLike | None, rows: int, rng: np.random.Generator) -> Units:
    if groups is None:
        group = np.arange(rows)
    elif np.shape(groups) == (rows,):
        group = pd.factorize(np.asarray(groups), use_na_sentinel=False)[0]
    else:
        raise InputError(f"groups must have one value for each of the {rows} rows")
    count = int(group.max()) + 1
    if count <= _MOST_UNITS:
        return Units(group, group, count)
    return Units(group, rng.integers(_MOST_UNITS, size=count)[group], _MOST_UNITS)
