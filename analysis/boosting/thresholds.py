"""The thresholds that trees apply along some features, while the others are held."""

import numpy as np

from core.arrays import Array, Bools, Floats, Floats32
from core.boosting.model import Ensemble
from data.schema import Schema


def thresholds_in_slice(
    ensemble: Ensemble, schema: Schema, held: Floats, moving: tuple[int, ...]
) -> dict[int, Floats]:
    """For each moving number, its distinct thresholds, the greatest total gain first."""
    numbers = [feature for feature in moving if not schema.features[feature].levels]
    if not ensemble.trees:
        return {feature: np.empty(0) for feature in numbers}
    row = schema.transform(held[None])[0]
    splits = _splits_reached(ensemble, row, np.isin(schema.sources, moving))
    sources = schema.sources[splits["feature"]]
    return {feature: _by_gain(splits[sources == feature]) for feature in numbers}


def _splits_reached(ensemble: Ensemble, row: Floats32, moves: Bools) -> Array:
    """Down all trees at once: both ways at a column that moves, and otherwise the row's way."""
    trees = [tree.nodes for tree in ensemble.trees]
    # As bytes, since NumPy would compare the record types of every pair of trees.
    nodes = np.frombuffer(b"".join(tree.tobytes() for tree in trees), trees[0].dtype)
    sizes = np.array([len(tree) for tree in trees])
    level = np.cumsum(sizes) - sizes
    lefts = nodes["left"] + np.repeat(level, sizes)
    reached, by_levels = np.zeros(len(nodes), dtype=bool), np.zeros(len(nodes), dtype=bool)
    for tree, start in zip(ensemble.trees, level, strict=True):
        if len(tree.level_keys):
            by_levels[start : start + len(tree.nodes)] = tree.turns_left(row)
    while len(level := level[nodes["splits"][level]]):
        reached[level] = True
        columns = nodes["feature"][level]
        left, both = row[columns] < nodes["threshold"][level], moves[columns]
        left |= np.isnan(row[columns]) & nodes["missing_left"][level]
        left |= by_levels[level]
        level = np.concatenate([lefts[level[both | left]], lefts[level[both | ~left]] + 1])
    return nodes[reached]


def _by_gain(splits: Array) -> Floats:
    thresholds, which = np.unique(splits["threshold"], return_inverse=True)
    gains = np.bincount(which, splits["gain"], minlength=len(thresholds))
    return np.asarray(thresholds[np.argsort(-gains, kind="stable")], dtype=float)
