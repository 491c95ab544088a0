"""Where rows go in one of an opened model's trees."""

from dataclasses import dataclass

from core.arrays import Ints
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.boosting.tree.growth import class_counts
from logitlab.features.boosting.tree.named import NamedTree, named_tree
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset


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
