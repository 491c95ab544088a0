"""An opened ensemble's training done again on rows, with its own splits and leaves."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Floats, Floats32, Ints
from core.boosting.model import Ensemble
from core.boosting.objective import residuals_and_covers
from core.boosting.opened import leaves_of
from core.boosting.tree import Tree
from core.linear.losses import losses_and_probabilities

ROW_ROUNDING = 2e-7  # of one row's residual or cover, which XGBoost finds in float32
SUM_ROUNDING = 1e-6  # of a number that it saved, as a share


@dataclass(frozen=True)
class Sums:
    """Nodes as the file has them, and what the rows add up to in each."""

    nodes: Array
    residual: Floats
    cover: Floats
    weight: Floats

    @property
    def excess_cover(self) -> Floats:
        """The saved cover less the rows', in units of what rounding could explain."""
        rounding = SUM_ROUNDING * self.cover + ROW_ROUNDING * np.maximum(self.weight, 1e-6)
        return np.asarray((self.nodes["cover"] - self.cover) / rounding)


def node_totals(tree: Tree, X: Floats32, *amounts: Array | None) -> Floats:
    """(amounts, nodes): each summed over the rows that reach the node. None counts the rows."""
    nodes, leaves = tree.nodes, leaves_of(tree.nodes, tree.level_keys, X)
    totals = np.array([np.bincount(leaves, each, len(nodes)) for each in amounts], dtype=float)
    splits = np.flatnonzero(nodes["splits"])
    for depth in range(nodes["depth"][-1] - 1, -1, -1):
        level: Ints = splits[nodes["depth"][splits] == depth]
        totals[:, level] = totals[:, nodes["left"][level]] + totals[:, nodes["left"][level] + 1]
    return totals


def replayed_sums(
    ensemble: Ensemble,
    X: Floats32,
    targets: Floats,
    weights: Floats | None,
    steps_per_round: int = 1,
) -> Iterator[Sums]:
    """Tree by tree. The trees of so many steps share the residuals that the first one had."""
    for step, log_odds in zip(range(ensemble.rounds), ensemble.stages(X), strict=False):
        if step % steps_per_round == 0:
            _, p = losses_and_probabilities(log_odds, targets)
            pairs = residuals_and_covers(targets, p, weights)
        for output in range(ensemble.outputs):
            tree = ensemble.tree(step, output)
            yield Sums(tree.nodes, *node_totals(tree, X, *pairs[output].T, weights))
