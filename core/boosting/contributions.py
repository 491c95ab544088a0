"""Each column's contribution to a row's log-odds: how much they change if it is unknown."""

import numpy as np

from core import progress
from core.arrays import Array, Floats, Floats32, Ints
from core.boosting.model import Ensemble
from core.boosting.tree import is_right_level
from core.compiled import kernel


def contributions(ensemble: Ensemble, X: Floats32, sources: Ints, columns: int) -> Floats:
    """Returns (outputs, rows, columns) contributions. `sources` maps X's columns to those.

    Without a column, a row goes both ways at each split on it, in proportion to the covers.
    Unlike a SHAP value, an interaction counts in full for each of its columns.
    """
    found = np.zeros((ensemble.outputs, len(X), columns))
    for index, tree in enumerate(ensemble.trees):
        progress.checkpoint()
        _add_tree(tree.nodes, tree.level_keys, X, sources, found[index % ensemble.outputs])
    found *= ensemble.output_scale
    return found


@kernel
def _add_tree(nodes: Array, level_keys: Array, X: Floats32, sources: Ints, found: Floats) -> None:
    waiting, shares = np.empty(len(nodes), np.intp), np.empty(len(nodes))
    path, last_row = np.empty(len(nodes), np.intp), np.full(found.shape[1], -1)

    def child(at: int, i: int) -> int:
        node = nodes[at]
        x = X[i, node.feature]
        left = (x < node.threshold) | (np.isnan(x) & node.missing_left)
        if np.isnan(node.threshold) and not np.isnan(x):
            left = not is_right_level(level_keys, at, x)
        return int(node.left + 1 - left)

    for i in range(len(X)):
        leaf, depth = 0, 0
        while nodes[leaf].splits:
            path[depth], leaf, depth = leaf, child(leaf, i), depth + 1
        for top in path[:depth]:
            column = sources[nodes[top].feature]
            if last_row[column] == i:  # a split further up has dealt with it
                continue
            last_row[column], waiting[0], shares[0], count = i, top, 1.0, 1
            while count:
                count -= 1
                at, share = waiting[count], shares[count]
                while nodes[at].splits:
                    if sources[nodes[at].feature] != column:
                        at = child(at, i)
                        continue
                    at = nodes[at].left
                    left = nodes[at].cover / (nodes[at].cover + nodes[at + 1].cover)
                    waiting[count], shares[count] = at + 1, share * (1 - left)
                    count, share = count + 1, share * left
                found[i, column] += share * (nodes[leaf].output - nodes[at].output)
