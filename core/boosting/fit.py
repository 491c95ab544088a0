"""The boosting loop: residuals, one tree for each output, new log-odds, and again."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from core import progress
from core.arrays import Floats, Floats32, as_labels, as_matrix_with_gaps, as_weights
from core.boosting.exact import ExactGrower
from core.boosting.growing import Rules, add_leaf_outputs
from core.boosting.histogram import HistogramGrower
from core.boosting.model import BoostingFit, Stop
from core.boosting.objective import first_leaf, residuals_and_covers, row_weights
from core.boosting.params import BoostingParams
from core.boosting.sampling import sampled
from core.boosting.tree import Tree, add_outputs
from core.cases import Counts, cases_in, times
from core.linear.losses import losses_and_probabilities, targets_for
from core.progress import Task


def fit_boosting(
    X: ArrayLike,
    y: ArrayLike,
    params: BoostingParams | None = None,
    *,
    weights: ArrayLike | None = None,
    counts: Counts = None,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    validation_counts: Counts = None,
    resume: BoostingFit | None = None,
) -> BoostingFit:
    """NaN in X means missing. Early stopping watches `validation` and keeps its best round,
    even if training ends before the patience does.

    `weights` are XGBoost's `sample_weight`: they are not rescaled, so they scale covers too.

    A row with a count is that many identical rows: also in costs, bins and sampling.
    `resume` is a fit on the same data that differs only in `n_estimators`; its trees are reused.
    """
    params = params or BoostingParams()
    matrix = as_matrix_with_gaps(X)
    labels, classes = as_labels(y, len(matrix))
    if params.early_stopping_rounds and validation is None:
        raise ValueError("early_stopping_rounds needs validation=(X, y).")
    if resume and replace(resume.params, n_estimators=params.n_estimators) != params:
        raise ValueError("resume must have the same parameters, apart from n_estimators.")
    targets = targets_for(labels, classes)
    weighing = row_weights(targets, params, times(_checked(weights, len(matrix)), counts))
    start = first_leaf(targets, params, weighing)
    training = _Training(matrix, targets, start, params, counts, weights=weighing)
    watched = None
    if validation is not None:
        watched = _validation_rows(validation, validation_counts, training, start)

    trees, stop = _boost(training, watched, resume)
    if watched and params.early_stopping_rounds and trees:
        trees = trees[: watched.best_round * len(start)]
    return BoostingFit(
        columns=matrix.shape[1],
        first_leaf=start,
        trees=tuple(trees),
        output_scale=float(params.learning_rate),
        params=params,
        method=training.method,
        costs=np.array(training.costs[: len(trees) // len(start) + 1]),
        validation_costs=np.array(watched.costs if watched else []),
        stop=stop,
    )


def _checked(weights: ArrayLike | None, rows: int) -> Floats | None:
    """Checked as for a linear model, but at their own scale."""
    return None if as_weights(weights, rows) is None else np.asarray(weights, dtype=np.float64)


class _Rows:
    """Rows with their running log-odds, probabilities and cost."""

    def __init__(
        self, X: Floats32, targets: Floats, start: Floats, params: BoostingParams, counts: Counts
    ) -> None:
        self.X, self.targets, self.params, self.counts = X, targets, params, counts
        self.log_odds = np.repeat(start[:, None], len(X), axis=1)
        self.costs: list[float] = []
        self._score()

    def _score(self) -> None:
        losses, self.p = losses_and_probabilities(self.log_odds, self.targets)
        self.costs.append(float(np.average(losses, weights=self.counts)))

    @property
    def best_round(self) -> int:
        """The first with the lowest cost. As in XGBoost, the first leaf alone does not count."""
        return 1 + int(np.argmin(self.costs[1:]))

    def add(self, trees: list[Tree]) -> list[Tree]:
        for tree, log_odds in zip(trees, self.log_odds, strict=True):
            add_outputs(tree.nodes, self.X, float(self.params.learning_rate), log_odds)
        self._score()
        return trees


class _Training(_Rows):
    def __init__(
        self,
        X: Floats32,
        targets: Floats,
        start: Floats,
        params: BoostingParams,
        counts: Counts,
        *,
        weights: Floats | None,
    ) -> None:
        super().__init__(X, targets, start, params, counts)
        self._weights = weights

    @property
    def method(self) -> str:
        return self.params.method_for(cases_in(self.X, self.counts), self.X.shape[1])

    @cached_property
    def _grower(self) -> ExactGrower | HistogramGrower:
        return (
            ExactGrower(self.X) if self.method == "exact" else HistogramGrower(self.X, self.counts)
        )

    def largest_residual(self) -> float:
        return float(np.abs(self.targets - self.p).max())

    def grow_round(self, index: int) -> list[Tree]:
        params, grower, rules = self.params, self._grower, Rules.of(self.params)
        pairs = residuals_and_covers(self.targets, self.p, self._weights)

        def grow(k: int) -> Tree:
            sample = sampled(params, self.X.shape, index, k, self.counts)
            own = pairs[k] if sample.shares is None else pairs[k] * sample.shares[:, None]
            nodes, rows = grower.grow(own, sample.rows, sample.features, rules)
            if sample.rows is None:
                add_leaf_outputs(nodes, rows, float(params.learning_rate), self.log_odds[k])
            else:
                add_outputs(nodes, self.X, float(params.learning_rate), self.log_odds[k])
            return Tree(nodes)

        large = self.X.size > 100_000
        trees = progress.in_threads(grow, range(len(pairs)), Task.GROWING_TREES, worthwhile=large)
        self._score()
        return trees


def _validation_rows(
    validation: tuple[ArrayLike, ArrayLike], counts: Counts, training: _Training, start: Floats
) -> _Rows:
    classes = max(2, len(start))
    X = as_matrix_with_gaps(validation[0], columns=training.X.shape[1])
    y = np.asarray(validation[1])
    if not len(X) or y.shape != (len(X),) or not np.isin(y, np.arange(classes)).all():
        raise ValueError(f"validation needs rows, each with a class from 0 to {classes - 1}.")
    return _Rows(X, targets_for(y.astype(np.intp), classes), start, training.params, counts)


def _boost(
    training: _Training, watched: _Rows | None, resume: BoostingFit | None
) -> tuple[list[Tree], Stop]:
    params, outputs = training.params, len(training.targets)
    trees: list[Tree] = []
    for index in range(params.n_estimators):
        if params.residual_threshold and training.largest_residual() < params.residual_threshold:
            return trees, "small residuals"
        with progress.step_of(Task.GROWING_TREES, index, params.n_estimators):
            if resume and index < resume.rounds:
                trees += training.add([resume.tree(index, k) for k in range(outputs)])
            else:
                trees += training.grow_round(index)
        if watched:
            watched.add(trees[-outputs:])
            if index + 1 - watched.best_round == params.early_stopping_rounds:
                return trees, "early stopping"
    return trees, "last tree"
