"""Checks on the data and settings that every estimator takes."""

from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_scalar
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from ccsvm.svm.solver.kernels import KERNELS, Kernel

Matrix: TypeAlias = np.ndarray | sparse.csr_array  # validated rows
MatrixLike: TypeAlias = ArrayLike | sparse.sparray | sparse.spmatrix

ARRAY_FORMAT: dict[str, Any] = {"accept_sparse": "csr", "dtype": np.float64, "order": "C"}
_DENSE_ENOUGH = 0.02  # from here the dense loops are faster than sparse products
_MAX_DENSIFIED_VALUES = 1 << 25


def training_data(estimator: BaseEstimator, X: Any, y: Any) -> tuple[Matrix, np.ndarray]:
    """Validate as scikit-learn does, set `classes_`, and return X and where y is `classes_[1]`."""
    if _is_ready(X) and type(y) is np.ndarray and y.shape == X.shape[:1] and y.dtype.kind in "biu":
        estimator.n_features_in_ = X.shape[1]
        vars(estimator).pop("feature_names_in_", None)
    else:
        X, y = validate_data(estimator, X, y, **ARRAY_FORMAT)
        check_classification_targets(y)
    estimator.classes_ = two_classes(y)
    return compact(X), y == estimator.classes_[1]


def scoring_data(estimator: BaseEstimator, X: Any) -> Matrix:
    if not hasattr(estimator, "converged_"):  # asking takes as long as scoring a hundred rows
        check_is_fitted(estimator, "converged_")
    unnamed = not hasattr(estimator, "feature_names_in_")
    if unnamed and _is_ready(X) and X.shape[1] == estimator.n_features_in_:
        return X
    return validate_data(estimator, X, reset=False, **ARRAY_FORMAT)


def _is_ready(X: Any) -> bool:
    """Whether `validate_data`, which takes as long as a small fit, would return X unchanged."""
    plain = type(X) is np.ndarray and X.ndim == 2 and X.dtype == np.float64 and X.size > 0
    return plain and X.flags.c_contiguous and bool(np.isfinite(X).all())


def compact(X: Matrix) -> Matrix:
    """A sparse matrix as a dense one, where that is both small and faster."""
    if isinstance(X, np.ndarray):
        return X
    is_small = X.shape[0] * X.shape[1] <= min(_MAX_DENSIFIED_VALUES, X.nnz / _DENSE_ENOUGH)
    return X.toarray(order="C") if is_small else sparse.csr_array(X)


def two_classes(y: np.ndarray) -> np.ndarray:
    classes = np.unique(y)
    if len(classes) == 1:
        raise ValueError(f"Two classes are needed, but y has only one class: {classes[0]}.")
    if len(classes) > 2:
        raise ValueError(
            f"Only binary classification is supported. The type of the target is "
            f"{type_of_target(y)}, with {len(classes)} classes; see CostMatrixClassifier."
        )
    return classes


def row_values(values: Any, count: int, name: str) -> np.ndarray:
    """One finite, non-negative number per row; a single number applies to every row."""
    if isinstance(values, Real):
        values = np.full(count, values)
    values = check_array(values, ensure_2d=False, dtype=np.float64, input_name=name)
    if values.shape != (count,):
        raise ValueError(f"{name} has shape {values.shape}, but X has {count} rows.")
    if values.min() < 0:
        raise ValueError(f"Negative values in data passed to {name}: {values.min()}.")
    return values


def positive_number(value: Any, name: str, kind: type = Real) -> Any:
    if type(value) is (int if kind is Integral else float) and 0 < value < np.inf:
        return value  # at once, since ensembles ask for every member
    check_scalar(value, name, kind, min_val=0, max_val=np.inf, include_boundaries="neither")
    if np.isnan(value):
        raise ValueError(f"{name} must be a number, not NaN.")
    return value


def one_of(value: object, name: str, options: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}.")
    return value


def make_kernel(
    X: Matrix, name: str, gamma: float | str, degree: int = 3, coef0: float = 0.0
) -> Kernel:
    """The kernel that these settings mean on X; `gamma` is read as `SVC` reads it."""
    if one_of(name, "kernel", KERNELS) == "precomputed":
        if sparse.issparse(X) or X.shape[0] != X.shape[1]:
            raise ValueError(f"A precomputed kernel must be a dense square matrix, not {X.shape}.")
        return Kernel(name, 1.0)
    if not isinstance(gamma, str):
        positive_number(gamma, "gamma")
    elif one_of(gamma, "gamma", ("scale", "auto")) == "auto":
        gamma = 1 / X.shape[1]
    else:
        variance = _variance(X)
        gamma = 1 / (X.shape[1] * variance) if variance > 0 else 1.0
    if name == "poly":
        positive_number(degree, "degree", Integral)
    return Kernel(name, float(gamma), degree, coef0)


def _variance(X: Matrix) -> float:
    if not isinstance(X, np.ndarray):
        return float(X.multiply(X).mean() - X.mean() ** 2)
    # In parts that stay in the processor's cache, where `X.var()` would copy all of X.
    parts, mean = np.array_split(X.ravel(), 1 + X.size // 50_000), X.mean()
    return float(sum(np.square(part - mean).sum() for part in parts) / X.size)
