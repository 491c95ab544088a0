"""Comparing two models in XGBoost's JSON format, node for node."""

import json
import math
from typing import Any

import numpy as np


def matching_trees(ours: str, theirs: str) -> list[bool]:
    """For each tree: the same splits and directions for blanks, and leaves equal within float32."""
    left, right = (
        json.loads(text)["learner"]["gradient_booster"]["model"]["trees"] for text in (ours, theirs)
    )
    return [_same(a, 0, b, 0) for a, b in zip(left, right, strict=True)]


def _same(a: dict[str, Any], i: int, b: dict[str, Any], j: int) -> bool:
    is_leaf = a["left_children"][i] == -1
    if is_leaf != (b["left_children"][j] == -1):
        return False
    first, second = a["split_conditions"][i], b["split_conditions"][j]
    if is_leaf:
        return math.isclose(first, second, rel_tol=1e-4, abs_tol=1e-5)
    return (
        np.float32(first) == np.float32(second)
        and all(a[field][i] == b[field][j] for field in ("split_indices", "default_left"))
        and all(_same(a, a[side][i], b, b[side][j]) for side in ("left_children", "right_children"))
    )
