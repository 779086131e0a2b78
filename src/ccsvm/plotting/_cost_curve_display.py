"""A cost curve drawn in the manner of scikit-learn's displays."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike, NDArray

from ccsvm.errors import InputError
from ccsvm.metrics import CostCurve, cost_curve, error_rates
from ccsvm.stats import Band, Fold, compare_costs

COST_AXES = ("Probability cost", "Normalised expected cost")
_MOST_COST_LINES = 200
_TRIVIAL = "ccsvm-trivial-classifiers"
_CURVE = "ccsvm-cost-curve-"


def draw_cost_space(ax: Axes) -> None:
    """Draw the cost of flagging no row (rising) and every row (falling), once per axes."""
    if all(line.get_gid() != _TRIVIAL for line in ax.lines):
        ax.plot([0, 0.5, 1], [0, 0.5, 0], color="0.55", lw=0.7, ls=":", gid=_TRIVIAL)
    ax.set_xlim(0, 1)


def draw_bands(
    ax: Axes, bands: Iterable[Band], colors: Sequence[ColorType], alpha: float = 0.2
) -> PolyCollection:
    """Shade between each band's limits, as one artist, which is several times faster."""
    outlines = [np.c_[np.r_[b.x, b.x[::-1]], np.r_[b.lower, b.upper[::-1]]] for b in bands]
    shading = PolyCollection(outlines, facecolors=colors, alpha=alpha, linewidths=0)
    ax.add_collection(shading)
    return shading


class CostCurveDisplay:
    """A cost curve on matplotlib axes. Build one with a `from_...` method.

    Args:
        curve: an exact curve, or a mean over folds with its band.
        rates: false positive and false negative rates, a pair for each cost line.
        name: the label in the legend.

    Attributes:
        line_, band_, cost_lines_, area_: the artists; None for those not drawn.
        ax_, figure_: where they are.
    """

    def __init__(
        self,
        curve: CostCurve | Band,
        *,
        rates: tuple[ArrayLike, ArrayLike] | None = None,
        name: str | None = None,
    ) -> None:
        self.curve = curve
        self.rates = rates
        self.name = name

    def plot(
        self,
        ax: Axes | None = None,
        *,
        name: str | None = None,
        cost_lines: bool = False,
        shade_area: bool = False,
        curve_kwargs: Mapping[str, Any] | None = None,
    ) -> Self:
        """Draw the curve; `cost_lines` and `shade_area` together give the textbook picture.

        `cost_lines` draws a line per threshold, or 200 evenly spaced ones if there are more.
        `curve_kwargs` go to `Axes.plot`.
        """
        if cost_lines and self.rates is None:
            raise InputError("cost lines need the rates of one set of scores, not a mean of folds")
        if ax is None:
            import matplotlib.pyplot as plt  # only here, since pyplot picks a GUI backend

            _, ax = plt.subplots()
        self.ax_, self.figure_ = ax, ax.figure
        if isinstance(self.curve, Band):
            x, y = self.curve.x, self.curve.mean
        else:
            x, y = self.curve.probability_cost, self.curve.normalized_cost
        label = f"{name or self.name or 'Classifier'} (area = {self.curve.area:.3f})"
        draw_cost_space(ax)
        self.line_: Line2D = ax.plot(x, y, **{"label": label, **(curve_kwargs or {})})[0]
        self.line_.set_gid(f"{_CURVE}{len(ax.lines)}")
        color = self.line_.get_color()
        self.band_ = draw_bands(ax, [self.curve], [color]) if isinstance(self.curve, Band) else None
        self.area_ = ax.fill_between(x, y, color=color, alpha=0.2, lw=0) if shade_area else None
        self.cost_lines_ = _draw_cost_lines(ax, *self.rates) if cost_lines and self.rates else None
        ax.set(xlabel=COST_AXES[0], ylabel=COST_AXES[1], ylim=(0, 1 if cost_lines else 0.52))
        _draw_legend(ax)
        return self

    @classmethod
    def from_predictions(
        cls,
        y_true: ArrayLike,
        y_score: ArrayLike,
        *,
        pos_label: Hashable = None,
        name: str | None = None,
        ax: Axes | None = None,
        **plot_options: Any,
    ) -> Self:
        """Draw the curve of scores that rise with `pos_label`; other options go to `plot`."""
        curve = cost_curve(y_true, y_score, pos_label)
        rates = error_rates(y_true, y_score, pos_label=pos_label)
        return cls(curve, rates=rates, name=name).plot(ax, **plot_options)

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: ArrayLike,
        *,
        pos_label: Hashable = None,
        name: str | None = None,
        ax: Axes | None = None,
        **plot_options: Any,
    ) -> Self:
        """Draw a fitted classifier's curve. The positive class defaults to the rarer one in `y`."""
        pos_label = _rarer_label(y) if pos_label is None else pos_label
        scores = _positive_scores(estimator, X, pos_label)
        name = name or type(estimator).__name__
        return cls.from_predictions(
            y, scores, pos_label=pos_label, name=name, ax=ax, **plot_options
        )

    @classmethod
    def from_cv_results(
        cls,
        cv_results: Mapping[str, Any],
        X: Any,
        y: ArrayLike,
        *,
        pos_label: Hashable = None,
        name: str | None = None,
        ax: Axes | None = None,
        **plot_options: Any,
    ) -> Self:
        """Draw the mean curve over test folds, with its 95% bootstrap band.

        `cv_results` comes from `cross_validate(..., return_estimator=True, return_indices=True)`.
        The positive class defaults to the rarer one in `y`.
        """
        if not {"estimator", "indices"} <= set(cv_results):
            raise InputError("run cross_validate with return_estimator and return_indices")
        pos_label = _rarer_label(y) if pos_label is None else pos_label
        estimators, labels = cv_results["estimator"], np.asarray(y)
        folds = [
            Fold(labels[rows], _positive_scores(estimator, _take(X, rows), pos_label), rows)
            for estimator, rows in zip(estimators, cv_results["indices"]["test"], strict=True)
        ]
        name = name or type(estimators[0]).__name__
        band = compare_costs({name: folds}, pos_label).band(name)
        return cls(band, name=name).plot(ax, **plot_options)


def _rarer_label(y: ArrayLike) -> Hashable:
    labels, counts = np.unique(np.asarray(y), return_counts=True)
    # Reversed, so that of two equal classes the later is positive, as in scikit-learn.
    return labels.tolist()[::-1][counts[::-1].argmin()]


def _take(X: Any, rows: NDArray[np.intp]) -> Any:
    if isinstance(X, list):
        return [X[row] for row in rows]
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]


def _positive_scores(estimator: Any, X: Any, pos_label: Hashable) -> NDArray[np.float64]:
    classes = estimator.classes_.tolist()
    if len(classes) != 2 or pos_label not in classes:
        raise InputError(f"expected {pos_label!r} and one other class, but the model has {classes}")
    if hasattr(estimator, "decision_function"):
        return estimator.decision_function(X) * (1 if pos_label == classes[1] else -1)
    return estimator.predict_proba(X)[:, classes.index(pos_label)]


def _draw_cost_lines(ax: Axes, fpr: ArrayLike, fnr: ArrayLike) -> LineCollection:
    ends: NDArray[np.float64] = np.column_stack((fpr, fnr))
    shown = np.linspace(0, len(ends) - 1, min(len(ends), _MOST_COST_LINES)).round().astype(int)
    segments = [[(0, left), (1, right)] for left, right in ends[shown]]
    lines = LineCollection(segments, colors="0.6", linewidths=0.4, zorder=1.5)
    ax.add_collection(lines)
    return lines


def _draw_legend(ax: Axes) -> None:
    """A legend in which names stay text: matplotlib would hide `_x` and typeset `$x$`."""
    ours = [line for line in ax.lines if (line.get_gid() or "").startswith(_CURVE)]
    handles = list(dict.fromkeys([*ours, *ax.get_legend_handles_labels()[0]]))
    legend = ax.legend(handles, [str(handle.get_label()) for handle in handles], loc="best")
    for text in legend.get_texts():
        text.set_parse_math(False)
