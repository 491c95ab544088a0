"""Telling from an opened model's predictions which column is its target, and its classes' order."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from core.arrays import Floats, Ints
from logitlab.features.boosting.model import BoostedModel
from logitlab.kit.model import predictions
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.reading.table import Table

# Both are in the mean probability that a class's rows get for that class.
CLEARLY_BETTER, BEYOND_CHANCE = 0.02, 0.05
FEWEST_ROWS = 30  # in fewer, any column may seem to follow the model


def _mean_probabilities(p: Floats, y: Ints) -> Floats:
    """(the model's classes, the rows' classes)"""
    return np.array([p[y == k].mean(axis=0) for k in range(p.shape[1])]).T


def _best_pairing(means: Floats) -> tuple[Ints, float]:
    """The rows' class for each of the model's, and their mean probability."""
    own, theirs = linear_sum_assignment(means, maximize=True)
    return theirs, float(means[own, theirs].mean())


@cached
def best_class_order(data: Dataset, model: BoostedModel) -> tuple[str, ...]:
    """The present one, unless another is clearly better."""
    means = _mean_probabilities(predictions(data, model, "all"), data.y)
    order, fit = _best_pairing(means)
    if fit - means.diagonal().mean() < CLEARLY_BETTER:
        return data.classes
    return tuple(data.classes[k] for k in order)


@cached
def likely_target(table: Table, data: Observations, model: BoostedModel) -> str | None:
    """Of rows without a target: the unused column whose labels the predictions follow best."""
    classes, fits = len(data.classes), {}
    for name, column in table.columns.items():
        is_free = name not in data.feature_names and table.rows >= FEWEST_ROWS
        if is_free and column.distinct == classes == len(column.labels.names):
            means = _mean_probabilities(model.probabilities(data.values), column.labels.codes)
            fits[name] = _best_pairing(means)[1] - 1 / classes
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and fits[best] > BEYOND_CHANCE else None
