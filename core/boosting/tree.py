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
BLOCK_ROWS = 64


def _plain_leaves(nodes: Array, level_keys: Array, X: Floats32) -> Array:
    tree, at = Tree(np.asarray(nodes), level_keys), np.zeros(len(X), np.uint32)
    for node, rows in tree.rows_at_splits(X):
        if nodes["splits"][node]:
            at[rows] = nodes["left"][node] + ~tree.goes_left(node, X, rows)
    return at


@kernel
def is_right_level(level_keys: Array, node: int, x: float) -> bool:
    """Returns whether a split by levels sends the code `x` right."""
    if not 0 <= x < CODES:
        return False
    key = np.int64(node) * CODES + np.int64(x)
    place = np.searchsorted(level_keys, key)
    return bool(place < len(level_keys) and level_keys[place] == key)


@partial(interpretable, plain=_plain_leaves)
@kernel
def _leaves(nodes: Array, level_keys: Array, X: Floats32) -> Array:
    """A block of rows descends together and without branches, so that memory reads overlap."""
    at, has_sets, depth = np.zeros(len(X), np.uint32), False, 0
    for node in nodes:
        has_sets |= np.isnan(node.threshold)
        depth = max(depth, node.splits * (node.depth + 1))
    for start in range(0, len(X), BLOCK_ROWS):
        rows, places = X[start : start + BLOCK_ROWS], at[start : start + BLOCK_ROWS]
        for _ in range(depth):
            for i in range(len(rows)):
                node = nodes[places[i]]
                x = rows[i, np.uint32(node.feature)]
                left = (x < node.threshold) | (np.isnan(x) & node.missing_left)
                if has_sets and np.isnan(node.threshold) and not np.isnan(x):
                    left = not is_right_level(level_keys, places[i], x)
                places[i] = max(places[i], np.uint32(node.splits * (node.left + 1 - left)))
    return at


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

    def leaves(self, X: Floats32) -> Array:
        """Returns each row's leaf."""
        return _leaves(self.nodes, self.level_keys, X)

    def outputs(self, X: Floats32, scale: float) -> Floats:
        """Returns `scale` times the output of each row's leaf."""
        return np.asarray((scale * self.nodes["output"]).take(self.leaves(X)))

    def leaf_of(self, row: Floats32) -> int:
        node = 0
        while self.nodes["splits"][node]:
            node = self.children(node)[0 if self.goes_left(node, row[None])[0] else 1]
        return node
