"""One row's log-odds as a sum over the trees."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.boosting.explain import row_contributions
from core.linear.losses import class_probabilities
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.one_row.waterfall import Waterfall
from logitlab.text.message import say

MOST_TREE_BARS = 30


@dataclass(frozen=True, kw_only=True)
class TreeAddition:
    """What one tree does for a row."""

    leaf: int
    output: float
    added: float
    log_odds: float  # so far
    probability: float


@dataclass(frozen=True)
class RowSum:
    first_leaf: float
    additions: tuple[TreeAddition, ...]
    logits: Floats  # of every output, at the end


def row_sum(model: BoostedModel, values: Floats, label: int) -> RowSum:
    ensemble, output = model.ensemble, model.output_of(label)
    X = model.schema.transform(values[None])
    amounts, stages = row_contributions(ensemble, X[0], output), ensemble.stages(X)
    log_odds, additions = next(stages), []
    for index, log_odds in enumerate(stages):
        tree = ensemble.tree(index, output)
        leaf = tree.leaf_of(X[0])
        additions.append(
            TreeAddition(
                leaf=leaf,
                output=float(tree.nodes["output"][leaf]),
                added=float(amounts[index]),
                log_odds=float(log_odds[output, 0]),
                probability=float(class_probabilities(log_odds)[0, label]),
            )
        )
    return RowSum(float(ensemble.first_leaf[output]), tuple(additions), log_odds[:, 0])


def tree_waterfall(summed: RowSum) -> Waterfall:
    amounts = [each.added for each in summed.additions]
    steps = [(say("Tree {number}", number=n), amount) for n, amount in enumerate(amounts, 1)]
    if len(steps) > MOST_TREE_BARS + 1:
        rest = say("Trees {first}–{last}", first=MOST_TREE_BARS + 1, last=len(steps))
        steps[MOST_TREE_BARS:] = [(rest, float(np.sum(amounts[MOST_TREE_BARS:])))]
    return Waterfall(say("First leaf"), summed.first_leaf, steps)
