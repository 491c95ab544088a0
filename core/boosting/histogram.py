"""Growing a tree from sums of residual and cover in bins, as XGBoost's `hist` does."""

import math
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from core.arrays import Array, Bools, Floats, Floats32, Ints
from core.boosting.binning import LARGEST, MISSING_BIN, bins_by_column
from core.boosting.exact import scanned_both_ways
from core.boosting.growing import (
    MIN_GAIN,
    Candidate,
    Rules,
    beats,
    empty_nodes,
    init_root,
    may_split,
    prune_and_set_outputs,
    record_split,
    score_of,
    similarity,
)
from core.compiled import kernel

MOST_COMBINATIONS = 64  # spreading more would cost a small node more than bundling saves it
# At exactly 4 KiB apart, the same bins of neighbouring columns would evict each other.
SPARE_CELLS = 4
IDLE_CELLS = 32
LANES = 4  # bundles that are filled in one pass over the rows; their cells fit the fastest cache
MOST_CACHED_ROWS, GATHERED_ROWS = 500_000, 4096
STRETCH = 32  # bins that are ruled out together


@intrinsic  # type: ignore[untyped-decorator]
def add_pair(_: Any, cells: Any, cell: Any, residual: Any, cover: Any) -> Any:
    """Adds (residual, cover) to pair `cell` of a contiguous float64 array, in one SIMD add."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pair_type = ir.VectorType(ir.DoubleType(), 2)
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.gep(builder.bitcast(data, pair_type.as_pointer()), [arguments[1]])
        pair = ir.Constant(pair_type, ir.Undefined)
        for lane in range(2):
            pair = builder.insert_element(pair, arguments[2 + lane], ir.IntType(32)(lane))
        builder.store(builder.fadd(builder.load(address, align=8), pair), address, align=8)

    return types.void(cells, types.intp, types.float64, types.float64), generate


class Cells(NamedTuple):
    """The layout of a histogram, which has one cell for each bin of each column.

    Columns with few bins are bundled: a row is added once to the cell for its combination of their
    bins, and those cells are then spread over the columns' own.
    """

    size: int
    starts: Array  # each column's first cell; missing rows go to the one after its last bin
    codes: Array  # (passes, rows): a byte for each lane, with the row's cell within that bundle
    bundle_starts: Array  # (passes, LANES). A column alone is a bundle that needs no spreading.
    spreading: Array  # pairs of a bundle's cell and a column's cell that it is part of
    fits_cache: bool  # whether the rows are few enough to be read where they lie


def cells_for(by_column: Array, bin_counts: Ints) -> Cells:
    """Returns the histogram's layout for (columns, rows) bin numbers."""
    sizes = bin_counts + (by_column.max(axis=1) >= bin_counts)
    bounds = np.cumsum([0, *(sizes + SPARE_CELLS)])
    starts, count = bounds[:-1], int(bounds[-1])
    bundles = _bundles(sizes)
    rows, idle = by_column.shape[1], -len(bundles) % LANES
    codes = np.empty(((len(bundles) + idle) // LANES, rows, LANES), np.uint8)
    bundle_starts, spreading = [], [np.empty((0, 2), np.intp)]
    for place, columns in enumerate(bundles):
        code = np.zeros(rows, np.uint8)
        for column in columns:
            code *= np.uint8(sizes[column] % 256)
            code += np.minimum(by_column[column], np.uint8(bin_counts[column]))
        codes[place // LANES, :, place % LANES] = code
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
    # Idle lanes add to cells that nothing reads: to many, so that no addition waits for the last.
    codes[-1, :, LANES - idle :] = (np.arange(rows * idle) % IDLE_CELLS).reshape(rows, idle)
    pairs = np.concatenate(spreading)
    return Cells(
        size=count + IDLE_CELLS,
        starts=starts.astype(np.uint32),
        codes=codes.view("<u4")[..., 0],
        bundle_starts=np.array(bundle_starts + idle * [count], np.uint32).reshape(-1, LANES),
        # By source, so that one addition seldom waits for the one before.
        spreading=pairs[np.argsort(pairs[:, 0], kind="stable")].astype(np.uint32),
        fits_cache=rows <= MOST_CACHED_ROWS,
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
    """Overwrites `histogram` with the sums of residual and cover over `rows`."""
    spreading = cells.spreading
    histogram.ravel()[:] = 0.0
    if cells.fits_cache:
        _add_rows(histogram, cells.codes, cells.bundle_starts, rows, pairs)
    else:
        _add_gathered_rows(histogram, cells, rows, pairs)
    for i in range(len(spreading)):
        source = spreading[i, 0]
        add_pair(histogram, spreading[i, 1], histogram[source, 0], histogram[source, 1])


@kernel
def _add_rows(histogram: Floats, by_pass: Array, starts: Array, rows: Array, pairs: Floats) -> None:
    for each in range(len(by_pass)):
        codes, (a, b, c, d) = by_pass[each], starts[each]
        for row in rows:
            residual, cover, code = pairs[row, 0], pairs[row, 1], codes[row]
            add_pair(histogram, a + (code & 255), residual, cover)
            add_pair(histogram, b + (code >> 8 & 255), residual, cover)
            add_pair(histogram, c + (code >> 16 & 255), residual, cover)
            add_pair(histogram, d + (code >> 24), residual, cover)


@kernel
def _add_gathered_rows(histogram: Floats, cells: Cells, rows: Array, pairs: Floats) -> None:
    """Copies a block of rows together before adding it, so that their waits for memory overlap."""
    near_codes = np.empty((len(cells.codes), GATHERED_ROWS), np.uint32)
    near_pairs, places = np.empty((GATHERED_ROWS, 2)), np.arange(GATHERED_ROWS).astype(np.uint32)
    for start in range(0, len(rows), GATHERED_ROWS):
        block = rows[start : start + GATHERED_ROWS]
        for i in range(len(block)):
            near_pairs[i, 0], near_pairs[i, 1] = pairs[block[i], 0], pairs[block[i], 1]
        for each in range(len(cells.codes)):
            for i in range(len(block)):
                near_codes[each, i] = cells.codes[each, block[i]]
        _add_rows(histogram, near_codes, cells.bundle_starts, places[: len(block)], near_pairs)


@kernel
def subtract(parent: Floats, smaller_child: Floats) -> None:
    """Turns the parent's histogram into its larger child's."""
    for i in range(len(parent)):
        parent[i] -= smaller_child[i]


class HistogramGrower:
    def __init__(self, X: Floats32, edges: Floats32) -> None:
        self._edges = edges
        self._by_column = bins_by_column(X, edges)
        self._bin_counts = (self._edges < LARGEST).sum(axis=1)
        self._cells = cells_for(self._by_column, self._bin_counts)
        self._both_ways = scanned_both_ways(X)

    def grow(
        self, pairs: Floats, sample: Bools | None, features: Ints, rules: Rules
    ) -> tuple[Array, Array]:
        """Returns the tree's nodes, and the rows in an order that keeps each node's together."""
        rows = np.arange(len(pairs), dtype=np.uint32)
        if sample is not None:
            rows = rows[sample]
        nodes = empty_nodes(len(rows), rules.max_depth)
        columns = (self._by_column, self._edges, self._bin_counts, self._both_ways)
        count = _grow(nodes, self._cells, columns, rows, features, pairs, rules)
        return nodes[:count].copy(), rows


@kernel
def _grow(
    nodes: Array,
    cells: Cells,
    columns: tuple[Array, Floats32, Ints, Bools],
    rows: Array,
    features: Ints,
    pairs: Floats,
    rules: Rules,
) -> int:
    """Grows a tree into `nodes`, and returns the number of nodes.

    It goes depth first, with the smaller child on top of the stack. A waiting node's histogram has
    the same position in `histograms` as the node has in the stack.
    """
    by_column, edges, bin_counts, both_ways = columns
    height = min(rules.max_depth, 32) + 1
    histograms = np.empty((height, cells.size, 2))
    passed = np.empty((2, MISSING_BIN + 1))
    stack = np.zeros(height, np.int64)
    spare = np.empty(len(rows), np.uint32)
    init_root(nodes, rows, pairs)
    fill(histograms[0], cells, rows, pairs)
    top, count = 0, 1
    while top >= 0:
        index, histogram = stack[top], histograms[top]
        top -= 1
        if not may_split(nodes, index, rules):
            continue
        node = nodes[index]
        totals = (node.residual_sum, node.cover)
        parent = similarity(node.residual_sum, node.cover, rules)
        best = Candidate(parent, -1, 0, False, 0.0, 0.0)
        for feature in features:
            first, bins = cells.starts[feature], bin_counts[feature]
            for descending in (False, True):
                if descending or both_ways[feature]:
                    _accumulate(histogram, first, bins, descending, passed)
                    best = _scan(best, feature, descending, passed, bins, totals, rules)
        if best.score - parent <= MIN_GAIN:
            continue

        first_right = best.position if best.missing_left else best.position + 1
        own_rows = rows[node.start : node.start + node.rows]
        left_rows = _partition(
            own_rows, by_column[best.feature], first_right, best.missing_left, spare
        )
        if left_rows == 0 or left_rows == node.rows:
            continue
        node.threshold = edges[best.feature, first_right]
        record_split(nodes, index, count, best, left_rows, rules)
        count += 2
        if node.depth + 1 < rules.max_depth and node.gain >= rules.gamma * (1 - 1e-12):
            left_is_smaller = 2 * left_rows <= node.rows
            smaller_rows = own_rows[:left_rows] if left_is_smaller else own_rows[left_rows:]
            top += 2
            stack[top - 1], stack[top] = (
                node.left + left_is_smaller,
                node.left + 1 - left_is_smaller,
            )
            fill(histograms[top], cells, smaller_rows, pairs)
            subtract(histogram.ravel(), histograms[top].ravel())
    prune_and_set_outputs(nodes[:count], rules)
    return count


@kernel
def _accumulate(histogram: Floats, first: int, bins: int, descending: bool, passed: Floats) -> None:
    """Writes the running sums over a column's bins into `passed`, leaving out missing rows."""
    step = -1 if descending else 1
    cell = first + bins - 1 if descending else first
    residual, cover = 0.0, 0.0
    for i in range(bins):
        residual += histogram[np.uint32(cell), 0]
        cover += histogram[np.uint32(cell), 1]
        passed[0, i], passed[1, i] = residual, cover
        cell += step


@kernel
def _scan(
    best: Candidate,
    feature: int,
    descending: bool,
    passed: Floats,
    bins: int,
    totals: tuple[float, float],
    rules: Rules,
) -> Candidate:
    """Returns the better of `best` and this column's best split.

    Few stretches of bins hold a better split, and a loop without a branch finds them in SIMD.
    """
    for start in range(0, bins, STRETCH):
        stretch = range(np.uint64(start), np.uint64(min(start + STRETCH, bins)))
        promising = False
        for i in stretch:
            promising |= beats(best.score, passed[0, i], passed[1, i], totals[0], totals[1], rules)
        if not promising:
            continue
        for i in stretch:
            residual, cover = passed[0, i], passed[1, i]
            if beats(best.score, residual, cover, totals[0], totals[1], rules):
                score = score_of(residual, cover, totals[0], totals[1], rules)
                step = int(np.int64(i))
                position = bins - 1 - step if descending else step
                best = Candidate(score, feature, position, descending, residual, cover)
    return best


@kernel
def _partition(rows: Array, bins: Array, first_right: int, missing_left: bool, spare: Array) -> int:
    """Puts the left rows first, and returns their number. Writing to both sides avoids a branch."""
    left = np.uint64(0)
    shift = np.uint8(missing_left)  # one more wraps the missing bin round to 0
    for i in range(len(rows)):
        row = rows[i]
        rows[left] = spare[np.uint64(i) - left] = row
        left += np.uint64(np.uint8(bins[row] + shift) < first_right + shift)
    right_rows = rows[left:]
    for i in range(len(right_rows)):
        right_rows[i] = spare[i]
    return int(np.int64(left))
