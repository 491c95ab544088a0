"""Cross-validation of boosting: the cost on held-out folds after each round."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core import progress
from core.arrays import Floats, Floats32, Ints
from core.boosting.binning import bin_edges
from core.boosting.exact import ExactGrower
from core.boosting.histogram import HistogramGrower
from core.boosting.params import BoostingParams
from core.boosting.rounds import BoostedRows, Grower, TrainingRows
from core.linear.losses import targets_for
from core.progress import Task
from core.weighted_statistics import Weights, cases_in

SAME_COST = 1e-6  # a smaller fall is not worth more trees


@dataclass(frozen=True)
class LabelledRows:
    X: Floats32
    y: Ints
    counts: Weights = None


@dataclass(frozen=True)
class Fold:
    """The rows that one fold's trees grow on, and the held-out rows that score them."""

    growing: LabelledRows
    held: LabelledRows


@dataclass(frozen=True)
class FoldCosts:
    by_fold: Floats  # (folds, rounds + 1): the held-out log loss before round 1 and after each

    @property
    def rounds(self) -> int:
        return len(self.by_fold[0]) - 1

    @property
    def mean(self) -> Floats:
        return np.asarray(self.by_fold.mean(axis=0))

    @property
    def error(self) -> Floats:
        """The standard error of the mean cost after each round."""
        return np.asarray(self.by_fold.std(axis=0, ddof=1) / np.sqrt(len(self.by_fold)))

    @property
    def best_round(self) -> int:
        return 1 + first_lowest(self.mean[1:])


class _UnscoredRows(TrainingRows):
    """Training rows that skip their cost where they can, since only held-out costs are used."""

    def _score(self) -> None:
        if len(self.log_odds) == 1:
            self.p = 1 / (1 + np.exp(np.minimum(-self.log_odds, 700.0)))
        else:
            super()._score()


def first_lowest(costs: Floats) -> int:
    """Returns the first position whose cost is within `SAME_COST` of the lowest."""
    return int(np.argmax(costs <= costs.min() + SAME_COST))


def cross_validate(
    whole: LabelledRows,
    folds: Sequence[Fold],
    grid: Sequence[BoostingParams],
    patience: int | None = None,
) -> list[FoldCosts]:
    """Returns the costs for each member of the grid. All must have the same `method_for` `whole`.

    The folds advance together, to `n_estimators` or until their mean cost has not fallen for
    `patience` rounds. The parameters' own rules for stopping play no part.
    """
    classes = int(whole.y.max()) + 1
    growers = _growers(whole, folds, grid[0])

    def costs_of(params: BoostingParams) -> FoldCosts:
        return _boost_together(folds, growers, classes, params, patience)

    # On smaller data, the threads would mostly wait for each other to release the interpreter.
    large = whole.X.size > 5000
    return progress.in_threads(costs_of, grid, Task.CROSS_VALIDATING, worthwhile=large)


def _growers(whole: LabelledRows, folds: Sequence[Fold], params: BoostingParams) -> list[Grower]:
    """Returns each fold's grower, which serves the whole grid. All folds have the same bins."""
    cases = cases_in(whole.y, whole.counts)
    if params.method_for(cases, whole.X.shape[1]) == "exact":
        return [ExactGrower(fold.growing.X) for fold in folds]
    edges = bin_edges(whole.X, whole.counts)
    return [HistogramGrower(fold.growing.X, edges) for fold in folds]


def _boost_together(
    folds: Sequence[Fold],
    growers: Sequence[Grower],
    classes: int,
    params: BoostingParams,
    patience: int | None,
) -> FoldCosts:
    runs = [
        _start(fold, grower, classes, params) for fold, grower in zip(folds, growers, strict=True)
    ]
    means = np.empty(params.n_estimators)
    for index in range(params.n_estimators):
        for place, (training, held) in enumerate(runs):
            done = index * len(runs) + place
            with progress.step_of(Task.CROSS_VALIDATING, done, len(runs) * params.n_estimators):
                held.add(training.grow_round(index))
        means[index] = sum(held.costs[-1] for _, held in runs) / len(runs)
        if patience and index - first_lowest(means[: index + 1]) >= patience:
            break
    return FoldCosts(np.array([held.costs for _, held in runs]))


def _start(
    fold: Fold, grower: Grower, classes: int, params: BoostingParams
) -> tuple[TrainingRows, BoostedRows]:
    growing, held = fold.growing, fold.held
    training = _UnscoredRows(
        growing.X, targets_for(growing.y, classes), params, growing.counts, grower=grower
    )
    return training, BoostedRows(
        held.X, targets_for(held.y, classes), training.start, params, held.counts
    )
