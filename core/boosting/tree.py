"""A grown tree, pruned branches included, and predicting with it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from core.arrays import Array, Bools, Floats, Floats32, Ints
from core.compiled import interpretable, kernel

# The children of a node are `left` and `left + 1`. Rows with x < threshold go left.
# A split by a set of levels, which only a trained model has, has NaN for its threshold.
NODE = np.dtype(
    [
        ("left", np.int32),  # 0 if no split was found
        ("feature", np.int32),
        ("threshold", np.float32),
        ("missing_left", np.bool_),
        ("splits", np.bool_),  # False for a leaf, and for a split that γ removed
        ("depth", np.int16),
        ("output", np.float64),
        ("parent", np.int32),
        ("start", np.int32),  # where the node's rows begin in the grower's row order
        ("rows", np.int32),
        ("residual_sum", np.float64),
        ("cover", np.float64),
        ("gain", np.float64),
    ],
    align=True,
)
CODES = 2**24  # a level's code lies below this, where float32 still counts exactly


def _add_leaf_by_leaf(nodes: Array, X: Floats32, learning_rate: float, log_odds: Floats) -> None:
    tree = Tree(np.asarray(nodes))
    for leaf in tree.surviving():
        if not nodes["splits"][leaf]:
            log_odds[tree.reaches(leaf, X)] += learning_rate * nodes["output"][leaf]


@partial(interpretable, plain=_add_leaf_by_leaf)
@kernel
def add_outputs(nodes: Array, X: Floats32, learning_rate: float, log_odds: Floats) -> None:
    """Adds η × the output of each row's leaf to `log_odds`."""
    for i in range(len(X)):
        node = nodes[0]
        while node.splits:
            x = X[i, np.uint32(node.feature)]
            left = (x < node.threshold) | (np.isnan(x) & node.missing_left)
            node = nodes[np.uint32(node.left + 1 - left)]
        log_odds[i] += learning_rate * node.output


@dataclass(frozen=True)
class Tree:
    """An array of `NODE` records with the root first, and the levels of any splits by levels."""

    nodes: Array
    # node × CODES + code, for each level that a split sends right; sorted.
    level_keys: Array = field(default_factory=partial(np.empty, 0, np.int64))

    def right_levels(self, node: int) -> Ints:
        """Returns the codes that a split by levels sends right. Any other goes left."""
        first, last = np.searchsorted(self.level_keys, np.array([node, node + 1], np.int64) * CODES)
        return np.asarray(self.level_keys[first:last] % CODES, dtype=np.intp)

    def children(self, node: int) -> tuple[int, ...]:
        """Returns both children, even if they were pruned; none if the node never split."""
        left = int(self.nodes["left"][node])
        return (left, left + 1) if left else ()

    def survives(self, node: int) -> bool:
        """Returns whether the node remains after pruning, which is when its parent still splits."""
        return node == 0 or bool(self.nodes["splits"][self.nodes["parent"][node]])

    def surviving(self) -> list[int]:
        """Returns the nodes that remain after pruning, breadth first."""
        order = [0]
        for node in order:
            if self.nodes["splits"][node]:
                order.extend(self.children(node))
        return order

    def lineage(self, node: int) -> list[int]:
        """Returns the nodes from the root down to this one."""
        return [*self.lineage(int(self.nodes["parent"][node])), node] if node else [0]

    def goes_left(self, node: int, X: Floats32, rows: Ints | slice = slice(None)) -> Bools:
        split = self.nodes[node]
        x = X[rows, split["feature"]]
        if np.isnan(split["threshold"]):
            below = ~np.isin(np.floor(x), self.right_levels(node))
        else:
            below = x < split["threshold"]
        return np.where(np.isnan(x), split["missing_left"], below)

    def turns_left(self, row: Floats32) -> Bools:
        """Returns whether one row would go left at each node, even those that it never reaches."""
        nodes = self.nodes
        x = row[np.where(nodes["splits"], nodes["feature"], 0)]
        below = x < nodes["threshold"]
        if len(self.level_keys):
            owners, codes = np.divmod(self.level_keys, CODES)
            below |= np.isnan(nodes["threshold"])
            below[owners[np.floor(x[owners]) == codes]] = False
        return np.where(np.isnan(x), nodes["missing_left"], below)

    def reaches(self, node: int, X: Floats32) -> Bools:
        inside = np.ones(len(X), dtype=bool)
        for child in self.lineage(node)[1:]:
            parent = int(self.nodes["parent"][child])
            inside &= self.goes_left(parent, X) == (child == self.nodes["left"][parent])
        return inside

    def rows_at_splits(self, X: Floats32) -> Iterator[tuple[int, Ints]]:
        """Yields every split, pruned or not, with the positions of the rows that reach it."""
        waiting = [(0, np.arange(len(X)))]
        while waiting:
            node, rows = waiting.pop()
            if children := self.children(node):
                yield node, rows
                left = self.goes_left(node, X, rows)
                waiting += zip(children, (rows[left], rows[~left]), strict=True)

    def leaf_of(self, row: Floats32) -> int:
        node = 0
        while self.nodes["splits"][node]:
            node = self.children(node)[0 if self.goes_left(node, row[None])[0] else 1]
        return node
