"""Cost curves as scikit-learn displays, and the style of the project's figures."""

from ccsvm.plotting._cost_curve_display import (
    COST_AXES,
    CostCurveDisplay,
    draw_bands,
    draw_cost_space,
)
from ccsvm.plotting._style import print_style, save_figure

__all__ = [
    "COST_AXES",
    "CostCurveDisplay",
    "draw_bands",
    "draw_cost_space",
    "print_style",
    "save_figure",
]
