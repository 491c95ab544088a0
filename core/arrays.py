"""Array types, the checks that public calls make on their arguments, and blocks of rows."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Floats32 = NDArray[np.float32]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Array = NDArray[Any]
LARGEST_VALUE = 1e140  # a linear fit adds up squares


def as_matrix(X: ArrayLike, *, columns: int | None = None, dtype: type = np.float64) -> Array:
    try:
        with np.errstate(over="ignore"):
            matrix: Array = np.asarray(X, dtype=dtype, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"X must be a rectangular array of numbers: {error}") from error
    if matrix.ndim != 2:
        raise ValueError(f"X must have 2 dimensions (rows, columns), not shape {matrix.shape}.")
    if columns is not None and matrix.shape[1] != columns:
        raise ValueError(f"X has {matrix.shape[1]} columns, but the model was fitted on {columns}.")
    if matrix.shape[1] == 0:
        raise ValueError("X has no columns.")
    return matrix


def as_finite_matrix(X: ArrayLike, *, columns: int | None = None) -> Floats:
    matrix = as_matrix(X, columns=columns)
    if np.einsum("ij,ij->", matrix, matrix) <= LARGEST_VALUE**2:  # the cheaper test
        return matrix
    for row, column in np.argwhere(~(np.abs(matrix) <= LARGEST_VALUE))[:1]:
        value, place = matrix[row, column], f"at row {row}, column {column}"
        if np.isfinite(value):
            raise ValueError(
                f"X holds {value:g} {place}, too large for a linear model; rescale it."
            )
        fault = "NaN" if np.isnan(value) else "an infinite value"
        raise ValueError(f"X holds {fault} {place}; a linear model needs finite numbers.")
    return matrix


def as_matrix_with_gaps(X: ArrayLike, *, columns: int | None = None) -> Floats32:
    """Returns X as float32 for trees. NaN is allowed, as a missing value."""
    matrix = as_matrix(X, columns=columns, dtype=np.float32)
    if np.isinf(matrix).any():
        raise ValueError("X holds an infinite value, or one beyond float32; use NaN for missing.")
    return matrix


def as_labels(y: ArrayLike, rows: int) -> tuple[Ints, int]:
    """Returns the labels as integers 0..K−1, and K."""
    labels = np.asarray(y)
    if labels.ndim != 1:
        raise ValueError(f"y must have 1 dimension, not shape {labels.shape}.")
    if len(labels) != rows:
        raise ValueError(f"X has {rows} rows but y has {len(labels)}.")
    if rows == 0:
        raise ValueError("X and y have no rows.")
    if labels.dtype.kind == "f" and np.isnan(labels).any():
        raise ValueError("y holds NaN; every row needs a class.")
    if labels.dtype.kind not in "biuf" or labels.min() < 0 or (labels != np.floor(labels)).any():
        raise ValueError("y must hold the whole numbers 0..K−1, one for each class.")
    if labels.min() == labels.max():
        raise ValueError("y holds a single class; at least two are needed.")
    if labels.max() >= rows or not np.bincount(labels.astype(np.intp)).all():
        raise ValueError(f"y must hold every class from 0 to {labels.max():g}; one has no rows.")
    return labels.astype(np.intp, copy=False), int(labels.max()) + 1


def as_weights(weights: ArrayLike | None, rows: int) -> Floats | None:
    """Returns the row weights scaled to a mean of 1, or None if there are none."""
    if weights is None:
        return None
    given = np.asarray(weights, dtype=np.float64)
    if given.shape != (rows,) or not (np.isfinite(given) & (given > 0)).all():
        raise ValueError(f"weights must hold one positive number for each of the {rows} rows.")
    scaled: Floats = np.ldexp(given, -np.frexp(given.max())[1])  # exact; the sum cannot overflow
    return scaled / float(scaled.mean())


def check_number(
    name: str, value: float, low: float, high: float = math.inf, *, above: bool = False
) -> None:
    """Raises ValueError unless low ≤ value ≤ high. With `above`, it must exceed `low`."""
    if isinstance(value, Real) and math.isfinite(value):
        if (value > low if above else value >= low) and value <= high:
            return
    bounds = f"above {low:g}" if above else f"at least {low:g}"
    if high < math.inf:
        bounds += f" and at most {high:g}"
    raise ValueError(f"{name} must be a number {bounds}, not {value!r}.")


def check_count(name: str, value: int, low: int) -> None:
    if not isinstance(value, Integral) or value < low:
        raise ValueError(f"{name} must be a whole number, at least {low}, not {value!r}.")


def row_blocks(rows: int, size: int) -> list[slice]:
    """Returns consecutive slices of at most `size` rows that cover all the rows."""
    return [slice(start, min(start + size, rows)) for start in range(0, rows, size)]
