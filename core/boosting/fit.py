"""The boosting loop: round after round, until something stops it."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from core import progress
from core.arrays import Floats, Floats32, as_labels, as_matrix_with_gaps, as_weights
from core.boosting.histogram import HistogramGrower
from core.boosting.model import BoostingFit, Stop
from core.boosting.params import BoostingParams
from core.boosting.rounds import BoostedRows, TrainingRows
from core.boosting.tree import Tree
from core.linear.losses import targets_for
from core.progress import Task
from core.weighted_statistics import Weights


def fit_boosting(
    X: ArrayLike,
    y: ArrayLike,
    params: BoostingParams | None = None,
    *,
    weights: ArrayLike | None = None,
    counts: Weights = None,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    validation_counts: Weights = None,
    resume: BoostingFit | None = None,
    edges: Floats32 | None = None,
) -> BoostingFit:
    """Fits boosted trees. NaN in X means missing.

    Early stopping watches `validation` and keeps its best round, even if training ends before the
    patience does.

    `weights` are XGBoost's `sample_weight`: they are not rescaled, so they scale covers too.

    A row with a count is that many identical rows: also in costs, bins and sampling. If the
    counts are floats, as sampling weights make them, `subsample` draws whole rows.
    `resume` is a fit on the same data that differs only in `n_estimators`; its trees are reused.
    `edges` are the bins for the histogram search, as `bin_edges` gives them, if not X's own.
    """
    params = params or BoostingParams()
    matrix = as_matrix_with_gaps(X)
    labels, classes = as_labels(y, len(matrix))
    if params.early_stopping_rounds and validation is None:
        raise ValueError("early_stopping_rounds needs validation=(X, y).")
    if resume and replace(resume.params, n_estimators=params.n_estimators) != params:
        raise ValueError("resume must have the same parameters, apart from n_estimators.")
    targets = targets_for(labels, classes)
    grower = None if edges is None else HistogramGrower(matrix, edges)
    training = TrainingRows(
        matrix,
        targets,
        params,
        counts,
        weights=_checked_weights(weights, len(matrix)),
        grower=grower,
    )
    start, watched = training.start, None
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


def _checked_weights(weights: ArrayLike | None, rows: int) -> Floats | None:
    """Returns the weights, checked as for a linear model but not rescaled."""
    if as_weights(weights, rows) is None:
        return None
    given = np.asarray(weights, dtype=np.float64)
    if given.max() > float(np.finfo(np.float32).max) / rows:
        raise ValueError("weights are too large: their sum must fit float32, as in XGBoost.")
    return given


def _validation_rows(
    validation: tuple[ArrayLike, ArrayLike], counts: Weights, training: TrainingRows, start: Floats
) -> BoostedRows:
    classes = max(2, len(start))
    X = as_matrix_with_gaps(validation[0], columns=training.X.shape[1])
    y = np.asarray(validation[1])
    if not len(X) or y.shape != (len(X),) or not np.isin(y, np.arange(classes)).all():
        raise ValueError(f"validation needs rows, each with a class from 0 to {classes - 1}.")
    return BoostedRows(X, targets_for(y.astype(np.intp), classes), start, training.params, counts)


def _boost(
    training: TrainingRows, watched: BoostedRows | None, resume: BoostingFit | None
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
