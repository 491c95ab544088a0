"""Where each bin's sums lie in a histogram, and filling one.

Columns of few bins, such as a category's indicators, are bundled: a row adds to one cell for its
combination of their bins, and those cells are then spread over the columns' own.
"""

import math
from typing import NamedTuple

import numpy as np

from core.arrays import Array, Floats, Ints
from core.boosting.simd import add_pair
from core.compiled import kernel

MOST_COMBINATIONS = 64  # spreading more would cost a small node more than bundling saves it
# At exactly 4 KiB apart, the same bins of neighbouring columns would evict each other.
SPARE_CELLS = 4


class Cells(NamedTuple):
    size: int
    starts: Array  # each column's first cell; missing rows go to the one after its last bin
    codes: Array  # (rows, bundles): the row's cell, counted from the bundle's first
    bundle_starts: Array  # a column that is alone is its own bundle, and needs no spreading
    spreading: Array  # pairs of a bundle's cell and a column's cell that it is part of


def cells_for(by_column: Array, bin_counts: Ints) -> Cells:
    """`by_column` is (columns, rows) bin numbers."""
    sizes = bin_counts + (by_column.max(axis=1) >= bin_counts)
    bounds = np.cumsum([0, *(sizes + SPARE_CELLS)])
    starts, count = bounds[:-1], int(bounds[-1])
    bundles = _bundles(sizes)
    codes = np.zeros((len(bundles), by_column.shape[1]), np.uint8)
    bundle_starts, spreading = [], [np.empty((0, 2), np.intp)]
    for code, columns in zip(codes, bundles, strict=True):
        for column in columns:
            code *= np.uint8(sizes[column] % 256)
            code += np.minimum(by_column[column], np.uint8(bin_counts[column]))
        if len(columns) == 1:
            bundle_starts.append(starts[columns[0]])
            continue
        combinations = np.arange(math.prod(sizes[columns]))
        rest = combinations
        for column in reversed(columns):
            rest, bins = np.divmod(rest, sizes[column])
            spreading.append(np.column_stack([count + combinations, starts[column] + bins]))
        bundle_starts.append(count)
        count += len(combinations)
    pairs = np.concatenate(spreading)
    return Cells(
        size=count,
        starts=starts.astype(np.uint32),
        codes=np.ascontiguousarray(codes.T),
        bundle_starts=np.array(bundle_starts, np.uint32),
        # By source, so that one addition seldom waits for the one before.
        spreading=pairs[np.argsort(pairs[:, 0], kind="stable")].astype(np.uint32),
    )


def _bundles(sizes: Ints) -> list[list[int]]:
    bundles: list[list[int]] = []
    for column in np.argsort(sizes, kind="stable").tolist():
        if bundles and math.prod(sizes[bundles[-1]]) * sizes[column] <= MOST_COMBINATIONS:
            bundles[-1].append(column)
        else:
            bundles.append([column])
    return bundles


@kernel
def fill(histogram: Floats, cells: Cells, rows: Array, pairs: Floats) -> None:
    codes, starts, spreading = cells.codes, cells.bundle_starts, cells.spreading
    histogram.ravel()[:] = 0.0
    for row in rows:
        residual, cover = pairs[row, 0], pairs[row, 1]
        for bundle in range(len(starts)):
            add_pair(histogram, starts[bundle] + codes[row, bundle], residual, cover)
    for i in range(len(spreading)):
        source = spreading[i, 0]
        add_pair(histogram, spreading[i, 1], histogram[source, 0], histogram[source, 1])


@kernel
def subtract(parent: Floats, smaller_child: Floats) -> None:
    """What is left of the parent's histogram is the larger child's."""
    for i in range(len(parent)):
        parent[i] -= smaller_child[i]
