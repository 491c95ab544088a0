"""Cutting each column into at most 255 bins, so that a value fits one byte."""

from collections.abc import Iterator

import numpy as np

from core import progress
from core.arrays import Array, Bools, Floats32, row_blocks
from core.compiled import kernel
from core.weighted_statistics import Weights

MISSING_BIN = 255
SAMPLED_ROWS = 200_000
COLUMNS_AT_ONCE = 16
ROWS_AT_ONCE = 4096
LARGEST = np.finfo(np.float32).max
BELOW_LARGEST = np.nextafter(LARGEST, np.float32(0))


def columns_of(X: Floats32, rows: Bools | slice = slice(None)) -> Iterator[Floats32]:
    """Yields X's columns. It copies a few at a time, since reading one alone misses the cache."""
    for start in range(0, X.shape[1], COLUMNS_AT_ONCE):
        if start:
            progress.checkpoint()
        yield from X[rows, start : start + COLUMNS_AT_ONCE].T.copy()


def bin_edges(X: Floats32, counts: Weights = None) -> Floats32:
    """Returns (columns, 256) edges. Bin b holds edges[b] ≤ x < edges[b + 1]; spare ones are ∞."""
    edges = np.full((X.shape[1], MISSING_BIN + 1), np.inf, dtype=np.float32)
    every = -(-len(X) // SAMPLED_ROWS) if counts is None else 1
    for column, row in zip(columns_of(X[::every]), edges, strict=True):
        values = np.sort(column)
        values = values[: np.searchsorted(values, np.float32(np.nan))]
        steps = np.flatnonzero(values[1:] != values[:-1]) + 1
        if len(steps) >= MISSING_BIN:
            starts, cases = steps, len(values)
            if counts is not None:
                passed = np.cumsum(counts[np.argsort(column)])
                starts, cases = passed[steps - 1], passed[len(values) - 1]
            quantiles = np.arange(1, MISSING_BIN) * cases // MISSING_BIN
            steps = np.unique(steps[np.minimum(np.searchsorted(starts, quantiles), len(steps) - 1)])
        row[0] = -LARGEST
        row[1 : len(steps) + 1] = midpoints(values[steps - 1], values[steps])
        row[len(steps) + 1] = LARGEST
    return edges


def midpoints(lower: Floats32, upper: Floats32) -> Floats32:
    """Returns the values halfway between, or the upper one where float32 has none in between."""
    middle = ((lower.astype(np.float64) + upper) / 2).astype(np.float32)
    return np.where(middle == lower, upper, middle)


def bins_by_column(X: Floats32, edges: Floats32) -> Array:
    """Returns the bin numbers as (columns, rows)."""
    bins = np.empty(X.shape[::-1], np.uint8)
    for rows in row_blocks(len(X), ROWS_AT_ONCE):
        progress.checkpoint()
        bins[:, rows] = to_bins(X[rows], edges).T
    return bins


@kernel
def to_bins(X: Floats32, edges: Floats32) -> Array:
    bins = np.empty(X.shape, np.uint8)
    for i in range(X.shape[0]):
        for j in range(X.shape[1]):
            x, found = min(X[i, j], BELOW_LARGEST), np.uint64(0)
            for shift in range(7, -1, -1):  # a binary search without branches
                half = np.uint64(1 << shift)
                found += half * np.uint64(x >= edges[j, found + half])
            bins[i, j] = MISSING_BIN if np.isnan(X[i, j]) else found
    return bins
