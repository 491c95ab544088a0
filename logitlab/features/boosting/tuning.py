"""Cross-validating trees on the training rows, over a grid of depths and learning rates."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from core.boosting.params import BoostingParams
from core.boosting.validation import Fold, FoldCosts, LabelledRows, cross_validate, first_lowest
from core.rows import Rows
from logitlab.errors import DataError
from logitlab.features.boosting.settings import (
    EARLY_STOPPING_ROUNDS,
    LEARNING_RATE,
    MAX_DEPTH,
    N_ESTIMATORS,
    RESIDUAL_THRESHOLD,
)
from logitlab.features.boosting.training import TreeOptions, boosting_seconds, tree_rows
from logitlab.kit import estimates
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import Study
from logitlab.limits import jobs
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset
from logitlab.text import counts
from logitlab.text.message import Message, say

DEPTHS = (1, 2, 3, 4, 6, 8)
RATES = (0.05, 0.1, 0.3, 0.6)
MOST_ROUNDS = int(N_ESTIMATORS.high)
PATIENCE = 20
ROUNDS_AT_A_TIME = 100  # so that a moving slider of trees seldom needs new folds
FOLD_BYTES_PER_VALUE = 12  # the value, its sorted copy and its place in that order
NO_STOPPING: Changes = {EARLY_STOPPING_ROUNDS: 0, RESIDUAL_THRESHOLD: 0.0}


@dataclass(frozen=True, kw_only=True)
class Trial:
    """A depth, a rate and a number of rounds, with their cost on the held-out folds."""

    depth: int
    rate: float
    rounds: int
    costs: FoldCosts

    @property
    def cost(self) -> float:
        return float(self.costs.mean[self.rounds])

    @property
    def error(self) -> float:
        return float(self.costs.error[self.rounds])

    @property
    def changes(self) -> Changes:
        """The settings that make the page train this model on all the training rows."""
        own: Changes = {MAX_DEPTH: self.depth, LEARNING_RATE: self.rate, N_ESTIMATORS: self.rounds}
        return {**own, **NO_STOPPING}


@dataclass(frozen=True)
class Tuning:
    cells: tuple[Trial, ...]  # by depth and then by rate, each at its best number of rounds

    @property
    def depths(self) -> list[int]:
        return sorted({cell.depth for cell in self.cells})

    @property
    def rates(self) -> list[float]:
        return sorted({cell.rate for cell in self.cells})

    @property
    def folds(self) -> int:
        """The number of folds, which on few rows can be less than was asked for."""
        return len(self.cells[0].costs.by_fold)

    @property
    def best(self) -> Trial:
        return self.cells[first_lowest(np.array([cell.cost for cell in self.cells]))]

    @property
    def simplest(self) -> Trial:
        """The shallowest, then shortest, cell within one standard error of the best."""
        best = self.best
        close = (cell for cell in self.cells if cell.cost <= best.cost + best.error)
        return min(close, key=lambda cell: (cell.depth, cell.rounds, cell.cost))

    def cell(self, depth: int, rate: float) -> Trial | None:
        return next((c for c in self.cells if (c.depth, c.rate) == (depth, rate)), None)


def grid_of(params: BoostingParams) -> list[BoostingParams]:
    return [
        replace(params, max_depth=depth, learning_rate=rate, n_estimators=MOST_ROUNDS)
        for depth, rate in product(DEPTHS, RATES)
    ]


def tuning_of(study: Study) -> Tuning:
    return _tuning(study.data, tuple(grid_of(_params(study))))


def trial_of_sliders(study: Study, tuning: Tuning) -> Trial:
    params = _params(study)
    depth, rate, rounds = params.max_depth, params.learning_rate, params.n_estimators
    if (cell := tuning.cell(depth, rate)) and rounds <= cell.costs.rounds:
        return replace(cell, rounds=rounds)
    further = replace(params, n_estimators=rounds + -rounds % ROUNDS_AT_A_TIME)
    costs = _costs(study.data, further)
    return Trial(depth=depth, rate=rate, rounds=rounds, costs=costs)


def _params(study: Study) -> BoostingParams:
    return TreeOptions.of(study.settings.changed(NO_STOPPING)).params


@cached
def _tuning(data: Dataset, grid: tuple[BoostingParams, ...]) -> Tuning:
    seconds = sum(_round_seconds(data, each) * _likely_rounds(each) for each in grid)
    jobs.check_duration(seconds, _work_name(data), say("use fewer folds or fewer predictors"))
    fold_costs = cross_validate(*_rows_and_folds(data), grid, PATIENCE)
    cells = (
        Trial(depth=each.max_depth, rate=each.learning_rate, rounds=costs.best_round, costs=costs)
        for each, costs in zip(grid, fold_costs, strict=True)
    )
    return Tuning(tuple(cells))


@cached
def _costs(data: Dataset, params: BoostingParams) -> FoldCosts:
    seconds = _round_seconds(data, params) * params.n_estimators
    jobs.check_duration(seconds, _work_name(data), say("use fewer or shallower trees"))
    return cross_validate(*_rows_and_folds(data), [params])[0]


def _rows_and_folds(data: Dataset) -> tuple[LabelledRows, list[Fold]]:
    """All training rows, and their folds. They share columns, which do not depend on the target."""
    whole = tree_rows(data, 0.0)
    if data.fold_count * whole.X.size * FOLD_BYTES_PER_VALUE > estimates.LARGEST_MODEL_BYTES:
        raise DataError(
            say(
                "{work} could exhaust the memory; use fewer folds or fewer predictors.",
                work=_work_name(data),
            )
        )

    def labelled(rows: Rows) -> LabelledRows:
        return LabelledRows(whole.schema.transform(data.values, rows.places), rows.y, rows.weights)

    jobs.claim_memory(data.fold_count * whole.schema.matrix_bytes(len(whole.y)))
    return LabelledRows(whole.X, whole.y, whole.weights), [
        Fold(labelled(fold.fitting.rows_of("training")), labelled(fold.held))
        for fold in data.folds()
    ]


def _work_name(data: Dataset) -> Message:
    return say(
        "Tuning on {folds} folds of {rows}",
        folds=data.fold_count,
        rows=counts.rows(data.training_cases),
    )


def _round_seconds(data: Dataset, params: BoostingParams) -> float:
    whole = tree_rows(data, 0.0)
    method = params.method_for(whole.cases, whole.X.shape[1])
    one_round = TreeOptions(replace(params, n_estimators=1, tree_method=method), 0.0)
    return (data.fold_count - 1) * boosting_seconds(data, one_round)


def _likely_rounds(params: BoostingParams) -> float:
    """A guess at the rounds to the lowest cost: more for smaller steps and shallower trees."""
    return min(MOST_ROUNDS, PATIENCE + 25 / (params.learning_rate * params.max_depth))
