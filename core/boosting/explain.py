"""Explaining an ensemble: what a tree was grown from, a row's sum of leaves, and importance."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Floats32, Ints
from core.boosting.model import BoostingFit, Ensemble
from core.boosting.objective import row_weights
from core.boosting.rounds import sample_for_tree
from core.boosting.tree import NODE
from core.linear.losses import losses_and_probabilities, targets_for
from core.weighted_statistics import Weights, times


@dataclass(frozen=True, kw_only=True)
class TreeInputs:
    """What one tree was grown from, row by row."""

    log_odds: Floats  # of every output, before the round
    target: Floats
    p: Floats
    residual: Floats
    cover: Floats
    in_sample: Bools
    features: Ints
    weight: Floats | None  # already in the residual and the cover
    counts: Weights
    drawn: Weights  # how many of each row's cases this tree was given


def tree_inputs(
    fit: BoostingFit,
    X: Floats32,
    y: Ints,
    round_index: int,
    output: int,
    counts: Weights = None,
) -> TreeInputs:
    """Recomputes the inputs of the tree for one round and output."""
    targets = targets_for(y, max(2, fit.outputs))
    log_odds = fit.log_odds(X, round_index)
    _, p = losses_and_probabilities(log_odds, targets)
    weight = row_weights(targets, fit.params, times(None, counts))
    sample = sample_for_tree(fit.params, X.shape, round_index, output, counts)
    if weight is not None and sample.shares is not None:
        weight = weight * sample.shares
    residual, cover = fit.residuals_and_covers(targets, p, weight)[output].T
    in_sample = np.ones(len(X), dtype=bool) if sample.rows is None else sample.rows
    return TreeInputs(
        log_odds=log_odds,
        target=targets[output],
        p=p[output],
        residual=residual,
        cover=cover,
        in_sample=in_sample,
        features=sample.features,
        weight=weight,
        counts=counts,
        drawn=sample.counts,
    )


def row_contributions(ensemble: Ensemble, row: Floats32, output: int) -> Floats:
    """Returns η × output for each round. With the first leaf, they sum to the row's log-odds."""
    trees = [ensemble.tree(index, output) for index in range(ensemble.rounds)]
    outputs = [tree.nodes["output"][tree.leaf_of(row)] for tree in trees]
    return np.array(outputs, dtype=np.float64) * ensemble.output_scale


def importance(ensemble: Ensemble) -> dict[str, Floats]:
    """Returns each column's total gain, total cover and count, over the unpruned splits."""
    splits = np.concatenate(
        [np.empty(0, NODE), *(t.nodes[t.nodes["splits"]] for t in ensemble.trees)]
    )
    weights = {"gain": splits["gain"], "cover": splits["cover"], "count": np.ones(len(splits))}
    return {
        name: np.bincount(splits["feature"], weight, minlength=ensemble.columns).astype(float)
        for name, weight in weights.items()
    }
