"""Statistics of rows that each stand for several cases, as if every case had its own row.

`counts` is one whole number for each row, or None if every row is one case. Sums, means and
quantiles also take `Weights`: counts times sampling weights, which need not be whole.
"""

import numpy as np

from core.arrays import Array, Bools, Floats, Ints, row_blocks

Counts = Ints | None
Weights = Array | None


def counts_at(counts: Weights, rows: Ints | Bools | slice) -> Weights:
    return None if counts is None else counts[rows]


def cases_in(rows: Array, counts: Weights) -> int:
    """Returns the number of cases that the rows stand for."""
    return len(rows) if counts is None else round(counts.sum().item())


def cases_where(marked: Bools, counts: Counts) -> int:
    """Returns the number of cases in the marked rows."""
    return int(np.count_nonzero(marked) if counts is None else counts[marked].sum())


def tally(labels: Ints, weights: Weights, size: int = 0) -> Array:
    """Returns the total weight of each label, as integers if the weights are integers."""
    totals = np.bincount(labels, weights, minlength=size)
    return totals if weights is None else totals.astype(weights.dtype, copy=False)


def times(weights: Floats | None, counts: Weights) -> Floats | None:
    """Returns each row's weight: the weight of one of its cases times its count."""
    if counts is None:
        return weights
    return counts.astype(float) if weights is None else weights * counts


def rows_of_cases(cases: Array, counts: Array) -> Ints:
    """Returns the row that holds each case, with the cases numbered from 0."""
    return np.searchsorted(np.cumsum(counts), cases, side="right")


def quantiles(values: Floats, shares: Floats, counts: Array) -> Floats:
    """Returns quantiles of the cases, interpolated linearly as by `np.quantile`."""
    order = np.argsort(values)
    places = shares * (counts.sum() - 1)
    low, high = values[
        order[rows_of_cases(np.array([np.floor(places), np.ceil(places)]), counts[order])]
    ]
    return np.asarray(low + (high - low) * (places % 1))


def median(values: Floats, counts: Weights) -> float:
    if counts is None:
        return float(np.median(values))
    return float(quantiles(values, np.array([0.5]), counts)[0])


def weighted_moments(X: Floats, weights: Array) -> tuple[Floats, Floats]:
    """Returns each column's mean and standard deviation, which is exactly 0 for a constant."""
    shares, blocks = weights / weights.sum(), row_blocks(len(X), 8192)
    mean = X[0] + np.sum([shares[rows] @ (X[rows] - X[0]) for rows in blocks], axis=0)
    variance = np.sum([shares[rows] @ (X[rows] - mean) ** 2 for rows in blocks], axis=0)
    return mean, np.sqrt(variance)
