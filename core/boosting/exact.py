"""Growing a tree by trying every threshold, as XGBoost's `exact` does."""

import numpy as np

from core.arrays import Array, Bools, Floats, Floats32, Ints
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
from core.compiled import interpretable, kernel

LARGEST = float(np.finfo(np.float32).max)


def scanned_both_ways(X: Floats32) -> Bools:
    """Marks the columns whose missing rows are tried on either side: those with gaps that vary."""
    if not (gaps := np.isnan(X)).any():
        return np.zeros(X.shape[1], bool)
    return np.asarray(gaps.any(axis=0) & (np.fmin.reduce(X) < np.fmax.reduce(X)))


class ExactGrower:
    def __init__(self, X: Floats32) -> None:
        self._columns = np.ascontiguousarray(X.T)
        self._order = np.argsort(self._columns, axis=1).astype(np.uint32)  # NaN sorts last
        self._both_ways = scanned_both_ways(X)

    def grow(
        self, pairs: Floats, sample: Bools | None, features: Ints, rules: Rules
    ) -> tuple[Array, Array]:
        """Returns the tree's nodes, and the rows in an order that keeps each node's together."""
        order = self._order[features]
        if sample is not None:
            order = order[sample[order]].reshape(len(features), -1)
        nodes = empty_nodes(order.shape[1], rules.max_depth)
        count = _grow(nodes, self._columns, order, features, self._both_ways, pairs, rules)
        return nodes[:count].copy(), order[0]


@interpretable
@kernel
def _grow(
    nodes: Array,
    columns: Floats32,
    order: Array,
    features: Ints,
    both_ways: Bools,
    pairs: Floats,
    rules: Rules,
) -> int:
    """Grows a tree into `nodes`, breadth first, and returns the number of nodes."""
    goes_left = np.empty(columns.shape[1], np.uint8)
    spare = np.empty(order.shape[1], np.uint32)
    init_root(nodes, order[0], pairs)
    index, count = -1, 1
    while index + 1 < count:
        index += 1
        if not may_split(nodes, index, rules):
            continue
        node = nodes[index]
        span = slice(node.start, node.start + node.rows)
        totals = (node.residual_sum, node.cover)
        parent = similarity(node.residual_sum, node.cover, rules)
        best, best_slot = Candidate(parent, -1, 0, False, 0.0, 0.0), 0
        for slot in range(len(features)):
            feature = features[slot]
            for descending in (False, True):
                if descending or both_ways[feature]:
                    rows = order[slot][span]
                    best = _scan(
                        best, feature, descending, columns[feature], rows, pairs, totals, rules
                    )
            if best.feature == feature:
                best_slot = slot
        if best.score - parent <= MIN_GAIN:
            continue

        values, rows = columns[best.feature], order[best_slot][span]
        node.threshold = _threshold(values, rows, best.position, best.missing_left)
        left_rows = 0
        for row in rows:
            left = best.missing_left if np.isnan(values[row]) else values[row] < node.threshold
            goes_left[row] = left
            left_rows += left
        if left_rows == 0 or left_rows == node.rows:
            continue
        record_split(nodes, index, count, best, left_rows, rules)
        count += 2
        # Leaves at the depth limit need their rows once, not sorted by every feature.
        for slot in range(len(features) if node.depth + 1 < rules.max_depth else 1):
            _partition(order[slot][span], goes_left, spare)
    prune_and_set_outputs(nodes[:count], rules)
    return count


@kernel
def _scan(
    best: Candidate,
    feature: int,
    descending: bool,
    values: Floats32,
    rows: Array,
    pairs: Floats,
    totals: tuple[float, float],
    rules: Rules,
) -> Candidate:
    """Returns the better of `best` and this column's best split.

    The node's sorted rows pass to one side one by one, and missing rows stay on the other.
    """
    present = len(rows)
    while present > 0 and np.isnan(values[rows[present - 1]]):
        present -= 1
    step = -1 if descending else 1
    position = present - 1 if descending else 0
    residual, cover = 0.0, 0.0
    for passed in range(1, min(present, len(rows) - 1) + 1):
        row = rows[np.uint32(position)]
        residual += pairs[row, 0]
        cover += pairs[row, 1]
        if beats(best.score, residual, cover, totals[0], totals[1], rules):
            if passed == present or values[rows[position + step]] != values[row]:
                score = score_of(residual, cover, totals[0], totals[1], rules)
                best = Candidate(score, feature, position, descending, residual, cover)
        position += step
    return best


@kernel
def _threshold(values: Floats32, rows: Array, position: int, descending: bool) -> np.float32:
    last = values[rows[position]]
    following = position - 1 if descending else position + 1
    if following < 0 or np.isnan(values[rows[following]]):  # present against missing
        gap = abs(last) + np.float32(1e-6)
        return np.float32(max(last - gap, -LARGEST) if descending else min(last + gap, LARGEST))
    lower, upper = min(last, values[rows[following]]), max(last, values[rows[following]])
    middle = np.float32((np.float64(lower) + np.float64(upper)) / 2)
    return np.float32(upper) if middle == lower else middle


@kernel
def _partition(rows: Array, goes_left: Array, spare: Array) -> None:
    """Puts the left rows first, each side still sorted. Writing to both sides avoids a branch."""
    left = right = np.uint64(0)
    for row in rows:
        rows[left] = spare[right] = row
        left += np.uint64(goes_left[row])
        right += np.uint64(1 - goes_left[row])
    for i in range(right):
        rows[left + np.uint64(i)] = spare[i]
