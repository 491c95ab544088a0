"""What the exact and histogram growers share: scoring a split, recording it, and pruning."""

from typing import NamedTuple

import numpy as np

from core.arrays import Array, Floats
from core.boosting.params import BoostingParams
from core.boosting.tree import NODE
from core.compiled import interpretable, kernel

MIN_GAIN = 1e-6
# Scores closer than this are a tie, which the earlier candidate wins. XGBoost rounds to float32.
TIE_BAND = 1e-9


class Rules(NamedTuple):
    """The parameters that shape one tree, in a form that kernels can take."""

    max_depth: int
    reg_lambda: float
    reg_alpha: float
    gamma: float
    min_cover: float

    @classmethod
    def of(cls, params: BoostingParams) -> "Rules":
        return cls(
            int(params.max_depth),
            float(params.reg_lambda),
            float(params.reg_alpha),
            float(params.gamma),
            float(params.least_cover),
        )


class Candidate(NamedTuple):
    """The best split that a scan has found so far."""

    score: float  # left + right similarity
    feature: int
    position: int  # the last row or bin that the scan passed
    missing_left: bool  # also whether the scan was descending
    passed_residual: float
    passed_cover: float


def empty_nodes(rows: int, max_depth: int) -> Array:
    return np.zeros(min(2 ** (min(max_depth, 31) + 1), 2 * rows + 2), dtype=NODE)


@kernel
def shrunk(residual_sum: float, rules: Rules) -> float:
    """Returns |Σr| moved α towards zero."""
    return max(abs(residual_sum) - rules.reg_alpha, 0.0)


@kernel
def similarity(residual_sum: float, cover: float, rules: Rules) -> float:
    return shrunk(residual_sum, rules) ** 2 / (cover + rules.reg_lambda)


@kernel
def beats(
    score: float, residual: float, cover: float, all_residual: float, all_cover: float, rules: Rules
) -> bool:
    """Returns whether a split is allowed and beats `score`. It cross-multiplies, for speed."""
    rest_cover = all_cover - cover
    own, rest = cover + rules.reg_lambda, rest_cover + rules.reg_lambda
    both = shrunk(residual, rules) ** 2 * rest + shrunk(all_residual - residual, rules) ** 2 * own
    allowed = (cover >= rules.min_cover) & (rest_cover >= rules.min_cover)
    return allowed & (both > score * (1 + TIE_BAND) * own * rest)


@kernel
def score_of(
    residual: float, cover: float, all_residual: float, all_cover: float, rules: Rules
) -> float:
    """Returns the sum of both sides' similarities, given one side's totals and the node's."""
    rest = similarity(all_residual - residual, all_cover - cover, rules)
    return similarity(residual, cover, rules) + rest


@kernel
def init_root(nodes: Array, rows: Array, pairs: Floats) -> None:
    residual_sum, cover = 0.0, 0.0
    for row in rows:
        residual_sum += pairs[row, 0]
        cover += pairs[row, 1]
    root = nodes[0]
    root.rows, root.residual_sum, root.cover = len(rows), residual_sum, cover


@kernel
def may_split(nodes: Array, index: int, rules: Rules) -> bool:
    node = nodes[index]
    has_room = node.cover >= rules.min_cover * (2 - 1e-12)  # for two children
    return bool(node.depth < rules.max_depth and node.rows > 1 and has_room)


@kernel
def record_split(
    nodes: Array, index: int, first_child: int, best: Candidate, left_rows: int, rules: Rules
) -> None:
    node, left, right = nodes[index], nodes[first_child], nodes[first_child + 1]
    node.left, node.splits = first_child, True
    node.feature, node.missing_left = best.feature, best.missing_left
    node.gain = best.score - similarity(node.residual_sum, node.cover, rules)
    passed, rest = (right, left) if best.missing_left else (left, right)
    passed.residual_sum, passed.cover = best.passed_residual, best.passed_cover
    rest.residual_sum = node.residual_sum - best.passed_residual
    rest.cover = node.cover - best.passed_cover
    left.start, left.rows = node.start, left_rows
    right.start, right.rows = node.start + left_rows, node.rows - left_rows
    left.parent = right.parent = index
    left.depth = right.depth = node.depth + 1


@kernel
def prune_and_set_outputs(nodes: Array, rules: Rules) -> None:
    """Prunes, from the bottom, each split of two leaves whose gain < γ, and sets the outputs."""
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        if node.splits and not nodes[node.left].splits and not nodes[node.left + 1].splits:
            node.splits = node.gain >= rules.gamma * (1 - 1e-12)
        if index > 0 or node.cover >= rules.min_cover:
            size = shrunk(node.residual_sum, rules) / (node.cover + rules.reg_lambda)
            node.output = np.sign(node.residual_sum) * size


@interpretable
@kernel
def add_leaf_outputs(nodes: Array, rows: Array, learning_rate: float, log_odds: Floats) -> None:
    """Adds η × output to `log_odds`. `rows` is in the grower's order, so no row walks the tree."""
    for index in range(len(nodes)):
        node = nodes[index]
        if not node.splits and (index == 0 or nodes[node.parent].splits):
            for row in rows[node.start : node.start + node.rows]:
                log_odds[row] += learning_rate * node.output
