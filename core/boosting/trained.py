"""An ensemble that XGBoost trained. It may split by sets of levels, and it sums in float32."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Floats, Floats32
from core.boosting.model import Ensemble
from core.boosting.tree import Tree


@dataclass(frozen=True, kw_only=True)
class TrainedEnsemble(Ensemble):
    """An ensemble from XGBoost. Its nodes are numbered breadth first, and none is pruned."""

    @property
    def splits(self) -> Array:
        """The nodes of all the trees that are not leaves."""
        return np.concatenate([tree.nodes[tree.nodes["splits"]] for tree in self.trees])

    def add_tree(self, tree: Tree, X: Floats32, log_odds: Floats) -> None:
        """Adds in float32 as XGBoost does: over a thousand trees, float64 would drift from it."""
        added = tree.outputs(X, self.output_scale).astype(np.float32)
        log_odds[:] = log_odds.astype(np.float32) + added
