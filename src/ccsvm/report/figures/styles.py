"""A colour and a dash for each method, the same in every figure and every experiment."""

from itertools import cycle
from typing import Any

# Okabe and Ito's palette for the paper's methods, and Paul Tol's colours for the rest.
_OTHERS = [
    *("#44AA99", "#999933", "#882255", "#88CCEE", "#117733"),
    *("#CC6677", "#332288", "#AA4499", "#661100", "#6699CC"),
]
_DASHES = [(4, 1.5), (1, 1), (5, 1.2, 1, 1.2), (2, 1), (7, 1.5), (3, 1, 1, 1, 1, 1), (2, 2)]
_FAMILIES = [
    ["search_only", "confidence_only", "uniform_search", "uniform_only", "bcs_svm_margin"],
    [f"fsvm_{distance}_{decay}" for distance in ("cen", "sph", "hyp") for decay in ("lin", "exp")],
    ["grid_svc", "balanced_forest", "easy_ensemble", "tuned_boosting"],
]
_FIXED: dict[str, tuple[str, tuple[float, ...]]] = {
    "svm": ("#777777", _DASHES[6]),
    "smote": ("#E69F00", _DASHES[0]),
    "ramoboost": ("#56B4E9", _DASHES[2]),
    "cs_svm": ("#009E73", _DASHES[4]),
    "bcs_svm": ("#CC79A7", _DASHES[3]),
    "fsvm": ("#0072B2", _DASHES[1]),
    "ccs_svm": ("#D55E00", ()),
    "auto_svm": ("#000000", ()),
    "auto": ("#AA4499", ()),
    "logistic": ("#999933", _DASHES[5]),
    "boosting": ("#882255", _DASHES[0]),
    **{
        method: style
        for family in _FAMILIES
        for method, style in zip(family, zip(_OTHERS, _DASHES, strict=False), strict=False)
    },
}
POSITIVE_COLOR, NEGATIVE_COLOR = "#AA3377", "#4477AA"
BACKGROUND: dict[str, Any] = {"color": "0.75", "lw": 0.6, "zorder": 1}
GUIDE: dict[str, Any] = {"color": "0.55", "lw": 0.7, "ls": ":"}


def line_styles(methods: list[str]) -> dict[str, dict[str, Any]]:
    """Keywords for `Axes.plot`. A method with no colour, or a taken one, gets one that is free."""
    owners = {_FIXED[method][0]: method for method in reversed(methods) if method in _FIXED}
    free = zip(cycle(sorted(_OTHERS, key=owners.__contains__)), cycle(_DASHES))
    styles = {m: _FIXED[m] if m in owners.values() else next(free) for m in methods}
    return {
        method: {
            "color": color,
            "linestyle": (0, dashes) if dashes else "-",
            "zorder": 2 if dashes else 3,
        }
        for method, (color, dashes) in styles.items()
    }
