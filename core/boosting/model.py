"""A fitted ensemble."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from core import progress
from core.arrays import Floats, Floats32, as_matrix_with_gaps
from core.boosting.params import BoostingParams
from core.boosting.tree import Tree, add_outputs
from core.linear.losses import class_probabilities
from core.progress import Task

Stop = Literal["last tree", "small residuals", "early stopping"]


@dataclass(frozen=True)
class BoostingFit:
    """`trees` run round by round, and within a round class by class. Costs start before round 1."""

    params: BoostingParams
    method: str
    columns: int
    first_leaf: Floats
    trees: tuple[Tree, ...]
    costs: Floats
    validation_costs: Floats
    stop: Stop

    @property
    def outputs(self) -> int:
        return len(self.first_leaf)

    @property
    def rounds(self) -> int:
        return len(self.trees) // self.outputs

    @property
    def rounds_grown(self) -> int:
        """With those after the best, which early stopping discards."""
        return max(self.rounds, len(self.validation_costs) - 1)

    def tree(self, round_index: int, output: int = 0) -> Tree:
        return self.trees[round_index * self.outputs + output]

    def stages(self, X: Floats32) -> Iterator[Floats]:
        """(outputs, rows) log-odds before round 1 and after each round: one array, reused."""
        log_odds = np.repeat(self.first_leaf[:, None], len(X), axis=1)
        yield log_odds
        for index in range(self.rounds):
            progress.report(Task.ADDING_TREES, index / self.rounds)
            for k in range(self.outputs):
                nodes = self.tree(index, k).nodes
                add_outputs(nodes, X, float(self.params.learning_rate), log_odds[k])
            yield log_odds

    def log_odds(self, X: ArrayLike, rounds: int | None = None) -> Floats:
        for done, log_odds in enumerate(self.stages(as_matrix_with_gaps(X, columns=self.columns))):
            if done == rounds:
                return log_odds
        return log_odds

    def predict_proba(self, X: ArrayLike, rounds: int | None = None) -> Floats:
        return class_probabilities(self.log_odds(X, rounds))
