"""What rows add to an opened model: where they go in a tree, and which class is which."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from analysis.boosting.growth import class_counts
from analysis.boosting.model import BoostedModel
from analysis.boosting.tree import NamedTree, named_tree
from analysis.cache import cached
from analysis.common.evaluation import predictions
from core.arrays import Ints
from data.dataset import Dataset

CLEARLY_BETTER = 0.02  # in the mean probability of a row's own class


@dataclass(frozen=True, kw_only=True)
class VisitedTree(NamedTree):
    """With rows that it may not have grown on."""

    visits: Ints  # (nodes, classes); or (nodes, 1) if the rows have no target

    def cases(self, node: int) -> int:
        return int(self.visits[node].sum())


@cached
def opened_tree(data: Dataset, model: BoostedModel, round_index: int, label: int) -> NamedTree:
    plain = named_tree(model, round_index, label)
    if not data.has_rows:
        return plain
    X = model.schema.transform(data.values)
    visits = class_counts(plain.tree, X, data.y, data.counts, len(data.classes))
    return VisitedTree(
        **vars(plain), visits=visits if data.has_target else visits.sum(axis=1, keepdims=True)
    )


@cached
def best_class_order(data: Dataset, model: BoostedModel) -> tuple[str, ...]:
    """The order in which rows get most probability for their own class, if it is clearly better."""
    p, classes = predictions(data, model, "all"), range(len(data.classes))
    means = np.array([p[data.y == k].mean(axis=0) for k in classes])  # (theirs, the model's)
    _, theirs = linear_sum_assignment(means.T, maximize=True)
    if (means[theirs, classes] - means.diagonal()).mean() < CLEARLY_BETTER:
        return data.classes
    return tuple(data.classes[k] for k in theirs)
