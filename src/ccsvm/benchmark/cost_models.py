"""Each row's costs, by the models that Correa Bahnsen and colleagues published for their tables.

A model takes the raw columns by number, and which rows are positive. It gives amounts for the
rows that it covers, and the others are left out, as they are in those papers.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

_MONTHS, _INCOMES_LENT, _LOSS_GIVEN_DEFAULT = 24, 3, 0.75
_SHARE_DEPOSITED, _INTEREST_SPREAD = 0.25, 0.02463333
_EUROS_PER_REAL = 0.33


def _tv_churn(table: pd.DataFrame, _: pd.Series) -> pd.DataFrame:
    return table[[47, 48, 49]].set_axis(["wasted offer", "lost customer", "offer"], axis=1)


def _deposits(table: pd.DataFrame, _: pd.Series) -> pd.DataFrame:
    """A call costs 1, and a missed client the interest on a part of their balance."""
    interest = table.loc[table[5] > 0, 5] * _SHARE_DEPOSITED * _INTEREST_SPREAD
    return pd.DataFrame({"lost interest": interest.clip(lower=1)})


def _kaggle_credit(table: pd.DataFrame, positive: pd.Series) -> pd.DataFrame:
    rows = table[table.notna().all(axis=1) & (table[6] > 0) & (table[5] < 1)]
    return _loans(rows[6], rows[5], positive, 25_000, rate=0.0479, funding=0.0294)


def _pakdd_credit(table: pd.DataFrame, positive: pd.Series) -> pd.DataFrame:
    reals = table[22].astype(float)
    income = _EUROS_PER_REAL * reals[reals.between(100, 10_000, "neither")]
    return _loans(income, 0 * income, positive, 25_000 * _EUROS_PER_REAL, rate=0.63, funding=0.165)


def _loans(
    income: pd.Series,
    debt_ratio: pd.Series,
    positive: pd.Series,
    most: float,
    rate: float,
    funding: float,
) -> pd.DataFrame:
    """A default loses a part of the loan. A refusal lends the money to an average client."""
    affordable = income * (1 - debt_ratio) * _annuity(rate)
    lent = np.minimum(_INCOMES_LENT * income, affordable).clip(upper=most)
    profit, loss = lent * (_annuity(funding) / _annuity(rate) - 1), lent * _LOSS_GIVEN_DEFAULT
    defaults = positive[lent.index].mean()
    average_gain = (1 - defaults) * profit.mean() - defaults * loss.mean()
    return pd.DataFrame({"lost loan": loss, "lost profit": (profit - average_gain).clip(lower=0)})


def _annuity(yearly_rate: float) -> float:
    """What a monthly payment of 1 is worth today."""
    return (1 - (1 + yearly_rate / 12) ** -_MONTHS) / (yearly_rate / 12)


COST_MODELS: dict[str, Callable[[pd.DataFrame, pd.Series], pd.DataFrame]] = {
    "tv_churn": _tv_churn,
    "deposits": _deposits,
    "kaggle_credit": _kaggle_credit,
    "pakdd_credit": _pakdd_credit,
}
