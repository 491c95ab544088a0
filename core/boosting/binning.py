"""Cutting each column into at most 255 bins, so that a value fits one byte."""

import numpy as np

from core.arrays import Array, Floats32
from core.cases import Counts
from core.compiled import kernel

MISSING_BIN = 255
SAMPLED_ROWS = 200_000
LARGEST = np.finfo(np.float32).max


def bin_edges(X: Floats32, counts: Counts = None) -> Floats32:
    """(columns, 256). Bin b holds edges[b] ≤ x < edges[b + 1]; unused edges are infinite."""
    edges = np.full((X.shape[1], MISSING_BIN + 1), np.inf, dtype=np.float32)
    every = -(-len(X) // SAMPLED_ROWS) if counts is None else 1
    for column, row in zip(X[::every].T, edges, strict=True):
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
    """Halfway, or the upper value where float32 has nothing in between."""
    middle = ((lower.astype(np.float64) + upper) / 2).astype(np.float32)
    return np.where(middle == lower, upper, middle)


@kernel
def to_bins(X: Floats32, edges: Floats32) -> Array:
    bins = np.empty(X.shape, np.uint8)
    for i in range(X.shape[0]):
        for j in range(X.shape[1]):
            x, found = X[i, j], np.uint64(0)
            for shift in range(7, -1, -1):  # a binary search without branches
                half = np.uint64(1 << shift)
                found += half * np.uint64(
                    (x >= edges[j, found + half]) & (edges[j, found + half] < LARGEST)
                )
            bins[i, j] = MISSING_BIN if np.isnan(x) else found
    return bins
