"""TreeSHAP for one row in double precision, to hold XGBoost's `pred_contribs` against."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Floats32
from core.boosting.model import Ensemble
from core.boosting.tree import Tree


class Passage(NamedTuple):
    """Through all of one column's splits on the way to a leaf."""

    share: float = 1.0  # of the cover
    taken: bool = True  # by the row


def tree_shap(ensemble: Ensemble, row: Floats32, output: int) -> tuple[float, Floats]:
    """The cover-weighted mean log-odds, and each column's Shapley value on top of it."""
    by_length = defaultdict(list)
    for index in range(ensemble.rounds):
        for value, way in _leaves(ensemble.tree(index, output), row):
            by_length[len(way)].append((ensemble.output_scale * value, way))
    start, credits = float(ensemble.first_leaf[output]), np.zeros(ensemble.columns)
    for length, leaves in by_length.items():
        values = np.array([value for value, _ in leaves])
        if not length:
            start += values.sum()
            continue
        share, taken = np.array([list(way.values()) for _, way in leaves]).transpose(2, 0, 1)
        start += values @ share.prod(axis=1)
        columns = np.array([list(way) for _, way in leaves])
        np.add.at(credits, columns, values[:, None] * _shapley(share, taken))
    return start, credits


def _shapley(share: Floats, taken: Floats) -> Floats:
    """Of a product: (takenⱼ − shareⱼ) ∫₀¹ Πₖ≠ⱼ (shareₖ + t·(takenₖ − shareₖ)) dt.

    The integrand is a polynomial, so Gauss's rule is exact.
    """
    nodes, weights = np.polynomial.legendre.leggauss(share.shape[1] // 2 + 1)
    factors = share[..., None] + (taken - share)[..., None] * (nodes + 1) / 2
    others = factors.prod(axis=1, keepdims=True) / factors
    return np.asarray((taken - share) * (others @ weights) / 2)


def _leaves(tree: Tree, row: Floats32) -> Iterator[tuple[float, dict[int, Passage]]]:
    nodes, goes_left = tree.nodes, tree.turns_left(row).tolist()
    splits, columns, covers, lefts, outputs = (
        nodes[name].tolist() for name in ("splits", "feature", "cover", "left", "output")
    )
    waiting: list[tuple[int, dict[int, Passage]]] = [(0, {})]
    while waiting:
        node, way = waiting.pop()
        if not splits[node]:
            yield outputs[node], way
            continue
        before, left = way.get(columns[node], Passage()), lefts[node]
        for child, taken in ((left, goes_left[node]), (left + 1, not goes_left[node])):
            passage = Passage(before.share * covers[child] / covers[node], before.taken and taken)
            waiting.append((child, way | {columns[node]: passage}))
