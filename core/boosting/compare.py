"""Comparing two models in XGBoost's JSON format, node for node."""

import json
import math
from typing import Any

import numpy as np

from core.arrays import Bools, Floats32, Ints

SIDES = ("left_children", "right_children")


def trees_in(text: str) -> list[dict[str, Any]]:
    return list(json.loads(text)["learner"]["gradient_booster"]["model"]["trees"])


def matching_trees(ours: str, theirs: str) -> list[bool]:
    """For each tree that both have: the same splits, directions for blanks, and leaves."""
    return [_same(a, 0, b, 0) for a, b in zip(trees_in(ours), trees_in(theirs), strict=False)]


def dividing_alike(ours: str, our_X: Floats32, theirs: str, their_X: Floats32) -> list[bool]:
    """The same for models that see the same rows coded differently: as values, and as bins.

    Two splits are the same if they divide their node's rows in the same way.
    """

    def alike(a: dict[str, Any], i: int, b: dict[str, Any], j: int, rows: Ints) -> bool:
        if _is_leaf(a, i) or _is_leaf(b, j):
            return _same_leaf(a, i, b, j)
        left, their_left = _goes_left(a, i, our_X, rows), _goes_left(b, j, their_X, rows)
        mirrored = bool((left != their_left).all())
        if not mirrored and (left != their_left).any():
            return False
        their_sides = SIDES[::-1] if mirrored else SIDES
        return all(
            alike(a, a[side][i], b, b[their_side][j], rows[inside])
            for side, their_side, inside in zip(SIDES, their_sides, (left, ~left), strict=True)
        )

    pairs = zip(trees_in(ours), trees_in(theirs), strict=False)
    return [alike(a, 0, b, 0, np.arange(len(our_X))) for a, b in pairs]


def _is_leaf(tree: dict[str, Any], node: int) -> bool:
    return bool(tree["left_children"][node] == -1)


def _goes_left(tree: dict[str, Any], node: int, X: Floats32, rows: Ints) -> Bools:
    x, threshold = X[rows, tree["split_indices"][node]], np.float32(tree["split_conditions"][node])
    return np.where(np.isnan(x), bool(tree["default_left"][node]), x < threshold)


def _same_leaf(a: dict[str, Any], i: int, b: dict[str, Any], j: int) -> bool:
    """Both are leaves, and equal within float32."""
    first, second = a["split_conditions"][i], b["split_conditions"][j]
    both = _is_leaf(a, i) and _is_leaf(b, j)
    return both and math.isclose(first, second, rel_tol=1e-4, abs_tol=1e-5)


def _same(a: dict[str, Any], i: int, b: dict[str, Any], j: int) -> bool:
    if _is_leaf(a, i) or _is_leaf(b, j):
        return _same_leaf(a, i, b, j)
    return (
        np.float32(a["split_conditions"][i]) == np.float32(b["split_conditions"][j])
        and all(a[field][i] == b[field][j] for field in ("split_indices", "default_left"))
        and all(_same(a, a[side][i], b, b[side][j]) for side in SIDES)
    )
