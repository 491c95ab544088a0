"""An ensemble that XGBoost trained. It may split by sets of levels, and it sums in float32."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from core.arrays import Array, Floats, Floats32
from core.boosting.model import Ensemble
from core.boosting.tree import CODES, Tree
from core.compiled import interpretable, kernel

BLOCK_ROWS = 64


def _plain_leaves_of(nodes: Array, level_keys: Array, X: Floats32) -> Array:
    tree, at = Tree(np.asarray(nodes), level_keys), np.zeros(len(X), np.uint32)
    for node, rows in tree.rows_at_splits(X):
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


@partial(interpretable, plain=_plain_leaves_of)
@kernel
def leaves_of(nodes: Array, level_keys: Array, X: Floats32) -> Array:
    """Returns each row's leaf. A block of rows descends together, so memory reads overlap."""
    at, has_sets = np.zeros(len(X), np.uint32), False
    for node in nodes:
        has_sets |= np.isnan(node.threshold)
    for start in range(0, len(X), BLOCK_ROWS):
        rows, places = X[start : start + BLOCK_ROWS], at[start : start + BLOCK_ROWS]
        for _ in range(nodes[-1].depth):  # breadth first, the last node is the deepest
            for i in range(len(rows)):
                node = nodes[places[i]]
                x = rows[i, np.uint32(node.feature)]
                left = (x < node.threshold) | (np.isnan(x) & node.missing_left)
                if has_sets and np.isnan(node.threshold) and not np.isnan(x):
                    left = not is_right_level(level_keys, places[i], x)
                places[i] = max(places[i], np.uint32(node.left + node.splits * (1 - left)))
    return at


@dataclass(frozen=True, kw_only=True)
class TrainedEnsemble(Ensemble):
    """An ensemble from XGBoost. Its nodes are numbered breadth first, and none is pruned."""

    @property
    def splits(self) -> Array:
        """The nodes of all the trees that are not leaves."""
        return np.concatenate([tree.nodes[tree.nodes["splits"]] for tree in self.trees])

    def add_tree(self, tree: Tree, X: Floats32, log_odds: Floats) -> None:
        """Adds in float32 as XGBoost does: over a thousand trees, float64 would drift from it."""
        added = (self.output_scale * tree.nodes["output"]).astype(np.float32)
        log_odds[:] = log_odds.astype(np.float32) + added.take(
            leaves_of(tree.nodes, tree.level_keys, X)
        )
