"""An ensemble of trees, and a fit, which is an ensemble with the record of its training."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from core import progress
from core.arrays import Floats, Floats32, as_matrix_with_gaps
from core.boosting.objective import residuals_and_covers
from core.boosting.params import BoostingParams
from core.boosting.tree import Tree
from core.linear.losses import class_probabilities
from core.progress import Task

Stop = Literal["last tree", "small residuals", "early stopping"]


@dataclass(frozen=True, kw_only=True)
class Ensemble:
    """Trees and their starting log-odds. `trees` go by round, and within a round by class."""

    columns: int
    first_leaf: Floats
    trees: tuple[Tree, ...]
    output_scale: float = 1.0  # η; or 1 if the outputs already hold it, as XGBoost stores them
    covers_by_residual: bool = False  # |y − p|, which XGBoost has for a softmax from 3.5 on

    @property
    def outputs(self) -> int:
        return len(self.first_leaf)

    @property
    def rounds(self) -> int:
        return len(self.trees) // self.outputs

    def tree(self, round_index: int, output: int = 0) -> Tree:
        return self.trees[round_index * self.outputs + output]

    def stages(self, X: Floats32) -> Iterator[Floats]:
        """Yields (outputs, rows) log-odds before round 1 and after each round, in one array."""
        log_odds = np.repeat(self.first_leaf[:, None], len(X), axis=1)
        yield log_odds
        for index in range(self.rounds):
            progress.report(Task.ADDING_TREES, index / self.rounds)
            for k in range(self.outputs):
                self.add_tree(self.tree(index, k), X, log_odds[k])
            yield log_odds

    def residuals_and_covers(self, targets: Floats, p: Floats, weights: Floats | None) -> Floats:
        """Returns (outputs, rows, 2), with the covers that its trees were grown on."""
        pairs = residuals_and_covers(targets, p, weights)
        if self.covers_by_residual:  # in a form that also holds where a target is a probability
            pairs[..., 1] = (targets + p - 2 * targets * p) * (1 if weights is None else weights)
        return pairs

    def add_tree(self, tree: Tree, X: Floats32, log_odds: Floats) -> None:
        log_odds += tree.outputs(X, self.output_scale)

    def log_odds(self, X: ArrayLike, rounds: int | None = None) -> Floats:
        for done, log_odds in enumerate(self.stages(as_matrix_with_gaps(X, columns=self.columns))):
            if done == rounds:
                return log_odds
        return log_odds

    def predict_proba(self, X: ArrayLike, rounds: int | None = None) -> Floats:
        return class_probabilities(self.log_odds(X, rounds))


@dataclass(frozen=True, kw_only=True)
class BoostingFit(Ensemble):
    """An ensemble with its parameters and its cost after each round.

    Costs start before round 1, and count every case once whatever its weight.
    """

    params: BoostingParams
    method: str
    costs: Floats
    validation_costs: Floats
    stop: Stop

    @property
    def rounds_grown(self) -> int:
        """The number of rounds, including those after the best that early stopping discarded."""
        return max(self.rounds, len(self.validation_costs) - 1)
